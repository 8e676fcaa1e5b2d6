"""A player's chances through a reviewed game, with the mistakes and the moment where the game turned."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import plotly.graph_objects as go

from tablekit.analysis.review.reviews import Review
from tablekit.analysis.review.wording import MEAN_PAYOFF
from tablekit.display import theme
from tablekit.figures.plotting import Figure, heading, hover
from tablekit.knowledge.estimates import Estimate

Line = Mapping[int, Estimate]
TURNED_ON = {"choice": "a choice", "luck": "luck", "hidden": "something hidden"}


def plot_review(review: Review, seat: int | str | None = None, *, hindsight: bool = False) -> Figure:
    """Chart a player's chances through a reviewed game.

    A cross marks each mistake, with a dotted rise to what the better move would have given, and a star marks where the
    game turned. Hovering over either says why. Each of those points has its step as its ``customdata``.

    Parameters
    ----------
    review : Review
        What `tk.review` returned.
    seat : int or str, optional
        The player to show, by seat or by name. Without one, buttons switch between the players.
    hindsight : bool, default False
        Chart the chances with the true cards, at every step, in place of those that the player knew. It takes a while.

    Returns
    -------
    plotly.graph_objects.Figure

    Examples
    --------
    >>> found = tk.review(tk.game("kuhn").reach(["deal j / k", "bet", "fold"]))
    >>> figure = tk.plot_review(found, 1)
    >>> [trace.x for trace in figure.data if trace.name == "Mistake"]
    [(3,)]
    """
    if not isinstance(review, Review):
        raise ValueError(f"plot_review takes what tk.review returns, not {review!r}")
    seats = review.seats if seat is None else [review.report(seat).seat]
    hindsight = hindsight and review.original.chair is None
    lines = review.chances if hindsight else review.outlook
    groups = [[*_line(review, its, lines[its]), *_marks(review, its, lines[its], hindsight)] for its in seats]
    for trace in (trace for group in groups[1:] for trace in group):
        trace.visible = False
    whose = f"{review.original.names[seats[0]]}'s" if len(seats) == 1 else "A player's"
    title = f"{whose} {review.measure}, {'in hindsight' if hindsight else 'as it looked at the time'}"
    note = f"If the {review.model} bot plays on. The band is a 95% interval."
    layout = theme.layout(
        **heading(title, note, margin={"t": 100} if len(seats) > 1 else {}),
        xaxis={"title": "Step", "showgrid": False, "tickformat": "d", "range": [0, len(review.original.moves) + 1]},
        yaxis={} if review.measure == MEAN_PAYOFF else {"tickformat": ".0%", "range": [-0.07, 1.07]},
        updatemenus=[_buttons(review, seats, groups)] if len(seats) > 1 else [],
        height=400,
    )
    return Figure([trace for group in groups for trace in group], layout)


def _buttons(review: Review, seats: list[int], groups: list[list[go.Scatter]]) -> dict[str, Any]:
    buttons = [
        {
            "label": theme.plain(review.original.names[seat][:16]),
            "method": "restyle",
            "args": [{"visible": [other is group for other in groups for _ in other]}],
        }
        for seat, group in zip(seats, groups, strict=True)
    ]
    # Plotly draws the pressed button on a light ground in either theme.
    look = {"bgcolor": "#d5dae1", "font": {"color": "#1c2430"}}
    place = {"x": 0, "xanchor": "left", "y": 1.02, "yanchor": "bottom"}
    return {"type": "buttons", "direction": "right", "buttons": buttons, **place, **look}


def _line(review: Review, seat: int, chances: Line) -> list[go.Scatter]:
    words = review.words
    colour = theme.seat_colour(seat)
    steps = list(chances)
    nodes = review.original.main_line

    def caption(step: int) -> str:
        # Another seat's move may be one that this seat didn't see.
        what = f". {words.move(seat, nodes[step].move)}" if nodes[step].mover == seat else ""
        return hover(f"Step {step}{what}", words.figure(chances[step], interval=True))

    band = go.Scatter(
        x=steps + steps[::-1],
        y=[chances[step].high for step in steps] + [chances[step].low for step in steps[::-1]],
        mode="none",
        fill="toself",
        fillcolor=colour,
        opacity=0.15,
        hoverinfo="skip",
        showlegend=False,
    )
    line = go.Scatter(
        x=steps,
        y=[float(chance) for chance in chances.values()],
        name=theme.plain(review.original.names[seat]),
        mode="lines+markers",
        line={"color": colour, "width": 2.5},
        marker={"size": 7},
        customdata=steps,
        hovertext=[caption(step) for step in steps],
        hoverinfo="text",
    )
    return [band, line]


def _marks(review: Review, seat: int, chances: Line, hindsight: bool) -> list[go.Scatter]:
    """A star where the game turned, and a cross on each mistake."""
    report = review.report(seat)
    colour = theme.seat_colour(seat)
    traces = []
    mistakes = [(its, its.better) for its in review.mistakes if its.seat == seat and its.better]
    reasons = {point.step: point.why for point in report.points}
    for number, (mistake, better) in enumerate(() if hindsight else mistakes):
        text = f"Better: {review.words.move(seat, better)}: {review.words.figure(mistake.weighed[better])}"
        rise = go.Scatter(
            x=[mistake.step] * 2,
            y=[float(chances[mistake.step]), float(mistake.weighed[better])],
            name="Better move",
            mode="lines+markers",
            line={"color": colour, "dash": "dot", "width": 2},
            marker={"symbol": "circle-open", "size": [0, 12], "opacity": 1, "line": {"width": 2}},
            hovertext=["", hover(text)],
            hoverinfo="text",
            showlegend=number == 0,
        )
        traces.append(rise)
    if moment := report.moment:
        height = float(chances.get(moment.step, moment.after))
        star = {"symbol": "star-open", "size": 30, "color": theme.INK, "line": {"width": 1.5}}
        name = f"Turned on {TURNED_ON[moment.kind]}"
        traces.append(_points(name, {moment.step: (height, hover(moment.text, moment.caveat))}, star))
    if mistakes:
        crosses = {
            its.step: (
                float(chances[its.step]),
                hover(f"Step {its.step}. Better: {review.words.move(seat, better)}.", reasons.get(its.step, "")),
            )
            for its, better in mistakes
        }
        cross = {"symbol": "x", "size": 14, "color": colour, "line": {"color": theme.INK, "width": 1}}
        traces.append(_points("Mistake", crosses, cross))
    return traces


def _points(name: str, points: Mapping[int, tuple[float, str]], marker: Mapping[str, Any]) -> go.Scatter:
    """Marks by their step, each with its height and what hovering over it says."""
    heights, texts = zip(*points.values(), strict=True)
    steps = list(points)
    return go.Scatter(
        x=steps,
        y=heights,
        customdata=steps,
        name=name,
        mode="markers",
        marker=marker,
        hovertext=texts,
        hoverinfo="text",
    )
