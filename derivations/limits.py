"""The stated limits on input, and the clock that holds one step to its share of CPU."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager

FORMULA_CHARACTERS = 20_000
NESTING = 200
MACRO_DEPTH = 100
FILE_BYTES = 200 * 10**6
WORKER_BYTES = 2 * 2**30
STEP_SECONDS = 2.0
REPORT_STEP_SECONDS = 60.0


class LimitExceeded(BaseException):
    """A step ran out of time or memory. Not an `Exception`, so that no library's catch-all swallows it.

    A worker raises it wherever the step happens to be. Code that already holds a result may catch it to return that.
    """


class Breakdown(LimitExceeded):
    """A step was lost within its limits, as when the system has too little memory or kills the worker."""


@contextmanager
def off_the_clock() -> Iterator[None]:
    """Stop the step's clocks for work done once a process, such as an import, which must not be left half done."""
    running = {timer: signal.setitimer(timer, 0) for timer in (signal.ITIMER_VIRTUAL, signal.ITIMER_PROF)}
    try:
        yield
    finally:
        for timer, remaining in running.items():
            signal.setitimer(timer, *remaining)
