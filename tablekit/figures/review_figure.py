"""Each seat's chances through a reviewed game, with its mistakes and turning points."""

from __future__ import annotations

import plotly.graph_objects as go

from tablekit.core.protocol import CHANCE
from tablekit.drawing import theme
from tablekit.experiments.commentary import figure
from tablekit.experiments.reviews import Review

SYMBOLS = ("circle", "square", "diamond", "triangle-up", "triangle-down", "star", "hexagon")


def plot_review(review: Review) -> go.Figure:
    """A line for each seat inside its 95% band, a cross on each mistake, and a rule at each turning point."""
    if not isinstance(review, Review):
        raise ValueError(f"plot_review takes what tk.review returns, not {review!r}")
    replay, scored = review.original, review.measure == "mean payoff"
    whence = "in hindsight" if replay.chair is None else "from what the chair knew"
    subtitle = f"If the {theme.plain(review.model)} bot plays on. Bands are 95% intervals."
    layout = theme.layout(
        title={
            "text": f"{review.measure.capitalize()}, {whence}",
            "subtitle": {"text": subtitle, "font": {"size": 14}},
        },
        xaxis={"title": "Step", "showgrid": False, "tickformat": "d", "zeroline": False},
        yaxis={} if scored else {"tickformat": ".0%", "range": [-0.04, 1.04]},
        margin={"t": 110},
        height=420,
    )
    traces = [trace for seat in review.chances for trace in _line(review, seat)]
    plot = go.Figure([*traces, *_mistakes(review)], layout)
    for number, point in enumerate(review.turning_points):
        rule = {"color": theme.GREY, "dash": "dot", "width": 2}
        name = "Turning point"
        plot.add_vline(point.step, line=rule, name=name, showlegend=number == 0, layer="below")
        plot.add_annotation(x=point.step, y=1, yref="paper", yanchor="bottom", text=str(point.step), showarrow=False)
    return plot


def _line(review: Review, seat: int) -> list[go.Scatter]:
    replay, chances, colour = review.original, review.chances[seat], theme.seat_colour(seat)
    steps, name, nodes = list(chances), theme.plain(replay.names[seat]), replay.main_line

    def caption(step: int) -> str:
        who = nodes[step].mover
        move = theme.named(nodes[step].move, replay.names)
        what = "the start" if who is None else move if who == CHANCE else f"{replay.names[who]}: {move}"
        return f"Step {step}, {theme.plain(what[:80])}<br>{name}: {figure(review, chances[step])}"

    band = go.Scatter(
        x=steps + steps[::-1],
        y=[chances[step].high for step in steps] + [chances[step].low for step in steps[::-1]],
        mode="none",
        fill="toself",
        fillcolor=colour,
        opacity=0.18,
        hoverinfo="skip",
        showlegend=False,
        legendgroup=str(seat),
    )
    line = go.Scatter(
        x=steps,
        y=[float(chance) for chance in chances.values()],
        name=name,
        mode="lines+markers",
        line={"color": colour, "width": 2.5},
        marker={"symbol": SYMBOLS[seat % len(SYMBOLS)], "size": 7},
        hovertext=[caption(step) for step in steps],
        hoverinfo="text",
        legendgroup=str(seat),
    )
    return [band, line]


def _mistakes(review: Review) -> list[go.Scatter]:
    mistakes, names = review.mistakes, review.original.names
    crosses = go.Scatter(
        x=[mistake.step for mistake in mistakes],
        y=[float(review.chances[mistake.seat][mistake.step]) for mistake in mistakes],
        name="Mistake",
        mode="markers",
        marker={
            "symbol": "x",
            "size": 16,
            "color": [theme.seat_colour(mistake.seat) for mistake in mistakes],
            "line": {"color": theme.INK, "width": 1},
        },
        hovertext=[
            theme.plain(theme.named(f"Step {m.step}, p{m.seat}: {m.played}. Better: {m.better}", names))
            for m in mistakes
        ],
        hoverinfo="text",
    )
    return [crosses] if mistakes else []
