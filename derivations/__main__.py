"""The way in for the `derivations` command, and for `python -m derivations`."""

import os
import sys

from derivations.exits import one_line_failures
lazy from derivations.cli import main


def run() -> None:
    with one_line_failures():  # of loading Click too, and of printing help or a usage error
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # each thread takes memory, and the work is the workers'
        if sys.stdout:
            # With a buffer, since without one (PYTHONUNBUFFERED) Python overlooks a write that is cut short.
            # A formula may hold letters that the locale lacks.
            descriptor, encoding = sys.stdout.fileno(), sys.stdout.encoding
            sys.stdout = open(descriptor, "w", encoding=encoding, errors="backslashreplace", closefd=False)  # noqa: SIM115
        main(prog_name="derivations")


if __name__ == "__main__":
    run()
