"""The tables and the log that one seat sees of a live game.

A frame is asked for after every move and for every phone, so the work of earlier steps is kept: each view takes up the
memory of the one before, and each table and line of the log is made once.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence

from tablekit.core.cardgame import TableState, TableView
from tablekit.core.protocol import State, View
from tablekit.core.seating import listing, named
from tablekit.core.seats import view_of
from tablekit.core.table.events import Step
from tablekit.core.table.layout import HIDDEN
from tablekit.display.frames import Beat
from tablekit.display.tabletop import Carded, briefly, table_of

MOST_BEATS = 16
"""Of a longer run of bots' moves, a frame brings only the last so many."""


class SeatFrames:
    """For a seat, or a spectator's None, while the names and the bots stay the same. No job may have its views."""

    def __init__(self, seat: int | None, names: Sequence[str], bots: Collection[int]) -> None:
        self.seat = seat
        self.names = list(names)
        self.bots = set(bots)
        self._views: dict[int, tuple[State, View | None]] = {}
        self._beats: dict[int, Beat | None] = {}
        self._latest: TableView | None = None
        self._sentences: dict[Step, tuple[str, ...]] = {}

    def follow(self, line: Sequence[State], since: int) -> tuple[View | None, View | None, list[Beat]]:
        """The last view of a line of play, the one before it, and a beat for each earlier step after `since`."""
        last = len(line) - 1
        first = max(0, last - 1 - MOST_BEATS, min(since, last - 1))
        self._views = {at: kept for at, kept in self._views.items() if first <= at <= last and kept[0] is line[at]}
        self._beats = {at: beat for at, beat in self._beats.items() if at in self._views}
        views = {at: self._view(at, line[at]) for at in range(first, last + 1)}
        for at in range(first + 1, last):
            if at not in self._beats:
                self._beats[at] = self._beat(views[at], views[at - 1])
        beats = [beat for at in range(first + 1, last) if (beat := self._beats[at])]
        before = views.get(last - 1)
        if last == 0 and isinstance(line[0], TableState) and line[0].before:  # Play began in the middle of a game.
            before = line[0].before.view(self.seat)
        return views[last], before, beats

    def log(self, shown: Carded) -> list[Sequence[str]]:
        """Each step's sentences. Secret choices in a row are told together, with the last."""
        log: list[Sequence[str]] = []
        secretive: list[str] = []
        for step in briefly(shown, shown.steps):
            told = self._told(shown, step)
            if step.move == HIDDEN and HIDDEN not in shown.game.phrases:
                secretive.append(self.names[step.turn])
            else:
                secretive = []
            if len(secretive) > 1:
                log[-1] = ()
                told = (f"{listing(secretive)} choose in secret.", *told[1:])
            if len(told) > 1:
                secretive = []
            log.append(told)
        return log

    def latest(self, shown: Carded) -> Sequence[str]:
        """The last step that there was anything to see of. Of sealed choices, it tells only how they came out."""
        steps = briefly(shown, shown.steps)
        for step in reversed(steps):
            told = self._told(shown, step)
            if step.move != HIDDEN or HIDDEN in shown.game.phrases:
                return told
            if told[1:]:
                return told[1:]
        return ()

    def _view(self, at: int, state: State) -> View | None:
        if at not in self._views:
            view = view_of(state, self.seat)
            if isinstance(view, TableView):
                view.follow(self._latest)
                view.remembered  # noqa: B018 (it is worked out now, before the next view takes up the memory)
                self._latest = view
            self._views[at] = state, view
        return self._views[at][1]

    def _beat(self, view: View | None, before: View | None) -> Beat | None:
        """None for a step that leaves nothing to see, such as a sealed vote."""
        if not isinstance(view, TableView) or (view.steps[-1].move == HIDDEN and not view.steps[-1].events):
            return None
        return Beat(table_of(view, self.names, before=before, bots=self.bots), self.latest(view))

    def _told(self, shown: Carded, step: Step) -> tuple[str, ...]:
        if step not in self._sentences:
            self._sentences[step] = tuple(named(sentence, self.names) for sentence in shown.game.tell(step))
        return self._sentences[step]
