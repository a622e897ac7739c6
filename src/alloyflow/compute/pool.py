"""`Compute`: runs pure tasks on workers, each at most once."""

import pickle
import queue
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Any, TypeVar

from alloyflow.compute.cache import DiskCache, MemoryCache
from alloyflow.compute.dispatch import Dispatcher, Listener, Task
from alloyflow.compute.fingerprint import environment_key, fingerprint
from alloyflow.compute.local import default_workers, local_workers
from alloyflow.compute.progress import Advance, Progress
from alloyflow.compute.scope import current_scope, run_together
from alloyflow.compute.spec import ComputeSpec
from alloyflow.compute.tasks import Outcome, Worker, pack_task, run_task
from alloyflow.schema import Note

T = TypeVar("T")
U = TypeVar("U")

_BYTES_IN_MEMORY = 64_000_000

_advance: ContextVar[Advance] = ContextVar("advance", default=lambda count: None)


class Compute:
    """Thread-safe. With no workers, tasks run in this process, one at a time.

    Arguments and results always pass through pickle. So a task sees the same bytes wherever it runs, and no
    caller can change what another receives.
    """

    def __init__(
        self,
        workers: Sequence[Worker] = (),
        *,
        disk: DiskCache | None = None,
        environment: str = "",
        progress: Progress | None = None,
    ) -> None:
        self.workers = max(1, len(workers))
        self._disk = disk
        self._environment = environment
        self._progress = progress
        self._memory = MemoryCache(_BYTES_IN_MEMORY)
        self._memory_lock = threading.Lock()
        self._running_here = threading.RLock()
        self._dispatcher = Dispatcher(workers, self._store) if workers else None

    @property
    def notes(self) -> tuple[Note, ...]:
        return self._disk.notes if self._disk else ()

    def map(
        self, function: Callable[..., T], calls: Sequence[tuple[Any, ...]], *, keep: bool = True
    ) -> list[T]:
        """`function(*call)` for each call, in order. Raises the first error.

        The function must be pure and defined at the top of a module. Equal tasks, running or finished, are
        computed once, and with `keep` the results go to the disk cache. An argument with a `fingerprint`
        string is known by that alone.
        """
        current_scope.get().check()
        if self._dispatcher:
            results = self._map_on_workers(self._dispatcher, function, calls, keep)
        else:
            results = [self._run_here(function, call, keep) for call in calls]
        return [pickle.loads(result) for result in results]

    def together(self, jobs: Sequence[Callable[[], T]], *, at_once: int | None = None) -> list[T]:
        """Runs jobs that call `map` or `together` side by side, so that the workers stay busy.

        The first error, or Ctrl-C, stops all of them at their next `map`.
        """
        if self._dispatcher is None or len(jobs) < 2:
            return [job() for job in jobs]
        return run_together(jobs, at_once or max(8, 2 * self.workers))

    def both(self, first: Callable[[], T], second: Callable[[], U]) -> tuple[T, U]:
        """`together`, for two jobs of different kinds."""
        jobs: list[Callable[[], Any]] = [first, second]
        one, other = self.together(jobs)
        return one, other

    @contextmanager
    def stage(self, title: str, tasks: int | None = None) -> Iterator[None]:
        """Names the work inside the block for the progress listener. `tasks` is an estimate."""
        with self._progress.stage(title, tasks) if self._progress else nullcontext(_advance.get()) as advance:
            outer = _advance.set(advance)
            try:
                yield
            finally:
                _advance.reset(outer)

    def close(self) -> None:
        if self._dispatcher:
            self._dispatcher.close()

    def _run_here(self, function: Callable[..., Any], call: tuple[Any, ...], keep: bool) -> bytes:
        key = fingerprint(self._environment, function, call)
        with self._running_here:
            result = self._find(key, keep)
            if result is None:
                result = run_task(pack_task(function, call))
                self._store(key, result, keep)
        _advance.get()(1)
        return result

    def _map_on_workers(
        self,
        dispatcher: Dispatcher,
        function: Callable[..., Any],
        calls: Sequence[tuple[Any, ...]],
        keep: bool,
    ) -> list[bytes]:
        with _Pending(dispatcher, len(calls)) as pending:
            for index, call in enumerate(calls):
                key = fingerprint(self._environment, function, call)
                listener = pending.expect(index, key)
                if dispatcher.join(key, listener):
                    continue
                if (result := self._find(key, keep)) is not None:
                    listener(result)
                    continue
                dispatcher.submit(Task(key, function, call, keep), listener)
            pending.wait()
            return pending.results

    def _find(self, key: str, keep: bool) -> bytes | None:
        with self._memory_lock:
            result = self._memory.get(key)
        return self._disk.get(key) if result is None and keep and self._disk else result

    def _store(self, key: str, result: bytes, keep: bool) -> None:
        if not (keep and self._disk and self._disk.put(key, result)):
            with self._memory_lock:
                self._memory.put(key, result)


class _Pending:
    """The answers that one `map` waits for. Leaving the block withdraws the tasks that are still open."""

    def __init__(self, dispatcher: Dispatcher, count: int) -> None:
        self.results = [b""] * count
        self._dispatcher = dispatcher
        self._open: dict[int, tuple[str, Listener]] = {}
        self._answers: queue.SimpleQueue[tuple[int, Outcome]] = queue.SimpleQueue()

    def __enter__(self) -> "_Pending":
        return self

    def __exit__(self, *_: object) -> None:
        for key, listener in self._open.values():
            self._dispatcher.leave(key, listener)

    def expect(self, index: int, key: str) -> Listener:
        self._open[index] = key, lambda outcome: self._answers.put((index, outcome))
        return self._open[index][1]

    def wait(self) -> None:
        while self._open:
            current_scope.get().check()
            with suppress(queue.Empty):
                index, outcome = self._answers.get(timeout=0.2)
                del self._open[index]
                if isinstance(outcome, Exception):
                    raise outcome
                self.results[index] = outcome
                _advance.get()(1)


@contextmanager
def open_compute(
    spec: ComputeSpec,
    *,
    cache: Path | None,
    progress: Progress | None = None,
    preload: Sequence[str] = (),
    modules: Iterable[str] = (),
) -> Iterator[Compute]:
    """Starts the workers without waiting for them; local ones import `preload` meanwhile.

    `modules` names unversioned code that tasks will run, such as a user's estimator, so that editing it
    renews the cache.
    """
    environment = environment_key(modules)
    count = spec.workers or default_workers()
    with ExitStack() as stack:
        workers: Sequence[Worker] = ()
        if spec.kind != "local":
            from alloyflow.compute.cluster import cluster_workers

            workers = stack.enter_context(cluster_workers(spec, count))
        elif count > 1:
            workers = stack.enter_context(local_workers(count, environment, preload))
        disk = DiskCache(cache, spec.cache_gb * 1e9) if cache else None
        compute = Compute(workers, disk=disk, environment=environment, progress=progress)
        stack.callback(compute.close)
        yield compute


def start_early(spec: ComputeSpec, *, preload: Sequence[str] = (), modules: Iterable[str] = ()) -> None:
    """Lets local workers load their libraries while the driver loads its own. `open_compute` finds them."""
    if spec.kind == "local":
        with open_compute(spec, cache=None, preload=preload, modules=modules):
            pass
