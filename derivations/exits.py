"""How a command that cannot go on ends: with one line, and never with status 1, which means a refuted step."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from derivations.errors import explained
from derivations.limits import LimitExceeded
from derivations.reporting.plain import one_line

_FAILED, _INTERRUPTED = 2, 130


@contextmanager
def one_line_failures(*passing: type[Exception]) -> Iterator[None]:
    """Exit on any failure but those of the kinds `passing`."""
    try:
        yield
    except passing:
        raise
    except KeyboardInterrupt:
        _exit("Interrupted.", _INTERRUPTED)
    except (Exception, LimitExceeded) as error:
        _exit(f"Error: {explained(error)}", _FAILED)


def _exit(message: str, status: int) -> None:
    for stream, text in ((sys.stdout, ""), (sys.stderr, f"{one_line(message)}\n")):
        try:
            if stream is not None:
                stream.write(text)
                stream.flush()
        except OSError:
            with suppress(OSError):  # or Python would try again as it ends, and change the status
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    sys.exit(status)
