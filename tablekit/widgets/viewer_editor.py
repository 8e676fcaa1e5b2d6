"""The viewer's controls for annotating, rearranging and saving a replay."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any

import ipywidgets as w

from tablekit.controllers.study import OPEN, Study, visible
from tablekit.core.protocol import CHANCE
from tablekit.core.view import TableView
from tablekit.drawing.narration import MARK_WORDS
from tablekit.drawing.theme import named
from tablekit.knowledge.queries import query
from tablekit.replay.errors import FileChanged
from tablekit.replay.tree import MARKS, PUBLIC, Audience, Claim, Question
from tablekit.widgets.surface import Notice
from tablekit.widgets.viewer_beliefs import Guard

ANYONE = "anyone"
"""Stands for the audience None, which a drop-down would take for no choice."""


def push_button(label: str, action: Callable[[Any], None], tooltip: str = "", icon: str = "") -> w.Button:
    button = w.Button(description=label, tooltip=tooltip or label, icon=icon, layout={"width": "auto"})
    button.on_click(action)
    return button


def bar(*children: w.Widget) -> w.HBox:
    return w.HBox(children).add_class("tk-bar")


class Editor(w.VBox):  # type: ignore[misc]
    """Shows and changes only what shows from the current perspective."""

    def __init__(self, study: Study, guard: Guard, notice: Notice) -> None:
        self.study, self.notice = study, notice

        def field(kind: Any, action: Callable[[Any], object], **traits: Any) -> Any:
            if kind in (w.Text, w.Textarea):
                traits |= {"continuous_update": False, "layout": {"width": "auto", "flex": "1 1 100px"}}
            widget = kind(**{"layout": {"width": "auto"}, **traits}, style={"description_width": "initial"})
            widget.observe(guard(lambda change: action(change.new)), "value")
            return widget

        def key(label: str, action: Callable[[], object], tooltip: str = "") -> w.Button:
            return push_button(label, guard(lambda _: action()), tooltip)

        self.marks = {mark: key(mark, lambda mark=mark: self.set_mark(mark), MARK_WORDS[mark]) for mark in MARKS}  # type: ignore[misc]
        self.audience = field(w.Dropdown, lambda _: None, description="Write for", options=[ANYONE])
        self.comment = field(w.Textarea, self.set_comment, placeholder="Comment, in Markdown", rows=3)
        self.claims = field(w.Textarea, self.set_claims, placeholder="Claims, one a line, written as queries", rows=1)
        self.prompt = field(w.Text, self.set_question, placeholder="Guess-the-move question")
        self.answers = field(w.SelectMultiple, self.set_question, description="Right answers", rows=3)
        self.typed = field(w.Text, self.type_step, placeholder="Or type the next move, and any notes after ;")
        self.branch = field(w.Dropdown, self.set_branch, description="Variation for", options=[ANYONE])
        self.promote = key("Promote", self.promote_variation, "Make this variation the line that it branches from")
        self.delete = key("Delete from here", study.delete, "Delete this move and all that follows it")
        self.undo = key("Undo", study.undo)
        self.about = {
            name: field(w.Text, lambda text, name=name: self.set_about(name, text), placeholder=name.capitalize())  # type: ignore[misc]
            for name in ("title", "date", "event")
        }
        self.path = w.Text(str(study.replay.path or ""), placeholder="game.replay", layout={"flex": "1 1 auto"})
        self.save = key("Save", self.save_file)
        self.overwrite = key("Overwrite", lambda: self.save_file(overwrite=True))
        self.confirmation = bar(self.overwrite, key("Keep the file", lambda: None))
        self._in_question: str | None = None
        self._asking = False
        rows = [
            bar(self.typed),
            bar(self.promote, self.delete, self.undo, self.branch),
            bar(*self.marks.values(), self.audience),
            bar(self.comment),
            bar(self.claims),
            bar(self.prompt, self.answers),
            bar(*self.about.values()),
            bar(self.path, self.save, self.confirmation),
        ]
        super().__init__(rows)

    @property
    def _audience(self) -> Audience:
        return None if self.audience.value == ANYONE else self.audience.value

    def set_mark(self, mark: str) -> None:
        with self.study.editing() as node:
            node.mark = "" if node.mark == mark else mark

    def set_comment(self, text: str) -> None:
        with self.study.editing() as node:
            node.comments[self._audience] = text
            if not text.strip():
                del node.comments[self._audience]

    def set_claims(self, text: str) -> None:
        replay, lines = self.study.replay, [line.strip() for line in text.splitlines() if line.strip()]
        with self.study.editing() as node:
            others = [claim for claim in node.claims if claim.audience != self._audience]
            node.claims = others + [Claim(line, self._audience) for line in lines]
        # The text is kept even so, to be mended rather than typed again.
        for line in lines:
            query(line, replay.game, replay.names)

    def set_question(self, _: object) -> None:
        with self.study.editing() as node:
            prompt, answers = self.prompt.value.strip(), tuple(self.answers.value)
            played = tuple(child.move for child in node.children[:1])
            if prompt and not (answers or played):
                raise ValueError("choose the right answers first")
            unasked = node.question is None and answers
            node.question = Question(prompt or "What now?", answers or played) if prompt or unasked else None

    def set_branch(self, audience: Any) -> None:
        with self.study.editing() as node:
            start = next(step for step in reversed(node.line()) if step.starts_variation)
            start.audience = None if audience == ANYONE else audience

    def set_about(self, name: str, text: str) -> None:
        with self.study.editing():
            setattr(self.study.replay, name, text)

    def type_step(self, text: str) -> None:
        if text.strip():
            move, *notes = (part.strip() for part in text.split(";"))
            self.study.add(move, tuple(filter(None, notes)))
            self.typed.value = ""

    def promote_variation(self) -> None:
        with self.study.editing() as node:
            node.promote()

    def save_file(self, overwrite: bool = False) -> None:
        text, replay = self.path.value.strip(), self.study.replay
        if not text:
            raise ValueError("give the file a name, such as game.replay")
        path = Path(text).expanduser()
        path = path if path.suffix else path.with_suffix(".replay")
        # Consent was for the file that the question named.
        overwrite = overwrite and self._in_question == text
        own = replay.path is not None and path.resolve() == replay.path.resolve()
        try:
            if path.exists() and not (own or overwrite):
                raise FileExistsError
            self.study.save(path, overwrite)
        except (FileChanged, FileExistsError) as error:
            trouble = "has changed on disk since it was read" if isinstance(error, FileChanged) else "is already there"
            self._in_question, self._asking = text, True
            self.notice.say(f"{path} {trouble}. Overwrite it, or keep it and save under another name?", error=True)
        else:
            self.notice.say(f"Saved {path}.")

    def follow(self) -> None:
        study, node, replay = self.study, self.study.node, self.study.replay
        audiences: list[tuple[str, object]] = [("any seat", ANYONE), ("any seat, and every export", PUBLIC)]
        audiences += [(f"{name} only", n) for n, name in enumerate(replay.names) if visible(n, study.seat)]
        _offer(self.audience, audiences, self.audience.value)
        start = next((step for step in reversed(node.line()) if step.starts_variation), None)
        _offer(self.branch, audiences, ANYONE if start is None or start.audience is None else start.audience)
        for mark, button in self.marks.items():
            button.button_style, button.disabled = "primary" * (mark == node.mark), node.parent is None
        self.comment.value = node.comments.get(self._audience, "")
        self.claims.value = "\n".join(text for text, audience in node.claims if audience == self._audience)
        self._follow_question()
        self.typed.disabled = not study.may_see_choices or node.turn is None
        self.promote.disabled, self.branch.layout.display = start is None, None if start else "none"
        self.delete.disabled, self.undo.disabled = node.parent is None, not study.can_undo
        for name, box in self.about.items():
            box.value = getattr(replay, name)
        self.save.button_style = "primary" * study.unsaved
        self.confirmation.layout.display = None if self._asking else "none"
        self._asking = False

    def clear(self) -> None:
        self.comment.value = self.claims.value = self.prompt.value = self.typed.value = ""
        self.answers.options = []

    def _follow_question(self) -> None:
        study, node = self.study, self.study.node
        may_ask = node.turn not in (None, CHANCE) and study.seat in (OPEN, node.turn)
        question = node.question if may_ask else None
        view = node.view(node.turn) if may_ask else None
        names = study.replay.names if isinstance(view, TableView) else None
        self.answers.options = [(named(move, names), move) for move in view.moves()] if view else []
        self.answers.value = [move for move in question.answers if move in view.moves()] if question and view else []
        self.prompt.value = question.prompt if question else ""
        self.prompt.disabled = self.answers.disabled = not may_ask


def _offer(dropdown: w.Dropdown, options: list[tuple[str, object]], value: object) -> None:
    dropdown.options = options
    dropdown.value = value if value in (choice for _, choice in options) else ANYONE
