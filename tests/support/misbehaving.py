"""Tasks for worker processes, which must be able to import them."""

import itertools
import os
import signal
import time

from derivations.limits import LimitExceeded
from derivations.running import limited


def spin():
    while True:
        pass


def recurse():
    recurse()


def disguise_the_interruption():
    try:
        spin()
    except LimitExceeded:
        raise SystemError("returned a result with an exception set") from None


def hoard():
    held = b"x" * 2**28
    time.sleep(60)
    return len(held)


STEPS = {
    "disguise": disguise_the_interruption,
    "hoard": hoard,
    "print": lambda: print("noise"),
    "pid": os.getpid,
    "spin": spin,
    "spin in C": lambda: sum(itertools.repeat(0)),
    "allocate": lambda: bytes(3 * 2**30),
    "be killed": lambda: os.kill(os.getpid(), signal.SIGKILL),
    "recurse": recurse,
}


def take_step(name):
    try:
        with limited():
            return STEPS[name]() or "done"
    except LimitExceeded as limit:
        return str(limit)


def take_steps(names):
    return [take_step(name) for name in names]


def die_at_once(status):
    os.write(2, b"noise\nlast words\n")
    os._exit(status)
