"""The one reader of students' answers. Each function gives what was meant, or raises `Unreadable` with the form."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from numbers import Integral, Real
from reprlib import repr as brief
from typing import Any, TypeVar

import numpy as np

from tablekit.core.protocol import Game, View
from tablekit.language.vocabulary import Vocabulary, fold, words_of
from tablekit.replay.typed_moves import read_move

T = TypeVar("T")
HUGE = 1e300
ROUNDING = 0.011
SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
NUMBERS = {word: n for n, word in enumerate(f"{SMALL} seventeen eighteen nineteen".split())} | {"a": 1, "none": 0}
NUMBERS |= {word: 10 * n for n, word in enumerate(("twenty", "thirty", "forty", "fifty", "sixty", "seventy"), 2)}
NUMBERS |= {"eighty": 80, "ninety": 90}
PARTS = {word: n for n, word in enumerate(("half", "third", "quarter", "fifth", "sixth", "seventh", "eighth"), 2)}
PARTS |= {"fourth": 4, "ninth": 9, "tenth": 10}
UNITS = (
    "view|history|histories|world|state|position|node|information set|table|deal|game|round|move|step|card|player|chip"
    "|point|bit|mp|chance"
)
"""What the lessons count. One may follow a number."""
TRUTHS = dict.fromkeys(("true", "yes", "y", "yeah"), True) | dict.fromkeys(("false", "no", "n", "nope"), False)
NOBODY = ("nobody", "no one", "no-one", "none", "neither", "set()")
EVERYONE = ("everyone", "everybody", "all", "all of them", "all players", "all seats", "every player", "every seat")
BOTH = ("both", "both of them", "both players", "both seats")
JOINING = ("and", "both", "only", "just", "the", "seat", "seats", "player", "players")
ECHOES = ("alone", "can", "do", "does", "know", "knows", "win", "wins")
"""Words that only repeat the question, as in "Ben wins alone"."""
ORDINALS = {word: n for n, word in enumerate(("first", "second", "third", "fourth", "fifth", "sixth", "seventh"), 1)}


class Unreadable(ValueError):
    def __init__(self, form: str, answer: object) -> None:
        super().__init__(f"The answer is {form}, not {brief(answer)}.")
        self.form = form


class Ambiguous(ValueError):
    """The answer can be read in two ways, and the message says which."""


def number(answer: Any) -> float:
    """From 0.25, "1/4", "25%", "a quarter", "one in four", "1,500" or "6 views"."""
    value = _alone(answer)
    try:
        value = _written(fold(value)) if isinstance(value, str) else value
    except Ambiguous as error:
        raise Ambiguous(f"{error}. Write one number, in figures.") from None
    except (ValueError, ArithmeticError):
        value = None
    if not is_number(value):
        raise Unreadable('a number, such as 3, 1 / 4 or "25%"', answer)
    return int(value) if value == int(value) else float(value)


def share(answer: Any) -> float:
    """A number from 0 to 1. One that is larger, up to 100, is a percentage."""
    with suppress(Unreadable):
        if 0 <= (value := number(answer)) <= 1:
            return value
        if 1 < value <= 100 and not re.search("[%/]", str(answer)):
            return value / 100
    raise Unreadable('a share from 0 to 1, such as 0.25, 1 / 4 or "25%"', answer)


def truth(answer: Any) -> bool:
    value = _alone(answer)
    if isinstance(value, bool | np.bool_):
        return bool(value)
    if isinstance(value, str):
        # "Yes, it does" and "No, she doesn't" only say the same again.
        found = re.fullmatch(r"(\w+)(,? \w+ (?:does|do|is|are|ca|can|knows?)(n't| not)?(?: know)?)?[.!]?", fold(value))
        if found and found[1] in TRUTHS and (not found[2] or TRUTHS[found[1]] != bool(found[3])):
            return TRUTHS[found[1]]
    raise Unreadable('"yes" or "no"', answer)


def option(answer: Any, among: Sequence[T], synonyms: Mapping[str, T] = {}) -> T:
    """One of these, or a synonym of one. "The" may be left out, and so may the words that another option has too."""
    if all(isinstance(one, bool) for one in among):
        answer = truth(answer)

    def words(thing: object) -> list[str]:
        return [word for word in words_of(str(thing).replace("-", " ")) if word != "the"]

    typed = words(_alone(answer))
    for synonym, one in synonyms.items():
        if typed == words(synonym):
            return one
    for one in among:
        others = {word for other in among if other != one for word in words(other)}
        if typed and typed in (words(one), [word for word in words(one) if word not in others]):
            return one
    raise Unreadable(f"one of {', '.join(map(repr, among))}", answer)


def seats(
    answer: Any, names: Sequence[str] = (), *, players: int | None = None, roles: Mapping[str, int] = {}
) -> set[int]:
    """From {0, 2}, "p0 and p2", ["Aki", "chie"], "Player B", "the Secretary", "everyone but p1" or "nobody"."""
    players = players or len(names)
    # All are listed, since any example of a few could be the answer.
    everyone = ", ".join(names or [f"p{seat}" for seat in range(players)]) or "p0, p1 and so on"
    refusal = Unreadable(f'"nobody", or some of the players ({everyone})', answer)
    items = _items(answer)
    if not all(isinstance(item, str | Integral) and not isinstance(item, bool) for item in items):
        raise refusal
    text = fold(", ".join(map(str, items))).rstrip(".!")
    if not items or text in NOBODY:
        return set()
    if text in BOTH and players != 2:
        raise Ambiguous(f"Which two? Name them from {everyone}.")
    whole, *but = re.split(r",? (?:but|except for|except|apart from) ", text, maxsplit=1)
    by_words = {fold(name): seat for name, seat in (*roles.items(), *zip(names, range(len(names)), strict=True))}
    if players and whole in (*EVERYONE, *BOTH):
        found = set(range(players)) - (_listed_seats(but[0], by_words, refusal) if but else set())
    else:
        found = _listed_seats(text, by_words, refusal)
    if players and max(found, default=0) >= players:
        raise Ambiguous(no_seat(max(found)))
    return found


def no_seat(seat: int) -> str:
    return f"There is no seat {seat} at this table. Seats count from 0."


def _listed_seats(text: str, by_words: Mapping[str, int], refusal: Unreadable) -> set[int]:
    """Every word must name a seat, or only join the names."""
    known = "|".join(map(re.escape, sorted(by_words, key=len, reverse=True))) or "(?!)"
    found = set()
    for word in re.findall(rf"(?:{known}|(?:players?|bot) \w)(?!\w)|[^\s,;&+{{}}\[\]().]+", text):
        if word in by_words:
            found.add(by_words[word])
        elif re.fullmatch(r"p?[0-9]{1,3}", word):
            found.add(int(word.removeprefix("p")))
        elif re.fullmatch(r"players? \d", word):
            raise Ambiguous(f"Does '{word}' count from 0 or from 1? Write p0 for the first seat, and p1 for the next.")
        elif re.fullmatch(r"((players?|bot) )?[a-j]", word):
            found.add(ord(word[-1]) - ord("a"))
        elif word not in (*JOINING, *ECHOES):
            raise refusal
    if not found:
        raise refusal
    return found


def lines(answer: Any) -> list[str]:
    """Moves or notes, from a list or from lines of text."""
    items = _items(answer)
    found = [
        line.strip() for item in items if isinstance(item, str) for line in re.split("[\n;]", item) if line.strip()
    ]
    if not all(isinstance(item, str) for item in items) or (items and not found):
        raise Unreadable("text in quotes, as in the example above", answer)
    return [re.sub(r"^(\d+[.)]|[-*•]) +", "", line) for line in found]


def cards(answer: Any, game: Game) -> list[str]:
    """From a list of cards or a text with them, by any of their names."""
    vocabulary = Vocabulary(game)
    found = []
    items = _items(answer)
    if not items or not all(isinstance(item, str) and item.strip() for item in items):
        raise Unreadable("a card's name in quotes, or a list of them", answer)
    words = [word for item in items for word in (*words_of(item), ",")]
    at = 0
    while at < len(words):
        card, size = next(vocabulary.cards_at(tuple(words), at), ("", 1))
        if card:
            found.append(card)
        elif words[at] not in (",", "and", "the", "a", "an"):
            # The nearest name could be the answer, so none is suggested.
            typed = " ".join(words[at : words.index(",", at)])
            raise ValueError(f"This game has no card {typed!r}. Check its spelling.")
        at += size
    return found


def card(answer: Any, game: Game) -> str:
    """One card. Its words may come in any order and be cut short, as a date's are in "16th Jul"."""
    typed = [word for word in words_of(str(answer)) if word not in ("the", "of", ",")]
    words = sorted(re.sub(r"(?<=\d)(st|nd|rd|th)$", "", word) for word in typed)

    def is_short_for(word: str, full: str) -> bool:
        return word == full or (len(word) >= 3 and word.isalpha() and full.startswith(word))

    fitting = []
    for one, name in Vocabulary(game).printed.items():
        full = sorted(words_of(name))
        if words == full:
            return one
        if len(words) == len(full) and all(map(is_short_for, words, full)):
            fitting.append(one)
    if len(fitting) == 1:
        return fitting[0]
    if len(found := cards(answer, game)) != 1:
        raise Unreadable("one card's name in quotes", answer)
    return found[0]


def whole(answer: Any) -> int:
    with suppress(Unreadable):
        if isinstance(value := number(answer), int) and value >= 0:
            return value
    raise Unreadable("a whole number, such as 12", answer)


def odds(answer: Any, view: View) -> dict[str, float]:
    """What a bot returns: a move, or a share for each move."""
    form = f"one of {', '.join(map(repr, view.moves()))}, or a dict of their probabilities, which add up to 1"
    given = {answer: 1} if isinstance(answer, str) else answer
    try:
        shares = {read_move(move, view): share(p) for move, p in given.items()}
    except (ValueError, AttributeError, TypeError):
        raise Unreadable(form, answer) from None
    if abs((total := sum(shares.values())) - 1) > ROUNDING:
        raise Unreadable(form, answer)
    return {move: p / total for move, p in shares.items() if p}


def is_number(thing: Any) -> bool:
    return issubclass(type(thing), Real) and not isinstance(thing, bool) and bool(abs(thing) < HUGE)


def _items(answer: Any) -> list[Any]:
    several = isinstance(answer, Collection) and not isinstance(answer, str | bytes | dict)
    return list(answer) if several or answer == {} else [answer]


def _alone(answer: Any) -> Any:
    return items[0] if len(items := _items(answer)) == 1 else answer


def _written(text: str) -> Fraction:
    """A number in figures or words. Every word counts: one that has no part in a number is a ValueError."""
    text = re.sub(
        r"^(about|around|roughly|at(?= \d)|~|≈|[a-z]? ?=)\s*|\.$", "", text.replace("−", "-").replace("⁄", "/")
    )
    if text in ORDINALS and text in PARTS:
        raise Ambiguous(f"'{text}' could be {ORDINALS[text]} or 1/{PARTS[text]}")
    if (place := re.fullmatch(r"(?:in |at )?(?:the )?(\w+)(?: round| step)?", text)) and place[1] in ORDINALS:
        return Fraction(ORDINALS[place[1]])
    if text.startswith("minus "):
        return -_written(text.removeprefix("minus "))
    text = re.sub(rf" ({UNITS})s?$", "", text)
    if place := re.fullmatch(r"(?:(?:in|at) )?(?:round|step) (\w+)|(?:the )?(\d+)(?:st|nd|rd|th)", text):
        return _plain(place[1] or place[2])
    if text in ("evens", "even odds", "even"):
        return Fraction(1, 2)
    if percent := re.fullmatch(r"([^%]*?) ?(%|per ?cent)", text):
        return _written(percent[1]) / 100
    if re.fullmatch(r"(50|fifty)[ /:-]+(50|fifty)", text):
        return Fraction(1, 2)
    if odds := re.fullmatch(r"(.+?)(?: ?: ?| to )(.+)", text):
        if _plain(odds[1]) != _plain(odds[2]) or not _plain(odds[1]):
            raise Ambiguous(f"'{text}' gives odds without saying for which side")
        return Fraction(1, 2)
    if ratio := re.fullmatch(r"(.+?)( ?/ ?| in | out of )(.+)", text):
        part = _plain(ratio[1])
        whole = _plain(ratio[3])
        if "/" in ratio[2] and part + whole == 100 and part % 5 == 0 and part:
            raise Ambiguous(f"'{text}' could be a fraction, or the odds of {part}% to {whole}%")
        return part / whole
    return _plain(text)


def _plain(text: str) -> Fraction:
    """From "1,500", "0.25", "fifteen hundred", "two thirds" or "one and a half"."""
    if re.fullmatch(r"[-+]?[1-9]\d{0,2}([, '_]\d{3})+", text):
        return Fraction(re.sub("[, '_]", "", text))
    if re.fullmatch(r"[-+]?\d*[.,]?\d+(e-?\d{1,2})?", text):
        return Fraction(text.replace(",", "."))
    *words, last = text.replace("-", " ").split() or [""]
    if last.removesuffix("s") not in PARTS:
        return Fraction(_counted([*words, last]))
    whole, _, parts = " ".join(words).rpartition(" and ")
    fraction = Fraction(_counted(parts.split() or ["a"]), PARTS[last.removesuffix("s")])
    return fraction + (_counted(whole.split()) if whole else 0)


def _counted(words: list[str]) -> int:
    """A whole number in words."""
    for word, size in ("thousand", 1000), ("hundred", 100):
        if word in words:
            at = words.index(word)
            rest = words[at + 2 :] if words[at + 1 : at + 2] == ["and"] else words[at + 1 :]
            if rest and _counted(rest) >= size:
                raise ValueError(words)
            return _counted(words[:at] or ["a"]) * size + (_counted(rest) if rest else 0)
    match [NUMBERS.get(word) for word in words]:
        case [int(number)]:
            return number
        case [int(tens), int(units)] if tens >= 20 and 0 < units < 10:
            return tens + units
    raise ValueError(words)
