"""From a replay to a file's text: every step, every mover and every option."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from tablekit import games
from tablekit.core.protocol import CHANCE, Game
from tablekit.core.seating import named
from tablekit.language.vocabulary import Vocabulary, plain
from tablekit.replay.nodes import (
    MARKS,
    OPEN,
    OPEN_TAG,
    PUBLIC,
    SPECTATOR,
    STAND_INS,
    Audience,
    Node,
    one_line,
    paragraphs,
)
from tablekit.replay.parser.fields import KEYS, TEXTS
from tablekit.replay.parser.grammar import SEAT
from tablekit.replay.parser.header import FORMAT, as_data
from tablekit.replay.parser.lines import DEEPEST_VARIATION
from tablekit.replay.parser.notation import labels
from tablekit.replay.record import Record, checked_names

_NOT_WORDS = ("true", "false", "yes", "no", "on", "off", "null", "none", "y", "n")
_SIMPLE_MOVE = re.compile(r"[\w?/ -]+", re.ASCII)


def write(replay: Record) -> str:
    return Writer(replay).text()


class Writer:
    def __init__(self, replay: Record) -> None:
        self.replay = replay
        self.game = replay.game
        self.typed: dict[Node, list[str]] = {}
        """Lines to write in place of a node's move and notes."""
        self.names = checked_names(replay.game, replay.names)
        self.vocabulary = Vocabulary(self.game, self.names)
        texts = {text for node in replay.root.walk() for text in (node.move, *node.notes)}
        self.labels = labels(self.vocabulary, {word for text in texts for word in text.lower().split()})

    def text(self) -> str:
        root = self.replay.root
        lines = [*self.header(), "---", *self.annotations(root, ""), *(lines.text for lines in root.unread)]
        return "\n".join(
            [*lines, *self.run(root.children[:1], 0), *_remarks(self.replay.remarks.get("end", ()), ""), ""]
        )

    def header(self) -> Iterator[str]:
        replay = self.replay
        numbered = self.names == checked_names(self.game, None)
        seat = replay.chair_seat
        values = {
            "format": str(FORMAT),
            "game": _value(self.game.name),
            "custom": "" if _is_included(self.game) else "true",
            **{key: _text(one_line(str(getattr(replay, key)))) for key in TEXTS},
            "players": _value(self.game.players if numbered else list(self.names)),
            "chair": "" if replay.chair is None else SPECTATOR if seat is None else _value(self.labels[seat]),
        }
        options = list(_block(as_data(self.game.options), "  "))
        for key in KEYS:
            yield from _remarks(replay.remarks.get(key, ()), "")
            if values.get(key) or replay.remarks.get(key) or (key == "options" and options):
                yield f"{key}: {values.get(key, '')}".rstrip()
        yield from options
        yield from _remarks(replay.remarks.get("---", ()), "")

    def run(self, first: list[Node], level: int) -> Iterator[str]:
        if level > DEEPEST_VARIATION:
            raise ValueError(f"a file may nest variations only {DEEPEST_VARIATION} deep: promote or delete some")
        indent = "  " * level
        for node in first[0].onward() if first else ():
            assert node.parent is not None
            yield from _remarks(node.remarks, indent)
            yield from (indent + line for line in self.typed.get(node) or self.step(node))
            yield from self.annotations(node, indent + "  ")
            for variation in () if node.starts_variation else node.parent.children[1:]:
                yield f"{indent}{self._tag(variation.audience)}("
                yield from self.run([variation], level + 1)
                yield f"{indent})"
            yield from (lines.text for lines in node.unread)

    def step(self, node: Node) -> list[str]:
        """A move with its mark, and its notes."""
        if node.mark and node.mark not in MARKS:
            raise ValueError(f"step {node.depth} has the mark {node.mark!r}: the marks are {' '.join(MARKS)}")
        mark = node.mark and f" [{node.mark}]"
        aside = one_line(node.aside) and f"  # {one_line(node.aside)}"
        return [self.move(node) + mark + aside, *(f"  {self._named(note)}" for note in node.notes)]

    def move(self, node: Node) -> str:
        """A move with its mover in front."""
        if node.mover is None or node.mover == CHANCE:
            return f"chance: {self._move(node.move)}"
        if node.by and node.by not in STAND_INS:
            raise ValueError(f"step {node.depth} is by {node.by!r}: a move is by a person, or {', '.join(STAND_INS)}")
        return f"{self.labels[node.mover]}{node.by and f' ({node.by})'}: {self._move(node.move)}"

    def annotations(self, node: Node, indent: str) -> Iterator[str]:
        for audience, text in node.comments.items():
            for line in paragraphs(text).split("\n") if text.strip() else ():
                yield f"{indent}{self._tag(audience)}> {line}".rstrip()
        for claim in node.claims:
            text = one_line(claim.text)
            text = _quoted(text) if re.search('^"|[#＃]', text) else text
            yield f"{indent}{self._tag(claim.audience)}claim: {text}"
        if node.question:
            if not node.question.answers:
                raise ValueError(f"the question after step {node.depth} needs an answer")
            yield f"{indent}guess: {one_line(node.question.prompt)}".rstrip()
            yield from (f"{indent}answer: {self._move(answer)}" for answer in node.question.answers)

    def _tag(self, audience: Audience) -> str:
        if audience is None or audience == PUBLIC:
            return f"[{audience}] " if audience else ""
        if audience == OPEN:
            if self.vocabulary.seat(OPEN_TAG) is not None:
                raise ValueError(f"the tag [{OPEN_TAG}] would mean the player of that name: rename the player")
            return f"[{OPEN_TAG}] "
        self.game.check_seat(audience)
        return f"[{self.labels[audience]}] "

    def _move(self, move: str) -> str:
        simple = _SIMPLE_MOVE.fullmatch(move) and move == one_line(move)
        if not self.vocabulary.printed:
            return move if simple and "?" not in move else _quoted(move)
        return self._named(move) if simple else _quoted(move)

    def _named(self, text: str) -> str:
        def whole(word: str) -> bool:
            return bool(SEAT.fullmatch(word.rpartition(":")[2]))

        return " ".join(named(word, self.labels) if whole(word) else word for word in text.split())


def _is_included(game: Game) -> bool:
    return game.name in games.list_games() and type(game).__module__.startswith(f"{games.__name__}.")


def _remarks(remarks: Iterable[str], indent: str) -> list[str]:
    return [f"{indent}# {text}" if text.strip("#") else f"{indent}#{text}" for text in map(one_line, remarks)]


def _quoted(text: str) -> str:
    """In double quotes, as both JSON and YAML read them."""
    written = json.dumps(text, ensure_ascii=False)
    return "".join(char if char.isprintable() or char > "\uffff" else f"\\u{ord(char):04x}" for char in written)


def _text(text: str) -> str:
    simple = re.fullmatch(r"(\w[\w ,.'()/!?-]*)?", text)
    return text if simple else _quoted(text)


def _value(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_value, value))}]"
    if isinstance(value, dict):
        return f"{{{', '.join(f'{_value(key)}: {_value(inner)}' for key, inner in value.items())}}}"
    if not isinstance(value, str):
        return json.dumps(value)
    word = re.fullmatch(r"[^\W\d]([\w .-]*[\w.])?", value) and plain(value) == value and value.lower() not in _NOT_WORDS
    return value if word else _quoted(value)


def _block(options: dict[str, Any], indent: str) -> Iterator[str]:
    for name, value in options.items():
        if isinstance(value, dict) and value:
            yield f"{indent}{_value(name)}:"
            yield from _block(value, indent + "  ")
        else:
            yield f"{indent}{_value(name)}: {_value(value)}"
