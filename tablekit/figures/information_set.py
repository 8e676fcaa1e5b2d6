"""An information set split on a question: a treemap of one moment, and a strip over a whole game."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import pairwise
from string import ascii_uppercase
from textwrap import shorten
from typing import Any, NamedTuple

from tablekit.core.errors import OutOfReach
from tablekit.core.facts import Fact
from tablekit.core.policies import Policies
from tablekit.core.protocol import State, View
from tablekit.core.seating import named
from tablekit.core.seats import player_names
from tablekit.display import theme
from tablekit.display.diagram import shortened
from tablekit.display.theme import plain
from tablekit.figures.main_line import MainLine, Sampling
from tablekit.figures.plotting import NOTE_LETTERS, Figure, answer_colours, heading, hover, paled, wrapped
from tablekit.knowledge import nested
from tablekit.knowledge.beliefs import Belief, belief
from tablekit.knowledge.estimates import Estimate, rough_count, rough_percent
from tablekit.knowledge.splits import Part, Split
from tablekit.replay.tree import Replay

Questions = Fact | str | Sequence[Fact | str]
SAMPLES = 3200
"""For each step of a strip."""
TOO_SMALL = 0.004
"""A box with less of the area than this can't be seen, so a note counts those."""
MOST_COLOURS = 10
MOST_CHANGES = 6
LEAST_CHANGE = 0.1
"""A strip labels the few moves that shifted the most probability, if they shifted this much."""
THE_REST = "Any other"
INK = "#111111"


class TreemapBox(NamedTuple):
    """One rectangle of a treemap: a part, or the parts that share their first answers."""

    labels: tuple[str, ...]
    probability: Estimate
    colour: str
    is_true: bool


def plot_information_set(
    view_or_belief: View | Belief,
    by: Questions | None = None,
    *,
    names: Sequence[str] | None = None,
    truth: State | None = None,
) -> Figure:
    """Draw what one seat can't tell apart, as a treemap in which area is probability.

    Parameters
    ----------
    view_or_belief : View or Belief
        Pass a belief to choose the model of play, an assumption or the number of samples.
    by : str, Fact or a list of them, optional
        What to split on, as `Belief.split` takes it. Each further question splits the boxes of the one before. By
        default it is the game's natural question.
    names : sequence of str, optional
        The players' names by seat.
    truth : State, optional
        The real state, whose box is then marked. Without it the figure holds nothing that the seat can't see.

    Returns
    -------
    plotly.graph_objects.Figure

    Examples
    --------
    >>> replay = tk.read("replays/embalming-first-look.replay")
    >>> figure = tk.plot_information_set(replay.views(0)[14], by=["criminal", "accomplice"], names=replay.names)
    >>> figure.data[0].labels[0]
    'Ben holds the Criminal · 79%'
    """
    if not isinstance(view_or_belief, Belief | View):
        raise ValueError(f"this figure takes a view, such as state.view(0), or a belief, not {view_or_belief!r}")
    held = belief(view_or_belief) if isinstance(view_or_belief, View) else view_or_belief
    if truth is not None and not (isinstance(truth, State) and truth.view(held.view.seat) == held.view):
        raise ValueError("truth must be the state that this view is of")
    names = player_names(held.view.game, names or held.names)
    parts = held.split(*([] if by is None else [by]), names=names)
    true_part = None if truth is None else next((part for part in parts if nested.truth(part.fact, truth)), None)

    notes = [f"Area is probability if {named(held.model, names)}.", _accuracy(parts)]
    if unseen := sum(part.probability < TOO_SMALL for part in parts):
        notes.append(f"Possible but too small to see: {unseen} of the {len(parts)} parts.")
    if true_part:
        notes.append(f"★ The truth: {true_part.label}.")
    top = heading(f"{_size(held, names)} {parts.questions[0]}", *parts.questions[1:], *notes)
    return Figure([_treemap(_boxes(parts, true_part))], theme.layout(**top, height=top["margin"]["t"] + 380))


def plot_whereabouts(
    replay: Replay | State,
    question: Fact | str | None = None,
    *,
    seat: int | str | None = ...,  # type: ignore[assignment]
    steps: Iterable[int] | None = None,
    policy: Policies = None,
    samples: int = SAMPLES,
    seed: int = 0,
) -> Figure:
    """Draw one seat's answer to a question after each step, and name the moves that changed it most.

    Parameters
    ----------
    replay : Replay or State
        A state stands for the game that led to it.
    question : str or Fact, optional
        A card, a zone or a fact, as `Belief.split` takes it. By default it is the game's natural question.
    seat : int, str or None, optional
        A seat, a player's name, or None for a spectator. By default it is a record's chair, or else the first seat.
    steps : iterable of int, optional
        Only these steps.
    policy : policy, optional
        The model of the other seats' play, as for `belief`.
    samples, seed : int
        For each step's belief.

    Returns
    -------
    plotly.graph_objects.Figure

    Examples
    --------
    >>> replay = tk.read("replays/embalming-first-look.replay")
    >>> figure = tk.plot_whereabouts(replay, "criminal", seat="Aki", steps=range(10, 15))
    >>> [bar.name for bar in figure.data]
    ['Ben', 'Chie']
    """
    if seat is ...:  # type: ignore[comparison-overlap]
        seat = replay.chair_seat if isinstance(replay, Replay) and replay.chair is not None else 0
    line = MainLine(replay, [seat], steps, Sampling(samples, seed, policy))
    asked = [] if question is None else [question]
    ((seat, splits),) = line.ask("Whereabouts", lambda held: held.split(*asked, names=line.names)).items()
    if not splits:
        raise ValueError(f"this game defines no view for {line.name(seat)} at any of these steps")
    told = line.told(seat)
    if line.nodes[max(splits)].turn is None:
        told[max(splits)] = "The game ends. " + told[max(splits)]
    every_part = [part for parts in splits.values() for part in parts]

    title = f"{splits[max(splits)].questions[0]} As {line.name(seat).strip('()')} saw it, step by step"
    notes = ["Height is probability.", line.model, _accuracy(every_part), *line.gaps]
    layout = line.layout(title, notes, 230)
    changes = dict(zip(ascii_uppercase, _changes(splits), strict=False))
    layout["annotations"] = [_flag(letter, step) for letter, step in changes.items()]
    key = [f"{letter}, step {step}: {told[step]}" for letter, step in changes.items()]
    layout["xaxis"] |= {"title": None, "tickprefix": "step ", "dtick": None, "tickformat": "d"}
    layout["annotations"].append(_key(key))
    layout["margin"]["b"] = 42 + 19 * len(key)
    layout["height"] += 19 * len(key)
    layout["yaxis"] = {"range": [0, 1.12], "tickvals": [0, 0.5, 1], "tickformat": ".0%", "showgrid": False}
    return Figure(_bars(splits, told), {**layout, "barmode": "stack", "bargap": 0.06, "hovermode": "closest"})


def _size(held: Belief, names: Sequence[str]) -> str:
    who = "A spectator" if held.view.seat is None else names[held.view.seat]
    try:
        tables = held.positions()
    except OutOfReach:
        return f"{who} can't tell many tables apart."
    if tables.exact and tables < 2:
        return f"{who} knows how the table lies."
    return f"{who} can't tell {rough_count(tables)} tables apart."


def _accuracy(parts: Iterable[Part]) -> str:
    if all(part.probability.exact for part in parts):
        return "All figures are exact."
    return "Some figures are sampled, and may be a little off: point at one for its 95% interval."


def _boxes(parts: Split, true_part: Part | None) -> list[TreemapBox]:
    colours = answer_colours(part.answers[0] for part in parts)
    members: dict[tuple[str, ...], list[Part]] = {}
    for part in parts:
        for depth in range(1, len(part.answers) + 1):
            members.setdefault(tuple(answer.label for answer in part.answers[:depth]), []).append(part)
    boxes = []
    for labels, inside in members.items():
        colour = paled(colours[inside[0].answers[0].short], 0.7 * 0.45 ** (len(labels) - 1))
        is_true = true_part in inside and len(labels) == len(inside[0].answers)
        boxes.append(TreemapBox(labels, _total([part.probability for part in inside]), colour, is_true))
    return boxes


def _total(shares: Sequence[Estimate]) -> Estimate:
    """The sum, with an interval that is wide enough however the errors go together."""
    if all(share.exact for share in shares):
        return Estimate(sum(shares))
    return Estimate(sum(shares), sum(share.low for share in shares), min(1, sum(share.high for share in shares)))


def _treemap(boxes: Sequence[TreemapBox]) -> dict[str, Any]:
    numbers = {box.labels: str(number) for number, box in enumerate(boxes)}
    parents = {box.labels[:-1] for box in boxes}

    def label(box: TreemapBox) -> str:
        words = f"{'★ ' if box.is_true else ''}{box.labels[-1]}"
        figure = rough_percent(box.probability)
        if box.labels in parents:
            return f"{plain(words)} · {figure}"
        return f"{wrapped(words, int(10 + 50 * box.probability**0.5))}<br><b>{figure}</b>"

    return {
        "type": "treemap",
        "ids": list(numbers.values()),
        "parents": [numbers.get(box.labels[:-1], "") for box in boxes],
        "labels": [label(box) for box in boxes],
        "values": [0 if box.labels in parents else float(box.probability) for box in boxes],
        "marker": {
            "colors": [box.colour for box in boxes],
            "line": {
                "color": [INK if box.is_true else "#ffffff" for box in boxes],
                "width": [3 if box.is_true else 1 for box in boxes],
            },
            "pad": {"t": 30, "l": 4, "r": 4, "b": 4},
            "cornerradius": 5,
        },
        "textfont": {"color": INK, "size": 16},
        "hovertext": [hover(*box.labels, f"Probability: {box.probability}") for box in boxes],
        "hoverinfo": "text",
        "root": {"color": theme.CLEAR},
        "pathbar": {"visible": False},
    }


def _bars(splits: dict[int, Split], told: dict[int, str]) -> list[dict[str, Any]]:
    """A series for each of the answers that were ever likeliest, and one for all the rest."""
    peaks = sorted((part for parts in splits.values() for part in parts), key=lambda part: -part.probability)
    answers = list({part.answers[0].short: part.answers[0] for part in peaks}.values())[:MOST_COLOURS]
    answers.sort(key=lambda answer: (answer.seat is None, answer.seat, answer.short))
    colours = answer_colours(answers)
    series: dict[str, dict[int, list[Part]]] = {name: {} for name in [*colours, THE_REST]}
    for step, parts in splits.items():
        for part in parts:
            name = part.answers[0].short
            series[name if name in colours else THE_REST].setdefault(step, []).append(part)

    def pointed_at(step: int, parts: list[Part]) -> str:
        label = parts[0].label if len(parts) == 1 else f"{len(parts)} other answers"
        return hover(f"{label}: {_total([part.probability for part in parts])}", f"Step {step}: {told[step]}")

    return [
        {
            "type": "bar",
            "name": plain(shortened(name, 24)),
            "x": list(by_step),
            "y": [sum(part.probability for part in parts) for parts in by_step.values()],
            "marker": {"color": colours.get(name, theme.GRID), "line": {"width": 0}},
            "hovertext": [pointed_at(step, parts) for step, parts in by_step.items()],
            "hoverinfo": "text",
        }
        for name, by_step in series.items()
        if by_step
    ]


def _changes(splits: dict[int, Split]) -> list[int]:
    """The steps that moved the most probability from some answers to others, beyond what sampling could explain."""
    moved = {}
    for before, step in pairwise(splits):
        was = {part.answers[0].short: part.probability for part in splits[before]}
        rises = []
        for part in splits[step]:
            earlier = was.get(part.answers[0].short, Estimate(0))
            if part.probability.low > earlier.high:
                rises.append(part.probability - earlier)
        if before == step - 1 and sum(rises) >= LEAST_CHANGE:
            moved[step] = sum(rises)
    return sorted(sorted(moved, key=lambda step: -moved[step])[:MOST_CHANGES])


def _flag(letter: str, step: int) -> dict[str, Any]:
    return {"x": step, "y": 1.06, "text": f"<b>{letter}</b>", "showarrow": False}


def _key(lines: Sequence[str]) -> dict[str, Any]:
    text = "<br>".join(plain(shorten(line, NOTE_LETTERS - 10, placeholder=" …")) for line in lines)
    corner = {"xref": "paper", "x": 0, "xanchor": "left", "yref": "paper", "y": 0, "yanchor": "top", "yshift": -30}
    return {"text": text, "align": "left", "showarrow": False, "font": {"size": 13}, **corner}
