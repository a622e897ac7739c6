import os
import signal
import subprocess
import sys
import threading
import tracemalloc
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import psutil
import pytest

from alloyflow.compute.pool import Compute, open_compute
from alloyflow.compute.spec import ComputeSpec
from alloyflow.errors import UserError


def local(workers, cache=None, **more):
    return open_compute(ComputeSpec(workers=workers), cache=cache and Path(cache), **more)


@pytest.mark.parametrize("workers", [1, 2])
def test_equal_tasks_run_once_across_nested_jobs(tasks, log, workers):
    with local(workers) as compute:

        def inner(start):
            return compute.map(tasks.square, [(start + step, log, 0.002) for step in range(4)])

        def outer(start):
            return compute.together([partial(inner, start + step) for step in range(3)])

        results = compute.together([partial(outer, start) for start in range(12)])
    assert results == [[[(a + b + c) ** 2 for c in range(4)] for b in range(3)] for a in range(12)]
    assert tasks.calls(log) == list(range(17))


def test_a_slow_task_holds_up_none_of_its_batch_and_workers_stay_warm(tasks, tmp_path):
    pids = []
    for folder in (tmp_path / "first", tmp_path / "second"):
        folder.mkdir()
        with local(2) as compute:
            pids.append(set(compute.map(tasks.meet, [("a", "b", folder), ("b", "a", folder)])))
    assert pids[0] == pids[1]
    assert len(pids[0] - {os.getpid()}) == 2


def test_numbers_are_the_same_for_any_workers_and_each_fit_has_one_thread(tasks):
    table = np.random.default_rng(0).normal(size=(400, 41))
    calls = [(table[::2, :40], table[::2, 40]), (np.asfortranarray(table[:, :40]), table[:, 40])]
    with local(2) as compute:
        results = compute.map(tasks.least_squares, calls)
    assert results == Compute().map(tasks.least_squares, calls)
    assert results[0][1] == {1}


def test_a_caller_cannot_change_what_the_next_receives():
    compute = Compute()
    compute.map(list, [("ab",)])[0].append("c")
    assert compute.map(list, [("ab",)]) == [["a", "b"]]


def test_waiting_tasks_hold_no_copy_of_the_table_that_they_share():
    table = np.ones(250_000)
    with local(2) as compute:
        tracemalloc.start()
        compute.together(
            [partial(compute.map, np.take, [(table, 8 * job + i) for i in range(8)]) for job in range(8)]
        )
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    assert peak < 32 * table.nbytes  # 64 tasks wait


def test_an_argument_that_cannot_be_sent_fails_its_own_call():
    with local(2) as compute:
        with pytest.raises(TypeError, match="pickle"):
            compute.map(repr, [(SimpleNamespace(fingerprint="known", lock=threading.Lock()),)])
        assert compute.map(abs, [(-1,)]) == [1]


def test_workers_are_silent(tasks, capfd):
    with local(2) as compute:
        assert compute.map(tasks.chatter, [()]) == ["result"]
    assert capfd.readouterr() == ("", "")


def test_errors_reach_the_caller_and_leave_the_workers_usable(tasks, log):
    with local(2) as compute:
        with pytest.raises(UserError) as caught:
            compute.map(tasks.fail, [("user",)])
        assert str(caught.value) == "no such column"
        with pytest.raises(RuntimeError, match="AwkwardError: this and that"):
            compute.map(tasks.fail, [("awkward",)])
        assert compute.map(tasks.square, [(3, log)]) == [9]


def test_the_first_error_stops_its_siblings_but_not_other_callers(tasks, log):
    with local(2) as compute:

        def endless():
            for number in range(1000, 3000):
                compute.map(tasks.square, [(number, log, 0.01)])

        def failing_job():
            with pytest.raises(UserError):
                compute.together([endless, partial(compute.map, tasks.fail, [("user",)])])

        sound_job = partial(compute.map, tasks.square, [(number, log, 0.01) for number in range(20)])
        assert compute.together([failing_job, sound_job])[1] == [number**2 for number in range(20)]
    assert len(tasks.calls(log)) < 1000


def test_a_killed_worker_is_replaced(tasks, tmp_path):
    with local(2) as compute:
        results = compute.map(tasks.die_once, [(number, tmp_path / "died") for number in range(12)])
    assert results == [number**2 for number in range(12)]
    assert (tmp_path / "died").exists()


def test_a_task_that_always_kills_its_worker_is_an_error(tasks):
    with local(2) as compute:
        with pytest.raises(UserError, match="worker died"):
            compute.map(tasks.die_always, [(number,) for number in range(8)])
        assert compute.map(tasks.die_always, [(2,), (4,)]) == [2, 4]


def test_progress_counts_tasks_whether_run_or_found(tasks, log):
    heard = []

    class Listener:
        @contextmanager
        def stage(self, title, total):
            heard.append((title, total))
            yield heard.append

    with local(2, progress=Listener()) as compute, compute.stage("Fitting", 6):
        compute.together([partial(compute.map, tasks.square, [(1, log), (2, log), (3, log)])] * 2)
    assert heard == [("Fitting", 6), 1, 1, 1, 1, 1, 1]


# No `__main__` guard, on purpose.
_SCRIPT = """
import sys
from functools import partial
from pathlib import Path
from alloyflow.compute.pool import open_compute
from alloyflow.compute.spec import ComputeSpec
from sample_tasks import square_once_released

with open_compute(ComputeSpec(workers=2), cache=Path("cache")) as compute:
    def squares(numbers):
        return compute.map(square_once_released, [(n, sys.argv[1], (6, 7), "release") for n in numbers])
    print(squares(range(6)) + sum(compute.together([partial(squares, [6]), partial(squares, [7])]), []))
"""


def _is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
@pytest.mark.parametrize("how", ["SIGINT", "SIGKILL"])
def test_a_stopped_script_leaves_no_workers_and_resumes(tasks, log, tmp_path, monkeypatch, how):
    monkeypatch.setenv("PYTHONPATH", str(Path(tasks.__file__).parent))
    Path("script.py").write_text(_SCRIPT)
    command = [sys.executable, "script.py", str(log)]
    # A shell starts background jobs with Ctrl-C ignored, and children inherit that.
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as driver:
        signal.signal(signal.SIGINT, previous)
        tasks.wait_until(lambda: len(list(tmp_path.glob("*.pid"))) == 2)
        driver.send_signal(getattr(signal, how))
    workers = [int(path.name.split(".")[-2]) for path in tmp_path.glob("*.pid")]
    tasks.wait_until(lambda: all(map(_is_gone, workers)))
    assert tasks.calls(log) == list(range(6))

    Path("release").touch()
    resumed = subprocess.run(command, capture_output=True, text=True, check=True)
    assert (resumed.stdout, resumed.stderr) == (f"{[number**2 for number in range(8)]}\n", "")
    assert tasks.calls(log) == list(range(8))
