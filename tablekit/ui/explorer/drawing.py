"""The opened part of a tree as SVG, in the same layout as `plot_tree`."""

from __future__ import annotations

from collections.abc import Sequence

from tablekit.core.protocol import CHANCE
from tablekit.display import theme
from tablekit.display.diagram import Diagram, Point, initials, ink_on, payoff_text, phrase, shortened
from tablekit.display.theme import escape
from tablekit.display.words import number
from tablekit.ui.explorer.branches import Branch

STILL = 820, 400
"""The largest window on the tree for a page with no kernel."""


def tree_svg(
    branches: Sequence[Branch], spots: Sequence[str], chosen: Branch, seat: int | None, names: Sequence[str]
) -> str:
    """`branches` has the root first. With no `spots` to click, it is a still of what lies round the chosen node."""
    at = {branch: node for node, branch in enumerate(branches)}
    game, lit, marks = chosen.state.game, chosen.set_of(seat), initials(names)
    children = {at[b]: [at[child] for child in b.children.values()] for b in branches}
    labels = {at[b]: shortened(phrase(game, b.move, names), 26) + _odds(b) for b in branches if b.parent}
    sets = {at[b]: view for b in branches if (view := b.set_of(seat))}
    captions = {at[b]: shortened(payoff_text(b.state)) for b in branches if b.state.turn is None}
    diagram = Diagram(children, labels, sets, captions, most_lanes=6)
    path, branch = set(), chosen
    while branch.parent:
        path.add(branch)
        branch = branch.parent

    parts = [
        _line(diagram.band(tie), "tk-tie tk-lit" if view == lit else "tk-tie", theme.seat_colour(view.seat))
        for tie in diagram.ties
        if (view := sets[tie[0]])
    ]
    for node, branch in enumerate(branches):
        if branch.parent:
            look = "tk-edge tk-path" if branch in path else "tk-edge"
            if branch.sample:
                look += " tk-sampled"
            parts.append(_line(diagram.edge(at[branch.parent], node), look))
    for node, branch in enumerate(branches):
        x, y = diagram.at(node)
        texts = [
            (diagram.label_x[node] + 2, y - 5, labels.get(node)),
            (diagram.caption_x[node], y + 4, captions.get(node)),
        ]
        writing = "".join(f'<text x="{a:.0f}" y="{b:.0f}">{escape(text)}</text>' for a, b, text in texts if text)
        look = "tk-node tk-lit" if lit is not None and sets.get(node) == lit else "tk-node"
        move = escape(phrase(game, branch.move, names) or "the start")
        click = f' data-click="{spots[node]}" role="button" tabindex="0" aria-label="{move}"' if spots else ""
        if branch is chosen:
            click += " aria-current"
        parts.append(
            f'<g class="{look}"{click}><title>{move}</title>{writing}'
            f'<g class="tk-dot" transform="translate({x:.0f} {y:.0f})">{_marker(branch, marks)}</g></g>'
        )

    size, corner = [diagram.width + 10, diagram.height], [0.0, 0.0]
    if not spots:
        window = [min(whole, most) for whole, most in zip(size, STILL, strict=True)]
        sides = zip(diagram.at(at[chosen]), size, window, (0.3, 0.5), strict=True)
        size, corner = window, [max(0, min(at - part * lead, whole - part)) for at, whole, part, lead in sides]
    box = " ".join(f"{value:.0f}" for value in (*corner, *size))
    return f'<svg width="{size[0]:.0f}" height="{size[1]:.0f}" viewBox="{box}">{"".join(parts)}</svg>'


def _odds(branch: Branch) -> str:
    if branch.sample:
        return " (sample)"
    return "" if branch.odds is None else f" ({number(branch.odds)})"


def _line(points: Sequence[Point], look: str, colour: str = "") -> str:
    stroke = f' stroke="{colour}"' if colour else ""
    return f'<polyline class="{look}" points="{" ".join(f"{x:.0f},{y:.0f}" for x, y in points)}"{stroke}/>'


def _marker(branch: Branch, marks: Sequence[str]) -> str:
    turn, halo = branch.state.turn, '<circle class="tk-halo" r="12"/>'
    colour = theme.seat_colour(turn)
    if turn is None:
        return f'{halo}<rect x="-4" y="-4" width="8" height="8" fill="{colour}"/>'
    more = "" if branch.whole else '<text class="tk-plus" x="12" y="-3">+</text>'
    if turn == CHANCE:
        return f'{halo}<path d="M-9 0 0 -9 9 0 0 9z" fill="{colour}"/>{more}'
    digit = f'<text y="4" text-anchor="middle" style="fill:{ink_on(colour)}">{escape(marks[turn])}</text>'
    return f'{halo}<circle r="9" fill="{colour}"/>{digit}{more}'
