"""Run a command and measure it, its worker processes included."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

DERIVATIONS = str(Path(sys.executable).with_name("derivations"))


@dataclass(frozen=True)
class Run:
    seconds: float
    cpu: float
    megabytes: float  # of the largest process
    output: str


def run(*command: object, one_core: bool = False, **environment: str) -> Run:
    core = {min(os.sched_getaffinity(0))}
    started = time.perf_counter()
    with subprocess.Popen(
        list(map(str, command)),
        stdout=subprocess.PIPE,
        text=True,
        env={**os.environ, **environment},
        preexec_fn=(lambda: os.sched_setaffinity(0, core)) if one_core else None,
    ) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1, 3):
        raise SystemExit(f"{command} failed")
    return Run(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, output)
