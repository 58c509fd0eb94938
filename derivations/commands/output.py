"""Write results to standard output or to files, so that a failed run leaves the old files whole."""

import os
import stat
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

import click

from derivations.errors import DerivationsError


@contextmanager
def standard_output() -> Iterator[TextIO]:
    if sys.stdout is None:
        raise DerivationsError("cannot write to standard output: it is closed")
    try:
        yield sys.stdout
        sys.stdout.flush()
    except OSError as error:
        raise DerivationsError(f"cannot write to standard output: {error.strerror}") from error


def show(text: str | bytes) -> None:
    with standard_output() as file:
        click.echo(text, file, nl=False)


def is_standard_output(path: Path) -> bool:
    """As /dev/stdout is. Replacing the file behind it would lose what else was written there."""
    with suppress(OSError, AttributeError):
        return os.path.samestat(path.stat(), os.fstat(sys.stdout.fileno()))
    return False


def refuse_to_replace(outputs: Iterable[Path], inputs: Iterable[Path]) -> None:
    """Files are told by device and inode, so that no link and no other spelling of a name gets past."""
    written = {identity: output for output in outputs if (identity := _identity(output))}
    for file in inputs if written else ():
        if (identity := _identity(file)) in written:
            raise DerivationsError(
                f"{written[identity]} is one of the files that this run reads, and those are never changed; "
                "write the results elsewhere"
            )


def _identity(path: Path) -> tuple[int, int] | None:
    """None for what is missing, and for a pipe or a device, which is not replaced."""
    with suppress(OSError):
        if stat.S_ISREG((status := path.resolve().stat()).st_mode):
            return status.st_dev, status.st_ino
    return None


def replace_files(contents: Mapping[Path, str | bytes]) -> None:
    """Write every file beside its place, and only then move them all in."""
    drafts: dict[Path, Path] = {}
    try:
        for path, content in contents.items():
            data = content.encode(errors="replace") if isinstance(content, str) else content
            if path.exists() and not path.is_file():  # a pipe or a device is written to, not replaced
                path.write_bytes(data)
                continue
            target = path.resolve()
            target.parent.mkdir(parents=True, exist_ok=True)
            drafts[target] = target.with_name(f".derivations.{os.getpid()}.{len(drafts)}.draft")
            with drafts[target].open("wb") as file:
                if target.exists():  # results that were private stay so
                    drafts[target].chmod(stat.S_IMODE(target.stat().st_mode))
                file.write(data)
        for path, draft in drafts.items():
            draft.replace(path)
    except OSError as error:
        raise DerivationsError(f"cannot write {path}: {error.strerror}") from error
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()
