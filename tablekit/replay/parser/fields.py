"""A header's keys and their values: YAML, with allowance for how people type it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import yaml

from tablekit.core.errors import unknown
from tablekit.language.vocabulary import fold, plain
from tablekit.replay.errors import ReplayError
from tablekit.replay.nodes import one_line

TEXTS = ("title", "date", "event")
KEYS = ("format", "game", "custom", *TEXTS, "players", "chair", "options")
LARGEST_HEADER = 50_000
DEEPEST_VALUE = 10

_KEY = re.compile(r"""(\s*)["“”']?([^\s:："“”'\[{#-][^:："“”'#]{0,40})["“”']?\s*[:：]\s*(.*)""")
_QUOTED = re.compile(r"""((?<!\\)"(?:[^"\\]|\\.)*+"|(?<![\w'])'(?:[^']|'')*+'(?!\w))""")
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_CONSTANTS = {
    **dict.fromkeys(("true", "yes", "on"), True),
    **dict.fromkeys(("false", "no", "off"), False),
    **dict.fromkeys(("null", "none", "~", "")),
}


class UnquotedText(str):
    """A value with no quotes round it. Only an option takes it for a number or a truth, so `No` and `007` are names."""


@dataclass
class HeaderField:
    """One key of the header, with the lines of its value."""

    line: int
    indent: int
    texts: list[str]
    remarks: list[str]
    lines: dict[str, int]
    """Where each key inside the value stands."""

    def value(self) -> Any:
        # A YAML key goes in front, so that the value may start on the key's line or below it.
        events = yaml.parse("key: " + "\n ".join(self.texts), _LOADER)
        try:
            while not isinstance(event := next(events), yaml.MappingStartEvent):
                pass
            return self._build(event, events, 0)["key"]
        except yaml.YAMLError as error:
            mark = getattr(error, "problem_mark", None)
            problem = getattr(error, "problem", "a control character")
            line = self.line + min(mark.line if mark else 0, len("\n".join(self.texts).rstrip().split("\n")) - 1)
            raise ReplayError(f"this is not valid YAML ({problem}); put odd text in double quotes", line) from None

    def _build(self, event: Any, events: Iterator[Any], depth: int) -> Any:
        line = self.line + event.start_mark.line
        if event.anchor or getattr(event, "tag", None):
            raise ReplayError("the header takes no YAML aliases, anchors or tags (*, &, !): write values out", line)
        if isinstance(event, yaml.ScalarEvent):
            return event.value if event.style else UnquotedText(event.value)
        if depth > DEEPEST_VALUE:
            raise ReplayError(f"a value in the header may be nested only {DEEPEST_VALUE} deep", line)
        items = []
        lines = []
        while not isinstance(inner := next(events), yaml.CollectionEndEvent):
            items.append(self._build(inner, events, depth + 1))
            lines.append(self.line + inner.start_mark.line)
        if isinstance(event, yaml.SequenceStartEvent):
            return items
        mapping: dict[str, Any] = {}
        for key, value, line in zip(items[::2], items[1::2], lines[::2], strict=True):
            if not isinstance(key, str) or (key := option_name(key) if depth == 1 else key) in mapping:
                raise ReplayError(f"the key {key!r} is given twice, or is not a word", line)
            if depth == 0 and mapping:
                raise ReplayError(f"{key!r} is out of place: indent it as far as the lines above it", line)
            mapping[key] = value
            self.lines.setdefault(key, line)
        return mapping

    def word(self) -> str:
        value = self.value()
        if not isinstance(value, str):
            raise ReplayError("this key takes one value, not a list or more keys", self.line)
        return value

    def text(self) -> str:
        """A title as it was typed, colons and # too, unless it is all in quotes or is a YAML block."""
        text = one_line(" ".join(self.texts))
        if re.fullmatch(r"[|>][+-]?", self.texts[0].strip()) or _QUOTED.fullmatch(text):
            with suppress(ReplayError):
                return one_line(self.word())
        return text[1:-1] if re.fullmatch("“[^“”]*”|‘[^‘’]*’", text) else text


def read_fields(lines: Sequence[str]) -> tuple[dict[str, HeaderField], list[str]]:
    if sum(map(len, lines)) + len(lines) > LARGEST_HEADER:
        raise ReplayError(f"the header is over {LARGEST_HEADER:,} characters", 1)
    fields: dict[str, HeaderField] = {}
    remarks: list[str] = []
    key = ""
    for number, raw in enumerate(lines, 1):
        raw = raw.expandtabs(4)
        field = fields.get(key)
        found = _KEY.fullmatch(raw)
        word, indent = (fold(found[2]), len(found[1])) if found else ("", 0)
        inside = field is not None and indent > field.indent and (key == "options" or word not in KEYS)
        if found and not (inside and (key == "options" or field and field.texts[0].strip() in ("", "|", ">"))):
            if word not in KEYS:
                raise ReplayError(f"{unknown('header key', word, KEYS)}. A game's options go under 'options:'", number)
            if word in fields:
                raise ReplayError(f"'{word}' is given twice: here and on line {fields[word].line}", number)
            key = word
            raw = found[3]
            fields[key] = field = HeaderField(number, indent, [], remarks, {})
            remarks = []
        elif plain(raw).lstrip().startswith("#"):
            remarks.append(raw.lstrip()[1:].strip())
            raw = ""
        elif raw.strip() and (field is None or (key in TEXTS and not raw[0].isspace())):
            raise ReplayError("a line of the header is 'key: value' or a # comment, as in 'game: embalming'", number)
        if field is not None:
            if raw.strip() and (key not in ("title", "event") or _QUOTED.match(raw)):
                raw, remark = _tidied(raw, key not in TEXTS)
                field.remarks += [*remarks, *remark]
                remarks = []
            field.texts.append(raw)
    return fields, remarks


def starts_field(line: str) -> bool:
    found = _KEY.fullmatch(line[:200])
    return found is not None and fold(found[2]) in KEYS


def _tidied(raw: str, yaml_too: bool) -> tuple[str, list[str]]:
    """A line's value, with typing slips outside its quotes mended, and its # comment if it has one."""
    parts = _QUOTED.split(raw)
    remark = []
    for at in range(0, len(parts), 2):
        if found := re.search(r"(?:^|\s)[#＃]", parts[at]):
            remark = ["".join([parts[at][found.end() :], *parts[at + 1 :]]).strip()]
            parts = [*parts[:at], parts[at][: found.start()]]
            break
    if yaml_too:
        parts[::2] = [re.sub(r":(?=\S)", ": ", plain(part)) for part in parts[::2]]
    return "".join(parts), remark


def read_option(setting: str) -> tuple[str, Any]:
    """A command line's `NAME=VALUE`, read as a header reads `NAME: VALUE`."""
    name, sign, value = setting.partition("=")
    with suppress(ReplayError):
        if sign:
            return option_name(name), typed(HeaderField(0, 0, [_tidied(value, True)[0]], [], {}).value())
    raise ValueError(f"write an option as NAME=VALUE, with a word, a number or a list like [a, b], not {setting!r}")


def option_name(key: str) -> str:
    return re.sub("[ -]", "_", fold(key))


def typed(value: Any) -> Any:
    if isinstance(value, dict):
        return {str(key): typed(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [typed(inner) for inner in value]
    if isinstance(value, UnquotedText):
        if re.fullmatch(r"[-+]?[0-9]{1,30}", value):
            return int(value)
        if re.fullmatch(r"[-+]?[0-9]*\.[0-9]+(e[-+][0-9]+)?", value):
            return float(value)
        return _CONSTANTS.get(value.lower(), str(value))
    return value
