"""Run tasks in worker processes that may die without harm. Scheduling is left to `concurrent.futures`."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from dataclasses import dataclass, field

from derivations.errors import DerivationsError, explained
from derivations.limits import STEP_SECONDS, LimitExceeded
from derivations.running.processes import Worker, WorkerDied
from derivations.running.worker import Request

_QUEUED = 1000  # tasks handed to the executor ahead of the one awaited, which bounds memory
_MOST_UNEXPLAINED = 3  # deaths outside any step, before a task is given up


class WorkerLost(DerivationsError):
    """A worker died repeatedly with no step to blame."""


@dataclass
class _Job[Task, Result]:
    """Runs one task to its end, whatever happens to the workers on the way."""

    function: Callable[[Task], Result]
    seconds: float
    on_loss: Callable[[Task, str], Result] | None
    busy: set[Worker] = field(default_factory=set)
    cancelled: bool = False

    def __call__(self, task: Task) -> Result:
        try:
            return self._result(task)
        except (Exception, LimitExceeded) as error:
            if self.on_loss is None:
                raise
            return self.on_loss(task, explained(error))

    def _result(self, task: Task) -> Result:
        lost: dict[int, LimitExceeded] = {}
        unexplained = 0
        while not self.cancelled and unexplained < _MOST_UNEXPLAINED:
            self.busy.add(worker := Worker.take())
            try:
                return worker.ask(Request(self.function, task, self.seconds, lost))
            except WorkerDied as death:
                lost[death.step] = death.cause
                unexplained += death.step == 0
            finally:
                self.busy.discard(worker)
                worker.release()
        raise WorkerLost(f"the work could not be finished: {lost.get(0, 'it was cancelled')}")

    def cancel(self) -> None:
        self.cancelled = True
        for worker in list(self.busy):
            worker.kill()


def run_all[Task, Result](
    function: Callable[[Task], Result],
    tasks: Iterable[Task],
    *,
    jobs: int | None = None,
    seconds: float = STEP_SECONDS,
    executor: Executor | None = None,
    on_loss: Callable[[Task, str], Result] | None = None,
) -> Iterator[Result]:
    """`function(task)` for each task, in order, with `seconds` of CPU for each of its `limited` steps.

    Without an `executor`, `jobs` tasks run at once. `on_loss` gives the result of a task that fails, or that no
    worker survives, from the reason.
    """
    if not 0 < seconds <= 1e6:
        raise DerivationsError(f"the timeout must be between 0 and 1e6 seconds, not {seconds!r}")
    if jobs is not None and jobs < 1:
        raise DerivationsError(f"jobs must be at least 1, not {jobs!r}")
    job = _Job(function, seconds, on_loss)
    pool = executor or ThreadPoolExecutor(jobs or os.process_cpu_count())
    pending: deque[Future[Result]] = deque()
    try:
        for task in tasks:
            pending.append(pool.submit(job, task))
            if len(pending) > _QUEUED:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        for future in pending:
            future.cancel()
        job.cancel()
        if executor is None:
            pool.shutdown()
