"""Results that a screen needs and can't wait for. A frame asks for them by key, and is drawn again when they come."""

from __future__ import annotations

import time
from collections import OrderedDict
from collections.abc import Callable, Hashable
from functools import partial
from threading import RLock
from typing import Any, Protocol, TypeVar

from tablekit.core.errors import describe
from tablekit.display.frames import Message, button, message
from tablekit.ui.jobs import REPORT_SECONDS, Job, Jobs

KEPT = 3000
"""How many results are kept. Those that were needed longest ago go first."""
T = TypeVar("T")


class Results(Protocol):
    """Where a frame gets what has to be worked out."""

    def need(self, key: Hashable, label: str, work: Callable[[], T]) -> T | None:
        """The result of `work`, or None until there is one. Work without a `label` is done quietly, and last."""


class Immediate:
    """Works out each result when it is first needed, for a screen that is painted in advance."""

    def __init__(self) -> None:
        self._results: dict[Hashable, Any] = {}

    def need(self, key: Hashable, label: str, work: Callable[[], T]) -> T:
        """The result of `work`."""
        if key not in self._results:
            self._results[key] = work()
        result: T = self._results[key]
        return result


class Background:
    """Works out, as jobs, just what the last frame needed and lacked. `changed` is called under `lock`."""

    def __init__(self, lock: RLock, changed: Callable[[], object]) -> None:
        self.jobs = Jobs(lock, self._report)
        self.failed = False
        """Has the frame that is being built needed something whose work failed?"""
        self._changed = changed
        self._results: OrderedDict[Hashable, Any] = OrderedDict()
        self._failures: dict[Hashable, str] = {}
        self._lacking: dict[Hashable, Job] = {}
        self._cause = ""
        """Why something that the last frame needed can't be had."""
        self._progress = ""
        self._stopped = self._framing = self._fresh = False
        self._framed_at = 0.0

    def need(self, key: Hashable, label: str, work: Callable[[], T]) -> T | None:
        """The result of `work`, or None until there is one. Work without a `label` is done quietly, and last."""
        if key in self._results:
            self._results.move_to_end(key)
            result: T = self._results[key]
            return result
        if key in self._failures:
            self.failed = True
            self._cause = self._cause or (label and self._failures[key])
        elif label or key not in self._lacking:
            self._lacking[key] = Job(key, label, work, partial(self._keep, key), partial(self._fail, key))
        return None

    def framing(self, build: Callable[[], T], *, hold: bool = False) -> T:
        """Build a frame, which calls `need`, and then start on what it lacked, unless told to `hold` back."""
        self._framing = True
        try:
            while True:
                self._lacking = {}
                self._cause = ""
                self.failed = False
                self._fresh = False
                frame = build()
                wanted = [] if self._stopped or hold else sorted(self._lacking.values(), key=lambda job: not job.label)
                if [(job.key, job.label) for job in wanted] != [(job.key, job.label) for job in self.jobs.wanted]:
                    self.jobs.want(wanted)
                if not self._fresh:  # Where Python has no threads, the work is done by now.
                    return frame
        finally:
            self._framing = False
            self._framed_at = time.monotonic()

    def status(self) -> Message | None:
        """What the frame that is being built is waiting for, or why it waits in vain."""
        label = next((job.label for job in self._lacking.values() if job.label), "")
        if self._cause or (label and self._stopped):
            return message(self._cause or "Stopped.", button("resume", "Try again"), error=True)
        if label:
            return message(self._progress if self._progress.startswith(label) else f"{label}…", button("stop", "Stop"))
        return None

    def forget(self) -> None:
        """Drop every result, as none will be needed again."""
        self._results.clear()
        self._failures.clear()

    def stop(self) -> None:
        """Do no more work until `resume`."""
        self._stopped = True

    def resume(self, *, retry: bool = False) -> None:
        """Go on working. What has failed is tried again only on request."""
        self._stopped = False
        if retry:
            self._failures.clear()

    def _keep(self, key: Hashable, result: object) -> None:
        self._results[key] = result
        if len(self._results) > KEPT:
            self._results.popitem(last=False)
        self._arrived(key)

    def _fail(self, key: Hashable, error: Exception) -> None:
        self._failures[key] = describe(error)
        self._arrived(key)

    def _arrived(self, key: Hashable) -> None:
        self._fresh = True
        job = self._lacking.get(key)
        # Quiet results come in a stream, so several share one repaint.
        is_due = not self.jobs.wanted or time.monotonic() - self._framed_at > REPORT_SECONDS
        if not self._framing and ((job and job.label) or is_due):
            self._changed()

    def _report(self, progress: str) -> None:
        is_news = progress != self._progress and progress and not progress.endswith("…")
        self._progress = progress
        if is_news and not self._framing:
            self._changed()
