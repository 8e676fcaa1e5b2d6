import signal
from _thread import interrupt_main
from concurrent.futures import Future
from threading import Event, RLock, Timer

import pytest

from tablekit.analysis.workers import waited_for
from tablekit.ui.jobs import Job, Jobs


@pytest.fixture
def ctrl_c():
    """As on Windows, it wakes no wait: it is only noticed once Python runs again."""
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield Timer(0.05, interrupt_main).start
    signal.signal(signal.SIGINT, earlier)


def test_waiting_for_a_job_can_be_interrupted(ctrl_c):
    jobs, finish = Jobs(RLock()), Event()
    jobs.want([Job("key", "Working", lambda: finish.wait(20), bool, bool)])
    ctrl_c()
    with pytest.raises(KeyboardInterrupt):
        jobs.wait()
    assert jobs.busy
    finish.set()


def test_waiting_for_a_worker_can_be_interrupted(ctrl_c):
    future = Future()
    fallback = Timer(20, future.set_result, [None])
    fallback.start()
    ctrl_c()
    with pytest.raises(KeyboardInterrupt):
        waited_for(future)
    fallback.cancel()
    assert not future.done()
