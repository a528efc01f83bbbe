"""Other threads run during long calls, objects can be shared, and a fork goes on working."""

import multiprocessing
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scenes import EAST, FLOOR, ROOMS, WEST

from roomway import LiveMap, Map


def test_gil_is_released_while_the_engine_works() -> None:
    inside, seen, usual = False, [], sys.getswitchinterval()
    ready = threading.Event()
    watcher = threading.Thread(target=lambda: (ready.wait(), seen.append(inside)))
    live = LiveMap()
    live.set_chunk(1, np.multiply(FLOOR[0], 15), FLOOR[1])
    # Now the watcher can run only if this thread lets go of its own accord.
    sys.setswitchinterval(1000)
    try:
        watcher.start()
        ready.set()
        inside = True
        live.flush()
        inside = False
    finally:
        sys.setswitchinterval(usual)
    watcher.join()
    assert seen == [True]


def test_threads_share_a_live_map(live: LiveMap) -> None:
    feet = [[0.5 + id % 6, 0, 0.5 + id // 6] for id in range(24)]

    def edit(id: int) -> float:
        live.set_cylinder(id, feet[id], 0.1, 1)
        return np.linalg.norm(live.to_map().nearest_point(feet[id], radius=0.05) - feet[id])

    with ThreadPoolExecutor(4) as pool:
        assert min(pool.map(edit, range(24))) > 0.14


@pytest.mark.skipif(sys.platform == "win32", reason="needs an interval timer")
def test_signals_are_handled_during_a_batch(rooms: Map) -> None:
    goals, handled = np.tile(EAST, (50_000, 1)).astype(float), []
    usual = signal.signal(signal.SIGALRM, lambda _, frame: handled.append(frame.f_code.co_name))
    signal.setitimer(signal.ITIMER_REAL, 0.001, 0.001)
    try:
        rooms.paths(WEST, goals)
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, usual)
    # Signals that had to wait for the end of the call would be handled as one.
    assert handled.count("paths") > 10


def lengths_in_child() -> list[float]:
    return list(Map.load(ROOMS).paths(WEST, [EAST] * 100).lengths)


@pytest.mark.skipif(sys.platform != "linux", reason="forking is safe only on Linux")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_forked_process_does_not_wait_for_its_parents_threads() -> None:
    due = lengths_in_child()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(lengths_in_child).get(timeout=120) == due
