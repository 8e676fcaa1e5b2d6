"""Card games: the `Game`, `State` and `View` of the protocol, for rules that are written on the card table.

The three classes refer to each other, so they share this module. A game's author fills in a `table.rulebook`, a state
is a `table.history` that gives views, and a view works out whatever it is asked with an `observer`.
"""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from random import Random
from typing import Any

from tablekit.core.epistemic.reasoning import Reasoning
from tablekit.core.errors import Peek, RulesError
from tablekit.core.narration import event_sentence, move_sentence, printed, sentence
from tablekit.core.observer.constraints import Constraints
from tablekit.core.observer.memory import Transfer
from tablekit.core.observer.observer import Checkpoint, Observer
from tablekit.core.protocol import Result, State, View, move_list, seat_name, status
from tablekit.core.scene import Badge
from tablekit.core.scene import Scene as Scene
from tablekit.core.seating import listing
from tablekit.core.table.events import Question, Read, Saw, Step, notes_of
from tablekit.core.table.history import History
from tablekit.core.table.layout import HIDDEN, Zones
from tablekit.core.table.opening import play_opening
from tablekit.core.table.rulebook import Rulebook
from tablekit.core.table.verbs import Rule, Table


class CardGame(Rulebook):
    """The base of a game on the card table.

    Write `zones` and `rules`, and views, beliefs, graphs, replays and widgets follow. The rest is optional.

    Parameters
    ----------
    players : int, optional
        The number of seats. By default it is the class's `players`, which is 2.
    **options
        The game's own settings. They are kept in `options`, and saved in replays.

    Examples
    --------
    >>> class Guess(tk.CardGame):
    ...     def zones(self):
    ...         return [tk.Zone("deck", ["red", "black"]), tk.Zone("secret")]
    ...
    ...     def rules(self, t):
    ...         yield t.draw("deck", "secret")
    ...         (colour,) = yield t.choose(0, "red", "black")
    ...         return t.win([0 if t.reveal("secret")["secret"] == (colour,) else 1])
    >>> Guess().reach(["card red", "red"]).winners
    (0,)
    """

    @abstractmethod
    def rules(self, t: Table) -> Rule:
        """The game from its start, as a generator that yields each step.

        Parameters
        ----------
        t : Table
            The table, whose verbs are the only way to touch the cards.

        Returns
        -------
        Result or tuple
            The result, or the next rule and its arguments, as in `return self.turn, 0`.
        """

    def start(self) -> TableState:
        return TableState.first(self)

    def reach(self, moves: Iterable[str]) -> TableState:
        state = self.start()
        for move in move_list(moves):
            state = state.after(move)
        return state

    def deal(
        self, cards: Mapping[int | str, Sequence[str]] | None = None, seed: int = 0, *, chance: Sequence[str] = ()
    ) -> TableState:
        """The state at the first decision, with some cards placed and the rest dealt at random.

        Parameters
        ----------
        cards : mapping, optional
            The cards that a seat or a zone must be dealt.
        seed : int, optional
            The same seed gives the same deal.
        chance : sequence of str, optional
            Other opening chance steps to fix, such as "first p0".

        Returns
        -------
        TableState

        Examples
        --------
        >>> tk.game("kuhn").deal({0: ["k"]}).cards("hand:p0")
        ('k',)
        """
        if not isinstance(cards, Mapping | None):
            raise ValueError(f"deal takes the cards by seat or zone, as in {{0: [...]}}, and then seed=; not {cards!r}")
        return play_opening(self.start(), cards or {}, chance, Random(seed))

    def with_hands(self, sizes: Mapping[str, int]) -> CardGame | None:
        """The same game with hands of other sizes. A record's reader asks for it when a deal doesn't fit.

        Parameters
        ----------
        sizes : mapping
            How many cards some of the zones were dealt.

        Returns
        -------
        CardGame or None
            None if no options of the game deal so. If several do, a ValueError says what is still unknown.

        Examples
        --------
        >>> tk.game("cluedo", players=4).with_hands({"hand:p0": 4, "hand:p1": 4}).options["hands"]
        [4, 4, 5, 5]
        """
        return None

    @cached_property
    def reasoning(self) -> Reasoning:
        return Reasoning(self)

    # The game's words. By default they are made from its `phrases`, `prompts`, `effects` and `faces`.

    def tell(self, step: Step) -> list[str]:
        """A step in sentences.

        Parameters
        ----------
        step : Step
            One of the `steps` of a view or a state.

        Returns
        -------
        list of str
            The move, the text of any card that it plays or uses, and then each event.

        Examples
        --------
        >>> game = tk.game("kuhn")
        >>> game.tell(game.deal().after("check").view(1).steps[-1])
        ['p0 checks.']
        """
        told = [move_sentence(self, step.turn, step.move, step.zones)]
        ability = self._ability(step.move)
        if ability:
            told.append(sentence(f"Its text: “{ability.rstrip('.')}”"))
        # All can see that a zone is empty, so saying it would only bury the rest.
        events = [event for event in step.events if not isinstance(event, Saw) or event.cards or event.onlookers]
        return told + [event_sentence(self, event) for event in events]

    def learned(self, view: TableView) -> Mapping[int | None, Sequence[Badge]]:
        """What a seat was told in private, for a picture of the table.

        Parameters
        ----------
        view : TableView

        Returns
        -------
        mapping
            Badges by the seat that they are about, or by None for the middle of the table. By default they are the
            last few attributes that the seat was shown.

        Examples
        --------
        >>> game = tk.game("kuhn")
        >>> game.learned(game.deal().view(None))
        {}
        """
        if view.seat is None:
            return {}
        notes = [
            Badge(f"Step {number}: {event_sentence(self, event)}", "eye")
            for number, step in enumerate(view.steps, 1)
            for event in step.events
            if isinstance(event, Read)
        ]
        return {None: notes[-3:]}

    def prompt(self, view: Any) -> str:
        moves = [move.split() for move in view.moves()]
        verbs = dict.fromkeys(verb for verb, *_ in moves)
        for verb in verbs:
            if self.prompts.get(verb):
                return self.prompts[verb]
        choices = []
        for verb in verbs:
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


class TableState(History):
    """One moment of a card game, with all the true cards. A game's `start`, `reach` and `deal` give one.

    Attributes
    ----------
    board : dict
        What all can see besides the cards.
    steps : tuple of Step
        The history with all cards open.

    Examples
    --------
    >>> state = tk.game("kuhn").reach(["deal k / j"])
    >>> state.cards("hand:p1"), state.moves()
    (('j',), ('check', 'bet'))
    """

    __slots__ = ()
    game: CardGame

    def view(self, seat: int | None) -> TableView:
        self.game.check_seat(seat)
        viewers = self.game.layout.viewers
        zones = {zone: cards if seat in viewers[zone] else (HIDDEN,) * len(cards) for zone, cards in self.zones.items()}
        legal = self.moves() if seat is not None and seat == self.turn else ()
        return TableView(self.game, seat, self.turn, self.seen(seat), legal, zones, self._board, self.result)


class TableView(View):
    """All that one seat has seen of a card game. It comes from `state.view(seat)`, or from that seat's notes alone.

    Attributes
    ----------
    steps : tuple of Step
        Each move as the seat saw it, with what it showed. Everything else here follows from these.
    board : dict
        What all can see besides the cards.
    result : Result or None
        How the game ended, if it has and the seat can tell.

    Examples
    --------
    >>> view = tk.game("kuhn").reach(["deal k / j"]).view(0)
    >>> view.cards("hand:p0"), view.cards("hand:p1")
    (('k',), ('?',))
    """

    game: CardGame
    _checkpoint: Checkpoint | None = None

    def __init__(
        self,
        game: CardGame,
        seat: int | None,
        turn: int | None,
        steps: tuple[Step, ...],
        legal: Sequence[str],
        zones: Zones,
        board: dict[str, Any],
        result: Result | None,
    ) -> None:
        super().__init__(game, seat, turn, steps, legal)
        self.steps = steps
        self.board = board.copy()
        self.result = result
        self._zones = zones
        self._running: list[Observer] = []
        """An observer that has come as far as this view, until a later view takes it over."""

    def size(self, zone: str) -> int:
        """How many cards a zone holds.

        Parameters
        ----------
        zone : str

        Returns
        -------
        int

        Examples
        --------
        >>> tk.game("kuhn").deal().view(0).size("hand:p1")
        1
        """
        return len(self.game.layout.read(self._zones, zone))

    def cards(self, zone: str) -> tuple[str, ...]:
        """The cards that the seat sees or simply remembers in a zone. A belief deduces more.

        Parameters
        ----------
        zone : str
            A zone, or a place in a row such as "embalming#2".

        Returns
        -------
        tuple of str
            The cards, with `?` for the others.

        Examples
        --------
        >>> tk.game("kuhn").deal().view(0).cards("hand:p1")
        ('?',)
        """
        layout = self.game.layout
        cards = layout.read(self._zones, zone)
        return layout.read(self.remembered, zone) if HIDDEN in cards else cards

    @property
    def remembered(self) -> Zones:
        """`cards` for every zone."""
        return self._recalled[0]

    @property
    def sighted(self) -> Zones:
        """The cards that the seat saw picked from zones that it doesn't see into, while they must still be there."""
        return self._recalled[1]

    @property
    def transfers(self) -> tuple[Transfer, ...]:
        """What the rules moved from zone to zone in the last step, besides a deal, a blind draw or a discard."""
        return self._recalled[2]

    @cached_property
    def _recalled(self) -> tuple[Zones, Zones, tuple[Transfer, ...]]:
        try:
            memory = (self._running[0] if self._running else self._observer()).memory
        except RulesError:
            return self._zones, {}, ()
        return memory.zones.copy(), memory.sighted.copy(), memory.transfers

    def after(self, move: str, notes: Iterable[str] = ()) -> TableView:
        """The view after one more step, as the seat wrote it down.

        Only the seat's memory checks the step. Whether any deal explains all the steps is a question for a belief.

        Parameters
        ----------
        move : str
            The move, with `?` for each unseen card.
        notes : iterable of str, optional
            A line for whatever else the seat saw, such as "told wedding no".

        Returns
        -------
        TableView
            If the rules need something that the notes lack, this view stops there, and `missing` says what.

        Examples
        --------
        >>> tk.game("kuhn").start().view(0).after("deal k / ?").moves()
        ('check', 'bet')
        """
        observer = self._running.pop() if self._running else self._observer()
        observer.step(move, notes)
        memory = observer.memory
        legal = observer.expected() if self.seat is not None and observer.turn == self.seat else ()
        zones = memory.zones.copy()
        steps = tuple(observer.steps)
        view = TableView(
            self.game, self.seat, observer.turn, steps, legal, zones, observer.table.board, observer.run.result
        )
        view._recalled = zones, memory.sighted.copy(), memory.transfers
        view._running.append(observer)
        view._checkpoint = observer.checkpoint
        return view

    def follow(self, earlier: TableView | None) -> None:
        """Take up the seat's memory where an earlier view left it, so that only the steps since then are run."""
        observer = earlier._running.pop() if earlier and earlier._running else None
        leads_here = earlier and self.steps[: len(earlier.steps)] == earlier.steps
        with suppress(RulesError):
            self._running = [self._observer(observer if leads_here else None)]

    def expected(self) -> tuple[str, ...]:
        """The moves that may come next, as the seat would write them. A deal comes as one move with blanks."""
        return self._current().expected()

    def forgettable(self) -> tuple[str, ...]:
        """Further moves that `after` takes: secret picks with `?` for a card that the seat saw and didn't note."""
        return self._current().forgettable()

    @property
    def question(self) -> Question | None:
        """The step that comes next, as the rules put it: a menu or a chance step. None at the end."""
        return self._current().question

    def constraints(self) -> Constraints:
        """All that the seat saw, as constraints on the cards. Each call makes new ones."""
        return self._observer().observed

    def notes(self) -> list[list[str]]:
        """For each step, the lines that `after` needs beside the move."""
        return [list(notes.needed) for notes in self._current().notes]

    def assumed(self) -> list[str]:
        """Lines that could have come with the last step. Without one, nothing was discarded or learnt."""
        return list(self._current().notes[-1].assumed) if self.steps else []

    @property
    def missing(self) -> str:
        """If the notes stop short of an answer, or of cards that were laid open, the first line that they lack."""
        stopped = self._current().stopped if self.turn is None and self.result is None else None
        return stopped.line if stopped else ""

    @property
    def answers(self) -> tuple[str, ...]:
        """If the notes stop short of an answer, the lines that could give it."""
        stopped = self._current().stopped if self.missing else None
        return stopped.legal if stopped else ()

    def _current(self) -> Observer:
        """The observer that this view keeps. It must not be taken further."""
        if not self._running:
            self._running.append(self._observer())
        return self._running[0]

    def _observer(self, begun: Observer | None = None) -> Observer:
        """An observer that has followed this view's steps, and that nothing else holds."""
        try:
            observer = begun or Observer(self.game, self.seat, checkpoint=self._checkpoint)
            observer.follow(self.steps)
        except RulesError:
            raise
        except Exception as error:
            raise Peek(f"the rules can't be followed from one seat's view: {error}") from error
        if tuple(observer.steps) != self.steps:
            raise Peek("the rules can't be followed from one seat's view: they use cards that it didn't see")
        return observer

    def may_follow(self, state: State) -> bool:
        seen = state.view(self.seat).key
        return isinstance(seen, tuple) and seen == self.steps[: len(seen)]

    @property
    def label(self) -> str:
        """The steps in notation, without those that showed the seat nothing."""
        parts = []
        for step in self.steps:
            verb, _, hands = step.move.partition(" ")
            seen = [hand.strip() for hand in hands.split("/") if HIDDEN not in hand]
            parts.append(" / ".join(seen) or verb if "/" in hands else step.move)
            parts += notes_of(step)
        return ", ".join(parts)

    @cached_property
    def _hash(self) -> int:
        return super().__hash__()

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[Any, ...]:
        fields = self.game, self.seat, self.turn, self.steps, self._legal, self._zones, self.board, self.result
        return TableView, fields

    def __repr__(self) -> str:
        now = f"the notes lack {self.missing!r}" if self.answers else status(self.turn)
        return f"<{self.game.name} as {seat_name(self.seat)} sees it after {len(self.steps)} steps: {now}>"
