"""The base of every game written on the card table."""

from __future__ import annotations

from abc import abstractmethod
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from random import Random
from typing import Any

from tablekit.core.epistemic.reasoning import Reasoning
from tablekit.core.errors import IllegalMove, RulesError, unknown
from tablekit.core.facts import Fact
from tablekit.core.narration import event_sentence, move_sentence, printed, sentence
from tablekit.core.protocol import Game, move_list
from tablekit.core.scene import Badge
from tablekit.core.scene import Scene as Scene
from tablekit.core.seating import listing
from tablekit.core.table.chance import Chance, Deal, Draw, shuffled
from tablekit.core.table.events import Step
from tablekit.core.table.layout import Card, Layout, Zone
from tablekit.core.table.offers import tidy
from tablekit.core.table.run import Run
from tablekit.core.table.state import TableState
from tablekit.core.table.verbs import Rule, Table

DEAL_TRIES = 50_000


class CardGame(Game):
    """Write `zones` and `rules`; views, beliefs, graphs, replays and widgets follow. The rest is optional."""

    faces: Mapping[str, Card] = {}
    """How each card is shown."""
    phrases: Mapping[str, str] = {}
    """A sentence for each verb. `{mover}` is the seat, `{0}`, `{1}`… the move's words and `{cards}` all of them."""
    prompts: Mapping[str, str] = {}
    """For a verb, what a seat is asked when that verb comes first among its moves."""
    effects: Mapping[str, str] = {}
    """For a verb or a whole move, what it will do."""
    warnings: Mapping[str, str] = {}
    """For a verb or a whole move that can end the mover's game, what to say before asking whether they mean it."""
    refusals: Mapping[str, str] = {}
    """For a verb, why a move with it may not be on offer."""
    natural_questions: Sequence[str] = ()
    """The cards or zones that players most want to know about, as `Belief.split` takes them. Pictures use the first."""
    synonyms: Mapping[str, Sequence[str]] = {}
    """For a verb or a whole move, other sentences that people type for it, written as `phrases` are."""
    ending_rules: Mapping[str, str] = {}
    """For the name of an ending, the rule that brings it about, as a clause. A review quotes it in its reasons."""
    unspoken: Collection[str] = ()
    """Moves that people don't write down, such as a pass. A record may leave one out, but not a seat's two in a row."""

    @abstractmethod
    def zones(self) -> Iterable[Zone]:
        """The places for cards, with the cards that start there."""

    @abstractmethod
    def rules(self, t: Table) -> Rule:
        """The game from its start. It returns a result, or the next rule and its arguments, such as a turn."""

    def facts(self) -> Mapping[str, Fact]:
        """The game's own facts, by the words that a query uses for them."""
        return {}

    def scene(self, board: Mapping[str, Any]) -> Scene:
        """The board, for drawing."""
        return Scene(", ".join(f"{name}: {value}" for name, value in board.items()))

    def learned(self, view: Any) -> Mapping[int | None, Sequence[Badge]]:
        """What a seat was told in private, as badges by the seat that they are about, or None for the table's middle.

        By default these are the last few things that `show` with an attribute told it.
        """
        if view.seat is None:
            return {}
        notes = [
            Badge(f"Step {number}: {event_sentence(self, event)}", "eye")
            for number, step in enumerate(view.steps, 1)
            for event in step.events
            if event.kind == "read"
        ]
        return {None: notes[-3:]}

    def with_hands(self, sizes: Mapping[str, int]) -> CardGame | None:
        """The same game, set up to deal so many cards to these zones, if its options allow that.

        A record's reader asks when the deal has hands of other sizes. A ValueError says what is still unknown.
        """
        return None

    def read_count(self, board: Mapping[str, Any], text: str) -> tuple[str, range] | None:
        """If a line gives the result of choices that are counted: a move, and how many seats may have made it."""
        return None

    @cached_property
    def layout(self) -> Layout:
        return Layout(self.zones(), self.players)

    @cached_property
    def reasoning(self) -> Reasoning:
        return Reasoning(self)

    @property
    def history_matters(self) -> bool:
        return self.reasoning.used

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "layout"}

    def having(self, **attributes: str | int) -> tuple[str, ...]:
        """The cards with these attributes, as in `count("hand:p0", self.having(suit="hearts")) >= 1`."""
        columns = [(self.values_of(name), value) for name, value in attributes.items()]
        return tuple(card for card in self.layout.copies if all(of.get(card) == value for of, value in columns))

    def values_of(self, attribute: str) -> dict[str, Any]:
        """Each card's value of an attribute, as in `count("pair", self.values_of("sum")) == 17`."""
        faces = {card: self.faces[card].attributes for card in self.layout.copies if card in self.faces}
        if values := {card: its[attribute] for card, its in faces.items() if attribute in its}:
            return values
        raise RulesError(unknown("attribute", attribute, {name: None for its in faces.values() for name in its}))

    def card(self, card: str) -> Card:
        return self.faces.get(card) or Card(card.replace("-", " ").capitalize())

    def prompt(self, view: Any) -> str:
        moves = [move.split() for move in view.moves()]
        if asked := next((self.prompts[verb] for verb, *_ in moves if verb in self.prompts), None):
            return asked
        choices = []
        for verb in dict.fromkeys(verb for verb, *_ in moves):
            cards = min(sum(word in self.layout.copies for word in words) for other, *words in moves if other == verb)
            choices.append(verb + {0: "", 1: " a card"}.get(cards, f" {cards} cards"))
        return f"Your turn: {listing(choices, 'or')}."

    def label(self, move: str) -> str:
        verb, *words = move.split()
        return " ".join([verb.capitalize(), *printed(self, words)])

    def effect(self, view: Any, move: str) -> str:
        return self.effects.get(move) or self._ability(move) or self.effects.get(move.partition(" ")[0], "")

    def warning(self, view: Any, move: str) -> str:
        return self.warnings.get(move) or self.warnings.get(move.partition(" ")[0], "")

    def _ability(self, move: str) -> str:
        verb, _, card = move.partition(" ")
        return self.card(card).text if verb in ("play", "use") else ""

    def tell(self, step: Step) -> list[str]:
        """A step in sentences: the move, the text of a card that it plays or uses, then each event."""
        told = [move_sentence(self, step.turn, step.move, step.zones)]
        if ability := self._ability(step.move):
            told.append(sentence(f"Its text: “{ability.rstrip('.')}”"))
        # All can see that a zone is empty, so saying it would only bury the rest.
        events = [event for event in step.events if event.cards or event.kind != "saw" or event.detail]
        return told + [event_sentence(self, event) for event in events]

    def start(self) -> TableState:
        run = Run(self, self.layout.start, {}, Table)
        run.begin((self.rules,))
        return TableState(run)

    def reach(self, moves: Iterable[str]) -> TableState:
        state = super().reach(moves)
        assert isinstance(state, TableState)
        return state

    def deal(
        self, cards: Mapping[int | str, Sequence[str]] | None = None, seed: int = 0, *, chance: Sequence[str] = ()
    ) -> TableState:
        """The state at the first decision, with these cards dealt to these seats or zones and the rest at random.

        `chance` fixes other opening chance steps, such as `"first p0"`.
        """
        if not isinstance(cards, Mapping | None):
            raise ValueError(f"deal takes the cards by seat or zone, as in {{0: [...]}}, and then seed=; not {cards!r}")
        rng, state = Random(seed), self.start()
        wanted = [(owner, card) for owner, listed in (cards or {}).items() for card in self._listed(owner, listed)]
        fixed = {tidy(move).partition(" ")[0]: move for move in move_list(chance)}
        while isinstance(question := state.question, Chance):
            if question.verb in fixed:
                state = state.after(fixed.pop(question.verb))
            elif isinstance(question, Deal) and (placed := self._claim(question.sizes, wanted)):
                state = self._place(state, question, placed, rng)
            elif isinstance(question, Draw) and (placed := self._claim([question.to], wanted)):
                card, *later = placed[question.to]
                wanted += [(question.to, other) for other in later]
                state = state.after(f"{question.verb} {card}")
            else:
                state = state.after(state.roll(rng))
        for owner, card in wanted:
            raise ValueError(f"the opening deal can't give {card} to {owner!r}")
        for move in fixed.values():
            raise ValueError(f"{move!r} is not one of the opening chance steps")
        return state

    def _listed(self, owner: int | str, cards: Sequence[str]) -> Sequence[str]:
        if isinstance(owner, str):
            self.layout.zone(owner)
        else:
            self.check_seat(owner)
        cards = cards.split() if isinstance(cards, str) else [str(card) for card in cards]
        for card in cards:
            if card not in self.layout.copies:
                raise ValueError(unknown("card", card, self.layout.copies) + " in this game's deck")
        return cards

    def _claim(self, zones: Iterable[str], wanted: list[tuple[int | str, str]]) -> dict[str, list[str]]:
        """Take out of `wanted` the cards that can be dealt to these zones."""
        placed: dict[str, list[str]] = {}
        for zone in map(self.layout.zone, zones):
            for owner, card in list(wanted):
                if owner in (zone.name, zone.owner) and self.layout.sort_of[card] == zone.sort:
                    placed.setdefault(zone.name, []).append(card)
                    wanted.remove((owner, card))
        return placed

    def _place(self, state: TableState, deal: Deal, placed: Mapping[str, list[str]], rng: Random) -> TableState:
        pool, asked = Counter(deal.pool(state.zones)), Counter(card for hand in placed.values() for card in hand)
        for card in asked - pool:
            raise ValueError(f"{asked[card]} of {card} can't be placed: there are {pool[card]}")
        for zone, hand in placed.items():
            if len(hand) > deal.sizes[zone]:
                raise ValueError(f"{zone} is dealt {deal.sizes[zone]} cards, so {len(hand)} can't be placed there")
        # The rules may discard at once, and a card that was asked for alone should still be there.
        single = [(zone, card) for zone, hand in placed.items() for card in hand if hand.count(card) == 1]
        rest, hands = list((pool - asked).elements()), [(placed.get(z, []), n) for z, n in deal.sizes.items()]
        for _ in range(DEAL_TRIES):
            cards = shuffled(rest, rng)
            dealt = [[*hand, *(cards.pop() for _ in range(size - len(hand)))] for hand, size in hands]
            if all(map(deal.allows, dealt)):
                after = state.after(deal.write(dealt))
                if all(card in after.cards(zone) for zone, card in single):
                    return after
        raise IllegalMove(f"no deal that stands was found with these cards placed, in {DEAL_TRIES:,} shuffles")

    def __repr__(self) -> str:
        """For a game that comes with tablekit, the call that makes it, without the options that it doesn't need."""
        if not type(self).__module__.startswith("tablekit."):
            return super().__repr__()
        options = "".join(f", {name}={value!r}" for name, value in self.options.items() if not self._is_default(name))
        return f"tk.game({self.name!r}, players={self.players}{options})"

    def _is_default(self, option: str) -> bool:
        rest: dict[str, Any] = {name: value for name, value in self.options.items() if name != option}
        try:
            return type(self)(self.players, **rest) == self
        except ValueError:
            return False
