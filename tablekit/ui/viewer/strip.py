"""The strip under the table, which is also the slider: one question's answer at every step, as one seat saw it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

from tablekit.ui.possible_worlds import Share
from tablekit.ui.viewer.frames import Band, StripFrame, StripLabel

SAMPLES = 1600
"""Enough for a bar that is forty pixels high."""
CHANGE = 0.03
"""A move gets a label if it shifts this much of the probability, and more than sampling alone is likely to."""
MOST_LABELS = 4
MOST_IN_LEGEND = 7
LETTERS_ACROSS = 112
"""About so many letters fit under the strip."""
LEAD = len("Last clear change, step ")


class Bar(NamedTuple):
    """The question as it was read, and its answers at one step."""

    question: str
    bands: tuple[Band, ...]
    noise: float
    """How much of the probability may seem to move by sampling alone."""


def bar_of(question: str, shares: Sequence[Share], names: Sequence[str], samples: int = SAMPLES) -> Bar:
    """One step's answers, in an order that stays the same from step to step."""
    bands = [Band(share.short, share.colour, share.probability, share.figure) for share in shares]
    bands.sort(key=lambda band: (names.index(band.label) if band.label in names else len(names), band.label))
    return Bar(question, tuple(bands), 0 if all(share.exact for share in shares) else 3 / samples**0.5)


def strip_of(bars: Sequence[Bar | None], last: int, who: str, sentence_of: Callable[[int], str]) -> StripFrame:
    """The strip of these bars, from step 0 on, in a line of `last` steps. At least one must not be None."""
    known = [bar for bar in bars if bar]
    weights: dict[tuple[str, str], float] = defaultdict(float)
    for bar in known:
        for band in bar.bands:
            weights[band.label, band.colour] += band.share
    # The answers of the moment come before those of the past.
    for band in known[-1].bands:
        weights[band.label, band.colour] += band.share * len(known)
    legend = dict(sorted(weights, key=lambda answer: -weights[answer])[:MOST_IN_LEGEND])
    return StripFrame(
        known[0].question, who, [bar.bands if bar else () for bar in bars], legend, _labels(bars, last, sentence_of)
    )


def _labels(bars: Sequence[Bar | None], last: int, sentence_of: Callable[[int], str]) -> list[StripLabel]:
    """The latest move that changed the answer, and then the largest changes that there is room for."""
    changes = {step: _change(*pair) for step, pair in enumerate(pairwise(bars), 1)}
    steps = [step for step, change in changes.items() if change]
    labels: list[StripLabel] = []
    # The first change is the deal, which needs no label once another has come.
    for step in steps[-1:] + sorted(steps[1:-1], key=lambda step: -changes[step])[: 2 * MOST_LABELS]:
        words = f"{step}: {sentence_of(step).rstrip('.')}"
        tick = (step + 0.5) / (last + 1)
        width = min(
            (len(words) + (0 if labels else LEAD)) / LETTERS_ACROSS, 1, 0.3 if labels else max(0.5, 1.02 - tick)
        )
        # The words start at their tick if they can, which leaves room for those of earlier moves.
        start = min(max(tick - 0.02, 0), 1 - width)
        end = min([start + width, *(other.start - 0.01 for other in labels if other.step > step)])
        is_clear = all(start > other.end + 0.01 for other in labels if other.step < step)
        if is_clear and end - start >= min(width, 0.12) - 1e-9 and len(labels) < MOST_LABELS:
            labels.append(StripLabel(step, words, start, end))
    return labels


def _change(before: Bar | None, after: Bar | None) -> float:
    """The share of the probability that went from one answer to another, or 0 if it is too little to speak of."""
    if not (before and after) or before is after:
        return 0
    earlier = {band.label: band.share for band in before.bands}
    change = sum(max(0, band.share - earlier.get(band.label, 0)) for band in after.bands)
    return change if change >= max(CHANGE, before.noise, after.noise) else 0
