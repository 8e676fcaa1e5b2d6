"""A question's reveal: a row for each answer, beside the belief from that seat and the truth."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from tablekit.display import theme
from tablekit.display.theme import escape

HEIGHT, NAMED_ROW, AXIS = 340, 15, 22
"""Pixels."""


def verdict(summary: Mapping[str, Any]) -> list[str]:
    points = summary["points"]
    if summary["withheld"]:
        return ["The answers are in. These games are still being played, so the reveal waits until they are over."]
    if not points:
        return ["Nobody answered."]
    said = [f"Answers: {len(points)}, on average {sum(point['answer'] for point in points) / len(points):.0%}."]
    if beliefs := [point["belief"] for point in points if point["belief"] is not None]:
        about = "" if all(point["exact"] is not False for point in points) else "about "
        average = "on average " if len(set(beliefs)) > 1 else ""
        chance = f"{average}{about}{sum(beliefs) / len(beliefs):.0%}"
        said.append(f"From what the seat had seen, the chance is {chance}, if {summary['model']}.")
    if truths := [point["truth"] for point in points if point["truth"] is not None]:
        mixed = f"true for {sum(truths)} of {len(truths)}"
        said.append(f"It was {'true' if all(truths) else mixed if any(truths) else 'false'}.")
        scores = f"{summary['brier']:.3f} for the class, {summary['belief_brier']:.3f} for the seat’s belief"
        said.append(f"Brier score (squared distance from the truth; 0 is best): {scores}, 0.25 for always saying 50%.")
    return said + ([f"Not all could be worked out: {summary['trouble']}"] if summary["trouble"] else [])


def reveal(summary: Mapping[str, Any]) -> str:
    points = summary["points"]
    named = any(point["name"] for point in points)
    row = NAMED_ROW if named and len(points) * NAMED_ROW > HEIGHT else min(34, HEIGHT / max(1, len(points)))
    height, size, left = row * len(points), max(2.5, min(6, row / 2)), 30 if named else 3

    def x(p: float) -> str:
        return f"{left + (97 - left) * p:.2f}%"

    marks = []
    for p in 0, 0.25, 0.5, 0.75, 1:
        marks.append(f'<line x1="{x(p)}" x2="{x(p)}" y1="{AXIS - 4}" y2="{AXIS + height}" stroke="{theme.GRID}"/>')
        marks.append(f'<text x="{x(p)}" y="13" text-anchor="middle">{p:.0%}</text>')
    for at, point in enumerate(points):
        top, answer, belief = AXIS + at * row, x(point["answer"]), point["belief"]
        y, bar = top + row / 2, f'y1="{top:.1f}" y2="{top + row:.1f}"'
        if point["truth"] is not None:
            marks.append(f'<line x1="{x(point["truth"])}" x2="{x(point["truth"])}" {bar} class="tk-truth"/>')
        if belief is not None:
            marks.append(f'<line x1="{answer}" x2="{x(belief)}" y1="{y:.1f}" y2="{y:.1f}" stroke="{theme.GREY}"/>')
            marks.append(f'<line x1="{x(belief)}" x2="{x(belief)}" {bar} class="tk-belief"/>')
        marks.append(f'<circle cx="{answer}" cy="{y:.1f}" r="{size}" fill="{theme.BLUE}"/>')
        if named:
            score = "" if point["brier"] is None else f" · {point['brier']:.2f}"
            marks.append(
                f'<text x="{left - 2}%" y="{y + 4:.1f}" text-anchor="end">{escape(point["name"])}{score}</text>'
            )
    key = '<i class="tk-answer"></i> an answer <i class="tk-belief"></i> the belief from that seat'
    key += ' <i class="tk-truth"></i> the truth (0% is false, 100% is true)' + (
        "; after a name, its Brier score" if named else ""
    )
    return (
        f'<div class="tk-revealed"><h2>{escape(summary["text"])} <small>{escape(summary["where"])}</small></h2>'
        f'<p>{escape(" ".join(verdict(summary)))}</p><div class="tk-legend">{key}</div><div class="tk-plot">'
        f'<svg width="100%" height="{AXIS + height + 8:.0f}" role="img" aria-label="Answers">'
        f"{''.join(marks)}</svg></div></div>"
    )
