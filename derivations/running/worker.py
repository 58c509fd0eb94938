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
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from derivations.errors import TOO_LITTLE_MEMORY
from derivations.limits import WORKER_BYTES, Breakdown, LimitExceeded

MARK_BYTES = 8
_PARENT = os.getppid()
_TIMERS = (signal.ITIMER_VIRTUAL, signal.ITIMER_PROF, signal.ITIMER_REAL)


class StepLost(LimitExceeded):
    """The step took its worker past a limit, which earlier steps may have brought it near."""


@dataclass(frozen=True)
class Request:
    function: Callable[[Any], Any]
    task: Any
    seconds: float
    lost: Mapping[int, LimitExceeded]  # steps, numbered from 1, that ended an earlier run of the task, and why


@dataclass
class _Run:
    request: Request
    mark: mmap.mmap
    numbers: Iterator[int] = field(default_factory=lambda: count(1))
    interrupted: bool = False  # whether the step in hand has run out of time

    def begin(self, step: int) -> None:
        if os.getppid() != _PARENT:  # it was killed, and nobody waits for the rest of this task
            os._exit(0)
        self.mark[:] = step.to_bytes(MARK_BYTES)
        self.interrupted, seconds = False, self.request.seconds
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


def _address_space() -> int:
    """Our limit on a worker, or the system's if that is tighter."""
    allowed = resource.getrlimit(resource.RLIMIT_AS)[0]
    return WORKER_BYTES if allowed == resource.RLIM_INFINITY else min(allowed, WORKER_BYTES)


def out_of_memory() -> LimitExceeded:
    if _address_space() < WORKER_BYTES:
        return Breakdown(TOO_LITTLE_MEMORY)
    return StepLost(f"it needs more than the limit of {WORKER_BYTES >> 30} GB of memory")


@contextmanager
def limited() -> Iterator[None]:
    """One step of a task, which must enter its steps in the same order on every run. No effect outside a worker."""
    if _run is None:
        yield
        return
    step = next(_run.numbers)
    if step in _run.request.lost:
        raise _run.request.lost[step]
    try:
        try:
            _run.begin(step)
            yield
        finally:
            _run.end()
    except MemoryError:
        raise out_of_memory() from None
    except RecursionError:
        raise LimitExceeded("it nests too deeply once written out") from None
    except Exception:
        if _run.interrupted:  # C code that is interrupted may raise something else in its place
            raise LimitExceeded(out_of_time(_run.request.seconds)) from None
        raise
    finally:
        _run.end()  # again, since the interruption may have come during the first


def _interrupt(*_: object) -> None:
    if _run is not None:
        _run.interrupted = True
        raise LimitExceeded(out_of_time(_run.request.seconds))


def _answer(message: bytes, mark: mmap.mmap) -> bytes:
    global _run
    try:
        _run = _Run(pickle.loads(message), mark)
        try:
            return pickle.dumps((_run.request.function(_run.request.task), None))
        finally:
            _run.end()
            with suppress(OSError):
                sys.stdout.flush()
    except (Exception, LimitExceeded) as error:
        error.add_note("In the worker process:\n" + traceback.format_exc())
        return pickle.dumps((None, error))


def _unraisable(failure: sys.UnraisableHookArgs) -> None:
    """An interruption that lands in a finaliser is dropped by Python, and comes again."""
    if not isinstance(failure.exc_value, LimitExceeded):
        sys.__unraisablehook__(failure)


def _set_limits() -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(ValueError):  # macOS has no such limit, so the parent also watches our memory
        resource.setrlimit(resource.RLIMIT_AS, (_address_space(), _address_space()))
    sys.setrecursionlimit(20_000)
    # Whoever started us may have ignored or blocked the signals of the timers.
    signal.signal(signal.SIGVTALRM, _interrupt)
    signal.signal(signal.SIGPROF, signal.SIG_DFL)
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_SETMASK, ())
    sys.unraisablehook = _unraisable


def serve(mark_descriptor: int, output_descriptor: int) -> None:
    """Answer requests from standard input until it closes. What a task prints goes to `output_descriptor`."""
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # A task's own input and output must not touch the channel.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    _set_limits()
    gc.set_threshold(20_000, 10, 10)  # formulas are many, small and seldom in cycles
    mark = mmap.mmap(mark_descriptor, MARK_BYTES)
    output = os.fdopen(output_descriptor, "w", buffering=1, errors="backslashreplace")
    with suppress(EOFError, BrokenPipeError), redirect_stdout(output), redirect_stderr(output):
        while True:
            folder, sys.path[:], message = pickle.load(requests)
            os.chdir(folder)
            answers.write(_answer(message, mark))
            answers.flush()
    os._exit(0)
