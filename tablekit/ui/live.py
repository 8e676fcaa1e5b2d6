"""A game in progress, for any number of screens: what does this seat see now, and this seat makes this move."""

from __future__ import annotations

import time
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import lru_cache, partial
from random import Random
from threading import RLock
from typing import NamedTuple

from tablekit.bots.included import SEARCHERS, name_of
from tablekit.core.cardgame import TableState, TableView
from tablekit.core.errors import RulesError
from tablekit.core.policies import legal, odds
from tablekit.core.protocol import CHANCE, Policy, State, View
from tablekit.core.seating import listing, named
from tablekit.core.seats import view_of
from tablekit.core.table.layout import HIDDEN
from tablekit.display.events import Stale
from tablekit.display.faces import face_of
from tablekit.display.frames import Face, Frame, Mood, Prompt
from tablekit.display.prompts import prompt_of
from tablekit.display.tabletop import Carded, table_of, verdict_of
from tablekit.display.words import number
from tablekit.ui.jobs import Job, Jobs
from tablekit.ui.seat_frames import SeatFrames

LONGEST_RUN = 2000
"""Steps without a person, after which bots that go round in circles are stopped."""
REDRAW = 0.3
"""Seconds for which bots play on before the screens are told."""
SEARCH_PACE = 0.5
"""Seconds that a searching bot is taken to need, until it has been timed."""
UNNOTICED = 0.1
LONGEST_WAIT = 2.0
"""Seconds between which a bot with no choice waits, so as to seem to think."""


Early = Mapping[int, str]
"""Choices made at the same moment, by seat, that wait for a lower seat's before they enter the history."""


class Made(NamedTuple):
    """A seat's move, with the place in the line and the early choices just before it. A forced one is not `chosen`."""

    seat: int
    at: int
    early: Early
    chosen: bool


class Tried(NamedTuple):
    """A move that doesn't count yet, with the states that it adds and the choices that are then early."""

    seat: int
    move: str
    states: list[State]
    early: Early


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
        self.game = start.game
        self.bots = dict(bots)
        self.names = list(names)
        self.seed = seed
        self.lock = lock or RLock()
        self.on_move = on_move
        self.on_change = on_change
        self.jobs = Jobs(self.lock)
        self.line = [start]
        self.early: Early = {}
        self.made: list[Made] = []
        self.failure: Exception | None = None
        """What stopped the bots or the rules. Its message may name hidden cards."""
        self._pace: dict[int, float] = {}
        """How long each bot took over its last real choice."""
        self._stand_ins: dict[int, Policy] = {}
        self._frames: dict[int | None, SeatFrames] = {}
        self._drawn: dict[tuple[str, ...], str] = {}
        """What chance did in `made`, which may have come from another seed."""
        for seat, move in made:
            if seat == CHANCE:
                self._drawn[self.state.history] = move
            self._record(_tried(self.state, self.early, seat, move))

    @property
    def state(self) -> State:
        return self.line[-1]

    @property
    def waiting(self) -> list[int]:
        """The people who may move now. Those who choose at the same moment do so in any order."""
        owing = [seat for seat in self.state.waiting if seat not in self.early and seat not in self.bots]
        return [] if owing and _goes_unsaid(self.state) else owing

    def view(self, seat: int | None) -> View | None:
        """The view in which the seat chooses, if it is to, and else the one that it has now."""
        return self.state.view_to_choose(seat) if seat in self.waiting else view_of(self.state, seat)

    def choices(self, seat: int | None = None) -> list[Made]:
        """The moves that the seat chose, or that any person did."""
        seats = [other for other in self.game.seats if other not in self.bots] if seat is None else [seat]
        return [made for made in self.made if made.seat in seats and made.chosen]

    def step(self, seat: int | None) -> int:
        """A seat counts its own moves, so its number tells it nothing, and no other seat's move makes it stale."""
        return sum(made.seat == seat for made in self.made)

    def move(self, seat: int, move: str, step: int) -> None:
        with self.lock:
            if seat not in self.waiting or step != self.step(seat):
                raise Stale("that move is no longer asked for")
            self._accept(_tried(self.state, self.early, seat, legal(move, self.state.view_to_choose(seat))))
            self.play_on()

    def stand_in(self, seat: int, bot: Policy) -> None:
        """Let a bot make the move that a person owes, unless the person is first."""
        with self.lock:
            if seat in self.waiting and seat not in self._stand_ins:
                self._stand_ins[seat] = bot
                self.play_on()

    def undo(self) -> None:
        """Back to the last choice that a person made."""
        with self.lock:
            last = self.choices()[-1]
            while self.made.pop() is not last:
                pass
            self.line = self.line[: last.at + 1]
            self.early = last.early
            self._stand_ins = {}
            self.play_on()

    def play_on(self, most: int = LONGEST_RUN) -> None:
        """Let bots and chance make at most so many moves, until only people may move."""
        with self.lock:
            self.failure = None
            work = partial(self._run, self.state, self.early, len(self.line), self.bots, dict(self._stand_ins))
            job = Job(object(), "The bots are thinking", work, partial(self._ran, most), self._failed)
            due = _unaided(self.state, self.early, {*self.bots, *self._stand_ins}) is not None
            self.jobs.want([job] if due and most > 0 else [])
            self.on_change()

    def close(self) -> None:
        self.jobs.close()
        self._frames = {}

    def _accept(self, tried: Tried) -> None:
        self.on_move(tried.seat, tried.move)
        self._record(tried)

    def _record(self, tried: Tried) -> None:
        self.made.append(Made(tried.seat, len(self.line) - 1, self.early, not _goes_unsaid(self.state)))
        self.line = [*self.line, *tried.states]
        self.early = tried.early
        self._stand_ins.pop(tried.seat, None)

    def _run(
        self, state: State, early: Early, at: int, bots: Mapping[int, Policy], stand_ins: dict[int, Policy]
    ) -> list[Tried]:
        """The next moves, while a screen can wait. Each depends on the seed and its step, so undo rerolls nothing."""
        run: list[Tried] = []
        began = time.monotonic()
        while (seat := _unaided(state, early, {*bots, *stand_ins})) is not None:
            rng = Random(f"{self.seed} {at + (0 if seat == CHANCE else state.waiting.index(seat))}")
            try:
                move = self._next(state, seat, stand_ins.pop(seat, None) or bots.get(seat), rng)
                tried = _tried(state, early, seat, move)
            except Exception:
                if not run:
                    raise
                break  # The moves before the error stand, and the next job meets it again.
            run.append(tried)
            state = tried.states[-1] if tried.states else state
            early = tried.early
            at += len(tried.states)
            if time.monotonic() - began > REDRAW:
                break
        return run

    def _ran(self, most: int, run: list[Tried]) -> None:
        for tried in run[:most]:
            self._accept(tried)
        self.play_on(most - len(run))

    def _failed(self, error: Exception) -> None:
        self.failure = error
        self.on_change()

    def _next(self, state: State, seat: int, bot: Policy | None, rng: Random) -> str:
        """A slow bot that answered at once would give away that its cards left it no choice, so it takes its time."""
        if seat == CHANCE:
            return (self._drawn and self._drawn.get(state.history)) or state.roll(rng)
        began = time.monotonic()
        view = state.view_to_choose(seat)
        chances = odds(bot, view)
        taken = time.monotonic() - began
        if len(chances) > 1:
            self._pace[seat] = taken
        else:
            usual = self._pace.get(seat, SEARCH_PACE if bot and name_of(bot) in SEARCHERS else 0)
            wait = min(usual, LONGEST_WAIT) - taken
            if wait > UNNOTICED and not (seat == state.turn and _forced_in_public(state)):
                time.sleep(wait)
        return rng.choices(list(chances), list(chances.values()))[0]

    def frame(self, seat: int | None, *, open_cards: bool = False, deduced: Iterable[tuple[str, str]] = ()) -> Frame:
        """What a seat sees now, or a spectator for None. It is made from that view alone, at the end too.

        Only `open_cards` shows more than the rules did. `deduced` are cards that the seat has worked out.
        """
        with self.lock:
            state = self.state
            frames = self._frames_of(seat)
            by_people = self.choices()
            view, before, beats = frames.follow(self.line, by_people[-1].at if by_people else 0)
            shown = state if open_cards else view
            log = frames.log(shown) if isinstance(shown, Carded) else []
            own = self.choices(seat)
            mood: Mood = "over" if state.result else "turn" if seat in self.waiting else "wait"
            asked = None
            if mood == "turn":
                asked = view if seat == state.turn else self.view(seat)
            table = None
            if shown:
                to_move = set(state.waiting) - set(self.early)
                before = None if open_cards else before
                table = table_of(
                    shown, self.names, before=before, near=seat, to_move=to_move, bots=self.bots, deduced=deduced
                )
            return Frame(
                step=self.step(seat),
                mood=mood,
                aim=named(view.game.aim(view), self.names) if view else "",
                table=table,
                prompt=prompt_of(asked, self.names) if asked else Prompt(self._status(seat)),
                log=log,
                unread=len(self.line) - 1 - own[-1].at if own else len(log),
                latest=frames.latest(shown) if isinstance(shown, Carded) else (),
                detail=named(state.result.reason, self.names) if state.result else "",
                beats=[] if open_cards else beats,
                cards=_own_cards(view),
            )

    def _frames_of(self, seat: int | None) -> SeatFrames:
        kept = self._frames.get(seat)
        if kept is None or kept.names != self.names or kept.bots != set(self.bots):
            kept = self._frames[seat] = SeatFrames(seat, self.names, self.bots)
        return kept

    def _status(self, viewer: int | None) -> str:
        state = self.state
        names = self.names
        if state.result:
            verdict = f"{verdict_of(state.result, names)}."
            paid = ", ".join(f"{name} {number(payoff)}" for name, payoff in zip(names, state.payoffs, strict=True))
            if not set(state.payoffs) <= {0, 1}:
                return f"{verdict} Payoffs: {paid}."
            lost = state.winners and viewer is not None and viewer not in state.winners
            return f"{verdict} You lose." if lost else verdict
        if self.failure:
            seat = _unaided(state, self.early, self.bots)
            who = f"The bot {names[seat]}" if seat is not None and seat in self.bots else "The game"
            return f"{who} failed with {type(self.failure).__name__}."
        if not self.waiting and not self.jobs.busy:
            return "The bots have played a long while without an end."
        owing = [names[seat] for seat in state.waiting if seat not in self.early]
        own = [named(self.game.label(move), names) for seat, move in self.early.items() if seat == viewer]
        sealed = f"You chose: {own[0]}. " if own else ""
        return f"{sealed}Waiting for {listing(owing)}…" if owing else "Chance moves…"


def _tried(state: State, early: Early, seat: int, move: str) -> Tried:
    states = [state]
    left = {**early, seat: move}
    while (turn := states[-1].turn) is not None and turn in left:
        states.append(states[-1].after(left.pop(turn)))
    return Tried(seat, move, states[1:], left)


def _unaided(state: State, early: Early, bots: Collection[int]) -> int | None:
    """Who can move now without a person: chance, a bot, or a seat whose move goes without saying."""
    if state.turn == CHANCE or _goes_unsaid(state):
        return state.turn
    return next((seat for seat in state.waiting if seat in bots and seat not in early), None)


def _own_cards(view: View | None) -> list[Face]:
    """Each different card with a text that the seat holds for itself."""
    if not isinstance(view, TableView):
        return []
    own = view.game.layout.private(view.seat)
    held = dict.fromkeys(card for zone in own for card in view.cards(zone) if card != HIDDEN)
    return [face_of(view.game, card) for card in held if view.game.card(card).text]


def _goes_unsaid(state: State) -> bool:
    """A follow-up to the seat's own move that all know to be forced. A turn of its own is always the person's."""
    follows = isinstance(state, TableState) and state.before is not None and state.before.turn == state.turn
    return follows and len(state.waiting) == 1 and _forced_in_public(state)


@lru_cache(256)
def _forced_in_public(state: State) -> bool:
    try:
        return (
            isinstance(state, TableState) and len(state.moves()) == 1 and state.view(None).expected() == state.moves()
        )
    except RulesError:
        return False
