"""A game in progress, for any number of screens: what does this seat see now, and this seat makes this move."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from random import Random
from threading import RLock

from tablekit.bots.included import name_of
from tablekit.controllers.frames import Face, Frame, Prompt
from tablekit.controllers.jobs import Job, Jobs
from tablekit.controllers.tabletop import Carded, face_of, prompt_of, table_of
from tablekit.controllers.words import named, number, view_of
from tablekit.core.errors import RulesError
from tablekit.core.layout import HIDDEN
from tablekit.core.policies import ask
from tablekit.core.protocol import CHANCE, Policy, State, View
from tablekit.core.seating import listing
from tablekit.core.state import TableState
from tablekit.core.view import TableView

LONGEST_RUN = 2000
"""Steps without a person, after which bots that go round in circles are stopped."""
UNNOTICED, REDRAW, SEARCH_PACE, LONGEST_WAIT = 0.1, 0.3, 0.5, 2.0
"""Seconds."""


class Stale(ValueError):
    """The screen that sent this is out of date, as after a double click or a resent message."""


class LiveGame:
    """The seats without a bot are people. Bots and chance move in jobs, once `play_on` has been called.

    `on_move(seat, move)` hears of every move, chance's too, before it counts, and refuses it by raising.
    `on_change()` follows whenever a frame may have changed. Both run under `lock`, on any thread.
    `made` is what `on_move` heard earlier, to go on from there.
    """

    def __init__(
        self,
        start: State,
        bots: Mapping[int, Policy],
        names: Sequence[str],
        seed: int,
        *,
        made: Iterable[tuple[int, str]] = (),
        lock: RLock | None = None,
        on_move: Callable[[int, str], object] = lambda seat, move: None,
        on_change: Callable[[], object] = lambda: None,
    ) -> None:
        self.game, self.bots, self.names, self.seed = start.game, dict(bots), list(names), seed
        self.lock, self.on_move, self.on_change = lock or RLock(), on_move, on_change
        self.jobs = Jobs(self.lock)
        self.line = [start]
        self.failure: Exception | None = None
        """What stopped the bots or the rules. Its message may name hidden cards."""
        self._pace = {seat: SEARCH_PACE for seat, bot in bots.items() if name_of(bot) == "search"}
        self._drawn: dict[tuple[str, ...], str] = {}
        """What chance did in `made`, which may have come from another seed."""
        for seat, move in made:
            if seat == CHANCE:
                self._drawn[self.state.history] = move
            self.line.append(self.state.after(move))

    @property
    def state(self) -> State:
        return self.line[-1]

    @property
    def waiting(self) -> list[int]:
        """The people who may move now."""
        turn = self.state.turn
        return [] if turn is None or self._moves_itself(self.state) else [turn]

    def choices(self, seat: int | None = None) -> list[int]:
        """The places in `line` where the seat chose a move, or any person did."""
        seats = [other for other in self.game.seats if other not in self.bots] if seat is None else [seat]
        return [at for at, state in enumerate(self.line[:-1]) if state.turn in seats and not _goes_unsaid(state)]

    def step(self, seat: int | None) -> int:
        """A seat counts its own moves, so its number tells it nothing, and no other seat's move makes it stale."""
        return sum(state.turn == seat for state in self.line[:-1])

    def move(self, seat: int, move: str, step: int) -> None:
        with self.lock:
            if seat not in self.waiting or step != self.step(seat):
                raise Stale("that move is no longer asked for")
            self._accept(self.state.after(move))
            self.play_on()

    def seat_bot(self, seat: int, bot: Policy | None) -> None:
        """Hand a seat to a bot, or with None back to a person."""
        with self.lock:
            self.bots = {other: one for other, one in {**self.bots, seat: bot}.items() if one is not None}
            self.play_on()

    def undo(self) -> None:
        """Back to the last choice that a person made."""
        with self.lock:
            del self.line[self.choices()[-1] + 1 :]
            self.play_on()

    def play_on(self, most: int = LONGEST_RUN) -> None:
        """Let bots and chance move until a person must choose."""
        with self.lock:
            self.failure = None
            work = partial(self._run, self.state, len(self.line))
            job = Job(object(), "The bots are thinking", work, partial(self._ran, most), self._failed)
            self.jobs.want([job] if most > 0 and self._moves_itself(self.state) else [])
            self.on_change()

    def close(self) -> None:
        self.jobs.close()

    def _accept(self, after: State) -> None:
        assert self.state.turn is not None
        self.on_move(self.state.turn, after.history[-1])
        self.line.append(after)

    def _moves_itself(self, state: State) -> bool:
        return state.turn == CHANCE or state.turn in self.bots or _goes_unsaid(state)

    def _run(self, state: State, at: int) -> list[State]:
        """The next states, while a screen can wait. Chance depends on seed and step, so undo rerolls nothing."""
        states: list[State] = []
        began = time.monotonic()
        while self._moves_itself(state) and (not states or time.monotonic() - began < REDRAW):
            try:
                state = state.after(self._next(state, Random(f"{self.seed} {at + len(states)}")))
            except Exception:
                if not states:
                    raise
                break  # The steps before the error stand, and the next job meets it again.
            states.append(state)
        return states

    def _ran(self, most: int, states: list[State]) -> None:
        for state in states[:most]:
            self._accept(state)
        self.play_on(most - len(states))

    def _failed(self, error: Exception) -> None:
        self.failure = error
        self.on_change()

    def _next(self, state: State, rng: Random) -> str:
        """A slow bot that answered at once would give away that its cards left it no choice, so it takes its time."""
        seat, began = state.turn, time.monotonic()
        if seat == CHANCE:
            return (self._drawn and self._drawn.get(state.history)) or state.roll(rng)
        if seat is None or seat not in self.bots:
            (move,) = state.moves()
            return move
        move = ask(self.bots[seat], state, rng)
        taken = time.monotonic() - began
        if len(state.moves()) > 1:
            self._pace[seat] = taken
        elif (wait := min(self._pace.get(seat, 0), LONGEST_WAIT) - taken) > UNNOTICED and not _forced_in_public(state):
            time.sleep(wait)
        return move

    def frame(self, seat: int | None) -> Frame:
        """Made from the seat's view alone, or a spectator's for None, until the end turns all cards up."""
        with self.lock:
            state, names, last = self.state, self.names, self.choices(seat)[-1:]
            view = view_of(state, seat)
            shown = state if state.result else view
            before = view_of(self.line[last[0]], seat) if last and not state.result else None
            log = _log(shown) if isinstance(shown, Carded) else []
            mood = "over" if state.result else "turn" if seat in self.waiting else "wait"
            return Frame(
                step=self.step(seat),
                mood=mood,
                aim=named(view.game.aim(view), names) if isinstance(view, TableView) else "",
                table=table_of(shown, names, before=before, near=seat) if shown else None,
                log=[[named(sentence, names) for sentence in told] for told in log],
                unread=len(self.line) - 1 - last[0] if last else len(log),
                prompt=prompt_of(view, names) if view and mood == "turn" else saying(self._status()),
                detail=named(state.result.reason, names) if state.result else "",
                actions=[],
                tools=[],
                notices=[],
                cards=_own_cards(view),
                beliefs=None,
                rules=[],
                footnote="",
            )

    def _status(self) -> str:
        state, names = self.state, self.names
        if state.turn is None:
            winners = [names[seat] for seat in state.winners]
            verdict = f"{listing(winners)} win." if len(winners) > 1 else f"{''.join(winners) or 'Nobody'} wins."
            paid = ", ".join(f"{name} {number(payoff)}" for name, payoff in zip(names, state.payoffs, strict=True))
            return verdict if set(state.payoffs) <= {0, 1} else f"{verdict} Payoffs: {paid}."
        if self.failure:
            who = f"The bot {names[state.turn]}" if state.turn in self.bots else "The game"
            return f"{who} failed with {type(self.failure).__name__}."
        if self.waiting:
            return f"Waiting for {listing([names[seat] for seat in self.waiting])}."
        return "Play goes on…" if self.jobs.busy else "The bots have played a long while without an end."


def saying(text: str) -> Prompt:
    return Prompt(text=text, moves=[], keys=[])


def _log(shown: Carded) -> list[list[str]]:
    """Each step's sentences. The cards that the end turns up are on the table, and need no listing."""
    steps = list(shown.steps)
    if shown.result and steps:
        zones = shown.game.layout.zones
        events = (event for event in steps[-1].events if event.kind != "saw" or event.subject not in zones)
        steps[-1] = steps[-1]._replace(events=tuple(events))
    return list(map(shown.game.tell, steps))


def _own_cards(view: View | None) -> list[Face]:
    """Each different card with a text that the seat holds for itself."""
    if not isinstance(view, TableView):
        return []
    own = [zone for zone, viewers in view.game.layout.viewers.items() if viewers == {view.seat}]
    held = dict.fromkeys(card for zone in own for card in view.cards(zone) if card != HIDDEN)
    return [face_of(view.game, card) for card in held if view.game.card(card).text]


def _goes_unsaid(state: State) -> bool:
    """A follow-up to the seat's own move that all know to be forced. A turn of its own is always the person's."""
    follows = isinstance(state, TableState) and state.before is not None and state.before.turn == state.turn
    return follows and state.turn != CHANCE and _forced_in_public(state)


def _forced_in_public(state: State) -> bool:
    try:
        return (
            isinstance(state, TableState) and len(state.moves()) == 1 and state.view(None).expected() == state.moves()
        )
    except RulesError:
        return False
