"""A review in words: its summary, and the comments, marks and variations that it adds to a replay."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from tablekit.core.errors import IllegalMove, Unwritten
from tablekit.core.protocol import CHANCE
from tablekit.experiments.decisions import Decision
from tablekit.experiments.reports import columns
from tablekit.knowledge.estimates import Estimate
from tablekit.replay.nodes import Audience, Node
from tablekit.replay.reviewed import REVIEW, TAG
from tablekit.replay.tree import Replay

if TYPE_CHECKING:
    from tablekit.experiments.reviews import Review, TurningPoint

MARKED = "Marked as a mistake"
"""How a comment opens if the review also set the mark, so that the next review can take that back."""


def figure(review: Review, value: Estimate) -> str:
    """A chance or a payoff, with its 95% interval unless it is exact."""
    form = "+.2f" if review.measure == "mean payoff" else ".0%"
    return f"{value:{form}}" if value.exact else f"about {value:{form}} ({value.low:{form}} to {value.high:{form}})"


def spoken(review: Review, move: str) -> str:
    """A move on one line, with the players' names in it."""
    names = {f"p{seat}": name for seat, name in enumerate(review.original.names)}
    return " ".join(names.get(word, word) for word in move.split())


def quoted(review: Review, move: str) -> str:
    return "`" + spoken(review, move).replace("`", "'") + "`"


def escaped(text: str) -> str:
    """Text that stays text in Markdown."""
    return re.sub(r"[\\`*_\[\]<>$&~]", r"\\\g<0>", text)


def verdict(review: Review, decision: Decision, marked: bool = False) -> str:
    played = decision.played

    def versus(move: str, values: dict[str, Estimate]) -> str:
        return f"{quoted(review, move)} had {figure(review, values[move])}, against {figure(review, values[played])}"

    if decision.better and decision.loss:
        opening, better = MARKED if marked else "A mistake", versus(decision.better, decision.chances)
        return f"{opening}: from what was known, {better}. It cost {figure(review, decision.loss)}."
    if decision.better_in_hindsight and decision.hindsight:
        better = versus(decision.better_in_hindsight, decision.hindsight)
        return f"Bad luck: no move was clearly better from what was known, but in hindsight {better}."
    return "No move was clearly better from what was known."


def swing(review: Review, point: TurningPoint, name: str) -> str:
    # From one chair there are figures only at its own moves, so a swing may have built up over several steps.
    last = max(step for step in review.chances[point.seat] if step < point.step)
    since = f" at step {last}" if last < point.step - 1 else ""
    return f"{name}'s {review.measure} goes from {figure(review, point.before)}{since} to {figure(review, point.after)}"


def summary(review: Review) -> str:
    names, line = review.original.names, review.original.main_line
    parts = [
        f"Review of {review.original.game.title}. Each figure is a {review.measure}, with its 95% interval, if the "
        f"{review.model} bot makes every later move.\nBeliefs take the earlier moves as random."
    ]
    counts = [["player", "decisions", "mistakes", "bad luck"]]
    for seat in sorted({decision.seat for decision in review.decisions}):
        own = [decision for decision in review.decisions if decision.seat == seat]
        unlucky = str(sum(d.unlucky for d in own)) if own[0].hindsight else "unknown"
        counts.append([names[seat], str(len(own)), str(sum(d.mistake for d in own)), unlucky])
    parts.append(columns(counts) if review.decisions else "There was no decision to weigh.")
    parts += [
        f"Step {d.step}, {names[d.seat]}: {spoken(review, d.played)}\n  {verdict(review, d)}"
        for d in review.decisions
        if d.mistake or d.unlucky
    ]
    for point in review.turning_points:
        who = line[point.step].mover
        move = f"{'chance' if who is None or who == CHANCE else names[who]}: {spoken(review, line[point.step].move)}"
        parts.append(f"Turning point at step {point.step}, {move}\n  {swing(review, point, names[point.seat])}.")
    return "\n\n".join(parts)


def details(review: Review, decision: Decision) -> str:
    """Every move of a decision, as a table."""
    figures = {"from what was known": decision.chances}
    if decision.hindsight:
        figures["in hindsight"] = decision.hindsight
    lines = [["move", *figures]]
    for move in decision.chances:
        lines.append(
            [_listed(spoken(review, move), move, decision), *(figure(review, f[move]) for f in figures.values())]
        )
    return f"Step {decision.step}, {review.original.names[decision.seat]}\n{columns(lines)}"


def annotated(review: Review) -> Replay:
    """What is said of a decision is for its seat, because the moves on offer give away that seat's cards."""
    replay = review.original.copy()
    replay.path = None  # so that a bare save() can't replace the author's file
    line, model = replay.main_line, escaped(review.model)
    for decision in review.decisions:
        node = line[decision.step]
        _clear(node, decision.seat)
        words = verdict(review, decision, marked=not node.mark)
        if decision.better:
            _suggest(review, node, decision.better, decision.seat)
            node.mark = node.mark or "?"
        text = f"{words} Each move's {review.measure} if the {model} bot plays on, with 95% intervals:"
        for move, chance in decision.chances.items():
            text += f"\n- {_listed(quoted(review, move), move, decision)}: {figure(review, chance)}"
            text += f"; in hindsight {figure(review, decision.hindsight[move])}" if decision.hindsight else ""
        _say(node, decision.seat, text)
    # Turning points use hindsight and show from every seat, so they wait until the end.
    _unsay(line[-1], None)
    if points := [
        f"At step {p.step}, {swing(review, p, escaped(replay.names[p.seat]))}." for p in review.turning_points
    ]:
        _say(line[-1], None, f"Turning points, if the {model} bot plays on from each step. {' '.join(points)}")
    return replay


def _listed(words: str, move: str, decision: Decision) -> str:
    return f"{words} (played)" if move == decision.played else words


def _say(node: Node, audience: Audience, text: str) -> None:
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
    if MARKED in _unsay(node, seat) and node.mark == "?":
        node.mark = ""
    for other in node.parent.children[1:]:
        written = other.children, other.mark, other.claims, other.question, other.remarks, other.aside
        if _unsay(other, seat) and not other.comments and not any(written):
            other.delete()


def _suggest(review: Review, node: Node, move: str, seat: int) -> None:
    before = node.parent
    assert before is not None
    if any(child.move == move for child in before.children):
        return
    try:
        try:
            variation = before.add(move)
        except Unwritten as sight:
            variation = before.add(move, [sight.line])
    except IllegalMove:
        return  # from one chair, a move that shows cards can't be written down without having seen them
    variation.audience = seat
    _say(variation, seat, f"Better than {quoted(review, node.move)}, from what was known.")
