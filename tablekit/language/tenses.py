"""Puts a game's sentences, which are in the present, into the forms that an argument needs.

Only verbs in the tables below are changed, so a game's own unusual verb stays in the present and is never misspelt.
"""

import re

PLURAL_VERBS = {"is": "are", "was": "were", "holds": "hold", "knows": "know", "does": "do", "has": "have"}
_REGULAR = (
    "accuse allow announce answer approve ask block call cancel challenge check decide declare discard embalm fail "
    "fold guess kill look move name open pass pick play propose raise reject retrieve reveal roll search shift show "
    "start stay suggest suspect switch use vote wait walk wave"
)
_PAST = {
    **{
        verb + ("es" if verb.endswith(("s", "ch")) else "s"): verb.removesuffix("e") + "ed" for verb in _REGULAR.split()
    },
    "signals": "signalled",
    "steps": "stepped",
    "swaps": "swapped",
    "submits": "submitted",
    "drops": "dropped",
    "is": "was",
    "are": "were",
    "has": "had",
    "have": "had",
    "does": "did",
    "do": "did",
    "doesn't": "didn't",
    "holds": "held",
    "hold": "held",
    "sees": "saw",
    "see": "saw",
    "gives": "gave",
    "takes": "took",
    "goes": "went",
    "lays": "laid",
    "says": "said",
    "draws": "drew",
    "chooses": "chose",
    "gets": "got",
    "puts": "put",
    "leave": "left",
    "knows": "knew",
    "must": "had to",
    "can't": "couldn't",
    "can": "could",
    "ends": "ended",
    "bets": "bet",
    "bids": "bid",
    "speaks": "spoke",
    "keeps": "kept",
}
_QUOTED = re.compile(r"(\([^)]*\)|“[^”]*”|:.*)")
_COMMON = ("The", "A", "An", "All", "At", "No", "None", "Nobody", "Now", "That", "Two", "Pairs", "Discarded", "Suppose")


def for_several(predicate: str) -> str:
    """The predicate for a plural subject: "hold the Alien" for "holds the Alien"."""
    verb, space, rest = predicate.partition(" ")
    return PLURAL_VERBS.get(verb, verb) + space + rest


def as_clause(sentence: str) -> str:
    """A sentence without its full stop, and without its capital unless that may belong to a name."""
    first, space, rest = sentence.removesuffix(".").partition(" ")
    return (first.lower() if first in _COMMON else first) + space + rest


def in_the_past(clause: str) -> str:
    """ "p1 played the Lady" for "p1 plays the Lady". What is quoted, in brackets or after a colon stays as it is."""
    parts = _QUOTED.split(clause)
    parts[::2] = [re.sub(r"(?<!\bto )\b[a-z']+\b", _past, part) for part in parts[::2]]
    return "".join(parts)


def _past(found: re.Match[str]) -> str:
    before = found.string[: found.start()].split()[-1:]
    is_noun_or_infinitive = before and re.fullmatch(r"(?i)the|a|an|no|not|must|can|\w+n't|\w+'s", before[0])
    return found[0] if is_noun_or_infinitive else _PAST.get(found[0], found[0])


def as_if(clause: str) -> str:
    """The clause after "if": "p0 were clean" for "p0 is clean"."""
    return re.sub(r"\bwas\b", "were", in_the_past(clause)) if " was " not in clause else clause


def would(clause: str) -> str | None:
    """ "p1 would step forward" for "p1 steps forward". None unless it opens with a seat and a verb."""
    found = re.fullmatch(r"(p\d+) (is|has|[a-z]+s)\b(.*)", clause)
    if not found:
        return None
    verb = {"is": "be", "has": "have"}.get(found[2]) or re.sub(r"(?<=ss|ch|sh|.o)es$|s$", "", found[2])
    return f"{found[1]} would {verb}{found[3]}"
