"""The faults that `verify` looks for, in one state or between two that look alike."""

from __future__ import annotations

import warnings
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from typing import Any, NamedTuple

from tablekit.core.cardgame import CardGame, TableState, TableView
from tablekit.core.errors import RulesWarning, listing
from tablekit.core.protocol import CHANCE, Game, State, View, seat_name, status
from tablekit.core.table.events import notes_of

MOST_OUTCOMES = 5_000
FEW_OUTCOMES = 100
LONG_LISTS = 3
HOPELESS = 1e-5
"""If the first few outcomes add up to less, the rest are too many to list."""


class Fault(NamedTuple):
    """A fault in a game's rules.

    Attributes
    ----------
    kind : str
        One of "cards" (one is lost or duplicated), "dead end", "probabilities" (they don't sum to 1), "legal moves"
        (they differ within an information set), "turn leak" (whose turn it is gives a secret away), "unseen cards"
        (the rules use a card that was not shown), "missing yield", "unknown name", "beliefs" (one disagrees with
        the truth or with brute force) and "error" (the game's code raises one).
    message : str
    moves : tuple of str
        `game.reach(moves)` shows the fault.
    other : tuple of str or None
        Where it takes two histories that look alike, the second.

    Examples
    --------
    >>> print(Fault("dead end", "p0 has no move", ("deal k / j",)))
    dead end: p0 has no move
      after ['deal k / j']
    """

    kind: str
    message: str
    moves: tuple[str, ...]
    other: tuple[str, ...] | None = None

    def __str__(self) -> str:
        lines = [f"{self.kind}: {self.message}", f"  after {list(self.moves)}"]
        return "\n".join(lines if self.other is None else [*lines, f"  and   {list(self.other)}"])


class Inspector:
    """Keeps the shortest example of each kind of fault."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.faults: dict[Hashable, Fault] = {}
        self.unsummed = 0
        """Chance steps with too many outcomes to add up."""
        self.zones = _zone_names(game)
        self.audience: list[int | None] = [*game.seats, None]
        self.onlookers = True
        """Whether every seat has a view off its turn, as a check for leaks needs."""
        self._dice = {*chain(*game.layout.dice.values())} if isinstance(game, CardGame) else set()
        self._deck = (
            Counter(chain(*game.layout.start.values())) if isinstance(game, CardGame) else self._count(game.start())
        )
        self._movers: dict[View, State] = {}
        self._watchers: dict[Hashable, State] = {}
        self._warnings: list[RulesWarning] = []

    def report(
        self, kind: str, message: str, moves: Sequence[str], other: State | None = None, topic: str = ""
    ) -> None:
        if (kind, topic) not in self.faults or len(moves) < len(self.faults[kind, topic].moves):
            self.faults[kind, topic] = Fault(kind, message, tuple(moves), None if other is None else other.history)

    @contextmanager
    def listening(self) -> Iterator[None]:
        """Keep the table's warnings for `guard` to report."""
        with warnings.catch_warnings():
            warnings.simplefilter("always", RulesWarning)
            show = warnings.showwarning

            def keep(message: Warning | str, *where: Any, **how: Any) -> None:
                self._warnings.append(message) if isinstance(message, RulesWarning) else show(message, *where, **how)

            warnings.showwarning = keep
            with self.guard(self.game.start()):
                self.game.start()
            yield

    @contextmanager
    def guard(self, state: State, *move: str) -> Iterator[None]:
        """Whatever the game's own code raises is a fault to report, and so is each warning of the table."""
        heard = len(self._warnings)
        try:
            yield
        except Exception as error:
            self.report("error", f"the game raises {type(error).__name__}: {error}", (*state.history, *move))
        while len(self._warnings) > heard:
            warning = self._warnings.pop()
            self.report(warning.kind, str(warning), (*state.history, *move), topic=str(warning))

    def after(self, state: State, move: str) -> State | None:
        with self.guard(state, move):
            return state.after(move)
        return None

    def inspect(self, state: State) -> Sequence[str] | None:
        """Check one state. Gives the moves that follow, or None if chance has too many."""
        with self.guard(state):
            self._check_cards(state)
            if state.turn is None:
                if len(state.payoffs) != self.game.players:
                    self.report("dead end", "the game stops without one payoff for each seat", state.history)
                return ()
            if state.turn != CHANCE and state.turn not in self.game.seats:
                self.report("dead end", f"the turn goes to {state.turn!r}, which is no seat", state.history)
                return ()
            moves = self._outcomes(state) if state.turn == CHANCE else state.moves()
            if moves is not None and not moves:
                self.report("dead end", f"{seat_name(state.turn)} must move and has no move", state.history)
            return moves
        return ()

    def _count(self, state: State) -> Counter[str]:
        """Dice come and go, so they don't count."""
        return Counter([card for zone in self.zones for card in state.cards(zone) if card not in self._dice])

    def _check_cards(self, state: State) -> None:
        cards = self._count(state)
        if cards.items() != self._deck.items():
            changes = {"lost": self._deck - cards, "duplicated": cards - self._deck}
            parts = [f"{how}: {listing(list(map(str, some.elements())))}" for how, some in changes.items() if some]
            self.report("cards", "; ".join(parts), state.history)

    def _outcomes(self, state: State) -> list[str] | None:
        chances = iter(state.chances())
        most = FEW_OUTCOMES
        outcomes = list(islice(chances, most + 1))
        if self.unsummed < LONG_LISTS and sum(p for _, p in outcomes) > HOPELESS:
            most = MOST_OUTCOMES
            outcomes += islice(chances, MOST_OUTCOMES - FEW_OUTCOMES)
        total = sum(p for _, p in outcomes)
        listed = len(outcomes) <= most
        self.unsummed += not listed
        if any(p < 0 for _, p in outcomes):
            self.report("probabilities", "an outcome of chance has a negative probability", state.history)
        elif outcomes and (not total <= 1 + 1e-9 or (listed and total < 1 - 1e-9)):
            amount = total if listed else f"at least {total}"
            self.report("probabilities", f"the outcomes of chance add up to {amount}, not 1", state.history)
        return [move for move, p in outcomes if p] if listed else None

    def view(self, state: State, seat: int | None) -> View | None:
        """None where the game defines no such view: an .efg game has only the mover's."""
        with self.guard(state):
            try:
                return state.view(seat)
            except ValueError:
                if isinstance(state, TableState) or (seat is not None and seat == state.turn):
                    raise
                self.onlookers &= seat is None
        return None

    def compare(self, state: State, depth: int, seat: int | None) -> View | None:
        """The seat's view, once checked against the earlier states that it can't tell from this one."""
        view = self.view(state, seat)
        who = seat_name(seat)
        if view is None:
            return None
        with self.guard(state):
            twin = self._watchers.setdefault((depth, view), state)
            if twin.turn != state.turn:
                turns = f"{status(state.turn)} in one, {status(twin.turn)} in the other"
                self.report("turn leak", f"{who} has seen the same in two games, yet {turns}", state.history, twin)
            elif isinstance(state, TableState) and isinstance(twin, TableState) and _public(twin) != _public(state):
                message = f"{who} has seen the same in two games, yet their boards or results differ"
                self.report("unseen cards", message, state.history, twin)
            if seat is not None and seat == state.turn:
                twin = self._movers.setdefault(view, state)
                if odd := sorted(set(twin.moves()) ^ set(state.moves())):
                    message = f"{who} can't tell two games apart, and only one allows {listing(odd)}"
                    self.report("legal moves", message, state.history, twin)
                elif set(view.moves()) != set(state.moves()):
                    self.report("legal moves", f"{who}'s view offers other moves than the state", state.history)
        return view

    def follow(self, line: Sequence[TableState], seat: int | None) -> None:
        """Beliefs and one-chair replays run the rules on what one seat saw. They must come out the same."""
        noted = line[0].view(seat)
        for state in line[1:]:
            true = state.view(seat)
            step = true.steps[-1]
            try:
                noted = noted.after(step.move, notes_of(step))
                problem = _difference(noted, true)
            except Exception as error:
                problem = str(error)
            if problem:
                message = f"the rules can't be followed from what {seat_name(seat)} has seen: {problem}"
                self.report("unseen cards", message, state.history)
                return


def _zone_names(game: Game) -> list[str]:
    if isinstance(game, CardGame):
        return list(game.layout.zones)
    zones = getattr(game, "zones", ())
    return [getattr(zone, "name", zone) for zone in (zones() if callable(zones) else zones)]


def _public(thing: TableState | TableView) -> object:
    return thing.board, thing.result


def _difference(noted: TableView, true: TableView) -> str:
    if noted != true or _public(noted) != _public(true):
        return "what happens depends on a hidden card; test it with ask, find or reveal"
    if noted.turn != true.turn:
        return "whose turn it is depends on a hidden card"
    if true.seat is not None and true.seat == true.turn and set(noted.moves()) != set(true.moves()):
        return "its own legal moves depend on a card that it was not shown"
    return ""
