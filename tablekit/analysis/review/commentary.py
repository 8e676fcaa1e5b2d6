"""A review in words: its summary, and the comments, marks and variations that it adds to a replay."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from html import escape
from typing import TYPE_CHECKING, Any

from tablekit.analysis.reports import columns
from tablekit.analysis.review.decisions import Decision
from tablekit.core.cardgame import CardGame
from tablekit.core.narration import move_sentence
from tablekit.core.seating import named
from tablekit.knowledge.estimates import Estimate
from tablekit.replay.nodes import Audience, Node, supposed
from tablekit.replay.reviewed import REVIEW, TAG
from tablekit.replay.spelling import counted
from tablekit.replay.tree import Replay

if TYPE_CHECKING:
    from tablekit.analysis.review.reviews import Review, TurningPoint

MARKED = "Marked as a mistake"
"""How a comment opens if the review also set the mark, so that the next review can take that back."""


def figure(review: Review, value: Estimate, interval: bool = True) -> str:
    """A chance or a payoff. Playouts prove nothing, so an estimate never reads 0% or 100%."""
    form = "+.2f" if review.measure == "mean payoff" else ".0%"
    if value.exact:
        return f"{value:{form}}"
    rough = {"0%": "near 0%", "100%": "near 100%"}.get(text := f"{value:{form}}", f"about {text}")
    return f"{rough} ({value.low:{form}} to {value.high:{form}})" if interval else rough


def told(review: Review, text: str) -> str:
    """A sentence on one line, with the players' names in it."""
    return " ".join(named(text, review.original.names).split()).rstrip(".") + "."


def spoken(review: Review, seat: int, move: str) -> str:
    """A move as the table would tell it, with no full stop."""
    game = review.original.game
    return told(review, move_sentence(game, seat, move) if isinstance(game, CardGame) else f"p{seat}: {move}")[:-1]


def basis(review: Review) -> str:
    earlier = "and the others have played like it so far" if review.reads_players else "the earlier ones being random"
    return (
        f"Each figure is a {review.measure} from what the player knew, if the {review.model} bot makes every later "
        f"move, {earlier}."
    )


def finding(review: Review, point: TurningPoint) -> dict[str, Any]:
    """What was played, what was better and why, each as a sentence."""
    played, better = (spoken(review, point.seat, move) for move in (point.played, point.better))
    return {
        "step": point.step,
        "played": f"{played}: {figure(review, point.after, False)}.",
        "better": f"Better: {better}: {figure(review, point.before, False)}.",
        "why": point.why,
        "move": point.better,
    }


def report(review: Review, seats: Sequence[int]) -> dict[str, Any]:
    players = []
    for seat in seats:
        own = [decision for decision in review.decisions if decision.seat == seat]
        mistakes, decisions = sum(d.mistake for d in own), counted(len(own), "decision")
        line = f"{counted(mistakes, 'clear mistake') if mistakes else 'no clear mistake'} in {decisions}"
        players.append(
            {
                "seat": seat,
                "name": review.original.names[seat],
                "summary": line if own else "no decision to weigh",
                "points": [finding(review, point) for point in review.turning_points_of(seat)],
                "decisions": [
                    {"step": d.step, "verdict": verdict(review, d), "moves": _rows(review, d, _known(review, d))}
                    for d in own
                ],
            }
        )
    return {"title": f"Review of {review.original.game.title}", "basis": basis(review), "players": players}


def _known(review: Review, decision: Decision) -> Mapping[str, Estimate]:
    return decision.chances if review.with_table else decision.weighed


def _rows(review: Review, decision: Decision, figures: Mapping[str, Estimate]) -> list[list[str]]:
    rows = []
    for move, value in figures.items():
        words = spoken(review, decision.seat, move)
        rows.append([f"{words} (played)" if move == decision.played else words, figure(review, value)])
    return rows


def verdict(review: Review, decision: Decision) -> str:
    """From what the seat knew, and nothing else."""
    figures = _known(review, decision)
    played, best = figures[decision.played], max(figures, key=lambda move: figures[move].low)
    if decision.better is not None:
        return f"Better: {_versus(review, decision, decision.better, figures)}."
    if figures[best].low > played.high:
        return f"Perhaps better, though more playouts must confirm it: {_versus(review, decision, best, figures)}."
    whole = len(figures) == len(decision.view.moves())
    return "No move was clearly better." if whole else f"None of the {len(figures)} moves tried was clearly better."


def _versus(review: Review, decision: Decision, move: str, figures: Mapping[str, Estimate]) -> str:
    theirs, ours = figure(review, figures[move], False), figure(review, figures[decision.played], False)
    return f"{spoken(review, decision.seat, move)}: {theirs}, against {ours}"


def bad_luck(review: Review, decision: Decision) -> str:
    assert decision.better_in_hindsight is not None and decision.hindsight is not None
    better = _versus(review, decision, decision.better_in_hindsight, decision.hindsight)
    return f"Bad luck. Only the hidden cards show that this was better: {better}."


def _in_hindsight(review: Review) -> list[str]:
    if not review.with_hindsight:
        return []
    unlucky = [d for d in review.decisions if d.unlucky]
    lines = [f"Step {d.step}. {spoken(review, d.seat, d.played)}. {bad_luck(review, d)}" for d in unlucky]
    return lines or ["Nobody was clearly unlucky."]


def summary(review: Review) -> str:
    said = review.report()
    parts = [said["title"]]
    for player in said["players"]:
        points = [f"  Step {p['step']}. {p['played']}\n    {p['better']}\n    {p['why']}" for p in player["points"]]
        parts.append("\n".join([f"{player['name']}: {player['summary']}", *points]))
    parts.append(said["basis"])
    if lines := _in_hindsight(review):
        parts.append("\n  ".join(["In hindsight", *lines]))
    return "\n\n".join([*parts, *(details(review, d) for d in review.decisions if review.with_table)])


def details(review: Review, decision: Decision) -> str:
    """The moves of a decision, as a table."""
    figures = _known(review, decision)
    lines = [["move", "from what was known"], *_rows(review, decision, figures)]
    if review.with_hindsight and (true := decision.hindsight):
        for line, words in zip(lines, ["in hindsight", *(figure(review, true[m]) for m in figures)], strict=True):
            line.append(words)
    return f"Step {decision.step}. {verdict(review, decision)}\n{columns(lines)}"


def page(review: Review) -> str:
    """The summary for a notebook, with the figures folded away."""
    said, parts = review.report(), []
    for player in said["players"]:
        parts.append(f"<p><b>{escape(player['name'])}</b>: {player['summary']}</p><ul>")
        for point in player["points"]:
            sentences = "<br>".join(escape(point[part]) for part in ("played", "better", "why"))
            parts.append(f"<li><b>Step {point['step']}.</b> {sentences}</li>")
        parts.append("</ul>")
    parts.append(f"<p>{escape(said['basis'])}</p>")
    folds = {"In hindsight": _in_hindsight(review), "Each decision": [details(review, d) for d in review.decisions]}
    for title, texts in folds.items():
        if text := escape("\n\n".join(texts)):
            parts.append(
                f'<details><summary>{title}</summary><pre style="white-space: pre-wrap">{text}</pre></details>'
            )
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def annotated(review: Review) -> Replay:
    """What a seat knew goes in a comment for that seat. Hindsight goes in one of its own, which no seat is shown."""
    replay = review.original.copy()
    replay.path = None  # so that a bare save() can't replace the author's file
    line = replay.main_line
    _unsay(line[-1], None)
    for decision in review.decisions:
        _clear(node := line[decision.step], decision.seat)
        words = verdict(review, decision)
        if decision.better is not None:
            _suggest(review, node, decision.better, decision.seat)
            words = f"{'A mistake' if node.mark else MARKED}. {words} {told(review, decision.why)}"
            node.mark = node.mark or "?"
        if decision.mistake or review.with_table:
            _say(node, decision.seat, f"{words} {basis(review)}", _listed(review, decision, _known(review, decision)))
        if review.with_hindsight and decision.hindsight and (decision.unlucky or review.with_table):
            words = bad_luck(review, decision) if decision.unlucky else "With the true cards:"
            _say(node, None, words, _listed(review, decision, decision.hindsight))
    return replay


def _listed(review: Review, decision: Decision, figures: Mapping[str, Estimate]) -> list[list[str]]:
    return _rows(review, decision, figures) if review.with_table else []


def _say(node: Node, audience: Audience, text: str, rows: Sequence[Sequence[str]] = ()) -> None:
    """Names and moves stay text in the Markdown."""
    text = re.sub(r"[\\`*_\[\]<>$&~]", r"\\\g<0>", text)
    text += "".join("\n- `{}`: {}".format(move.replace("`", "'"), value) for move, value in rows)
    node.comments[audience] = "\n\n".join(filter(None, [node.comments.get(audience), f"{TAG} {text}"]))


def _unsay(node: Node, audience: Audience) -> str:
    """Take out what an earlier review wrote, and return it."""
    comment = node.comments.get(audience, "")
    if earlier := REVIEW.search(comment):
        node.comments[audience] = REVIEW.sub("", comment).lstrip("\n")
        if not node.comments[audience]:
            del node.comments[audience]
    return earlier[0] if earlier else ""


def _clear(node: Node, seat: int) -> None:
    """Undo an earlier review of this move, but keep a variation that the author has built on."""
    assert node.parent is not None
    _unsay(node, None)
    if MARKED in _unsay(node, seat) and node.mark == "?":
        node.mark = ""
    for other in node.parent.children[1:]:
        written = other.children, other.mark, other.claims, other.question, other.remarks, other.aside
        if _unsay(other, seat) and not other.comments and not any(written):
            other.delete()


def _suggest(review: Review, node: Node, move: str, seat: int) -> None:
    before = node.parent
    assert before is not None
    if any(child.move == move for child in before.children) or not (variation := supposed(before, move)):
        return
    before.children.append(variation)
    variation.audience = seat
    _say(variation, seat, f"From what was known, this beats the move made: {spoken(review, seat, node.move)}.")
