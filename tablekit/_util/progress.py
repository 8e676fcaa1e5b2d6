"""Progress of long work: a bar once it has run a while, or calls to a listener that can also stop it."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")
Listener = Callable[[str, int, int | None], None]
"""Gets the work's label, how much is done and how much there is. It stops the work by raising."""

QUIET_SECONDS = 2
_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """Send this thread's progress to `listener` in place of a bar."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def tracked(items: Iterable[T], label: str, total: int | None = None) -> Iterator[T]:
    """The items, with progress shown. TABLEKIT_PROGRESS=0 turns the bar off."""
    if listener := _listener.get():
        for done, item in enumerate(items):
            listener(label, done, total)
            yield item
    elif os.environ.get("TABLEKIT_PROGRESS") == "0":
        yield from items
    else:
        from tqdm import tqdm

        # A notebook paints stderr red, and leaves the stripe behind when the bar has gone.
        stream = sys.stdout if "ipykernel" in sys.modules else sys.stderr
        # The command line spells out control codes, but a bar needs them.
        stream = getattr(stream, "unfiltered", stream)
        yield from tqdm(items, desc=label, total=total, delay=QUIET_SECONDS, leave=False, ascii=True, file=stream)
