"""A policy written out for every information set, and its table."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

from tablekit._util.arguments import whole
from tablekit.core.protocol import Game, View, seat_name

ROWS = 40
CELL = "text-align:left;padding:.25em .8em;font-size:14px"
BAR = "display:inline-block;margin:.1em .4em .1em 0;padding:.1em .4em;min-width:8em;border:1px solid #8888"
FILL = "#56b4e977"


class Strategy:
    """A policy: `strategy(view)` gives each move's probability. It serves as a bot and as `policy=`."""

    def __init__(self, game: Game, odds: Iterable[tuple[View, Sequence[float]]]) -> None:
        self.game = game
        self._odds = {view: dict(zip(view.moves(), numbers, strict=True)) for view, numbers in odds}

    def __call__(self, view: View) -> dict[str, float]:
        if not isinstance(view, View):
            raise ValueError(f"a strategy takes a view, such as state.view(state.turn), not {repr(view)[:60]}")
        view.moves()  # Says why, if it is not this seat's turn.
        if view.game != self.game:
            raise ValueError(f"this strategy is for {self.game!r}, not for {view.game!r}")
        if view not in self._odds:
            raise ValueError(f"this strategy has no move for {seat_name(view.seat)} at {view.label!r}")
        return self._odds[view].copy()

    def records(self) -> list[dict[str, Any]]:
        """One dict for each move, with `seat`, `information_set`, `move` and `probability`, ready for a data frame."""
        return [
            {"seat": view.seat, "information_set": view.label, "move": move, "probability": p}
            for view, odds in self._odds.items()
            for move, p in odds.items()
        ]

    def table(self, seat: int | None = None, *, containing: str = "", rows: int = ROWS) -> StrategyTable:
        """The first `rows` information sets that offer a choice: all, or one seat's, or those with some words."""
        self.game.check_seat(seat)
        views = [view for view, odds in self._odds.items() if len(odds) > 1 and seat in (None, view.seat)]
        views = [view for view in views if containing in view.label] if containing else views
        # Taken in turns, so that a long table still shows the opening of every seat.
        counts = [0] * self.game.players
        places = {}
        for view in views:
            assert view.seat is not None
            places[view] = counts[view.seat] = counts[view.seat] + 1
        kept = sorted(sorted(views, key=places.__getitem__)[: whole("rows", rows, 0)], key=_reading_order)
        shown = [(seat_name(view.seat), view.label or "the start", self._odds[view]) for view in kept]
        return StrategyTable(shown, len(views) - len(shown))

    def __repr__(self) -> str:
        return repr(self.table())

    def _repr_html_(self) -> str:
        return self.table()._repr_html_()


@dataclass(frozen=True, repr=False)
class StrategyTable:
    _rows: list[tuple[str, str, dict[str, float]]]
    _left_out: int

    def _footnote(self) -> str:
        if self._left_out:
            return f"{self._left_out:,} more: see policy.table(seat, containing=..., rows=...) or policy.records()"
        return "" if self._rows else "No information set here offers a choice."

    def __repr__(self) -> str:
        width = min(60, max((len(label) for _, label, _ in self._rows), default=0))
        lines = [
            f"{seat}  {label:{width}}  " + ", ".join(f"{move} {percent(p)}" for move, p in odds.items() if p)
            for seat, label, odds in self._rows
        ]
        return "\n".join([*lines, self._footnote()]).rstrip()

    def _repr_html_(self) -> str:
        head = "".join(f'<th style="{CELL}">{title}</th>' for title in ("Seat", "Has seen", "Plays"))
        body = "".join(
            f'<tr><td style="{CELL}">{seat}</td><td style="{CELL};overflow-wrap:anywhere">{escape(label)}</td>'
            f'<td style="{CELL}">{"".join(_bar(move, p) for move, p in odds.items() if p)}</td></tr>'
            for seat, label, odds in self._rows
        )
        return (
            '<div class="tex2jax_ignore mathjax_ignore"><table style="margin-left:0;table-layout:auto">'
            f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table><p>{self._footnote()}</p></div>"
        )


def _reading_order(view: View) -> tuple[int | None, str]:
    """By seat, then by label, with 2 before 10."""
    return view.seat, re.sub(r"\d+", lambda digits: digits[0].zfill(9), view.label)


def _bar(move: str, p: float) -> str:
    fill = f"background:linear-gradient(to right,{FILL} {float(p):.1%},transparent 0)"
    return f'<span style="{BAR};{fill}">{escape(move)} <b>{escape(percent(p))}</b></span>'


def percent(p: float) -> str:
    """Rounding never makes a move look certain or ruled out."""
    text = f"{float(p):.1%}"
    return "100%" if p == 1 else {"0.0%": "<0.1%", "100.0%": ">99.9%"}.get(text, text)
