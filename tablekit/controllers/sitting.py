"""A game in progress at one screen: whose turn it is, whose cards may be shown, and what can be taken back."""

from __future__ import annotations

import time
from collections.abc import Callable, Mapping
from random import Random

from tablekit.bots.included import ask, name_of
from tablekit.core.errors import RulesError
from tablekit.core.protocol import CHANCE, Policy, State, View
from tablekit.core.state import TableState
from tablekit.drawing.diagram import view_of

LONGEST_RUN = 2000
"""Steps without a person, after which bots that go round in circles are stopped."""
UNNOTICED, SEARCH_PACE, LONGEST_WAIT = 0.1, 0.5, 2.0
"""Seconds."""


class Sitting:
    """The seats without a bot are people. `holder` is the one whose cards are showing; None is the cover."""

    def __init__(self, start: State, bots: Mapping[int, Policy], seed: int) -> None:
        self.game, self.bots, self.seed = start.game, bots, seed
        self.people = [seat for seat in self.game.seats if seat not in bots]
        self.line = [start]
        self._pace = {seat: SEARCH_PACE * (name_of(bot) == "search") for seat, bot in bots.items()}
        self.decisions: list[int] = []
        """The places in `line` where a person chose a move."""
        self.holder: int | None = None
        self.failure: Exception | None = None
        """What the bot to move raised. Its message may name that seat's cards."""
        self._cover()

    @property
    def state(self) -> State:
        return self.line[-1]

    @property
    def view(self) -> View | None:
        """All that the screen may show while the game goes on."""
        return view_of(self.state, self.holder)

    @property
    def asking(self) -> bool:
        return self.holder is not None and self.holder == self.state.turn

    def advance(self, thinking: Callable[[], object] = lambda: None) -> None:
        """Play on until a person must choose. Chance depends on the seed and the step, so undoing rerolls nothing."""
        self.failure = None
        for _ in range(LONGEST_RUN):
            state, rng = self.state, Random(f"{self.seed} {len(self.line)}")
            if state.turn == CHANCE:
                move = state.roll(rng)
            elif state.turn is not None and state.turn in self.bots:
                thinking()
                try:
                    self.line.append(state.after(self._ask(state.turn, rng)))
                except Exception as error:
                    self.failure = error
                    return
                continue
            elif state.turn is not None and _goes_without_saying(state):
                (move,) = state.moves()
            else:
                return
            self.line.append(state.after(move))

    def _ask(self, seat: int, rng: Random) -> str:
        """A slow bot that answered at once would give away that its cards left it no choice, so it takes its time."""
        state, began = self.state, time.monotonic()
        move = ask(self.bots[seat], state, rng)
        taken = time.monotonic() - began
        if len(state.moves()) > 1:
            self._pace[seat] = taken
        elif (wait := min(self._pace[seat], LONGEST_WAIT) - taken) > UNNOTICED and not _forced_in_public(state):
            time.sleep(wait)
        return move

    def move(self, move: str, thinking: Callable[[], object] = lambda: None) -> None:
        """The holder's move. The cover then comes down, unless they move again or have something new to look at."""
        made = len(self.line) - 1
        self.line.append(self.state.after(move))
        self.decisions.append(made)
        try:
            self.advance(thinking)
        finally:
            if not self.asking and not _shown_a_secret(self.state, self.holder, len(self.line) - 1 - made):
                self._cover()

    def hand_over(self) -> None:
        """The holder puts the cover on, or the person to move takes it off."""
        if self.holder is None and self.state.turn in self.people:
            self.holder = self.state.turn
        elif not self.asking:
            self._cover()

    def undo(self) -> None:
        """Back to the last choice that a person made."""
        del self.line[self.decisions.pop() + 1 :]
        self.failure = None
        if not self.asking:
            self._cover()

    def resume(self, states: list[State]) -> None:
        self.line = states
        self.decisions = [
            at for at, state in enumerate(states[:-1]) if state.turn in self.people and not _goes_without_saying(state)
        ]
        self._cover()

    def unread(self) -> int:
        """How many of the latest steps came with or after the holder's last choice."""
        mine = [at for at in self.decisions if self.holder in (None, self.line[at].turn)]
        return len(self.line) - 1 - mine[-1] if mine else len(self.state.history)

    def _cover(self) -> None:
        self.holder = self.people[0] if len(self.people) == 1 else None


def _goes_without_saying(state: State) -> bool:
    """A follow-up to the seat's own move that all know to be forced. A turn of its own is always the person's."""
    follows = isinstance(state, TableState) and state.before is not None and state.before.turn == state.turn
    return follows and _forced_in_public(state)


def _forced_in_public(state: State) -> bool:
    try:
        return (
            isinstance(state, TableState) and len(state.moves()) == 1 and state.view(None).expected() == state.moves()
        )
    except RulesError:
        return False


def _shown_a_secret(state: State, seat: int | None, steps: int) -> bool:
    """Did the last steps show the seat more than a spectator, leaving aside its own move?"""
    if not isinstance(state, TableState):
        return False
    (first, *mine), (public, *theirs) = state.view(seat).steps[-steps:], state.view(None).steps[-steps:]
    return first.events != public.events or mine != theirs
