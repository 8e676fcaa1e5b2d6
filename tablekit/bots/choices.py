"""Random choices that come out the same in every process."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import fields, is_dataclass
from fractions import Fraction
from functools import lru_cache
from random import Random
from typing import Any, NoReturn

from tablekit.core.protocol import View

TRIALS = 200
"""How many runs stand in for all the ways that a choice can go, where those are too many to list."""


def fingerprint(view: View) -> str:
    """A text that equal views share. `hash` would differ from one process to the next."""
    parts = view.key if isinstance(view.key, tuple) else (view.key,)
    return f"{view.seat} {' '.join(map(_spelling, parts))}"


@lru_cache(4096)
def _spelling(thing: object) -> str:
    if isinstance(thing, str | bytes | None):
        return repr(thing)
    if isinstance(thing, tuple):
        return f"({' '.join(map(_spelling, thing))})"
    if isinstance(thing, frozenset):
        return f"{{{' '.join(sorted(map(_spelling, thing)))}}}"
    if isinstance(thing, int | float | Fraction):
        return repr(float(thing))  # the same for 1 and 1.0
    if is_dataclass(thing):
        return _spelling(tuple(getattr(thing, field.name) for field in fields(thing) if field.compare))
    # The default repr holds an address, which equal things don't share.
    return type(thing).__name__ if " at 0x" in repr(thing) else repr(thing)


class _Unlisted(Exception):
    """The outcomes of a choice can't be listed."""


class _Script(Random):
    """Answers each `choice` from a script, then with the first option, and notes how many options there were."""

    def __init__(self, script: tuple[int, ...]) -> None:
        self.script = script  # with no seeding, which would take longer than most choices
        self.widths: list[int] = []

    def choice(self, seq: Sequence[Any]) -> Any:  # type: ignore[override]
        at = len(self.widths)
        self.widths.append(len(seq))
        return seq[self.script[at] if at < len(self.script) else 0]

    def random(self, *_: object) -> NoReturn:
        raise _Unlisted

    getrandbits = random


def chances_of(choose: Callable[[Random], str]) -> dict[str, float]:
    """The probability of each answer: exact if `choose` uses only `rng.choice`, and otherwise from seeded trials."""
    chances: dict[str, float] = {}
    waiting: list[tuple[int, ...]] = [()]
    try:
        for _ in range(TRIALS):
            script = waiting.pop()
            rng = _Script(script)
            answer = choose(rng)
            p = 1.0
            for at, width in enumerate(rng.widths):
                p /= width
                if at >= len(script):
                    waiting += [(*script, *[0] * (at - len(script)), option) for option in range(1, width)]
            chances[answer] = chances.get(answer, 0) + p
            if not waiting:
                return chances
    except _Unlisted:
        pass
    trials = Counter(choose(Random(seed)) for seed in range(TRIALS))
    return {answer: n / TRIALS for answer, n in trials.items()}
