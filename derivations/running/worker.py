"""The inside of a worker process: run tasks, and hold each step of a task to its limits.

A step that overruns is first interrupted by an exception. Signals do not stop C code, so a second timer ends the
process. The number of the step in hand is kept in a file shared with the parent, which runs the task again without it.
"""

import gc
import mmap
import os
import pickle
import resource
import signal
import sys
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from derivations.limits import WORKER_BYTES, LimitExceeded

MARK_BYTES = 8
OUT_OF_MEMORY = f"it needs more than the limit of {WORKER_BYTES >> 30} GB of memory"
_PARENT = os.getppid()
_TIMERS = (signal.ITIMER_VIRTUAL, signal.ITIMER_PROF, signal.ITIMER_REAL)


class StepLost(LimitExceeded):
    """The worker died during this step, which need not be the step's fault."""


@dataclass(frozen=True)
class Request:
    function: Callable[[Any], Any]
    task: Any
    seconds: float
    lost: Mapping[int, str]  # steps, numbered from 1, that ended an earlier run of the task, and why


@dataclass
class _Run:
    request: Request
    mark: mmap.mmap
    numbers: Iterator[int] = field(default_factory=lambda: count(1))

    def begin(self, step: int) -> None:
        if os.getppid() != _PARENT:  # it was killed, and nobody waits for the rest of this task
            os._exit(0)
        self.mark[:] = step.to_bytes(MARK_BYTES)
        seconds = self.request.seconds
        signal.setitimer(signal.ITIMER_VIRTUAL, seconds, 0.25)
        signal.setitimer(signal.ITIMER_PROF, 1.25 * seconds + 1)
        signal.setitimer(signal.ITIMER_REAL, 10 * seconds + 60)  # for a step that waits and burns no CPU

    def end(self) -> None:
        for timer in _TIMERS:
            signal.setitimer(timer, 0)
        self.mark[:] = bytes(MARK_BYTES)


_run: _Run | None = None


def out_of_time(seconds: float) -> str:
    return f"it takes more than the limit of {seconds:g} s (--timeout)"


@contextmanager
def limited() -> Iterator[None]:
    """One step of a task, which must enter its steps in the same order on every run. No effect outside a worker."""
    if _run is None:
        yield
        return
    step = next(_run.numbers)
    if step in _run.request.lost:
        raise StepLost(_run.request.lost[step])
    _run.begin(step)
    try:
        yield
    except MemoryError:
        raise LimitExceeded(OUT_OF_MEMORY) from None
    except RecursionError:
        raise LimitExceeded("it nests too deeply once written out") from None
    finally:
        _run.end()


def _interrupt(*_: object) -> None:
    if _run is not None:
        raise LimitExceeded(out_of_time(_run.request.seconds))


def _answer(message: bytes, mark: mmap.mmap) -> bytes:
    global _run
    try:
        _run = _Run(pickle.loads(message), mark)
        try:
            return pickle.dumps((_run.request.function(_run.request.task), None))
        finally:
            _run.end()
    except (Exception, LimitExceeded) as error:
        error.add_note("In the worker process:\n" + traceback.format_exc())
        return pickle.dumps((None, error))


def serve(mark_descriptor: int) -> None:
    """Answer requests from standard input until it closes."""
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # A task's own input and output must not touch the channel.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(ValueError):  # a tighter limit is already in force
        resource.setrlimit(resource.RLIMIT_AS, (WORKER_BYTES, WORKER_BYTES))
    sys.setrecursionlimit(20_000)
    gc.set_threshold(20_000, 10, 10)  # formulas are many, small and seldom in cycles
    signal.signal(signal.SIGVTALRM, _interrupt)
    mark = mmap.mmap(mark_descriptor, MARK_BYTES)
    with suppress(EOFError, BrokenPipeError):
        while True:
            folder, sys.path[:], message = pickle.load(requests)
            os.chdir(folder)
            answers.write(_answer(message, mark))
            answers.flush()
    os._exit(0)
