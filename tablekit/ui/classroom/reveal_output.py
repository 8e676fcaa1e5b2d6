"""A question's reveal as a cell's output. It is the panel's own drawing, which a page shows without plotly."""

from __future__ import annotations

from tablekit.display import theme
from tablekit.ui.classroom.polls import Poll
from tablekit.ui.classroom.reveal import reveal, verdict


class Reveal:
    """`records` has a row for each answer. `brier` is the class's mean score, and `belief_brier` the beliefs'."""

    def __init__(self, poll: Poll, names: bool = False) -> None:
        self.records, self._summary = poll.records, poll.summary(names)
        self.brier: float | None = self._summary["brier"]
        self.belief_brier: float | None = self._summary["belief_brier"]

    def __repr__(self) -> str:
        return "\n".join([f"{self._summary['text']} ({self._summary['where']})", *verdict(self._summary)])

    def _repr_html_(self) -> str:
        return theme.styled(reveal(self._summary), "classroom.css")
