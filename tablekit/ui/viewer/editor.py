"""Annotating a replay and saving it. Each edit can be taken back, and none is lost before it is saved."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from tablekit._util import files
from tablekit.core.cardgame import CardGame
from tablekit.core.protocol import CHANCE
from tablekit.core.seating import named
from tablekit.display.events import Click
from tablekit.display.frames import Button, Message, button, message
from tablekit.language.queries import query
from tablekit.replay.errors import FileChanged
from tablekit.replay.nodes import MARKS, OPEN, PUBLIC, Audience, Claim, Node, Question
from tablekit.replay.review_comments import REVIEW
from tablekit.replay.saving import save
from tablekit.replay.tree import Replay
from tablekit.ui.belief_frames import DropDown
from tablekit.ui.perspectives import Perspective, seen, written
from tablekit.ui.viewer.drafts import Drafts, installed
from tablekit.ui.viewer.frames import CommentBox, EditorFrame, FileFrame
from tablekit.ui.viewer.navigator import Navigator

UNDO_DEPTH = 200
ABOUT = ("title", "date", "event")
ENDINGS = (".replay", ".txt")


class Editor:
    """It shows and changes only what shows from the navigator's perspective."""

    def __init__(self, navigator: Navigator) -> None:
        self.navigator = navigator
        self.replay = navigator.replay
        self.drafts = Drafts(self.replay)
        self._file = _usual_name(self.replay)
        self._audiences: list[Audience] = [None, PUBLIC, *self.replay.game.seats, OPEN]
        """The screen names an audience by its place in this list."""
        self._history: list[tuple[Replay, tuple[int, ...]]] = []
        self._saved = None if self.drafts.keeper.path else self.replay.copy()
        self._writing_for: dict[Perspective, Audience] = {}
        """Whom the writer has chosen to write new comments for."""

    @property
    def unsaved(self) -> bool:
        """Does the replay differ from what was last opened or saved?"""
        return self._saved != self.replay

    @contextmanager
    def editing(self) -> Iterator[Node]:
        """One edit, which Undo takes back. If it fails it must have changed nothing."""
        navigator = self.navigator
        if navigator.line[0] is not self.replay.root:
            raise ValueError("a possible world can't be edited: go back to the game first")
        earlier = self.replay.copy()
        path = navigator.node.path
        yield navigator.node
        navigator.jump(navigator.node)
        if earlier != self.replay:
            self._history = [*self._history[1 - UNDO_DEPTH :], (earlier, path)]
            self._keep_draft()

    def add(self, steps: Sequence[Node]) -> None:
        """Go on with these steps, in a variation if the line already goes on otherwise."""
        seat = self.navigator.seat
        with self.editing() as node:
            for step in steps:
                known = list(node.children)
                child = node.add(step.move, step.notes)
                if child not in written(node, seat).children:
                    if child in known:
                        raise ValueError("that move starts a variation that is kept from this seat")
                    child.audience = seat if isinstance(seat, int) else PUBLIC
                node = child
            self.navigator.node = node

    def adopt(self, other: Replay, path: Sequence[int]) -> None:
        """Take over another replay's content, and follow a path as far as it goes. The object stays the same."""
        for part in ("root", "remarks", *ABOUT):
            setattr(self.replay, part, getattr(other, part))
        node = other.root
        for index in path:
            if index >= len(node.children):
                break
            node = node.children[index]
        self.navigator.jump(node)
        self.navigator.sit(self.navigator.seat)

    def act_on_file(self, click: Click) -> Message | None:
        """Save, undo, or deal with an earlier draft."""
        match click.name:
            case "save" | "overwrite":
                return self._save(click.subject or click.fields.get("file", self._file), click.name == "overwrite")
            case "undo" if self._history:
                self.adopt(*self._history.pop())
                self._keep_draft()
            case "discard" if self.drafts.earlier:
                self.drafts.discard()
            case "restore" if self.drafts.earlier:
                return self._restore()
        return None

    def annotate(self, click: Click) -> None:
        """Make the edit that a control named "edit …" stands for."""
        verb, _, subject = click.subject.partition(" ")
        value = str(click.value)
        with self.editing() as node:
            self._edit(node, verb, subject, value)
        if verb == "claims":
            # A claim is kept even if it is no query, to be mended rather than typed again.
            for line in filter(str.strip, value.splitlines()):
                query(line, self.replay.game, self.replay.names)

    def file_frame(self) -> FileFrame:
        """What the bar with the Save button shows."""
        return FileFrame(self._file, self.unsaved, bool(self._history))

    def frame(self) -> EditorFrame:
        """The controls for the step on show."""
        node = self.navigator.node
        seat = self.navigator.seat
        notes = written(node, seat)
        one_chair = self.replay.chair is not None
        readers = self._readers()
        # A new comment is for the view that it is written in, until the writer says otherwise.
        usual = self._writing_for.get(seat, None if one_chair else seat)
        boxes = []
        for audience in dict.fromkeys([*notes.comments, *(claim.audience for claim in notes.claims), usual]):
            claims = "\n".join(claim.text for claim in notes.claims if claim.audience == audience)
            boxes.append(CommentBox(DropDown(readers, self._audiences.index(audience)), _typed(node, audience), claims))
        taken = {box.readers.chosen for box in boxes}
        others = {number: label for number, label in readers.items() if number not in taken}
        may_mark = node.parent is not None and (seat in (OPEN, node.mover) or one_chair)
        may_ask = node.turn not in (None, CHANCE) and seat in (OPEN, node.turn)
        variation = _variation(node)
        return EditorFrame(
            boxes=boxes,
            other_readers=DropDown({-1: "…", **others}, -1) if others and notes.comments else None,
            marks=[button(f"edit mark {mark}", mark, "on" * (mark == notes.mark)) for mark in MARKS if may_mark],
            question=node.question.prompt if may_ask and node.question else "",
            answers=self._answers(node) if may_ask else [],
            variation=DropDown(readers, self._audiences.index(variation.audience)) if variation else None,
            about={name: getattr(self.replay, name) for name in ABOUT},
        )

    def _readers(self) -> dict[int, str]:
        """Those whom this perspective may write for, which are those whose comments it may read."""
        seat = self.navigator.seat
        labels: dict[Audience, str] = {None: "every seat", PUBLIC: "every seat and every export"}
        labels |= {other: f"{name} only" for other, name in enumerate(self.replay.names) if seat in (OPEN, other)}
        if seat == OPEN:
            labels[OPEN] = "all cards open only"
        return {self._audiences.index(audience): label for audience, label in labels.items()}

    def _answers(self, node: Node) -> list[Button]:
        game = self.replay.game
        right = node.question.answers if node.question else ()
        keys = []
        for move in seen(node, node.turn).moves():
            label = named(game.label(move), self.replay.names) if isinstance(game, CardGame) else move
            keys.append(button(f"edit answer {move}", label, "on" if move in right else ""))
        return keys

    def _edit(self, node: Node, verb: str, subject: str, value: str) -> None:
        match verb:
            case "mark":
                node.mark = "" if node.mark == subject else subject
            case "comment":
                _set_comment(node, self._audiences[int(subject)], value)
            case "claims":
                audience = self._audiences[int(subject)]
                others = [claim for claim in node.claims if claim.audience != audience]
                node.claims = others + [Claim(line.strip(), audience) for line in value.splitlines() if line.strip()]
            case "readers":
                self._readdress(node, self._audiences[int(subject)], self._audiences[int(value)])
            case "another":
                self._writing_for[self.navigator.seat] = self._audiences[int(value)]
            case "question":
                answers = node.question.answers if node.question else tuple(child.move for child in node.children[:1])
                if value.strip() and not answers:
                    raise ValueError("click the right answers first")
                node.question = Question(value.strip(), answers) if value.strip() else None
            case "answer":
                prompt, answers = node.question or ("What now?", ())
                answers = tuple(its for its in answers if its != subject) if subject in answers else (*answers, subject)
                node.question = Question(prompt, answers) if answers else None
            case "variation" if start := _variation(node):
                start.audience = self._audiences[int(value)]
                self.navigator.sit(self.navigator.seat)
            case "promote":
                node.promote()
            case "delete":
                node.delete()
                self.navigator.node = node.parent or node
            case _ if verb in ABOUT:
                setattr(self.replay, verb, value)

    def _readdress(self, node: Node, old: Audience, new: Audience) -> None:
        """What was typed goes with the choice of readers, whichever came first."""
        self._writing_for[self.navigator.seat] = new
        text = _typed(node, old)
        _set_comment(node, old, "")
        _set_comment(node, new, "\n\n".join(filter(None, [_typed(node, new), text])))
        node.claims = [Claim(words, new if audience == old else audience) for words, audience in node.claims]

    def _keep_draft(self) -> None:
        if self.unsaved:
            self.drafts.keep()
        else:
            self.drafts.clear()

    def _restore(self) -> Message | None:
        with self.editing() as node:
            draft, merged = self.drafts.restore()
            self.adopt(draft, node.path if self.replay.moves else [0] * len(draft.moves))
        self._keep_draft()
        if merged:
            return message("The replay has newer work than the draft, so the draft's edits were added to it.")
        return None

    def _save(self, name: str, overwrite: bool) -> Message:
        self._file = name = name.strip()
        if not name:
            raise ValueError("give the file a name, such as game.replay")
        path = Path(name).expanduser()
        if path.suffix.lower() not in ENDINGS and path.resolve() != self.replay.path:
            path = Path(f"{path}.replay")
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


def _usual_name(replay: Replay) -> str:
    path = replay.path
    if path is None:
        return f"{files.safe_stem(replay.title or replay.game.name)}.replay"
    return path.name if installed(path) or path.parent == Path.cwd() else str(path)


def _typed(node: Node, audience: Audience) -> str:
    """A comment without what a review wrote into it, which may hold hindsight."""
    return REVIEW.sub("", node.comments.get(audience, "")).strip("\n")


def _set_comment(node: Node, audience: Audience, text: str) -> None:
    """A review's part of a comment isn't in the box, so it stays."""
    reviews = [found[0].strip() for found in REVIEW.finditer(node.comments.get(audience, ""))]
    node.comments[audience] = "\n\n".join(filter(str.strip, [text, *reviews]))
    if not node.comments[audience]:
        del node.comments[audience]


def _variation(node: Node) -> Node | None:
    return next((step for step in reversed(node.line()) if step.starts_variation), None)
