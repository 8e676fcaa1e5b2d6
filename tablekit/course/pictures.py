"""Small tables and pictures that the lessons show, so that their cells can stay about the game."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from tablekit.core.cardgame import CardGame
from tablekit.core.facts import holds
from tablekit.core.protocol import View
from tablekit.display import theme
from tablekit.display.templating import render
from tablekit.figures.plotting import DASHES, Figure, heading
from tablekit.knowledge.beliefs import belief

POINTS = 50


@dataclass(repr=False)
class ResultsTable:
    """Rows under headings, as a table in a notebook and as plain lines elsewhere."""

    headings: Sequence[str]
    rows: Sequence[Sequence[str]]

    def _repr_html_(self) -> str:
        return str(render("course/table.html", headings=self.headings, rows=self.rows))

    def __repr__(self) -> str:
        return "\n".join(" | ".join(row) for row in (self.headings, *self.rows))


@dataclass(repr=False)
class DateGrid:
    """Months by days. A date is None where there is none, and otherwise the statement that ruled it out, or 0."""

    days: Sequence[int]
    months: Mapping[str, Sequence[int | None]]

    def _repr_html_(self) -> str:
        return str(render("course/dates.html", days=self.days, months=self.months))

    def __repr__(self) -> str:
        rows = ((month, zip(self.days, row, strict=True)) for month, row in self.months.items())
        return "Left: " + ", ".join(f"{month} {day}" for month, row in rows for day, out in row if out == 0)


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> ResultsTable:
    """Show rows under headings. True and False are shown as yes and no."""
    return ResultsTable(headings, [[_in_a_cell(value) for value in row] for row in rows])


def date_grid(views: Sequence[View]) -> DateGrid:
    """Cheryl's dates, with those crossed out that a listener can rule out. `views` are after each statement."""
    game = views[0].game
    assert isinstance(game, CardGame)
    dates = {(face.attributes["month"], face.attributes["day"]): date for date, face in game.faces.items()}
    beliefs = [belief(view) for view in views]

    def ruled_out_by(date: str) -> int:
        return next((number for number, held in enumerate(beliefs) if held.knows(~holds("birthday", date))), 0)

    days = sorted({int(day) for _, day in dates})
    months = {
        str(month).title(): [ruled_out_by(dates[month, day]) if (month, day) in dates else None for day in days]
        for month, _ in dates
    }
    return DateGrid(days, months)


def plot_payoffs(payoffs: Mapping[str, Callable[[float], float]], title: str, rate: str) -> Figure:
    """A line for what each of a player's moves is worth, against some rate of the opponent's from 0 to 1."""
    rates = [point / POINTS for point in range(POINTS + 1)]
    lines = [
        {"x": rates, "y": list(map(payoff, rates)), "name": theme.plain(move), "line": {"width": 3, "dash": dash}}
        for (move, payoff), dash in zip(payoffs.items(), DASHES, strict=False)
    ]
    across = {"title": {"text": theme.plain(rate)}, "tickformat": ".0%", "dtick": 0.1}
    return Figure(lines, theme.layout(**heading(title), height=340, xaxis=across, yaxis={"title": "average payoff"}))


def _in_a_cell(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return str(value)
