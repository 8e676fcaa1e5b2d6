"""Edits to a replay: each can be taken back, and none is lost before it is saved."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from tablekit._util import files
from tablekit.core.cardgame import CardGame
from tablekit.core.protocol import CHANCE
from tablekit.core.seating import named
from tablekit.display.frames import Button, Message, button, message
from tablekit.language.queries import query
from tablekit.replay.errors import FileChanged
from tablekit.replay.reviewed import REVIEW
from tablekit.replay.saving import save
from tablekit.replay.tree import MARKS, PUBLIC, Audience, Claim, Node, Question, Replay
from tablekit.ui.perspectives import OPEN, seen, written
from tablekit.ui.viewer.drafts import Drafts, installed
from tablekit.ui.viewer.study import Data, Event, Study

UNDO_DEPTH = 200
ABOUT = ("title", "date", "event")


class Editor:
    """It shows and changes only what shows from the study's perspective."""

    def __init__(self, study: Study) -> None:
        self.study, self.replay, self.drafts = study, study.replay, Drafts(study.replay)
        path = self.replay.path
        self.file = "" if path is None else path.name if installed(path) or path.parent == Path.cwd() else str(path)
        self.file = self.file or f"{files.safe_stem(self.replay.title or self.replay.game.name)}.replay"
        self._audiences: list[Audience] = [None, PUBLIC, *self.replay.game.seats, OPEN]
        self.history: list[tuple[Replay, tuple[int, ...]]] = []
        self._saved = None if self.drafts.keeper.path else self.replay.copy()
        self._writing_for: dict[object, Audience] = {}
        """By perspective, whom the reader has chosen to write new comments for."""

    @property
    def unsaved(self) -> bool:
        return self._saved != self.replay

    @contextmanager
    def editing(self) -> Iterator[Node]:
        """One edit that `undo` takes back. If it fails it must have changed nothing."""
        study = self.study
        if study.line[0] is not self.replay.root:
            raise ValueError("a possible world can't be edited: go back to the game first")
        earlier = self.replay.copy(), study.node.path
        yield study.node
        study.jump(study.node)
        if earlier[0] != self.replay:
            self.history = [*self.history[1 - UNDO_DEPTH :], earlier]
            self._keep_draft()

    def _keep_draft(self) -> None:
        if self.unsaved:
            self.drafts.keep()
        else:
            self.drafts.clear()

    def add(self, steps: Sequence[Node]) -> None:
        """Go on with these steps, in a variation if the line already goes on otherwise."""
        seat = self.study.seat
        with self.editing() as node:
            for step in steps:
                known, child = list(node.children), node.add(step.move, step.notes)
                if child not in written(node, seat).children:
                    if child in known:
                        raise ValueError("that move starts a variation that is kept from this seat")
                    child.audience = seat if isinstance(seat, int) else PUBLIC
                node = child
            self.study.node = node

    def adopt(self, other: Replay, path: Sequence[int]) -> None:
        """Take over another replay's content, and follow a path as far as it goes. The object stays the same."""
        mine, node = self.replay, other.root
        mine.root, mine.remarks = other.root, other.remarks
        mine.title, mine.date, mine.event = other.title, other.date, other.event
        for index in path:
            if index >= len(node.children):
                break
            node = node.children[index]
        self.study.jump(node)
        self.study.sit(self.study.seat)

    def file_act(self, event: Event) -> Message | None:
        verb, _, name = event["click"].partition(" ")
        if verb in ("save", "overwrite"):
            return self._save(name or event.get("fields", {}).get("file", self.file), verb == "overwrite")
        if verb == "undo" and self.history:
            self.adopt(*self.history.pop())
            self._keep_draft()
        elif verb == "discard":
            self.drafts.discard()
        elif verb == "restore":
            with self.editing() as node:
                draft, merged = self.drafts.restore()
                self.adopt(draft, node.path if self.replay.moves else [0] * len(draft.moves))
            self._keep_draft()
            if merged:
                return message("The replay has newer work than the draft, so the draft's edits were added to it.")
        return None

    def act(self, event: Event) -> None:
        verb, _, what = event["click"].removeprefix("edit ").partition(" ")
        with self.editing() as node:
            self._edit(node, verb, what, event.get("value", ""))
        # A claim is kept even if it is no query, to be mended rather than typed again.
        for line in filter(str.strip, event["value"].splitlines() if verb == "claims" else ()):
            query(line, self.replay.game, self.replay.names)

    def _edit(self, node: Node, verb: str, what: str, value: str) -> None:
        match verb:
            case "mark":
                node.mark = "" if node.mark == what else what
            case "comment":
                self._comment(node, self._audiences[int(what)], value)
            case "claims":
                audience, lines = self._audiences[int(what)], filter(None, map(str.strip, value.splitlines()))
                others = [claim for claim in node.claims if claim.audience != audience]
                node.claims = others + [Claim(line, audience) for line in lines]
            case "readers":
                self._readdress(node, self._audiences[int(what)], self._audiences[int(value)])
            case "question":
                answers = node.question.answers if node.question else tuple(child.move for child in node.children[:1])
                if value.strip() and not answers:
                    raise ValueError("click the right answers first")
                node.question = Question(value.strip(), answers) if value.strip() else None
            case "answer":
                prompt, answers = node.question or ("What now?", ())
                answers = tuple(move for move in answers if move != what) if what in answers else (*answers, what)
                node.question = Question(prompt, answers) if answers else None
            case "variation" if start := _variation(node):
                start.audience = self._audiences[int(value)]
                self.study.sit(self.study.seat)
            case "promote":
                node.promote()
            case "delete":
                node.delete()
                self.study.node = node.parent or node
            case _ if verb in ABOUT:
                setattr(self.replay, verb, value)

    def _comment(self, node: Node, audience: Audience, text: str) -> None:
        """A review's part of a comment isn't in the box, as it may hold hindsight. So it stays."""
        reviews = [found[0].strip() for found in REVIEW.finditer(node.comments.get(audience, ""))]
        node.comments[audience] = "\n\n".join(filter(str.strip, [text, *reviews]))
        if not node.comments[audience]:
            del node.comments[audience]

    def _readdress(self, node: Node, old: Audience, new: Audience) -> None:
        """What was typed goes with the choice of readers, whichever came first."""
        self._writing_for[self.study.seat], text = new, _typed(node, old)
        self._comment(node, old, "")
        self._comment(node, new, "\n\n".join(filter(None, [_typed(node, new), text])))
        node.claims = [Claim(text, new if audience == old else audience) for text, audience in node.claims]

    def _save(self, name: str, overwrite: bool) -> Message:
        self.file = name = name.strip()
        if not name:
            raise ValueError("give the file a name, such as game.replay")
        path = Path(name).expanduser()
        path = path if path.suffix.lower() in (".replay", ".txt") or path.is_file() else Path(f"{path}.replay")
        if installed(path):
            raise ValueError(f"{path} is part of the installation: save under a name of your own, such as {path.name}")
        choices = button(f"overwrite {name}", "Overwrite"), button("dismiss", "Keep the file")
        if path.exists() and not overwrite and path.resolve() != self.replay.path:
            return message(f"Not saved: {path} is already there.", *choices, error=True)
        try:
            saved = save(self.replay, path, overwrite)
        except FileChanged:
            return message(f"Not saved: {path} has changed on disk since it was read.", *choices, error=True)
        self._saved = self.replay.copy()
        self.drafts.clear()
        return message(". ".join([f"Saved {path}", *saved.remarks]) + ".", error=saved.impossible is not None)

    def frame(self) -> Data:
        node, seat = self.study.node, self.study.seat
        notes, start = written(node, seat), _variation(node)
        readers: dict[Audience, str] = {None: "every seat", PUBLIC: "every seat and every export"}
        readers |= {n: f"{name} only" for n, name in enumerate(self.replay.names) if seat in (OPEN, n)}
        if seat == OPEN:
            readers[OPEN] = "all cards open only"
        used = dict.fromkeys([*notes.comments, *(claim.audience for claim in notes.claims)])
        # A new comment is for the view that it is written in, until the writer says otherwise.
        usual = self._writing_for.get(seat, seat if self.replay.chair is None else None)
        boxes = [
            (self._audiences.index(to), _typed(node, to), "\n".join(text for text, its in notes.claims if its == to))
            for to in dict.fromkeys([*used, usual])
        ]
        may_mark = node.parent and (seat in (OPEN, node.mover) or self.replay.chair is not None)
        return {
            "readers": [(self._audiences.index(audience), label) for audience, label in readers.items()],
            "boxes": boxes,
            "marks": [
                button(f"edit mark {mark}", mark, "on" if mark == notes.mark else "") for mark in MARKS if may_mark
            ],
            "question": self._question() if node.turn not in (None, CHANCE) and seat in (OPEN, node.turn) else None,
            "variation": start and self._audiences.index(start.audience),
            "about": {name: getattr(self.replay, name) for name in ABOUT},
        }

    def _question(self) -> tuple[str, list[Button]]:
        game, node = self.replay.game, self.study.node
        prompt, answers = node.question or ("", ())
        moves = seen(node, node.turn).moves()
        labels = [named(game.label(move), self.replay.names) for move in moves] if isinstance(game, CardGame) else moves
        looks = ["on" if move in answers else "" for move in moves]
        return prompt, [button(f"edit answer {move}", *rest) for move, *rest in zip(moves, labels, looks, strict=True)]


def _typed(node: Node, audience: Audience) -> str:
    return REVIEW.sub("", node.comments.get(audience, "")).strip("\n")


def _variation(node: Node) -> Node | None:
    return next((step for step in reversed(node.line()) if step.starts_variation), None)
