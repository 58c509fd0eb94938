"""Run tasks in worker processes that may die without harm.

A worker is a plain subprocess, so it can be started from a script with no main guard, a notebook, any thread, or the
daemonic process of another executor. Scheduling is left to `concurrent.futures`.
"""

import atexit
import os
import pickle
import signal
import subprocess
import sys
import tempfile
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from derivations.errors import DerivationsError
from derivations.limits import STEP_SECONDS
from derivations.running.worker import MARK_BYTES, OUT_OF_MEMORY, Request, out_of_time

_QUEUED = 1000  # tasks handed to the executor ahead of the one awaited, which bounds memory
_SERVE = "import sys; from derivations.running.worker import serve; serve(int(sys.argv[1]))"
# One hash seed makes set order, and so SymPy, repeatable. Each worker has one core to itself.
_ENVIRONMENT = {"PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}


class WorkerLost(DerivationsError):
    """A worker died repeatedly with no step to blame."""


class _Worker:
    def __init__(self) -> None:
        self._mark = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115 - it lives as long as the process
        self._mark.write(bytes(MARK_BYTES))
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", _SERVE, str(self._mark.fileno())],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            pass_fds=[self._mark.fileno()],
            env={**os.environ, **_ENVIRONMENT, "PYTHONPATH": str(Path(__file__).parents[2])},
            start_new_session=True,  # Ctrl-C is for the parent, which then ends its workers
        )

    def ask(self, request: Request) -> tuple[Any, BaseException | None]:
        assert self.process.stdin and self.process.stdout
        pickle.dump((Path.cwd(), sys.path, pickle.dumps(request)), self.process.stdin)
        self.process.stdin.flush()
        return pickle.load(self.process.stdout)

    @property
    def step(self) -> int:
        return int.from_bytes(os.pread(self._mark.fileno(), MARK_BYTES, 0))

    def close(self) -> None:
        self.process.kill()
        with suppress(BrokenPipeError), self._mark, self.process:
            pass


_idle: list[_Worker] = []
os.register_at_fork(after_in_child=_idle.clear)


@atexit.register
def _close_idle() -> None:
    while _idle:
        _idle.pop().close()


def _take_worker() -> _Worker:
    try:
        return _idle.pop()
    except IndexError:
        return _Worker()


def _cause_of_death(status: int, seconds: float) -> str:
    if -status in (signal.SIGPROF, signal.SIGALRM):
        return out_of_time(seconds)
    if -status == signal.SIGABRT:  # what GMP and FLINT do when an allocation fails
        return OUT_OF_MEMORY
    return f"its worker process ended ({signal.strsignal(-status) if status < 0 else f'status {status}'})"


@dataclass
class _Job[Task, Result]:
    """Runs one task to its end, whatever happens to the workers on the way."""

    function: Callable[[Task], Result]
    seconds: float
    on_loss: Callable[[Task, str], Result] | None
    busy: set[_Worker] = field(default_factory=set)
    cancelled: bool = False

    def __call__(self, task: Task) -> Result:
        lost: dict[int, str] = {}
        unexplained = 0
        while not self.cancelled and unexplained < 3:
            worker = _take_worker()
            self.busy.add(worker)
            try:
                result, error = worker.ask(Request(self.function, task, self.seconds, lost))
            except EOFError, BrokenPipeError, pickle.UnpicklingError:
                step = worker.step
                worker.close()
                lost[step] = _cause_of_death(worker.process.returncode, self.seconds)
                unexplained += step == 0
                continue
            finally:
                self.busy.discard(worker)
            _idle.append(worker)
            if error is not None:
                raise error
            return result
        reason = lost.get(0, "it was cancelled")
        if self.on_loss is None:
            raise WorkerLost(f"the work could not be finished: {reason}")
        return self.on_loss(task, reason)

    def cancel(self) -> None:
        self.cancelled = True
        for worker in list(self.busy):
            worker.process.kill()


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

    Without an `executor`, `jobs` tasks run at once. `on_loss` gives the result of a task that no worker survives.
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
