"""A progress bar on standard error, for runs long enough to need one."""

import sys
import time
from collections.abc import Iterable, Iterator

lazy from rich.console import Console
lazy from rich.progress import track

_PATIENCE = 0.5  # seconds


def progress[Item](items: Iterable[Item], total: int, description: str) -> Iterator[Item]:
    remaining, started = iter(items), time.monotonic()
    for done, item in enumerate(remaining, 1):
        yield item
        if done < total and time.monotonic() - started > _PATIENCE and sys.stderr and sys.stderr.isatty():
            yield from track(remaining, description, total, done, console=Console(stderr=True), transient=True)
