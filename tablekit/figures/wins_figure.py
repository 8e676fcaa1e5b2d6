"""Win rates as bars with their intervals, for a simulation, a comparison or a report on fairness."""

from __future__ import annotations

from collections.abc import Sequence
from math import ceil

import plotly.graph_objects as go
from plotly.subplots import make_subplots

from tablekit.analysis.comparisons import Comparison
from tablekit.analysis.fairness import Fairness
from tablekit.analysis.reports import Row, label
from tablekit.analysis.simulation import Simulation
from tablekit.display import theme
from tablekit.figures.plotting import Figure

TITLES = {"ending": "How games end", "card": "Wins by card dealt"}


def plot_wins(results: Simulation | Comparison, by: str | None = None) -> go.Figure:
    """Draw the rates of a simulation, or of both sides of a comparison, as bars with their 95% intervals.

    Parameters
    ----------
    results : Simulation or Comparison
    by : str, optional
        One of its `groupings`. By default it goes by bot where there are several, and otherwise by seat.

    Returns
    -------
    plotly.graph_objects.Figure

    Examples
    --------
    >>> figure = tk.plot_wins(tk.simulate(tk.game("kuhn"), games=10))
    >>> figure.layout.yaxis.ticktext
    ('p0', 'p1')
    """
    if isinstance(results, Comparison):
        sides = dict(zip(results.labels, (results.first, results.second), strict=True))
    elif isinstance(results, Simulation):
        sides = {"": results}
    else:
        raise ValueError(f"plot_wins takes what tk.simulate or tk.compare returns, not {results!r}")
    by = by or results.usual()[0]
    groups = list(dict.fromkeys(label(by, row, side.game) for side in sides.values() for row in side.rates(by)))
    bars = []
    for (name, side), colour, pattern in zip(sides.items(), (theme.SKY, theme.ORANGE), ("", "/"), strict=False):
        rows = side.rates(by)
        places = [groups.index(label(by, row, side.game)) for row in rows]
        marker = {"color": colour, "pattern": {"shape": pattern, "fillmode": "overlay"}}
        bars.append(_bars(rows, places).update(name=theme.plain(name), marker=marker))
    what = "Share of games" if by == "ending" else "Win rate"
    heading = "<br>".join(dict.fromkeys(theme.plain(side.heading()) for side in sides.values()))
    layout = theme.layout(
        title={"text": f"{what} by {theme.plain(by)}", "subtitle": {"text": heading, "font": {"size": 14}}},
        xaxis={"title": f"{what}, with its 95% interval", "tickformat": ".0%", "rangemode": "tozero"},
        yaxis=_group_axis(groups),
        showlegend=len(sides) > 1,
        margin={"t": 90},
        height=160 + len(groups) * (16 + 18 * len(sides)),
    )
    return Figure(bars, layout)


def plot_fairness(report: Fairness) -> go.Figure:
    """Draw a report on fairness: wins by turn order and by role, how games end, and how long they last.

    Parameters
    ----------
    report : Fairness

    Returns
    -------
    plotly.graph_objects.Figure

    Examples
    --------
    >>> figure = tk.plot_fairness(tk.fairness(tk.game("kuhn"), "random", games=20))
    >>> len(figure.data)
    4
    """
    if not isinstance(report, Fairness):
        raise ValueError(f"plot_fairness takes what tk.fairness returns, not {report!r}")
    tables = {by: report.rates(by) for by in report.usual() if by != "seat"}
    titles = [*(TITLES.get(by, f"Wins by {by}") for by in tables), "How long games last, in moves"]
    sizes = [*map(len, tables.values()), 5]
    heights = [22 * max(4, *sizes[at : at + 2]) for at in range(0, len(sizes), 2)]
    height = sum(heights) + 80 * (len(heights) - 1)
    figure = make_subplots(
        ceil(len(titles) / 2),
        2,
        subplot_titles=titles,
        row_heights=heights,
        horizontal_spacing=0.22,
        vertical_spacing=80 / height,
    )
    panels = [{"row": at // 2 + 1, "col": at % 2 + 1} for at in range(len(titles))]
    for (by, rows), panel in zip(tables.items(), panels, strict=False):
        colour = theme.ORANGE if by == "ending" else theme.SKY
        figure.add_trace(_bars(rows, range(len(rows))).update(marker_color=colour), **panel)
        figure.update_xaxes(tickformat=".0%", rangemode="tozero", tickangle=0, nticks=6, **panel)
        figure.update_yaxes(_group_axis([label(by, row, report.game) for row in rows]), **panel)
    lengths = report.totals.lengths
    histogram = go.Histogram(x=list(lengths), y=list(lengths.values()), histfunc="sum", nbinsx=25)
    histogram.update(marker_color=theme.ORANGE, hovertemplate="%{x} moves: %{y} games<extra></extra>")
    figure.add_trace(histogram, **panels[-1])
    figure.update_yaxes(title="Games", **panels[-1])
    subtitle = f"{theme.plain(report.heading())}. The lines are 95% intervals."
    title = {"text": f"Is {theme.plain(report.game.title)} fair?", "subtitle": {"text": subtitle, "font": {"size": 14}}}
    figure.layout.template = None
    figure.update_layout(theme.layout(title=title, showlegend=False, margin={"t": 120, "b": 40}, height=height + 160))
    return Figure(figure.update_layout(bargap=0.2).update_annotations(font_size=14))


def _bars(rows: Sequence[Row], places: Sequence[int]) -> go.Bar:
    return go.Bar(
        orientation="h",
        y=list(places),
        x=[row["rate"] for row in rows],
        error_x={
            "array": [row["high"] - row["rate"] for row in rows],
            "arrayminus": [row["rate"] - row["low"] for row in rows],
            "color": theme.INK,
        },
        hovertext=[
            f"{row['count']:,} of {row['tries']:,}: about {row['rate']:.1%} ({row['low']:.1%} to {row['high']:.1%})"
            for row in rows
        ],
        hoverinfo="text",
    )


def _group_axis(groups: Sequence[str]) -> dict[str, object]:
    return {
        "tickvals": list(range(len(groups))),
        "ticktext": [theme.plain(group) for group in groups],
        "range": [len(groups) - 0.5, -0.5],
        "showgrid": False,
        "zeroline": False,
        "ticklabelstandoff": 6,
    }
