"""A worker process, as its parent sees it.

It is a plain subprocess, so it can be started from a script with no main guard, a notebook, any thread, or the
daemonic process of another executor.
"""

import atexit
import fcntl
import os
import pickle
import selectors
import signal
import subprocess
import sys
import tempfile
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

lazy import psutil

from derivations.errors import LACK_OF_MEMORY, DerivationsError, explained
from derivations.limits import WORKER_BYTES, Breakdown, LimitExceeded
from derivations.running.worker import MARK_BYTES, Request, StepLost, out_of_memory, out_of_time

# From its first line, the last words of Python and of C libraries go to a log, and not to the user's terminal.
_SERVE = """
import os, sys
mark, log = map(int, sys.argv[1:])
output = os.dup(2) if sys.stderr else os.open(os.devnull, os.O_WRONLY)
os.dup2(log, 2)
from derivations.running.worker import serve
serve(mark, output)
"""
# One hash seed makes set order, and so SymPy, repeatable. Each worker has one core to itself.
_ENVIRONMENT = {"PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
_WATCH_SECONDS = 0.25  # between looks at a busy worker's memory
_LAST_BYTES = 1000  # of the log


@dataclass
class WorkerDied(Exception):
    step: int  # 0 outside any step
    cause: LimitExceeded


class Worker:
    def __init__(self) -> None:
        with ExitStack() as resources:
            self._mark, self._log = (resources.enter_context(tempfile.TemporaryFile(buffering=0)) for _ in range(2))
            self._mark.write(bytes(MARK_BYTES))
            # Above the standard three, which a file takes if the caller has closed one.
            descriptors = [fcntl.fcntl(file, fcntl.F_DUPFD_CLOEXEC, 3) for file in (self._mark, self._log)]
            for descriptor in descriptors:
                resources.callback(os.close, descriptor)
            self._process = resources.enter_context(
                subprocess.Popen(
                    [sys.executable, "-P", "-c", _SERVE, *map(str, descriptors)],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    pass_fds=descriptors,
                    env={**os.environ, **_ENVIRONMENT, "PYTHONPATH": str(Path(__file__).parents[2])},
                    start_new_session=True,  # Ctrl-C is for the parent, which then ends its workers
                )
            )
            assert self._process.stdin and self._process.stdout
            self._requests, self._answers = self._process.stdin, self._process.stdout
            self._selector = resources.enter_context(selectors.DefaultSelector())
            self._selector.register(self._answers, selectors.EVENT_READ)
            self._resources = resources.pop_all()
        self._is_sound = True

    @staticmethod
    def take() -> Worker:
        """An idle worker, or else a new one."""
        with suppress(IndexError):
            while (worker := _idle.pop())._process.poll() is not None:
                worker.close()
            return worker
        try:
            return Worker()
        except OSError as error:
            raise DerivationsError(f"cannot start a worker process: {explained(error)}") from error

    def release(self) -> None:
        if self._is_sound:
            _idle.append(self)
        else:
            self.close()

    def ask(self, request: Request) -> Any:
        """The task's result. Raises what the task raises, or `WorkerDied`."""
        message = pickle.dumps((Path.cwd(), sys.path, pickle.dumps(request)))
        self._is_sound = False
        try:
            self._requests.write(message)
            self._requests.flush()
            self._watch_memory()
            result, error = pickle.load(self._answers)
        except EOFError, BrokenPipeError, pickle.UnpicklingError:
            raise WorkerDied(self._step, self._cause_of_death(request.seconds)) from None
        # An unexpected failure may have left a library half imported.
        self._is_sound = error is None or isinstance(error, DerivationsError)
        if error is not None:
            raise error
        return result

    def kill(self) -> None:
        self._process.kill()

    def close(self) -> None:
        self.kill()
        with suppress(BrokenPipeError):
            self._resources.close()

    @property
    def _step(self) -> int:
        return int.from_bytes(os.pread(self._mark.fileno(), MARK_BYTES, 0))

    def _watch_memory(self) -> None:
        """Wait for the answer. Where the system does not hold a worker to its limit, as on macOS, this does."""
        while not self._selector.select(_WATCH_SECONDS):
            with suppress(psutil.Error):
                if psutil.Process(self._process.pid).memory_info().rss > WORKER_BYTES:
                    raise WorkerDied(self._step, out_of_memory())

    def _cause_of_death(self, seconds: float) -> LimitExceeded:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(5)  # its pipes close a moment before it ends
        self.kill()
        status, log = self._process.wait(), self._log.fileno()
        words = os.pread(log, _LAST_BYTES, max(os.fstat(log).st_size - _LAST_BYTES, 0)).decode(errors="replace").strip()
        if -status in (signal.SIGPROF, signal.SIGALRM):
            return StepLost(out_of_time(seconds))
        # GMP and FLINT abort when an allocation fails, or would be too large to try.
        if -status == signal.SIGABRT or LACK_OF_MEMORY.search(words):
            return out_of_memory()
        ending = signal.strsignal(-status) if status < 0 else f"status {status}"
        return Breakdown(": ".join([f"its worker process ended ({ending})", *words.splitlines()[-1:]]))


_idle: list[Worker] = []
os.register_at_fork(after_in_child=_idle.clear)


@atexit.register
def _close_idle() -> None:
    while _idle:
        _idle.pop().close()
