"""Sharing a match's games among processes, in batches whose totals come back in order."""

from __future__ import annotations

import gc
import pickle
import signal
from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import contextmanager, nullcontext, suppress
from time import perf_counter
from typing import TypeVar

from tablekit._util.progress import listening
from tablekit.analysis.matches import Match, Totals

BATCH_SECONDS = 0.15
"""Batches are sized by the clock, which changes only how the games are shared out."""
AHEAD = 4
"""Batches sent ahead for each worker."""
UNKNOWN_WORKERS = 32
WAKE_SECONDS = 0.1
T = TypeVar("T")


@contextmanager
def processes(workers: int) -> Iterator[Executor]:
    """Fresh processes, so that they import today's version of a user's module."""
    try:
        from loky import ProcessPoolExecutor
    except ImportError:
        raise ValueError("workers= needs the loky package and a system with processes: use workers=1") from None
    pool = ProcessPoolExecutor(workers, initializer=_begin, env={"OPENBLAS_NUM_THREADS": "1"})
    try:
        yield pool
    except BrokenExecutor as error:
        raise ValueError(f"a worker process died, perhaps by a bot's doing: try workers=1. {error}") from error
    finally:
        pool.shutdown(kill_workers=True)


def waited_for(future: Future[T]) -> T:
    """Wait a moment at a time, since on Windows Ctrl+C is noticed only between waits."""
    while not future.done():
        with suppress(TimeoutError):  # Dask's futures don't work with concurrent.futures.wait.
            future.exception(WAKE_SECONDS)
    return future.result()


def _begin() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the workers too, but it is the caller's to handle
    gc.set_threshold(50_000)  # By default a twentieth of the time goes to looking for garbage.


def batches(match: Match, games: int, executor: Executor | None, workers: int) -> Generator[Totals, None, None]:
    """On the user's executor, or else on processes of our own. Closing it drops the batches that are left."""
    import cloudpickle

    try:
        parcel = cloudpickle.dumps(match)
    except (TypeError, pickle.PicklingError) as error:
        raise ValueError(f"the game or a bot can't be sent to a worker ({error}): use workers=1") from error
    waiting: deque[Future[tuple[Totals, float]]] = deque()
    sent = 0
    size = 1
    with nullcontext(executor) if executor else processes(min(workers, games)) as pool:
        try:
            while waiting or sent < games:
                while sent < games and len(waiting) < AHEAD * workers:
                    numbers = range(sent, sent + max(1, min(size, (games - sent) // workers)))
                    waiting.append(pool.submit(play_batch, parcel, numbers))
                    sent = numbers.stop
                totals, seconds = waited_for(waiting[0])
                waiting.popleft()
                size = int(totals.games * min(20, BATCH_SECONDS / max(seconds, 1e-6)))
                yield totals
        finally:
            # Our own processes are about to be killed, and loky's clean-up trips over cancelled work.
            for future in waiting if executor else ():
                future.cancel()


def play_batch(parcel: bytes, numbers: range) -> tuple[Totals, float]:
    match: Match = pickle.loads(parcel)
    start = perf_counter()
    with listening(lambda *_: None):
        totals = match.totals(numbers)
    return totals, perf_counter() - start
