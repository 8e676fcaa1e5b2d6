"""Work that a widget does behind the scenes, most urgent first, so that clicks never wait for it."""

from __future__ import annotations

import atexit
import time
from collections.abc import Callable, Hashable, Sequence
from threading import RLock, Thread
from typing import Any, NamedTuple
from weakref import WeakSet

from tablekit import progress

REPORT_SECONDS = 0.3
REST_SECONDS = 0.25
"""Work ahead rests this long after a step, while the browser needs the processor to draw it."""


class Errand(NamedTuple):
    """`done` gets the result of `work`, and `failed` its error. One without a `label` is work ahead, done quietly."""

    key: Hashable
    label: str
    work: Callable[[], Any]
    done: Callable[[Any], object]
    failed: Callable[[Exception], object]


class _Dropped(BaseException):
    """Raised through work that is no longer wanted. No `except Exception` on the way may swallow it."""


class Errands:
    """`report` gets a line of progress, or "" once there is nothing to wait for. All callbacks run under `lock`."""

    def __init__(self, lock: RLock, report: Callable[[str], object]) -> None:
        self._lock, self._report = lock, report
        self._wanted: list[Errand] = []
        self._thread: Thread | None = None
        self._reported = self._asked = 0.0
        _everyone.add(self)

    def want(self, errands: Sequence[Errand] = ()) -> None:
        """Replace all earlier errands. The one under way goes on only if it is the first of these."""
        with self._lock:
            self._wanted, self._asked = list(errands), time.monotonic()
            self._announce()
            if self._wanted and self._thread is None:
                self._thread = Thread(target=self._run, name="tablekit", daemon=True)
                try:
                    self._thread.start()
                except RuntimeError:  # Python in a browser has no threads.
                    self._wanted = [errand for errand in errands if errand.label]
                    self._run()

    @property
    def busy(self) -> bool:
        return bool(self._wanted)

    def wait(self) -> None:
        while thread := self._thread:
            thread.join()

    def _announce(self, detail: str = "") -> None:
        self._reported = time.monotonic()
        label = self._wanted[0].label if self._wanted else ""
        self._report(label and f"{label}…{detail}")

    def _run(self) -> None:
        while True:
            with self._lock:
                if not self._wanted:
                    self._thread = None
                    return
                errand = self._wanted[0]
            self._do(errand)

    def _resting(self, errand: Errand) -> bool:
        with self._lock:
            ahead = any(first.key == errand.key and not first.label for first in self._wanted[:1])
            return ahead and time.monotonic() - self._asked < REST_SECONDS

    def _do(self, errand: Errand) -> None:
        def listen(label: str, done: int, total: int | None) -> None:
            while self._resting(errand):
                time.sleep(REST_SECONDS / 20)
            with self._lock:
                if not self._wanted or self._wanted[0].key != errand.key:
                    raise _Dropped
                if time.monotonic() - self._reported > REPORT_SECONDS:
                    self._announce(f" {label}: {done:,}" + (f" of {total:,}" if total else ""))

        result, error = None, None
        try:
            with progress.listening(listen):
                listen(errand.label, 0, None)
                result = errand.work()
        except _Dropped:
            return
        except Exception as caught:
            error = caught
        with self._lock:
            # The same work may have been asked for again meanwhile, for another purpose.
            served = [other for other in self._wanted if other.key == errand.key]
            self._wanted = [other for other in self._wanted if other.key != errand.key]
            for waiting in served:
                try:
                    waiting.failed(error) if error else waiting.done(result)
                except Exception as caught:
                    waiting.failed(caught)
            self._announce()


_everyone: WeakSet[Errands] = WeakSet()


@atexit.register
def _finish() -> None:
    """Python may crash on its way out if a thread is still inside a solver."""
    for errands in list(_everyone):
        errands._wanted = []
    for errands in list(_everyone):
        errands.wait()
