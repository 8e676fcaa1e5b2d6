"""What the watching seat believes, and its answer to a question. Both follow the table, and neither holds it up."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from threading import RLock
from typing import NamedTuple

from tablekit.controllers.frames import button, message
from tablekit.controllers.grids import Grid, beliefs_of, grid_of, percent
from tablekit.controllers.jobs import Job, Jobs
from tablekit.controllers.perspectives import OPEN, Undefined
from tablekit.controllers.study import Data, Study
from tablekit.controllers.words import named
from tablekit.core.cardgame import CardGame
from tablekit.core.errors import OutOfReach, describe
from tablekit.core.facts import Fact
from tablekit.core.protocol import CHANCE, State, View
from tablekit.knowledge import nested
from tablekit.knowledge.beliefs import belief
from tablekit.knowledge.queries import query
from tablekit.knowledge.reasons import in_words
from tablekit.replay.tree import Node

AHEAD, BEHIND, KEPT = 20, 2, 300
"""How many steps each way are worked out before they are asked for, and how many grids are kept."""


class Answer(NamedTuple):
    verdict: str
    details: list[str]
    reasons: list[tuple[int, str]]
    worlds: dict[str, State]
    """A possible world in which the fact is "true", and one in which it is "false"."""


def grid_for(view: View, names: Sequence[str], samples: int | None = None) -> Grid:
    if isinstance(view, Undefined):
        return Grid("No beliefs here", [view.label], [])
    return grid_of(belief(view, samples=samples), names)


def answer(view: View, fact: Fact, names: Sequence[str], real: State | None = None) -> Answer:
    """All comes from the view, except that the fact's truth in a `real` state is added."""
    held, who = belief(view), "A spectator" if view.seat is None else names[view.seat]
    whys = {"false": held.why(fact)}
    if not whys["false"].known:
        whys["true"] = held.why(~fact)
    details = []
    if real is not None:
        truth = {True: "true", False: "false", None: "undecided"}[nested.truth(fact, real)]
        details.append(f"On this table it is {truth}.")
    if proof := next((why for why in whys.values() if why.known), None):
        bare = "Because:" if proof.clues else "The rules and the numbers of cards moved leave no other way."
        verdict = f"{who} knows that this is {'true' if proof is whys['false'] else 'false'}."
        reasons = [(step, named(sentence, names)) for step, sentence in proof.clues]
        return Answer(verdict, [*details, named(proof.remark or bare, names)], reasons, {})
    try:
        chance = f"The chance is {percent(held.probability(fact))}, if {held.model}."
    except OutOfReach as error:
        chance = f"The chance is out of reach: {error}."
    undecided = None in (why.known for why in whys.values())
    verdict = f"{who} may or may not know: that is undecided." if undecided else f"{who} doesn't know."
    worlds = {truth: why.world for truth, why in reversed(whys.items()) if why.world}
    return Answer(verdict, [named(chance, names), *details], [], worlds)


class Inquiry:
    """`changed` is called, under `lock`, when a job has something new to show."""

    def __init__(self, study: Study, lock: RLock, changed: Callable[[], object]) -> None:
        self.study, self._changed, self.jobs = study, changed, Jobs(lock, self._report)
        self.grids: dict[View, Grid] = {}
        self.fact: Fact | None = None
        self.words = self.progress = ""
        self.pinned: Node | None = None
        """The step whose answer stays while the reader follows its reasons."""
        self._answered: tuple[object, Answer | str] | None = None
        self._refused: tuple[View | None, str] = None, ""
        self._opened_at, self._moved = study.node, False

    def view(self, node: Node | None = None) -> View:
        """The view whose beliefs are drawn."""
        study, node = self.study, node or self.study.node
        view = study.shown(node, study.believer)
        if isinstance(view, Undefined) and study.seat == OPEN and node.turn != CHANCE:
            view = study.shown(node, node.turn)
        assert isinstance(view, View)
        return view

    @property
    def answer(self) -> Answer | str | None:
        return self._answered[1] if self._answered and self._answered[0] == self._question() else None

    def ask(self, text: str) -> None:
        self.fact, self.words, self.pinned = None, text.strip().rstrip("?."), None
        self.refuse("")
        if self.words:
            self.fact = query(text, self.study.replay.game, self.study.replay.names)

    def ask_square(self, block: int, row: int, column: int) -> None:
        if grid := self.grids.get(view := self.view()):
            self.fact, self.pinned = grid.blocks[block].squares[row][column].fact, None
            self.words = named(in_words(self.fact, view.game), self.study.replay.names)

    def refuse(self, words: str) -> None:
        """Stop work on this view, and say so in these words. With none, go on."""
        self._refused = self.view() if words else None, words

    def follow(self) -> None:
        """Set going whatever this step still lacks."""
        self.jobs.want([] if self._refused[0] == self.view() else list(self._wanted()))

    def frame(self) -> Data:
        view, found, status = self.view(), self.answer, None
        grid = self.grids.get(view)
        if self._refused[0] == view:
            status = message(self._refused[1], button("resume", "Try again"), error=True)
        elif self.progress:
            status = message(self.progress, button("stop", "Stop"))
        return {
            "beliefs": grid and beliefs_of(grid, self._real(self.study.node)),
            "status": status,
            "query": (self.words, self._example()) if isinstance(view.game, CardGame) else None,
            "asked": self.fact is not None,
            "answer": found._asdict() | {"worlds": list(found.worlds)} if isinstance(found, Answer) else None,
            "unanswered": message(found, error=True) if isinstance(found, str) else None,
            "pinned": self.pinned and self.pinned.depth,
        }

    def _real(self, node: Node) -> State | None:
        return node.state if self.study.seat == OPEN else None

    def _question(self) -> tuple[View, State | None, Fact | None]:
        node = self.pinned or self.study.node
        return self.view(node), self._real(node), self.fact

    def _wanted(self) -> Iterator[Job]:
        study, names, view, at = self.study, self.study.replay.names, self.view(), self.study.node.depth
        if view not in self.grids:
            label = f"Working out what {study.name(view.seat)} believes"
            yield Job(view, label, partial(grid_for, view, names), partial(self._keep, view), self._failed)
        asker, real, fact = key = self._question()
        if fact is not None and self.answer is None and not isinstance(asker, Undefined):
            done = partial(self._answer, key)
            yield Job(key, "Answering", partial(answer, asker, fact, names, real), done, done)
        # A viewer that nobody has moved yet leaves the processor to the rest of its notebook.
        self._moved |= study.node is not self._opened_at
        ahead, behind = (AHEAD, BEHIND) if self._moved else (1, 0)
        for node in study.line[at + 1 : at + 1 + ahead] + study.line[max(0, at - behind) : at][::-1]:
            if (near := self.view(node)) not in self.grids:
                yield Job(near, "", partial(grid_for, near, names), partial(self._keep, near), lambda error: None)

    def _keep(self, view: View, grid: Grid) -> None:
        self.grids[view] = grid
        if len(self.grids) > KEPT:
            del self.grids[next(iter(self.grids))]

    def _answer(self, key: object, found: Answer | Exception) -> None:
        self._answered = key, found if isinstance(found, Answer) else self._cause(found)

    def _failed(self, error: Exception) -> None:
        self.refuse(self._cause(error))
        self.follow()

    def _cause(self, error: Exception) -> str:
        return named(describe(error), self.study.replay.names)

    def _report(self, progress: str) -> None:
        if progress != self.progress:
            self.progress = progress
            self._changed()

    def _example(self) -> str:
        game, names = self.study.replay.game, self.study.replay.names
        assert isinstance(game, CardGame)
        for zone in game.layout.zones.values():
            if zone.owner is not None and (kinds := game.layout.kinds(zone.name)):
                return f"Click a square, or ask: {names[-1]} holds {game.card(kinds[0]).name}"
        return "Click a square, or type a question"
