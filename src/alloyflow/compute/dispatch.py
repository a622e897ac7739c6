"""The queue between the driver's threads and the workers."""

import threading
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from alloyflow.compute.tasks import Outcome, Worker, WorkerDiedError, pack_task
from alloyflow.errors import UserError

_MOST_TASKS_IN_BATCH = 16
_MOST_BYTES_IN_BATCH = 500_000
_MOST_DEATHS = 3

Listener = Callable[[Outcome], None]


@dataclass(eq=False)
class Task:
    key: str
    function: Callable[..., Any]
    call: tuple[Any, ...]
    keep: bool
    listeners: list[Listener] = field(default_factory=list)
    deaths: int = 0

    @cached_property
    def pickled(self) -> bytes:
        """Made only when its turn comes: the tasks that wait share a few tables, and would each hold a copy."""
        return pack_task(self.function, self.call)


class Dispatcher:
    """Feeds each worker from a thread of its own. A task that several callers ask for runs once."""

    def __init__(self, workers: Sequence[Worker], store: Callable[[str, bytes, bool], None]) -> None:
        self._store = store
        self._workers = len(workers)
        self._queue: deque[Task] = deque()
        self._unfinished: dict[str, Task] = {}
        self._changed = threading.Condition()
        self._closed = False
        for worker in workers:
            threading.Thread(target=self._feed, args=(worker,), daemon=True).start()

    def submit(self, task: Task, listener: Listener) -> None:
        with self._changed:
            if self._unfinished.setdefault(task.key, task) is task:
                self._queue.append(task)
                self._changed.notify()
            self._unfinished[task.key].listeners.append(listener)

    def join(self, key: str, listener: Listener) -> bool:
        """Listens to an unfinished task, if there is one with this key."""
        with self._changed:
            if key in self._unfinished:
                self._unfinished[key].listeners.append(listener)
            return key in self._unfinished

    def leave(self, key: str, listener: Listener) -> None:
        """Stops listening. A task that nobody listens to is not started."""
        with self._changed:
            if key in self._unfinished and listener in self._unfinished[key].listeners:
                self._unfinished[key].listeners.remove(listener)

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()

    def _feed(self, worker: Worker) -> None:
        while batch := self._take():
            try:
                outcomes = worker.run([task.pickled for task in batch])
            except WorkerDiedError as death:
                outcomes = _after_death(batch, death)
            except Exception as error:  # such as a lost scheduler; raised again in the callers
                outcomes = [error] * len(batch)
            with self._changed:
                self._queue.extendleft(reversed(batch[len(outcomes) :]))
                self._changed.notify(len(batch) - len(outcomes))
            for task, outcome in zip(batch, outcomes, strict=False):
                self._finish(task, outcome)

    def _take(self) -> list[Task]:
        """Waits for the next batch, which is at most a fair share of the queue. Empty once closed."""
        batch: list[Task] = []
        with self._changed:
            while not batch:
                self._changed.wait_for(lambda: self._queue or self._closed)
                if self._closed:
                    break
                share = min(_MOST_TASKS_IN_BATCH, -(-len(self._queue) // self._workers))
                while self._queue and len(batch) < share and _has_room(batch, self._queue[0]):
                    task = self._queue.popleft()
                    if task.listeners:
                        batch.append(task)
                    else:
                        del self._unfinished[task.key]
        return batch

    def _finish(self, task: Task, outcome: Outcome) -> None:
        # Stored first, so that at every moment a caller finds it either unfinished or in the cache.
        if isinstance(outcome, bytes):
            self._store(task.key, outcome, task.keep)
        with self._changed:
            del self._unfinished[task.key]
        for listener in task.listeners:
            listener(outcome)


def _has_room(batch: list[Task], task: Task) -> bool:
    """A task that was on a worker when it died travels alone, to show whether it was the cause."""
    if not batch:
        return True
    size = len(task.pickled) + sum(len(member.pickled) for member in batch)
    return size <= _MOST_BYTES_IN_BATCH and not task.deaths and not batch[0].deaths


def _after_death(batch: list[Task], death: WorkerDiedError) -> list[Outcome]:
    for task in batch:
        task.deaths += 1
    if batch[0].deaths < _MOST_DEATHS:
        return []
    return [
        UserError(
            f"A worker died {_MOST_DEATHS} times on the same fit ({death}). The usual cause is too little "
            "memory: try fewer compute.workers or another model. With compute=local compute.workers=1 the "
            "fit runs in the main process, where a crash shows its cause."
        )
    ]
