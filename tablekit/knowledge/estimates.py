"""Figures that say whether they are exact, and if not, how far off they may be."""

from __future__ import annotations

from math import log10, sqrt
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from numpy.typing import NDArray

ISLANDS = 16
"""Samples come in this many independent groups. The spread between the groups gives the error."""
STUDENT = 2.131
"""Student's t for 95%, with ISLANDS - 1 degrees of freedom."""
UNMET = 1e-5
"""The probability that is given to what is possible but was met by no sample."""


class Estimate(float):
    """A float that says whether it is exact.

    Attributes
    ----------
    exact : bool
        False if the figure comes from a sample.
    low, high : float
        The true value lies between these about 95 times in 100. For an exact figure both equal it.
    reading : str
        For the probability of a question that was typed, how the text was read. A notebook shows it with the figure.

    Examples
    --------
    >>> tk.Estimate(0.31, 0.29, 0.33)
    about 0.31 (0.29 to 0.33)
    >>> tk.Estimate(0.5).exact
    True
    """

    __slots__ = ("exact", "high", "low", "reading")
    exact: bool
    low: float
    high: float
    reading: str

    def __new__(cls, value: float, low: float | None = None, high: float | None = None, reading: str = "") -> Estimate:
        self = super().__new__(cls, value)
        self.reading = reading
        self.exact = low is None
        self.low = float(value if low is None else min(low, value))
        self.high = float(value if high is None else max(high, value))
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return Estimate, (float(self), *self._interval, self.reading)

    @property
    def _interval(self) -> tuple[float | None, float | None]:
        return (None, None) if self.exact else (self.low, self.high)

    def read_as(self, reading: str) -> Estimate:
        """The same figure, as the probability of a question that was read in these words."""
        return Estimate(self, *self._interval, reading)

    def columns(self, name: str) -> dict[str, float | bool]:
        """The figure as plain columns of a record: its value under `name`, then `low`, `high` and `exact`."""
        return {name: float(self), "low": self.low, "high": self.high, "exact": self.exact}

    def __repr__(self) -> str:
        if self.exact:
            return f"{self:,.0f}" if self.is_integer() else f"{self:.6g}"
        return f"about {_rough(self)} ({_rough(self.low)} to {_rough(self.high)})"

    __str__ = __repr__

    def _repr_pretty_(self, printer: Any, is_cycle: bool) -> None:
        printer.text(f"The probability that {self.reading}: {self}" if self.reading else str(self))


def _rough(value: float) -> str:
    if value < 0.01 or 0.99 < value < 1:
        return f"{round(value, 3):g}"
    if 1 <= value < 100:
        return f"{value:.3g}"
    return f"{value:.2g}" if value < 1 or value >= 1e6 else f"{float(f'{value:.2g}'):,.0f}"


def rough_percent(p: Estimate) -> str:
    """A probability for a picture: "79%" or "about 35%". No rounding makes it look certain or impossible."""
    if p.exact and p.is_integer():
        return f"{p:.0%}"
    if p < 0.005 or p > 0.995:
        return ("" if p.exact else "likely ") + ("under 1%" if p < 0.5 else "over 99%")
    return f"{p:.0%}" if p.exact else f"about {p:.0%}"


def rough_count(count: Estimate) -> str:
    """A number of tables for a sentence: "46,662", "about 270,000" or "about 15 million"."""
    if count.exact and count < 1e7:
        return f"{count:,.0f}"
    rounded = float(f"{count:.2g}")
    if rounded >= 1e15:
        return f"about 10^{log10(count):.0f}"
    for size, word in (1e12, "trillion"), (1e9, "billion"), (1e6, "million"):
        if rounded >= size:
            return f"about {rounded / size:g} {word}"
    return f"about {rounded:,.0f}"


def share(hits: NDArray[Any], totals: NDArray[Any], effective_size: float) -> Estimate:
    """The share of the weight that hit, from each island's sums. `worth` caps the size of an equally good sample."""
    total = totals.sum()
    p = min(1.0, float(hits.sum() / total))
    rest = total - totals
    if (rest <= total * 1e-12).any():
        return Estimate(min(max(p, UNMET), 1 - UNMET), 0, 1)
    spread = float((len(totals) - 1) * ((hits.sum() - hits) / rest).var())
    # A rare outcome that few islands met shows too little spread, so there the sample's usual worth counts.
    n = p * (1 - p) / spread if spread > 1e-18 else effective_size
    if min(p, 1 - p) * effective_size < ISLANDS:
        n = min(n, effective_size)
    # Only a proof may say 0 or 1.
    interval = wilson(p, max(n, 1e-9), STUDENT)
    return Estimate(min(max(p, UNMET), 1 - UNMET), interval.low, interval.high)


def wilson(p: float, n: float, z: float) -> Estimate:
    """A share of `n` independent tries, with Wilson's interval for the quantile `z`."""
    k = z * z / n
    centre = (p + k / 2) / (1 + k)
    half = sqrt(k * p * (1 - p) + k * k / 4) / (1 + k)
    return Estimate(p, max(0.0, centre - half), min(1.0, centre + half))
