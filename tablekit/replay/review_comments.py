"""What a review leaves in a file's comments. The wording is part of format 1, so it is known by that."""

import re

TAG = "**tablekit review.**"
REVIEW = re.compile(rf"(?:\A|\n\n){re.escape(TAG)}.*(?:\n- `.*)*")
"""A tagged line, and the list of moves under it."""
_FIGURE = re.compile(r"; in hindsight [^`\n]*$", re.MULTILINE)
_VERDICT = re.compile(r"Bad luck: no move (was clearly better from what was known), but .*?(?=\. Each move's|$)", re.M)


def without_hindsight(comment: str) -> str:
    """Early reviews put figures from the true cards into a seat's own comments."""
    return REVIEW.sub(lambda review: _FIGURE.sub("", _VERDICT.sub(r"No move \1", review[0])), comment)
