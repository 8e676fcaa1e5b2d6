"""Writing a review into a replay, as marks, comments and variations, and taking an earlier review out again."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence

from tablekit.analysis.review.causes import reason
from tablekit.analysis.review.decisions import Decision
from tablekit.analysis.review.reports import bad_luck, moves_in_words, row, versus
from tablekit.analysis.review.wording import Commentator
from tablekit.replay.nodes import Audience, Node, supposed
from tablekit.replay.review_comments import REVIEW, TAG
from tablekit.replay.tree import Replay

MARKED = "Marked as a mistake"
"""How a comment opens if the review also set the mark, so that the next review can take that back."""


def annotated(
    original: Replay,
    decisions: Iterable[Decision],
    caveats: Mapping[int, str],
    words: Commentator,
    *,
    table: bool,
    hindsight: bool,
) -> Replay:
    """What a seat knew goes in a comment for that seat. Hindsight goes in one of its own, which no seat is shown."""
    replay = original.copy()
    replay.path = None  # so that a bare save() can't replace the author's file
    line = replay.main_line
    _unsay(line[-1], None)
    for decision in decisions:
        node = line[decision.step]
        seat = decision.seat
        _clear(node, seat)
        figures = decision.chances if table else decision.weighed
        text = f"{row(decision, figures, words).verdict}."
        if decision.better is not None:
            _suggest(node, decision.better, seat, words)
            why = reason(decision.race, decision.better, decision.view, words)
            better = versus(decision, decision.better, decision.weighed, words)
            text = f"{'A mistake' if node.mark else MARKED}. Better: {better}. {why}"
            node.mark = node.mark or "?"
        caveat = caveats.get(decision.step, "")
        if decision.mistake or caveat or table:
            rows = moves_in_words(decision, figures, words) if table else ()
            _say(node, seat, " ".join(filter(None, [text, caveat, words.basis])), rows)
        if hindsight and decision.hindsight and (decision.unlucky or table):
            rows = moves_in_words(decision, decision.hindsight, words) if table else ()
            _say(node, None, bad_luck(decision, words) if decision.unlucky else "With the true cards:", rows)
    return replay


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


def _suggest(node: Node, move: str, seat: int, words: Commentator) -> None:
    before = node.parent
    assert before is not None
    if any(child.move == move for child in before.children) or not (variation := supposed(before, move)):
        return
    before.children.append(variation)
    variation.audience = seat
    _say(variation, seat, f"From what was known, this beats the move made: {words.move(seat, node.move)}.")
