"""What the watching seat believes, and its answer to a question. Both follow the table, and neither holds it up."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from threading import RLock

from tablekit.core.cardgame import CardGame
from tablekit.core.errors import describe
from tablekit.core.facts import Fact
from tablekit.core.observer.constraints import Clue
from tablekit.core.policies import Policies
from tablekit.core.protocol import CHANCE, State, View
from tablekit.core.seating import named
from tablekit.display.frames import button, message
from tablekit.display.grids import Grid, beliefs_of, grid_of
from tablekit.display.tabletop import table_of
from tablekit.knowledge.beliefs import belief
from tablekit.language.queries import query
from tablekit.language.wording import in_words
from tablekit.replay.contradictions import clashes
from tablekit.replay.tree import Node
from tablekit.ui.answers import Answer, answer, difference, spots
from tablekit.ui.jobs import Job, Jobs
from tablekit.ui.models import models_of
from tablekit.ui.perspectives import OPEN, Undefined
from tablekit.ui.viewer.study import Data, Event, Study

AHEAD, BEHIND, KEPT = 20, 2, 300
"""How many steps each way are worked out before they are asked for, and how many grids are kept."""


def grid_for(view: View, names: Sequence[str], samples: int | None = None, policy: Policies = None) -> Grid:
    if isinstance(view, Undefined):
        return Grid("No beliefs here", [view.label], [])
    return grid_of(belief(view, policy=policy, samples=samples), names)


class Inquiry:
    """`changed` is called, under `lock`, when a job has something new to show."""

    def __init__(self, study: Study, model: Policies | str, lock: RLock, changed: Callable[[], object]) -> None:
        self.study, self.names, self.models = study, study.replay.names, models_of(study.replay.game, model)
        self.model = next(iter(self.models))
        self._changed, self.jobs = changed, Jobs(lock, self._report)
        self.fact: Fact | None = None
        self.words = self._progress = ""
        self.pinned: tuple[Node, int] | None = None
        """The step whose answer stays while the reader follows its reasons, and the reason that was clicked."""
        self._compared = ""
        """Which of the answer's worlds is beside the table."""
        self._found: dict[tuple[View, str], Grid | tuple[Clue, ...]] = {}
        """By view and model: the beliefs, or the observations that no deal explains."""
        self._answered: tuple[object, Answer | str] | None = None
        self._refused: tuple[object, str] = None, ""
        self._opened_at, self._moved = study.node, False

    @property
    def grid(self) -> Grid | None:
        return found if isinstance(found := self._found.get(self._key()), Grid) else None

    @property
    def clashes(self) -> tuple[Clue, ...]:
        return () if isinstance(found := self._found.get(self._key(), ()), Grid) else found

    @property
    def answer(self) -> Answer | str | None:
        """Or why there is none."""
        return self._answered[1] if self._answered and self._answered[0] == self._question() else None

    @property
    def world(self) -> tuple[State, str] | None:
        """The world that is being compared with this one, and what it is."""
        if not (isinstance(found := self.answer, Answer) and self._compared in found.worlds):
            return None
        who = self.study.name(self.study.believer)
        words = f"{who} can't tell it from the game, and “{self.words}” is {self._compared}"
        return found.worlds[self._compared], words

    def act(self, event: Event) -> None:
        study, game = self.study, self.study.replay.game
        match event["click"].split(" ", 1):
            case ["ask", *words]:
                text = "".join(words) or event.get("fields", {}).get("query", "")
                self.fact, self.words, self.pinned, self._compared = None, text.strip().rstrip("?."), None, ""
                self.fact = query(text, game, self.names) if self.words else None
            case ["cell", place] if self.grid:
                block, row, column = map(int, place.split())
                self.fact, self.pinned, self._compared = self.grid.blocks[block].squares[row][column].fact, None, ""
                self.words = named(in_words(self.fact, game), self.names)
            case ["reason", index] if isinstance(found := self.answer, Answer):
                self.pinned, self._compared = (self.pinned[0] if self.pinned else study.node, int(index)), ""
                study.go(study.line[found.reasons[int(index)].step])
            case ["compare", *truth]:
                study.go(self.pinned[0] if self.pinned else study.node)
                self.pinned, self._compared = None, "".join(truth)
            case ["model"]:
                self.model = list(self.models)[int(event["value"])]
        self._refused = (self._key(), "Stopped.") if event["click"] == "stop" else (None, "")

    def follow(self) -> None:
        """Set going whatever this step still lacks. What failed or was stopped is not tried again unasked."""
        self.jobs.want([] if self._refused[0] == self._key() or self.clashes else list(self._wanted()))

    def frame(self) -> Data:
        study, found, status = self.study, self.answer, None
        if self._refused[0] == self._key():
            status = message(self._refused[1], button("resume", "Try again"), error=True)
        elif self._progress:
            status = message(self._progress, button("stop", "Stop"))
        grid = Grid("No deal explains the record, so there are no beliefs", [], []) if self.clashes else self.grid
        frame: Data = {
            "beliefs": grid and beliefs_of(grid, None if self.clashes else self._real(study.node)),
            "models": (list(self.models), list(self.models).index(self.model)),
            "status": status,
            "query": (self.words, self._example(game)) if isinstance(game := study.replay.game, CardGame) else None,
            "asked": self.fact is not None,
            "answer": self._said(found) if isinstance(found, Answer) else None,
            "unanswered": message(found, error=True) if isinstance(found, str) else None,
        }
        if self.pinned and isinstance(found, Answer):
            frame["lit"] = spots(study.now, found.reasons[self.pinned[1]].cards)
        if self.fact is not None and (compared := self.world):
            world, marked = compared[0], difference(compared[0], self.fact)
            here = difference(study.now, self.fact) if isinstance(study.now, State) else []
            frame["lit"] = spots(study.now, here or [it for it in marked if it[0] in self.fact.zones])
            other = table_of(world, self.names, before=self._real(study.node) or world, near=study.believer)
            frame["other"] = {"table": other, "lit": spots(world, marked), "words": f"it is {self._compared}"}
        return frame

    def _said(self, found: Answer) -> Data:
        labels = {"false": "Why not? A world where it is false", "true": "One where it is true"}
        keys = [button(f"compare {it}", labels[it], "on" if it == self._compared else "") for it in found.worlds]
        if self.world:
            keys += [button("visit", "Step through that world"), button("compare", "Back to the beliefs")]
        if self.pinned:
            keys.append(button("compare", f"Back to step {self.pinned[0].depth}"))
        return {
            "reading": self.fact is not None and named(in_words(self.fact, self.study.replay.game), self.names),
            "verdict": found.verdict,
            "details": " ".join(found.details),
            "numbered": found.known,
            "reasons": [reason.sentence for reason in found.reasons],
            "current": self.pinned and self.pinned[1],
            "buttons": keys,
        }

    def _view(self, node: Node) -> View:
        study = self.study
        view = study.shown(node, study.believer)
        if isinstance(view, Undefined) and study.seat == OPEN and node.turn != CHANCE:
            view = study.shown(node, node.turn)
        assert isinstance(view, View)
        return view

    def _key(self, node: Node | None = None) -> tuple[View, str]:
        return self._view(node or self.study.node), self.model

    def _real(self, node: Node) -> State | None:
        return node.state if self.study.seat == OPEN else None

    def _question(self) -> tuple[View, Fact | None, str, State | None]:
        node = self.pinned[0] if self.pinned else self.study.node
        return self._view(node), self.fact, self.model, self._real(node)

    def _wanted(self) -> Iterator[Job]:
        study, at, policy = self.study, self.study.node.depth, self.models[self.model]
        if self._key() not in self._found:
            yield self._job(study.node, f"Working out what {study.name(study.believer)} believes")
        view, fact, _, real = key = self._question()
        if fact is not None and self.answer is None and not isinstance(view, Undefined):
            done = partial(self._answer, key)
            yield Job(key, "Answering", partial(answer, view, fact, self.names, policy, real), done, done)
        # A viewer that nobody has moved yet leaves the processor to the rest of its notebook.
        self._moved |= study.node is not self._opened_at
        ahead, behind = (AHEAD, BEHIND) if self._moved else (1, 0)
        for node in study.line[at + 1 : at + 1 + ahead] + study.line[max(0, at - behind) : at][::-1]:
            if self._key(node) not in self._found:
                yield self._job(node, "")

    def _job(self, node: Node, label: str) -> Job:
        key, policy = self._key(node), self.models[self.model]

        def work() -> Grid | tuple[Clue, ...]:
            getattr(key[0], "remembered", None)  # The table will need this, so a click is spared the work.
            try:
                return grid_for(key[0], self.names, policy=policy)
            except ValueError:
                if clues := clashes(node):
                    return clues
                raise

        def done(found: Grid | tuple[Clue, ...]) -> None:
            self._found[key] = found
            if len(self._found) > KEPT:
                del self._found[next(iter(self._found))]

        def failed(error: Exception) -> None:
            if label:
                self._refused = key, named(describe(error), self.names)
                self.follow()

        return Job(key, label, work, done, failed)

    def _answer(self, key: object, found: Answer | Exception) -> None:
        self._answered = key, found if isinstance(found, Answer) else named(describe(found), self.names)

    def _report(self, progress: str) -> None:
        if progress != self._progress:
            self._progress = progress
            self._changed()

    def _example(self, game: CardGame) -> str:
        for zone in game.layout.zones.values():
            if zone.owner is not None and (kinds := game.layout.kinds(zone.name)):
                return f"Click a square, or ask: {self.names[-1]} holds {game.card(kinds[0]).name}"
        return "Click a square, or type a question"
