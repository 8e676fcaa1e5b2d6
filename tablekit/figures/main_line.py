"""A replay's main line as some seats saw it: what every figure over a whole game is drawn from."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, TypeVar

from tablekit._util.arguments import whole
from tablekit._util.progress import tracked
from tablekit.core.cardgame import TableView
from tablekit.core.facts import Fact
from tablekit.core.policies import Policies, profile
from tablekit.core.protocol import State, View
from tablekit.core.seating import named
from tablekit.core.seats import view_of
from tablekit.display import theme
from tablekit.display.tabletop import sentences
from tablekit.figures.plotting import heading
from tablekit.knowledge.beliefs import Belief, belief
from tablekit.knowledge.nested import truth
from tablekit.knowledge.records import Seats, read_seats
from tablekit.language.checks import checked
from tablekit.language.wording import in_words
from tablekit.replay.tree import Replay

T = TypeVar("T")


@dataclass(frozen=True)
class Sampling:
    """How each belief along the line is worked out."""

    samples: int
    seed: int
    policy: Policies = None


class MainLine:
    """The chosen seats' views at the chosen steps. A state stands for the game that led to it."""

    def __init__(self, replay: Replay | State, seats: Seats, steps: Iterable[int] | None, sampling: Sampling) -> None:
        if isinstance(replay, State):
            replay = Replay.from_moves(replay.game, replay.history)
        if not isinstance(replay, Replay):
            raise ValueError(f"this figure needs a replay, such as tk.read(path), or a state, not {replay!r}")
        self.game = replay.game
        self.names = replay.names
        self.nodes = replay.main_line
        self.is_open = replay.chair is None
        """Are all the cards known, as they are not in a record from one chair?"""
        everyone: Iterable[int | None] = self.game.seats if self.is_open else [replay.chair_seat]
        self.seats = read_seats(self.game, everyone if seats is None else seats, self.names)
        self.steps = self._checked(steps)
        self.views = {
            (seat, step): view for step in self.steps for seat in self.seats if (view := self._view(seat, step))
        }
        has_gaps = len(self.views) < len(self.steps) * len(self.seats)
        self.gaps = ["This game defines a seat's view only on its own turns."] if has_gaps else []
        self._sampling = sampling
        self._policies = profile(sampling.policy, self.game, self.names)

    def _checked(self, steps: Iterable[int] | None) -> list[int]:
        last = len(self.nodes) - 1
        if steps is None:  # before the deal there is nothing to be unsure of, and a line from there would only mislead
            return list(range(min(1, last), last + 1))
        if not isinstance(steps, Iterable):
            raise ValueError(f"steps must be a list or a range, such as range(10), not {steps!r}")
        chosen = sorted({whole("a step", step, 0) for step in steps})
        if not chosen or chosen[-1] > last:
            raise ValueError(f"steps must be one or more of 0 to {last}, the last step of this game")
        return chosen

    def _view(self, seat: int | None, step: int) -> View | None:
        return view_of(self.nodes[step].state, seat) if self.is_open else self.nodes[step].view(seat)

    def belief(self, view: View) -> Belief:
        return belief(view, policy=self._policies, seed=self._sampling.seed, samples=self._sampling.samples)

    @property
    def model(self) -> str:
        """What the probabilities assume, as a note."""
        return named(f"Model: {self.belief(next(iter(self.views.values()))).model}.", self.names)

    def name(self, seat: int | None) -> str:
        return "(a spectator)" if seat is None else self.names[seat]

    def fact(self, fact: Fact | str) -> tuple[Fact, str]:
        """The fact, and how it was read."""
        read = checked(fact, self.game, self.names)
        return read, in_words(read, self.game, self.names)

    def told(self, seat: int | None) -> dict[int, str]:
        """Each step as a seat saw it."""
        return {
            step: " ".join(sentences(view, self.names)) if isinstance(view, TableView) else self.nodes[step].move
            for (whose, step), view in self.views.items()
            if whose == seat
        }

    def ask(self, label: str, question: Callable[[Belief], T]) -> dict[int | None, dict[int, T]]:
        """The answer of each seat's belief at each step."""
        answers: dict[int | None, dict[int, T]] = {seat: {} for seat in self.seats}
        for (seat, step), view in tracked(self.views.items(), label, len(self.views)):
            answers[seat][step] = question(self.belief(view))
        return answers

    def truths(self, fact: Fact) -> dict[int, bool | None]:
        """Empty for a record from one chair, which has no true states."""
        steps = self.steps if self.is_open else []
        return {step: truth(fact, self.nodes[step].state) for step in tracked(steps, "The truth", len(steps))}

    def layout(self, title: str, notes: Iterable[str], height: int) -> dict[str, Any]:
        """A heading, a legend under it, and the steps along the bottom."""
        top = heading(title, *notes)
        top["margin"]["t"] += 34
        first, last = self.steps[0], self.steps[-1]
        axis = {"title": {"text": "after step"}, "range": [first - 0.5, last + 0.5], "zeroline": False}
        return theme.layout(
            **top,
            height=top["margin"]["t"] + height + 60,
            xaxis={**axis, "showgrid": False, "dtick": 1 if last - first <= 20 else None},
            legend={"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "traceorder": "normal"},
            showlegend=True,
        )
