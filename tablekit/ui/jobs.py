"""Bots, beliefs and reviews run as jobs, most urgent first, so that a click never waits for them."""

from __future__ import annotations

import atexit
import time
from collections import deque
from collections.abc import Callable, Hashable, Sequence
from threading import Event, Lock, RLock, Thread
from typing import Any, NamedTuple
from weakref import WeakSet

from tablekit._util import progress
from tablekit.ui.interpreter import keep_prompt

MOST_THREADS = 8
"""For all screens and tables together. They take turns, a job at a time."""
REPORT_SECONDS = 0.3
WAKE_SECONDS = 0.1
"""On Windows, Ctrl+C is noticed only between waits."""
REST_SECONDS = 0.25
"""Work ahead rests this long after a step, while the browser needs the processor to draw it."""


class Job(NamedTuple):
    """`done` gets the result of `work`, and `failed` its error. One without a `label` is work ahead, done quietly."""

    key: Hashable
    label: str
    work: Callable[[], Any]
    done: Callable[[Any], object]
    failed: Callable[[Exception], object]


class _Cancelled(BaseException):
    """Raised through work that is no longer wanted. No `except Exception` on the way may swallow it."""


class _Pool:
    """Daemon threads that live only while there is work. The standard executor would hold up Python's exit."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._threads = 0
        self._tasks: deque[Callable[[], None]] = deque()

    def submit(self, task: Callable[[], None]) -> None:
        with self._lock:
            if self._threads < MOST_THREADS:
                Thread(target=self._serve, name="tablekit", daemon=True).start()
                self._count(+1)
            self._tasks.append(task)

    def _serve(self) -> None:
        while True:
            with self._lock:
                if not self._tasks:
                    self._count(-1)
                    return
                task = self._tasks.popleft()
            try:
                task()
            except BaseException:
                with self._lock:
                    self._count(-1)
                raise

    def _count(self, threads: int) -> None:
        self._threads += threads
        keep_prompt(self, self._threads > 0)


class Jobs:
    """`report` gets a line of progress, or "" once there is nothing to wait for. All callbacks run under `lock`."""

    def __init__(self, lock: RLock, report: Callable[[str], object] = lambda line: None) -> None:
        self._lock = lock
        self._report = report
        self._wanted: list[Job] = []
        self._closed = False
        self._idle = Event()
        self._idle.set()
        self._reported = self._asked = 0.0
        _everyone.add(self)

    def want(self, jobs: Sequence[Job] = ()) -> None:
        """Replace all earlier jobs. The one under way goes on only if it is the first of these."""
        with self._lock:
            if self._closed:
                return
            self._wanted = list(jobs)
            self._asked = time.monotonic()
            self._announce()
            if self._wanted and self._idle.is_set():
                self._idle.clear()
                try:
                    _pool.submit(self._take_turn)
                except RuntimeError:  # Python in a browser has no threads.
                    while urgent := [job for job in self._wanted if job.label]:
                        self._wanted = urgent
                        self._do(urgent[0])
                    self._wanted = []
                    self._idle.set()

    @property
    def wanted(self) -> Sequence[Job]:
        """The jobs that are still to finish, in their order."""
        return self._wanted

    @property
    def busy(self) -> bool:
        """Is any job still to finish?"""
        return bool(self._wanted)

    def wait(self) -> None:
        """Until nothing runs. Don't hold the lock meanwhile."""
        while not self._idle.wait(WAKE_SECONDS):
            pass

    def close(self) -> None:
        """Cancel all jobs, and take no more."""
        self._closed = True
        self._wanted = []

    def _announce(self, detail: str = "") -> None:
        self._reported = time.monotonic()
        label = self._wanted[0].label if self._wanted else ""
        if not self._closed:
            self._report(label and f"{label}…{detail}")

    def _take_turn(self) -> None:
        try:
            for job in self._wanted[:1]:
                self._do(job)
        finally:
            with self._lock:
                if self._wanted:
                    _pool.submit(self._take_turn)
                else:
                    self._idle.set()

    def _resting(self, job: Job) -> bool:
        ahead = any(first.key == job.key and not first.label for first in self._wanted[:1])
        return ahead and time.monotonic() - self._asked < REST_SECONDS

    def _do(self, job: Job) -> None:
        def listen(label: str, done: int, total: int | None) -> None:
            while self._resting(job):
                time.sleep(REST_SECONDS / 20)
            with self._lock:
                if [first.key for first in self._wanted[:1]] != [job.key]:
                    raise _Cancelled
                if time.monotonic() - self._reported > REPORT_SECONDS:
                    self._announce(f" {label}: {done:,}" + (f" of {total:,}" if total else "") if done else "")

        result = None
        error = None
        try:
            with progress.listening(listen):
                listen(job.label, 0, None)
                result = job.work()
        except _Cancelled:
            return
        except Exception as caught:
            error = caught
        except BaseException as caught:  # A bot that calls sys.exit() must not be asked again for ever.
            error = RuntimeError(f"stopped by {type(caught).__name__}")
        with self._lock:
            # The same work may have been asked for again meanwhile, for another purpose.
            served = [other for other in self._wanted if other.key == job.key]
            self._wanted = [other for other in self._wanted if other.key != job.key]
            for waiting in served:
                try:
                    waiting.failed(error) if error else waiting.done(result)
                except Exception as caught:
                    waiting.failed(caught)
            self._announce()


_pool = _Pool()
_everyone: WeakSet[Jobs] = WeakSet()


@atexit.register
def _finish() -> None:
    """Python may crash on its way out if a thread is still inside a solver."""
    for jobs in list(_everyone):
        jobs.close()
    for jobs in list(_everyone):
        jobs.wait()
