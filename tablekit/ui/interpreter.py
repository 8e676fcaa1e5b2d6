"""Python runs one thread at a time. This keeps a click or a phone from waiting long for its turn."""

import sys
import time
from collections.abc import Hashable, Iterator
from contextlib import contextmanager

PROMPT_SECONDS = 0.0001
"""After each read or write, a thread waits this long for a busy one to let go of the interpreter."""
USUAL_SECONDS = sys.getswitchinterval()

_askers: set[Hashable] = set()


def keep_prompt(asker: Hashable, wanted: bool) -> None:
    """Make threads take short turns for as long as anyone wants that."""
    (_askers.add if wanted else _askers.discard)(asker)
    _set_turns()


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Keep a busy cell from taking every other turn during some short work.

    A thread waits for as long as turns were when it began to wait, and so the cell is first made to begin again.
    """
    time.sleep(0)
    sys.setswitchinterval(USUAL_SECONDS)
    try:
        yield
    finally:
        _set_turns()


def _set_turns() -> None:
    sys.setswitchinterval(PROMPT_SECONDS if _askers else USUAL_SECONDS)
