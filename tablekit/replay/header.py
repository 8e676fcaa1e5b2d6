"""The YAML above the `---`: which game, with which options, and who played."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import yaml

from tablekit import games
from tablekit.core.errors import unknown
from tablekit.core.protocol import Game
from tablekit.replay.errors import ReplayError
from tablekit.replay.nodes import SPECTATOR, Onlooker, one_line
from tablekit.replay.spelling import Vocabulary, card_names, fold, plain, words_of
from tablekit.replay.tree import Replay, checked_names

FORMAT = 1
TEXTS = ("title", "date", "event")
KEYS = ("format", "game", "custom", *TEXTS, "players", "chair", "options")
LARGEST_HEADER, DEEPEST_VALUE = 50_000, 10

_KEY = re.compile(r"""(\s*)["“”']?([^\s:："“”'\[{#-][^:："“”'#]{0,40})["“”']?\s*[:：]\s*(.*)""")
_QUOTED = re.compile(r"""((?<!\\)"(?:[^"\\]|\\.)*+"|(?<![\w'])'(?:[^']|'')*+'(?!\w))""")
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_CONSTANTS = {
    **dict.fromkeys(("true", "yes", "on"), True),
    **dict.fromkeys(("false", "no", "off"), False),
    **dict.fromkeys(("null", "none", "~", "")),
}


class Bare(str):
    """A value with no quotes round it. Only an option takes it for a number or a truth, so `No` and `007` are names."""


@dataclass
class Entry:
    """One key of the header, with the lines of its value."""

    line: int
    indent: int
    texts: list[str]
    remarks: list[str] = field(default_factory=list)
    lines: dict[str, int] = field(default_factory=dict)
    """Where each key inside the value stands."""

    def value(self) -> Any:
        # A YAML key goes in front, so that the value may start on the key's line or below it.
        events = yaml.parse("key: " + "\n ".join(self.texts), _LOADER)
        try:
            while not isinstance(event := next(events), yaml.MappingStartEvent):
                pass
            return self._build(event, events, 0)["key"]
        except yaml.YAMLError as error:
            mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", "a control character")
            line = self.line + min(mark.line if mark else 0, len("\n".join(self.texts).rstrip().split("\n")) - 1)
            raise ReplayError(f"this is not valid YAML ({problem}); put odd text in double quotes", line) from None

    def _build(self, event: Any, events: Iterator[Any], depth: int) -> Any:
        line = self.line + event.start_mark.line
        if event.anchor or getattr(event, "tag", None):
            raise ReplayError("the header takes no YAML aliases, anchors or tags (*, &, !): write values out", line)
        if isinstance(event, yaml.ScalarEvent):
            return event.value if event.style else Bare(event.value)
        if depth > DEEPEST_VALUE:
            raise ReplayError(f"a value in the header may be nested only {DEEPEST_VALUE} deep", line)
        items, lines = [], []
        while not isinstance(inner := next(events), yaml.CollectionEndEvent):
            items.append(self._build(inner, events, depth + 1))
            lines.append(self.line + inner.start_mark.line)
        if isinstance(event, yaml.SequenceStartEvent):
            return items
        mapping: dict[str, Any] = {}
        for key, value, line in zip(items[::2], items[1::2], lines[::2], strict=True):
            if not isinstance(key, str) or (key := _option_name(key) if depth == 1 else key) in mapping:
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


def read_header(lines: Sequence[str], game: Game | None) -> Replay:
    """An empty replay of the game that these lines, the first of their file, describe."""
    entries, closing = _entries(lines)
    if "game" not in entries:
        raise ReplayError("the header must name the game, as in 'game: embalming'", 1)
    players, names = _players(entries.get("players"))
    game = _own_game(entries, players, game) if game is not None else _included_game(entries, players)
    try:
        names = checked_names(game, names)
    except ValueError as error:
        raise ReplayError(str(error), entries["players"].line) from None
    try:
        replay = Replay(game, names=names, chair=_chair(entries.get("chair"), game, names))
    except ReplayError:
        raise
    except ValueError as error:
        raise ReplayError(str(error), entries.get("chair", entries["game"]).line) from None
    replay.title, replay.date, replay.event = (entries[key].text() if key in entries else "" for key in TEXTS)
    remarks = {key: entry.remarks for key, entry in entries.items()} | {"---": closing}
    replay.remarks = {key: lines for key, lines in remarks.items() if lines}
    return replay


def check_format(lines: Sequence[str]) -> None:
    """This comes before all else, as a newer file may break any other rule."""
    for number, text in enumerate(lines, 1):
        if found := re.fullmatch(r"""["']?format["']? ?: ?["']?([^#"']*?)["']? ?(#.*)?""", fold(text[:200])):
            if re.fullmatch(r"\d+(\.\d+)?", found[1]) and float(found[1]) > FORMAT:
                cause = f"this file is in format {found[1]}, and this tablekit reads up to {FORMAT}: upgrade tablekit"
                raise ReplayError(cause, number)
            if found[1] not in ("1", "1.0"):
                raise ReplayError(f"format is a version number, such as {FORMAT}, not {found[1]!r}", number)
            return


def _entries(lines: Sequence[str]) -> tuple[dict[str, Entry], list[str]]:
    if sum(map(len, lines)) + len(lines) > LARGEST_HEADER:
        raise ReplayError(f"the header is over {LARGEST_HEADER:,} characters", 1)
    entries: dict[str, Entry] = {}
    remarks: list[str] = []
    key = ""
    for number, raw in enumerate(lines, 1):
        raw, entry = raw.expandtabs(4), entries.get(key)
        found = _KEY.fullmatch(raw)
        word, indent = (fold(found[2]), len(found[1])) if found else ("", 0)
        inside = entry is not None and indent > entry.indent and (key == "options" or word not in KEYS)
        if found and not (inside and (key == "options" or entry and entry.texts[0].strip() in ("", "|", ">"))):
            if word not in KEYS:
                raise ReplayError(f"{unknown('header key', word, KEYS)}. A game's options go under 'options:'", number)
            if word in entries:
                raise ReplayError(f"'{word}' is given twice: here and on line {entries[word].line}", number)
            key, raw = word, found[3]
            entries[key] = entry = Entry(number, indent, [], remarks)
            remarks = []
        elif plain(raw).lstrip().startswith("#"):
            remarks.append(raw.lstrip()[1:].strip())
            raw = ""
        elif raw.strip() and (entry is None or (key in TEXTS and not raw[0].isspace())):
            raise ReplayError("a line of the header is 'key: value' or a # comment, as in 'game: embalming'", number)
        if entry is not None:
            if raw.strip() and (key not in ("title", "event") or _QUOTED.match(raw)):
                raw, remark = _tidied(raw, key not in TEXTS)
                entry.remarks += [*remarks, *remark]
                remarks = []
            entry.texts.append(raw)
    return entries, remarks


def _tidied(raw: str, yaml_too: bool) -> tuple[str, list[str]]:
    """A line's value, with typing slips outside its quotes mended, and its # comment if it has one."""
    parts, remark = _QUOTED.split(raw), []
    for at in range(0, len(parts), 2):
        if found := re.search(r"(?:^|\s)[#＃]", parts[at]):
            remark = ["".join([parts[at][found.end() :], *parts[at + 1 :]]).strip()]
            parts = [*parts[:at], parts[at][: found.start()]]
            break
    if yaml_too:
        parts[::2] = [re.sub(r":(?=\S)", ": ", plain(part)) for part in parts[::2]]
    return "".join(parts), remark


def _players(entry: Entry | None) -> tuple[int | None, Sequence[str] | None]:
    if entry is None:
        return None, None
    value = entry.value()
    if isinstance(value, str) and re.fullmatch(r"[0-9]{1,3}", value):
        return int(value), None
    names = re.split("[,;]", value.rstrip(",;")) if isinstance(value, str) else value
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names) or value == "":
        cause = 'players is a number or a list of names, as in [Aki, Ben, "Chie: 2"], with odd names in double quotes'
        raise ReplayError(cause, entry.line)
    return len(names), names


def _chair(entry: Entry | None, game: Game, names: Sequence[str]) -> Onlooker:
    name = entry.word() if entry else ""
    if not name or fold(name) == SPECTATOR:
        return SPECTATOR if name else None
    seat = Vocabulary(game, names).seat(name)
    if seat is None:
        raise ValueError(unknown("player", str(name), [*names, SPECTATOR]))
    return seat


def _options(entries: Mapping[str, Entry]) -> dict[str, Any]:
    value = entries["options"].value() if "options" in entries else ""
    value = {} if value == "" else value
    if not isinstance(value, dict):
        raise ReplayError("options are written 'name: value', each on an indented line", entries["options"].line)
    if "players" in value:
        raise ReplayError("'players' is no option: start its line at the margin", entries["options"].lines["players"])
    return {name: _typed(option) for name, option in value.items()}


def _option_name(key: str) -> str:
    return re.sub("[ -]", "_", fold(key))


def _typed(value: Any) -> Any:
    if isinstance(value, dict):
        return {str(key): _typed(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [_typed(inner) for inner in value]
    if isinstance(value, Bare):
        if re.fullmatch(r"[-+]?[0-9]{1,30}", value):
            return int(value)
        if re.fullmatch(r"[-+]?[0-9]*\.[0-9]+(e[-+][0-9]+)?", value):
            return float(value)
        return _CONSTANTS.get(value.lower(), str(value))
    return value


def _included_game(entries: Mapping[str, Entry], players: int | None) -> Game:
    name, options = fold(entries["game"].word()), _options(entries)
    if "custom" in entries and _typed(Bare(entries["custom"].word())):
        cause = f"{name!r} is someone's own game, and a file never runs code: open it with tk.read(path, game=...)"
        raise ReplayError(cause, entries["game"].line)
    if name not in games.list_games():
        titles = {fold(form): its for its in games.list_games() for form in (its.replace("-", " "), _usual(its).title)}
        if name not in titles:
            cause = f"{unknown('game', name, games.list_games())}. Open a game of your own with tk.read(path, game=...)"
            raise ReplayError(cause, entries["game"].line)
        name = titles[name]
    try:
        return _made(name, players, json.dumps(options))
    except (ValueError, TypeError) as error:
        lines = entries["options"].lines if options else {}
        lines = {option: lines[option] for option in options}
        lines["players"] = entries.get("players", entries["game"]).line
        # A game's refusal names the option at fault before any other.
        named = [word for word in re.findall(r"\w+", str(error)) if word in lines]
        raise ReplayError(
            str(error), lines[named[0]] if named else entries.get("options", entries["game"]).line
        ) from None


@lru_cache
def _usual(name: str) -> Any:
    return games.game(name)


@lru_cache
def _made(name: str, players: int | None, options: str) -> Game:
    """Files of one game share it, since some take a while to set up."""
    cards = {key: card for card, face in _usual(name).faces.items() for key in card_names(card, face)}

    def spelt(value: Any) -> Any:
        if isinstance(value, dict):
            return {spelt(key): spelt(inner) for key, inner in value.items()}
        if isinstance(value, list):
            return [spelt(inner) for inner in value]
        return cards.get(words_of(value), fold(value)) if isinstance(value, str) else value

    given = {option: spelt(value) for option, value in json.loads(options).items()}
    return games.game(name, **given, **({} if players is None else {"players": players}))


def _own_game(entries: Mapping[str, Entry], players: int | None, game: Game) -> Game:
    if not isinstance(game, Game):
        raise ValueError(
            f"game= takes a game with its players and options set, such as MyGame(players=2), not {game!r}"
        )
    name = entries["game"].word()
    if fold(name) not in (fold(game.name), fold(game.title)):
        raise ReplayError(f"this is a game of {name!r}, but game= is {game.name!r}", entries["game"].line)
    if players not in (None, game.players):
        raise ReplayError(f"this game had {players} players, but game= has {game.players}", entries["players"].line)
    actual = {_option_name(option): as_data(value) for option, value in game.options.items()}
    for option, value in _options(entries).items():
        line = entries["options"].lines[option]
        if option not in actual:
            raise ReplayError(unknown("option", option, actual), line)
        if _loosely(value) != _loosely(actual[option]):
            raise ReplayError(f"this game had {option}={value!r}, but game= has {actual[option]!r}", line)
    return game


def _loosely(value: Any) -> Any:
    if isinstance(value, dict):
        return {fold(key): _loosely(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [_loosely(inner) for inner in value]
    return fold(str(value))


def as_data(value: object) -> Any:
    """An option's value in the types that a header holds. Anything else goes by its text, or by its name."""
    if isinstance(value, Mapping):
        return {str(key): as_data(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple | set | frozenset):
        items = [as_data(inner) for inner in value]
        return items if isinstance(value, list | tuple) else sorted(items, key=str)
    if value is None or type(value) in (bool, int, float, str):
        return value
    return getattr(value, "__name__", type(value).__name__) if " at 0x" in str(value) else str(value)
