"""The YAML above the `---`: which game, with which options, and who played."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from inspect import signature
from typing import Any

from tablekit import games
from tablekit.core.errors import unknown
from tablekit.core.protocol import Game
from tablekit.language.vocabulary import Vocabulary, card_names, fold, plain, words_of
from tablekit.replay.errors import OtherGame, ReplayError
from tablekit.replay.nodes import SPECTATOR, Onlooker, one_line
from tablekit.replay.parser.fields import (
    TEXTS,
    HeaderField,
    UnquotedText,
    option_name,
    read_fields,
    starts_field,
    typed,
)
from tablekit.replay.record import R, checked_names

FORMAT = 2
SUPPLY = "give its rules with tk.read(path, game=...) or --game FILE.py:CLASS"
Supplied = Game | type[Game] | None
"""A game of one's own, or its class, to be set up as the header says."""


def read_header(lines: Sequence[str], game: Supplied, kind: type[R], *, last_two: bool = False) -> R:
    """An empty replay of the game that these lines, the first of their file, describe.

    With `last_two`, the last name in "Aki, Ben and Chie" is read as two.
    """
    title, lines = _title_above(lines)
    fields, closing = read_fields(lines)
    if "game" not in fields:
        raise ReplayError("the header must name the game, as in 'game: embalming'", 1)
    players, names = _players(fields.get("players"), last_two)
    if isinstance(game, type) and issubclass(game, Game):
        game = _set_up(game, fields, players)
    game = _own_game(fields, players, game) if game is not None else _included_game(fields, players)
    try:
        names = checked_names(game, names)
    except ValueError as error:
        raise ReplayError(str(error), fields["players"].line) from None
    try:
        replay = kind(game, names=names, chair=_chair(fields.get("chair"), game, names))
    except ReplayError:
        raise
    except ValueError as error:
        raise ReplayError(str(error), fields.get("chair", fields["game"]).line) from None
    replay.title, replay.date, replay.event = (fields[key].text() if key in fields else "" for key in TEXTS)
    if title and not replay.title:
        replay.title = title.pop(0)
    fields["game"].remarks += title
    remarks = {key: field.remarks for key, field in fields.items()} | {"---": closing}
    replay.remarks = {key: lines for key, lines in remarks.items() if lines}
    return replay


def _title_above(lines: Sequence[str]) -> tuple[list[str], list[str]]:
    """The lines above the first key that are plain text, and the header without them."""
    first = next((n for n, line in enumerate(lines) if starts_field(line)), 0)
    # A line with a colon is a misspelt key, unless it stands apart.
    gap = max((n for n in range(first) if not lines[n].strip(" =_*~")), default=0)
    text = [
        n
        for n in range(first)
        if (n < gap or ":" not in plain(lines[n])) and not plain(lines[n]).lstrip().startswith("#")
    ]
    titles = [one_line(lines[n].strip(" =_*~")) for n in text]
    return list(filter(None, titles)), ["" if n in text else line for n, line in enumerate(lines)]


def check_format(lines: Sequence[str]) -> int:
    """The format named, or else the newest. This comes before all else, as a newer file may break any other rule."""
    for number, text in enumerate(lines, 1):
        if found := re.fullmatch(r"""["']?format["']? ?: ?["']?([^#"']*?)["']? ?(#.*)?""", fold(text[:200])):
            if re.fullmatch(r"\d+(\.\d+)?", found[1]) and float(found[1]) > FORMAT:
                cause = f"this file is in format {found[1]}, and this tablekit reads up to {FORMAT}: upgrade tablekit"
                raise ReplayError(cause, number)
            if found[1] not in ("1", "1.0", "2", "2.0"):
                raise ReplayError(f"format is a version number, such as {FORMAT}, not {found[1]!r}", number)
            return int(found[1][0])
    return FORMAT


def _players(field: HeaderField | None, last_two: bool) -> tuple[int | None, Sequence[str] | None]:
    if field is None:
        return None, None
    if "," in field.texts[0] and field.texts[0].lstrip()[0] not in "[{":
        listed = re.sub(r", *(?:and|&) ", ", ", field.texts[0])
        field.texts = [f"[{listed}", *field.texts[1:], "]"]
    value = field.value()
    if isinstance(value, str) and re.fullmatch(r"[0-9]{1,3}", value):
        return int(value), None
    names = value.split(";") if isinstance(value, str) else value
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names) or value == "":
        cause = 'players is a number or a list of names, as in [Aki, Ben, "Chie: 2"], with odd names in double quotes'
        raise ReplayError(cause, field.line)
    if last_two and names:
        apart = re.split(r"(?:^| )(?:and|&|vs\.?|versus|/) ", names[-1])
        names = [*names[:-1], *filter(None, names[0].split() if apart == names else apart)]
    return len(names), names


def _chair(field: HeaderField | None, game: Game, names: Sequence[str]) -> Onlooker:
    name = field.word() if field else ""
    if not name or fold(name) == SPECTATOR:
        return SPECTATOR if name else None
    seat = Vocabulary(game, names).seat(name)
    if seat is None:
        raise ValueError(unknown("player", str(name), [*names, SPECTATOR]))
    return seat


def _options(fields: Mapping[str, HeaderField]) -> dict[str, Any]:
    value = fields["options"].value() if "options" in fields else ""
    value = {} if value == "" else value
    if not isinstance(value, dict):
        raise ReplayError("options are written 'name: value', each on an indented line", fields["options"].line)
    if "players" in value:
        raise ReplayError("'players' is no option: start its line at the margin", fields["options"].lines["players"])
    return {name: typed(option) for name, option in value.items()}


def _included_game(fields: Mapping[str, HeaderField], players: int | None) -> Game:
    name = fold(fields["game"].word())
    options = _options(fields)
    if "custom" in fields and typed(UnquotedText(fields["custom"].word())):
        cause = f"{name!r} is someone's own game, and a file never runs code: {SUPPLY}"
        raise ReplayError(cause, fields["game"].line)
    if name not in games.list_games():
        titles = {fold(form): its for its in games.list_games() for form in (its.replace("-", " "), _usual(its).title)}
        if name not in titles:
            cause = f"{unknown('game', name, games.list_games())}. For a game of your own, {SUPPLY}"
            raise ReplayError(cause, fields["game"].line)
        name = titles[name]
    lines = {option: fields["options"].lines[option] for option in options}
    if players is not None:
        options["players"] = players
        lines["players"] = fields["players"].line
    try:
        return included_game(name, options)
    except (ValueError, TypeError) as error:
        # At fault is an option without which the game can be made, or else one that fails alone.
        faulty = [key for key in options if _makes(name, {k: v for k, v in options.items() if k != key})]
        faulty += [key for key in options if not _makes(name, {key: options[key]})]
        raise ReplayError(str(error), lines[faulty[0]] if faulty else fields["game"].line) from None


def included_game(name: str, options: Mapping[str, Any]) -> Game:
    """One of our games, with options as they are typed: cards may go by their printed names."""
    return _made(name, json.dumps(options))


def _makes(name: str, options: Mapping[str, Any]) -> bool:
    try:
        return bool(included_game(name, options))
    except (ValueError, TypeError):
        return False


@lru_cache
def _usual(name: str) -> Any:
    return games.game(name)


@lru_cache
def _made(name: str, options: str) -> Game:
    """Files of one game share it, since some take a while to set up."""
    cards = {key: card for card, face in _usual(name).faces.items() for key in card_names(card, face)}

    def spelt(value: Any) -> Any:
        if isinstance(value, dict):
            return {spelt(key): spelt(inner) for key, inner in value.items()}
        if isinstance(value, list):
            return [spelt(inner) for inner in value]
        return cards.get(words_of(value), fold(value)) if isinstance(value, str) else value

    return games.game(name, **{option: spelt(value) for option, value in json.loads(options).items()})


def _set_up(rules: type[Game], fields: Mapping[str, HeaderField], players: int | None) -> Game:
    """A class may take fewer arguments than it has options. `_own_game` checks the rest."""
    given = _options(fields) if players is None else {**_options(fields), "players": players}
    taken = signature(rules).parameters
    if not any(argument.kind is argument.VAR_KEYWORD for argument in taken.values()):
        given = {name: given[option_name(name)] for name in taken if option_name(name) in given}
    try:
        return rules(**given)
    except (ValueError, TypeError) as error:
        _check_name(fields["game"], rules.name or rules.__name__, rules.title)
        raise ReplayError(
            f"{rules.__name__} can't be set up as the header says: {error}", fields["game"].line
        ) from None


def _check_name(field: HeaderField, name: str, title: str) -> None:
    if fold(field.word()) not in (fold(name), fold(title or name)):
        raise OtherGame(f"this is a game of {field.word()!r}, but the rules that were given are {name!r}", field.line)


def _own_game(fields: Mapping[str, HeaderField], players: int | None, game: object) -> Game:
    if not isinstance(game, Game):
        raise ValueError(
            f"game= takes a game with its players and options set, such as MyGame(players=2), not {game!r}"
        )
    _check_name(fields["game"], game.name, game.title)
    if players not in (None, game.players):
        raise ReplayError(f"this game had {players} players, but game= has {game.players}", fields["players"].line)
    actual = {option_name(option): as_data(value) for option, value in game.options.items()}
    for option, value in _options(fields).items():
        line = fields["options"].lines[option]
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
