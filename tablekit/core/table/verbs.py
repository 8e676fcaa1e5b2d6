"""The verbs through which rules touch cards. Each is written once, here, and records what it shows and to whom.

A verb checks its arguments, works out its audience, and leaves the handling of cards to the few abstract methods at the
end of `Table`. `TrueTable` implements those with the real cards, and the observer's `SymbolicTable` with one seat's
notes. So a new verb that is made of them, or of other verbs, works for play, beliefs and one-chair records alike. Add
an example of its use to `mistakes.USAGE`.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Generator, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import chain
from operator import index
from types import FunctionType
from typing import Any, get_args

from tablekit.core.errors import RulesError, unknown
from tablekit.core.facts import REMEMBERED, Fact
from tablekit.core.protocol import Result
from tablekit.core.table.chance import Deal, Draw, Lot, Roll
from tablekit.core.table.events import (
    ASKED,
    Audience,
    Event,
    Found,
    Got,
    Observation,
    Pairs,
    Read,
    Said,
    Saw,
    Shed,
    Told,
    onlookers,
)
from tablekit.core.table.events import Question as Question
from tablekit.core.table.layout import HIDDEN, MOST_DICE, Outcomes, Zones
from tablekit.core.table.menus import Menu, menu_from, menu_of
from tablekit.core.table.mistakes import check_facts, misuse, names_exist
from tablekit.core.table.offers import Answer, Offer
from tablekit.core.table.rulebook import Rulebook
from tablekit.core.table.together import Shown, SimultaneousChoice, Together, simultaneous_choice

Then = Result | tuple[Any, ...]
"""What a rule returns: the result, or the next rule with its arguments."""
Rule = Generator[Question, Any, Then]
"""A rule with steps."""
Part = Generator[Question, Any, None]
"""A piece of a rule, for `yield from`."""
Offers = Callable[[], Iterable[Offer | str]]

ROW_IN_ORDER = "a row keeps its order, so move cards to it one by one"

_draw = lru_cache(4096)(Draw)
_lot = lru_cache(256)(Lot)


class Workspace:
    """What the verbs change and the rules may not see. Whoever runs the rules keeps it."""

    __slots__ = ("again", "answers", "before", "made", "move", "observations", "stop", "zones")

    def __init__(self, zones: Zones) -> None:
        self.zones = zones.copy()
        self.observations: list[Observation] = []
        """Those of this step."""
        self.made: list[Any] = []
        """The steps that a rule has made and not yet yielded."""
        self.before: Any = None
        """The state before this step."""
        self.move = ""
        """The move of this step, if there has been one."""
        self.stop: int | None = None
        """Stop at this question about knowledge in the step, counting from 0."""
        self.answers: tuple[list[bool], ...] = ()
        """The answers to such questions since the present rule began."""
        self.again: Sequence[list[bool]] = ()
        """What a rule that is run again was answered the first time."""


class Table(ABC):
    """The card table, as a game's rules get it.

    A rule yields `choose`, `deal`, `roll`, `draw` or `lot` for each step of the game, and gets the answer back. The
    other verbs act at once. A rule may pass an unseen card on to `move`, but may look at one only through `reveal`,
    `ask`, `find` and the like.

    Attributes
    ----------
    board : dict
        What all can see besides cards, as hashable values.

    Examples
    --------
    >>> class HighCard(tk.CardGame):
    ...     def zones(self):
    ...         return [tk.Zone("deck", ["ace", "king"]), tk.Zone("hand:*", seen_by="owner")]
    ...
    ...     def rules(self, t):
    ...         yield t.deal("deck", {"hand:p0": 1, "hand:p1": 1})
    ...         return t.win([t.find("ace", ["hand:p0", "hand:p1"])])
    >>> HighCard().reach(["deal king / ace"]).winners
    (1,)
    """

    _notes_absences = False
    """Whether the table must be told that nothing happened, as that is evidence too."""

    def __init__(self, game: Rulebook, work: Workspace, board: dict[str, Any]) -> None:
        self.board = board.copy()
        self._game = game
        self._layout = game.layout
        self._work = work
        self._zones = work.zones
        self._observations = work.observations
        self._made = work.made

    # Steps

    def choose(
        self, seat: int, *offers: Offer | str | Offers, any_order: bool = False, meanwhile: Sequence[int] = ()
    ) -> Menu:
        """A step, to yield: a seat picks one offer.

        Parameters
        ----------
        seat : int
            Who chooses.
        *offers : Offer or str
            What it may do. In their place, one function may give them. It is called once for each set of values that
            it uses, which is quicker where there are many.
        any_order : bool, optional
            Whether the words after the verb may be typed in any order.
        meanwhile : sequence of int, optional
            The seats that are asked next and needn't wait, as they will see nothing of this pick.

        Returns
        -------
        Menu
            The `yield` gives back a tuple: the verb, any seats and places as numbers, and then the cards.
        """
        if offers and type(offers[0]) is FunctionType and len(offers) == 1:
            menu = menu_from(offers[0], seat, any_order, tuple(meanwhile), self._layout.menus)
        else:
            menu = menu_of(seat, offers, any_order, tuple(meanwhile))
        if menu.sound_in is not self._game:
            menu.check(self._game)
        if menu.knowing:
            menu = menu_of(seat, menu.guarded(self._plain(menu.knowing)), any_order, tuple(meanwhile))
        self._made.append(menu)
        return menu

    def together(self, offers: Mapping[int, Iterable[Offer | str]], show: Shown = "seats") -> Together:
        """Steps, for `yield from`: some seats each pick one offer, in secret and at the same moment.

        Parameters
        ----------
        offers : mapping
            Each seat's offers.
        show : {"seats", "count", "nothing"}, optional
            Whether all then see each seat's move, only how many made each, or nothing.

        Returns
        -------
        Together
            The `yield from` gives back each seat's answer as from `choose`, or for "count" a Counter of the moves.
        """
        if show not in get_args(Shown):
            raise misuse("together", unknown("way to show", show, get_args(Shown)))
        if any(isinstance(some, str) for some in offers.values()):
            raise misuse("together")
        menus = [menu_of(seat, tuple(offers[seat])) for seat in sorted(offers)]
        for menu in menus:
            if menu.sound_in is not self._game:
                menu.check(self._game)
        knowing = [fact for menu in menus for fact in menu.knowing]
        if knowing:
            plain = self._plain(knowing)
            menus = [menu_of(menu.turn, menu.guarded(plain)) for menu in menus]
        asked = simultaneous_choice(show, *menus)
        asked.check(self._layout)
        return Together(asked, self._made, self._open)

    def deal(self, source: str | Sequence[str], sizes: Mapping[str, int], verb: str = "deal") -> Deal:
        """A step, to yield: shuffle and deal.

        Parameters
        ----------
        source : str or sequence of str
            The zones whose cards are shuffled together. What is left over goes to the first.
        sizes : mapping
            How many cards each zone is dealt.
        verb : str, optional
            The first word of the move.

        Returns
        -------
        Deal
        """
        if not (type(sizes) is dict or isinstance(sizes, Mapping)) or min(map(index, sizes.values()), default=0) < 0:
            raise misuse("deal")
        deal = Deal(source, sizes, verb)
        if not self._zones.keys() >= {*deal.sources, *sizes}:
            self._check_zones("deal", (*deal.sources, *sizes))
        self._made.append(deal)
        return deal

    def roll(self, sizes: Mapping[str, int], verb: str = "roll") -> Roll:
        """A step, to yield: some zones each lose what they held, and get freshly rolled dice.

        Parameters
        ----------
        sizes : mapping
            How many dice each zone gets. The zones must be for one kind of dice.
        verb : str, optional
            The first word of the move.

        Returns
        -------
        Roll
        """
        layout = self._layout
        self._check_zones("roll", sizes.keys())
        sort, *others = {layout.zones[zone].sort for zone in sizes} or {""}
        if others or sort not in layout.dice or not layout.rows.isdisjoint(sizes):
            raise misuse("roll", "roll takes zones for one kind of dice, and no row")
        kept = sum(self.size(name) for name, zone in layout.zones.items() if zone.sort == sort and name not in sizes)
        if min(map(index, sizes.values())) < 0 or kept + sum(sizes.values()) > MOST_DICE:
            raise misuse("roll", f"the table takes from 0 to {MOST_DICE} dice of a kind")
        roll = Roll(layout.dice[sort], sizes, verb)
        self._made.append(roll)
        return roll

    def draw(self, source: str, to: str, verb: str = "card") -> Draw:
        """A step, to yield: a card is drawn blind.

        Parameters
        ----------
        source, to : str
            The zones that it leaves and goes to.
        verb : str, optional
            The first word of the move.

        Returns
        -------
        Draw
            The `yield` gives back the card, which the rule may pass on to `move`.
        """
        if source not in self._zones or to not in self._zones or not verb.islower():
            self._check_zones("draw", (source, to))
            raise misuse("draw")
        draw = _draw(source, to, verb)
        self._made.append(draw)
        return draw

    def lot(self, verb: str, outcomes: Outcomes) -> Lot:
        """A step, to yield: chance picks an outcome in public.

        Parameters
        ----------
        verb : str
            The first word of the move.
        outcomes : iterable or mapping
            Outcomes that are equally likely, or a weight for each. The weights needn't sum to 1.

        Returns
        -------
        Lot
            The `yield` gives back the outcome. A seat such as "p1" comes back as its number.
        """
        weighted = type(outcomes) is not list and isinstance(outcomes, Mapping)
        lot = Lot(verb, outcomes) if weighted else _lot(verb, tuple(outcomes))
        if not (lot.odds and isinstance(verb, str)):
            raise misuse("lot")
        self._made.append(lot)
        return lot

    # What all can see already

    def size(self, zone: str) -> int:
        """How many cards a zone holds, which all can always see.

        Parameters
        ----------
        zone : str

        Returns
        -------
        int
        """
        return len(self._zones[zone])

    def sizes(self, zones: Iterable[str]) -> list[int]:
        """How many cards each of some zones holds.

        Parameters
        ----------
        zones : iterable of str

        Returns
        -------
        list of int
        """
        return list(map(len, map(self._zones.__getitem__, zones)))

    def face_up(self, zone: str) -> tuple[str, ...]:
        """The cards of a zone that all see into.

        Parameters
        ----------
        zone : str

        Returns
        -------
        tuple of str
        """
        if None not in self._layout.viewers[zone]:
            raise RulesError(f"{zone} is hidden: test it with ask, find or reveal")
        return self._zones[zone]

    def say(self, sentence: str) -> None:
        """Put into words something that all already know.

        Parameters
        ----------
        sentence : str
            It may name seats as `p0` and `p1`. Screens put the players' names in.
        """
        if not isinstance(sentence, str):
            raise misuse("say")
        self._observations.append((Said, sentence, (), "", self._layout.everyone))

    # Moving cards

    def move(self, card: str | int, source: str, to: str, place: int | None = None) -> None:
        """Move one card. Those who see into its new zone see it.

        Parameters
        ----------
        card : str or int
            The card, or its place in a row, counting from 1.
        source, to : str
            The zones that it leaves and goes to.
        place : int, optional
            Its place, if it goes to a row. By default it goes to the end.
        """
        audience = self._layout.newcomers[source][to]
        card = self._carry(card, source, to, place, audience)
        if audience:
            self._observations.append((Got, to, (card,), source, audience))

    def shift(self, routes: Mapping[str, str]) -> None:
        """Move the whole of some zones, all at once.

        Parameters
        ----------
        routes : mapping
            For each zone, the zone that its cards go to.
        """
        newcomers = self._layout.newcomers
        if not self._layout.rows.isdisjoint(routes.values()):
            raise RulesError(ROW_IN_ORDER)
        self._carry_all(routes)
        for source, to in routes.items():
            if newcomers[source][to]:
                self._show(to, newcomers[source][to])

    def equip(self, zone: str, by: str, kits: Mapping[str, Sequence[str]], source: str) -> None:
        """Give a zone the cards that go with a hidden role.

        Parameters
        ----------
        zone : str
            The zone that gets them.
        by : str
            The zone that holds the role, as its only card.
        kits : mapping
            The cards that go with each role. There must be equally many for each.
        source : str
            The zone that they come from.
        """
        role, *others = self._zones[by]
        if others or (role not in kits and role != HIDDEN):
            raise misuse("equip", f"equip needs one card in {by}, and a kit for it")
        self._carry_kit(zone, by, kits, source)
        for changed in zone, source:
            if audience := self._layout.newcomers[by][changed]:
                self._show(changed, audience)

    def shed(self, zone: str, to: str, kinds: Collection[str] | None = None) -> tuple[str, ...]:
        """A zone discards, face up, every card of some kinds.

        Parameters
        ----------
        zone, to : str
            The zones that the cards leave and go to.
        kinds : collection of str, optional
            The cards to discard. By default, all that the zone holds.

        Returns
        -------
        tuple of str
            The cards that were discarded.
        """
        held = self._zones[zone]
        kinds = (kinds,) if isinstance(kinds, str) else kinds
        return self._shed(Shed, zone, to, held if kinds is None else tuple([c for c in held if c in kinds]), kinds)

    def shed_pairs(self, zone: str, to: str) -> tuple[str, ...]:
        """A zone discards its pairs, face up. Of three alike, one stays.

        Parameters
        ----------
        zone, to : str
            The zones that the cards leave and go to.

        Returns
        -------
        tuple of str
            The cards that were discarded.
        """
        held = self._zones[zone]
        if len(set(held)) == len(held) and not self._notes_absences:
            return ()
        return self._shed(Pairs, zone, to, pairs_in(held), None)

    # Showing cards

    def show(self, zone: str, *seats: int, attribute: str = "") -> None:
        """Some seats look at a zone. All know that they did, and the rules learn nothing.

        Parameters
        ----------
        zone : str
        *seats : int
            Who looks.
        attribute : str, optional
            With this, they learn only that attribute of each card.
        """
        self._check_seats("show", seats)
        if attribute:
            values = self._read(zone, attribute, seats)
            self._observations.append((Read, zone, (attribute, *values), onlookers(seats), seats))
        else:
            self._show(zone, seats)

    def reveal(self, *zones: str) -> dict[str, tuple[str, ...]]:
        """All see some zones, so the rules may too.

        Parameters
        ----------
        *zones : str

        Returns
        -------
        dict
            The cards of each zone.
        """
        everyone = self._layout.everyone
        shown = self._lay_open(zones)
        self._observations += [(Saw, zone, cards, "", everyone) for zone, cards in shown.items()]
        self._need(shown)
        return shown

    def reveal_mixed(self, name: str, *zones: str) -> tuple[str, ...]:
        """All see the cards of some zones shuffled together, and so not whose each is. The cards stay where they are.

        Parameters
        ----------
        name : str
            One word for what is shown, which a player's notes use.
        *zones : str

        Returns
        -------
        tuple of str
            The cards, sorted.
        """
        if not isinstance(name, str) or (name in self._zones and not zones):
            raise misuse("reveal_mixed", "reveal_mixed takes a name first")
        cards = self._look_mixed(name, zones, tuple(sorted(chain(*map(self._zones.__getitem__, zones)))))
        self._observations.append((Saw, name, cards, "", self._layout.everyone))
        return cards

    def find(self, card: str, zones: Iterable[str]) -> int:
        """All learn which seat holds a card.

        Parameters
        ----------
        card : str
        zones : iterable of str
            Zones of different seats, of which exactly one holds the card.

        Returns
        -------
        int
            The seat.
        """
        holders = [self._layout.zones[zone].owner for zone in self._locate(card, zones)]
        if len(holders) != 1 or holders[0] is None:
            raise misuse("find", f"find needs {card} in exactly one seat's zone")
        self._observations.append((Found, card, (f"p{holders[0]}",), "", self._layout.everyone))
        return holders[0]

    def ask(self, name: str, fact: Fact, yes: str = "", no: str = "") -> bool:
        """All learn whether a fact is true, so the rules may too.

        Parameters
        ----------
        name : str
            What a player's notes call the question.
        fact : Fact
        yes, no : str, optional
            A sentence for each answer.

        Returns
        -------
        bool
        """
        if not (fact in self._layout.sound and fact.about_cards):
            (fact,) = self._checked("ask", [(name, fact)])
        return self._answer(name, fact, yes, no, self._layout.everyone)

    def ask_together(self, *questions: tuple[str, Fact] | tuple[str, Fact, str, str]) -> list[bool]:
        """Ask several questions at once, so that what the seats know is what they knew before any of the answers.

        Parameters
        ----------
        *questions : tuple
            The arguments of `ask`, for each.

        Returns
        -------
        list of bool
        """
        facts = self._checked("ask_together", [(question[0], question[1]) for question in questions])
        return [self.ask(asked[0], fact, *asked[2:]) for asked, fact in zip(questions, facts, strict=True)]

    def tell(self, name: str, fact: Fact, *seats: int, yes: str = "", no: str = "") -> None:
        """Some seats learn whether a fact is true. All know that they did, and the rules learn nothing.

        Parameters
        ----------
        name : str
            What a player's notes call the question.
        fact : Fact
        *seats : int
            Who learns it.
        yes, no : str, optional
            A sentence for each answer.
        """
        self._check_seats("tell", seats)
        if not (fact in self._layout.sound and fact.about_cards):
            (fact,) = self._checked("tell", [(name, fact)])
        self._answer(name, fact, yes, no, seats)

    # Results

    def win(self, winners: Iterable[int], ending: str = "", reason: str = "") -> Result:
        """A result, to return, with payoff 1 for the winners and 0 for the rest.

        Parameters
        ----------
        winners : iterable of int
        ending : str, optional
            A short name for this way of ending, to count games by.
        reason : str, optional
            Why the game ended so, in sentences.

        Returns
        -------
        Result
        """
        if type(winners) is not list and isinstance(winners, Mapping):
            raise misuse("win")
        payoffs = [0] * self._game.players
        winners = list(winners)
        self._check_seats("win", winners)
        for seat in winners:
            payoffs[int(seat)] = 1
        return Result(tuple(payoffs), ending, reason)

    def pay(self, payoffs: Iterable[float], ending: str = "", reason: str = "") -> Result:
        """A result, to return, with a payoff for each seat.

        Parameters
        ----------
        payoffs : iterable of float
        ending, reason : str, optional
            As for `win`.

        Returns
        -------
        Result
        """
        if isinstance(payoffs, Mapping):
            raise misuse("pay")
        return Result(tuple(payoffs), ending, reason)

    # What several verbs share

    def _show(self, zone: str, seats: Audience) -> None:
        if seats:
            self._observations.append((Saw, zone, self._look(zone, seats), onlookers(seats), seats))

    def _shed(
        self, kind: type[Event], zone: str, to: str, plain: tuple[str, ...], kinds: Collection[str] | None
    ) -> tuple[str, ...]:
        if to in self._layout.rows:
            raise RulesError(ROW_IN_ORDER)
        cards = self._discard(kind, zone, to, plain, kinds)
        if cards:
            self._observations.append((kind, zone, cards, "", self._layout.everyone))
        return cards

    def _answer(self, name: str, fact: Fact, yes: str, no: str, seats: Audience) -> bool:
        answer = self._test(name, fact, yes, no, seats)
        if answer is not None:
            self._observations.append(
                (Told, name, ("yes",), yes, seats) if answer else (Told, name, ("no",), no, seats)
            )
        return bool(answer)

    def _open(self, asked: SimultaneousChoice, answers: list[Any]) -> list[Answer]:
        opened = self._unseal(asked, answers)
        event = asked.opened([move for move, _ in opened])
        self._observations.append((type(event), event.subject, event.cards, event.detail, self._layout.everyone))
        return opened

    def _values(self, zone: str, attribute: str, cards: Iterable[str]) -> list[str]:
        """An attribute of each card as a word, with `?` for an unseen card."""
        try:
            return [card if card == HIDDEN else str(self._game.card(card).attributes[attribute]) for card in cards]
        except KeyError:
            raise misuse("show", f"each card that {zone} may hold needs the attribute {attribute!r}") from None

    def _check_zones(self, verb: str, zones: Iterable[str]) -> None:
        for zone in zones:
            if zone not in self._zones:
                raise misuse(verb, unknown("zone", zone, self._zones))

    def _check_seats(self, verb: str, seats: Iterable[int]) -> None:
        valid = self._game.seats
        for seat in seats:
            if seat not in valid:
                raise misuse(verb, f"{verb} takes seats as numbers from 0 to {self._game.players - 1}, not {seat!r}")

    def _checked(self, verb: str, questions: Sequence[tuple[str, Fact]]) -> list[Fact]:
        """The facts of some questions, made plain."""
        for name, fact in questions:
            if not isinstance(name, str):
                raise misuse(verb, f"{verb} takes a name first")
            if fact not in self._layout.sound:
                check_facts(self._game, verb, [fact])
                if names_exist(self._game, f"the question {name!r}", [fact], depth=4):
                    if len(self._layout.sound) > REMEMBERED:
                        self._layout.sound.clear()
                    self._layout.sound.add(fact)
        plain = self._plain([fact for _, fact in questions if not fact.about_cards])
        return [plain.get(fact, fact) for _, fact in questions]

    def _plain(self, facts: Sequence[Fact]) -> dict[Fact, Fact]:
        """For each fact about knowledge, one about the cards that is as true just now."""
        plain = {fact: self._game.reasoning.simplified(fact, not self._work.move) for fact in facts}
        hard = {fact: simple for fact, simple in plain.items() if not simple.about_cards}
        if hard:
            plain.update(zip(hard, self._known(tuple(hard.values())), strict=True))
            self._observations.append(ASKED)
        return plain

    # What the true table and the symbolic one each do in their own way. A card that is unknown is `?`.

    @abstractmethod
    def _carry(self, card: Any, source: str, to: str, place: int | None, audience: Audience) -> str:
        """Move one card, which the audience sees for the first time, and give its name."""

    @abstractmethod
    def _carry_all(self, routes: Mapping[str, str]) -> None:
        """Move whole zones."""

    @abstractmethod
    def _carry_kit(self, zone: str, by: str, kits: Mapping[str, Sequence[str]], source: str) -> None:
        """Move the cards that go with a role."""

    @abstractmethod
    def _discard(
        self, kind: type[Event], zone: str, to: str, plain: tuple[str, ...], kinds: Collection[str] | None
    ) -> tuple[str, ...]:
        """Move a zone's pairs or its cards of some kinds, and give them. `plain` are those among its known cards."""

    @abstractmethod
    def _look(self, zone: str, seats: Audience) -> tuple[str, ...]:
        """The cards that these seats see in a zone."""

    @abstractmethod
    def _lay_open(self, zones: Sequence[str]) -> dict[str, tuple[str, ...]]:
        """The cards that all see in each of these zones."""

    @abstractmethod
    def _need(self, shown: Mapping[str, tuple[str, ...]]) -> None:
        """Stop the rules if any of these cards, which they are about to look at, is unknown."""

    @abstractmethod
    def _look_mixed(self, name: str, zones: Sequence[str], known: tuple[str, ...]) -> tuple[str, ...]:
        """The cards of these zones, sorted together."""

    @abstractmethod
    def _read(self, zone: str, attribute: str, seats: Audience) -> Sequence[str]:
        """An attribute of each card in a zone: in order for a row, else sorted."""

    @abstractmethod
    def _locate(self, card: str, zones: Iterable[str]) -> list[str]:
        """Those of the zones that hold the card."""

    @abstractmethod
    def _test(self, name: str, fact: Fact, yes: str, no: str, seats: Audience) -> bool | None:
        """Whether a fact about the cards is true, or None if that is unknown."""

    @abstractmethod
    def _known(self, facts: tuple[Fact, ...]) -> list[Fact]:
        """For each fact about knowledge, one about the cards that is as true."""

    @abstractmethod
    def _unseal(self, asked: SimultaneousChoice, answers: list[Any]) -> list[Answer]:
        """Each seat's sealed move, with what the rules get for it."""


def pairs_in(cards: Sequence[str]) -> tuple[str, ...]:
    """The known cards of a sorted hand that pair up."""
    paired: list[str] = []
    last = None
    for card in cards:
        if card == last != HIDDEN:
            paired += card, card
            last = None
        else:
            last = card
    return tuple(paired)
