"""The little English that typed moves are written in: the classes of small words, and who does what in a line.

A line is a list of *terms*: its words, with notation in place of the names of cards and players. Nothing here knows
a game. `patterns.py` compares a clause with the words of one move.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import NamedTuple

from tablekit.language.vocabulary import NUMBERS, SUITS, Name, Words

SEAT = re.compile(r"\bp(\d{1,4})\b")
ARTICLES = frozenset({"a", "an", "the"})
DETERMINERS = ARTICLES | {"his", "her", "their", "its", "own"}
SIGNS = frozenset({*",()&|-=+→", "->", "=>", *SUITS})
LINKS = SIGNS | {"and", "then", "now", "also", "again"}
"""These only join a line's parts, or join it to the line above."""
BE = frozenset({"am", "is", "are", "was", "were"})
HAVE = frozenset({"has", "have", "had"})
NEGATIONS = frozenset({"no", "not", "never", "nothing", "nobody", "none", "cannot", "without"})
PREPOSITIONS = {
    **dict.fromkeys(("from", "off", "out"), "from"),
    **dict.fromkeys(("to", "on", "onto", "into", "at"), "to"),
    **dict.fromkeys(("with", "using"), "with"),
    **{word: word for word in ("in", "of", "for", "as", "by", "against")},
}
"""The relation that each preposition stands for."""
LITTLE = DETERMINERS | LINKS | BE | HAVE | {*PREPOSITIONS, "'s", "card", "cards"} - {"off", "out"}
"""The words that say nothing about which kind of step a line speaks of."""
PARTICIPLES = frozenset({"drawn", "given", "taken", "shown", "chosen", "seen", "stolen", "thrown"})
"""Without "has" in front, these are passive."""

_PASTS = (
    "drew=draw drawn=draw gave=give given=give took=take taken=take laid=lay chose=choose chosen=choose said=say "
    "made=make led=lead saw=see seen=see got=get dealt=deal went=go goes=go paid=pay threw=throw thrown=throw "
    "stole=steal stolen=steal kept=keep shown=show held=hold sent=send sold=sell bought=buy stood=stand did=do does=do "
    "won=win starts=first started=first begins=first"
)
_IRREGULAR = dict(pair.split("=") for pair in _PASTS.split()) | dict.fromkeys(BE, "be")
_MANNERS = {("face", "down"): "facedown", ("face", "up"): "faceup", ("in", "secret"): "secretly"}


@lru_cache(4096)
def stem(word: str) -> str:
    """What "pass", "passes" and "passed" have in common. For "four", "fours" and "4s" it is "4"."""
    if number := NUMBERS.get(re.sub(r"(?<=x)es$|s$", "", word)):
        return number
    word = _IRREGULAR.get(word, word)
    if not word.isalpha():
        return re.sub(r"^(\d+)s$", r"\1", word)
    word = re.sub(r"(?<=..)(?:ing|ed|e|s)+$", "", re.sub(r"(?<=..)ie[sd]$", "y", word))
    return re.sub(r"(.)\1$", r"\1", word)


def stems(text: str) -> frozenset[str]:
    return frozenset(map(stem, text.split()))


def is_seat(term: str) -> bool:
    return isinstance(term, Name) and bool(SEAT.fullmatch(term))


def is_negation(term: str) -> bool:
    return term in NEGATIONS or term.endswith("n't")


def bare(terms: Words, little: Collection[str] = SIGNS) -> Words:
    """The terms without little words. A name stays, however it is spelt."""
    return tuple(term for term in terms if isinstance(term, Name) or term not in little)


def tidied(terms: Words) -> Words:
    """The terms with a hyphen between plain words taken for a space, and one term for "face down" and its like."""
    words: list[str] = []
    for term in terms:
        for word in [term] if isinstance(term, Name) else re.split(r"(?<=[^\W\d])-(?=[^\W\d])", term):
            if words and (words[-1], word) in _MANNERS:
                words[-1] = _MANNERS[words[-1], word]
            else:
                words.append(word)
    return tuple(words)


class ActiveClause(NamedTuple):
    """A line in the active voice: the seat that acts, in notation, and the rest. Not every line names who acts."""

    subject: str
    predicate: Words


def clauses(terms: Words) -> Iterator[ActiveClause]:
    """The ways to part a line into who acts and what is done. A player in front may also be a part of the move."""
    yield ActiveClause("", terms)
    start = next((at for at, term in enumerate(terms) if bare((term,), LINKS | {"player"})), len(terms))
    if terms[start : start + 1] and (is_seat(terms[start]) or terms[start] == "chance"):
        yield ActiveClause(terms[start], terms[start + 1 :])
    if turned := active(terms[start:]):
        yield turned
    if given := _as_giving(terms[start:]):
        yield given


def _as_giving(terms: Words) -> ActiveClause | None:
    """ "Aki gets the Lady from Ben" is "Ben gives Aki the Lady"."""
    if len(terms) < 3 or not is_seat(terms[0]) or stem(terms[1]) not in stems("get receive"):
        return None
    receiver, _, *rest = terms
    if rest[-2:-1] == ["from"] and is_seat(rest[-1]):
        return ActiveClause(rest[-1], ("gives", receiver, *rest[:-2]))
    return ActiveClause("", ("gives", receiver, *rest))


def active(terms: Words) -> ActiveClause | None:
    """A passive line turned round: "Aki is suspected by Ben" is "Ben suspected Aki". None if it is not passive."""
    naming = DETERMINERS | LINKS | {"card", "cards", "?"}
    # The "'s" of "Aki's Lady" names a card, and that of "Aki's drawn a card" is a verb.
    naming |= {"'s"} if terms[1:2] == ("'s",) and terms[2:3] and isinstance(terms[2], Name) else set()
    at = next((at for at, term in enumerate(terms) if not isinstance(term, Name) and term not in naming), len(terms))
    patient = terms[:at]
    rest = terms[at:]
    has_be = bool(rest) and (rest[0] in BE or stem(rest[0]) == "get")
    verb, *after = bare(rest[has_be:], {"then", "now", "also"}) or ("",)
    if not bare(patient, LINKS) or not verb or isinstance(verb, Name) or verb in LITTLE or verb.endswith(("ing", "s")):
        return None
    by = next((at for at, word in enumerate(after[:-1]) if word == "by" and is_seat(after[at + 1])), None)
    if by is not None:
        return ActiveClause(after[by + 1], ("has", verb, *patient, *after[:by], *after[by + 2 :]))
    return ActiveClause("", ("has", verb, *patient, *after)) if has_be or verb in PARTICIPLES else None
