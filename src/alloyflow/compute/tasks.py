"""Running pickled tasks: the same code on a local worker, on a cluster and in the driver."""

import os
import pickle
import sys
import time
import traceback
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, Protocol

from threadpoolctl import ThreadpoolController

ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)

Outcome = bytes | Exception
"""A task's pickled result, or the error that it raised."""

_SECONDS_PER_BATCH = 0.03
_BRING_THREAD_POOLS = ("numpy", "scipy.linalg", "sklearn.base", "xgboost", "lightgbm", "torch")


class WorkerDiedError(Exception):
    """The process that ran a batch is gone. The text says how it ended."""


class Worker(Protocol):
    def run(self, batch: Sequence[bytes]) -> list[Outcome]:
        """What `run_batch` returns in another process."""


def run_batch(batch: Sequence[bytes]) -> list[Outcome]:
    """The outcomes of the first tasks, as many as can start in a moment.

    The driver hands the others out again. So quick tasks share one round trip, and none waits behind a slow
    task while another worker is idle, although nobody knows beforehand which is which.
    """
    deadline = time.monotonic() + _SECONDS_PER_BATCH
    outcomes: list[Outcome] = []
    for task in batch:
        try:
            outcomes.append(run_task(task))
        except Exception as error:  # raised again in the driver
            outcomes.append(_portable(error))
        if time.monotonic() > deadline:
            break
    return outcomes


def pack_task(function: Callable[..., Any], call: tuple[Any, ...]) -> bytes:
    """A task that cannot be pickled becomes one that raises the reason, which so reaches its own caller."""
    try:
        return pickle.dumps((function, call), protocol=5)
    except Exception as error:
        return pickle.dumps((_raise, (_portable(error),)))


def _raise(error: Exception) -> None:
    raise error


def run_task(task: bytes) -> bytes:
    function, call = pickle.loads(task)
    with _one_quiet_thread():
        return pickle.dumps(function(*call), protocol=5)


def silence(*descriptors: int) -> None:
    """Whatever a library prints there, from Python or from C, goes nowhere."""
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in descriptors:
        os.dup2(nowhere, descriptor)


@contextmanager
def _one_quiet_thread() -> Iterator[None]:
    loaded = tuple(name for name in _BRING_THREAD_POOLS if name in sys.modules)
    with _thread_pools(loaded).limit(limits=1), warnings.catch_warnings(action="ignore"):
        yield


@lru_cache(maxsize=1)
def _thread_pools(loaded: tuple[str, ...]) -> Any:
    """Finding the libraries' thread pools takes milliseconds, so look again only when there are new ones."""
    return ThreadpoolController()


def _portable(error: Exception) -> Exception:
    """The error with its traceback as a note, in a form that survives pickling."""
    note = "On the worker:\n" + "".join(traceback.format_exception(error))
    try:
        error = pickle.loads(pickle.dumps(error))
    except (pickle.PickleError, TypeError, AttributeError):
        error = RuntimeError(f"{type(error).__name__}: {error}")
    error.add_note(note)
    return error
