"""Tasks for worker processes, which must be able to import them."""

import itertools
import os
import signal

from derivations.limits import LimitExceeded
from derivations.running import limited


def spin():
    while True:
        pass


def recurse():
    recurse()


STEPS = {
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
    os._exit(status)
