"""Win rates as bars with their intervals."""

from __future__ import annotations

import plotly.graph_objects as go

from tablekit.analysis.comparisons import Comparison
from tablekit.analysis.reports import label
from tablekit.analysis.simulation import Simulation
from tablekit.core.cardgame import CardGame
from tablekit.display import theme


def plot_wins(results: Simulation | Comparison, by: str | None = None) -> go.Figure:
    """The rates of a simulation, or of both sides of a comparison, `by` any of its groupings.

    By default it goes by bot where there are several, and otherwise by seat.
    """
    if not isinstance(results, Simulation | Comparison):
        raise ValueError(f"plot_wins takes what tk.simulate or tk.compare returns, not {results!r}")
    by = by or results.usual()[0]
    sides = {"": results} if isinstance(results, Simulation) else {}
    if isinstance(results, Comparison):
        sides = dict(zip(results.labels, (results.first, results.second), strict=True))
    tables = {name: side.rates(by) for name, side in sides.items()}
    first = next(iter(sides.values()))
    groups = list(dict.fromkeys(label(by, row) for rows in tables.values() for row in rows))
    if by not in ("seat", "bot", "ending") and isinstance(first.game, CardGame):
        shown = [theme.plain(first.game.card(group).name) for group in groups]
    else:
        shown = [theme.plain(group) for group in groups]
    bars = [
        go.Bar(
            name=theme.plain(name),
            orientation="h",
            y=[groups.index(label(by, row)) for row in rows],
            x=[row["rate"] for row in rows],
            error_x={
                "array": [row["high"] - row["rate"] for row in rows],
                "arrayminus": [row["rate"] - row["low"] for row in rows],
                "color": theme.INK,
            },
            marker={"color": colour, "pattern": {"shape": pattern, "fillmode": "overlay"}},
            hovertext=[
                f"{row['count']:,} of {row['tries']:,}: about {row['rate']:.1%} ({row['low']:.1%} to {row['high']:.1%})"
                for row in rows
            ],
            hoverinfo="text",
        )
        for (name, rows), colour, pattern in zip(tables.items(), (theme.SKY, theme.ORANGE), ("", "/"), strict=False)
    ]
    what = "Share of games" if by == "ending" else "Win rate"
    heading = "<br>".join(dict.fromkeys(theme.plain(side.heading()) for side in sides.values()))
    layout = theme.layout(
        title={"text": f"{what} by {theme.plain(by)}", "subtitle": {"text": heading, "font": {"size": 14}}},
        xaxis={"title": f"{what}, with its 95% interval", "tickformat": ".0%", "rangemode": "tozero"},
        yaxis={"tickvals": list(range(len(groups))), "ticktext": shown, "range": [len(groups) - 0.5, -0.5]},
        showlegend=len(sides) > 1,
        margin={"t": 90},
        height=160 + len(groups) * (16 + 18 * len(sides)),
    )
    return go.Figure(bars, layout).update_yaxes(showgrid=False, zeroline=False, ticklabelstandoff=6)
