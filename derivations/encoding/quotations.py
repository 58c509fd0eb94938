"""Check a report against the text that it is about."""

import hashlib
import re
from collections.abc import Iterator
from pathlib import Path

from derivations.errors import DerivationsError
from derivations.reading.document import Mathematics
from derivations.reading.formats import Project, read_document
from derivations.verified import Report

_LAYOUT = re.compile(r"\\\\|[\s&]")


def require_audited_text(notes: Path, sha256: str) -> None:
    """A byte-order mark, the kind of line ending and a final newline do not make it another text."""
    try:
        text = notes.read_text(encoding="utf-8-sig").rstrip("\n")
    except OSError as error:
        raise DerivationsError(f"cannot open {notes}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise DerivationsError(f"{notes} is not UTF-8 text: save it as UTF-8") from None
    versions = (notes.read_bytes(), text.encode(), f"{text}\n".encode())
    if sha256 and sha256.lower() not in (digests := [hashlib.sha256(data).hexdigest() for data in versions]):
        raise DerivationsError(f"{notes} is not the text that was audited: its SHA-256 is {digests[0]}, not {sha256}")


def mismatches(report: Report, notes: Path) -> Iterator[str]:
    """Each quoted formula that does not stand at its line, and each displayed block with no entry."""
    entries = [entry for section in report.sections for entry in section.entries]
    lines = notes.read_text(encoding="utf-8-sig").split("\n")
    for entry in entries:
        step = entry.step
        if _LAYOUT.sub("", entry.printed) not in _LAYOUT.sub("", "\n".join(lines[step.line - 1 : step.end_line])):
            yield f"{notes}:{step.line}: the formula that {entry.title!r} quotes is not here: {entry.printed}"
    for part in read_document(Project().load(str(notes))).parts:
        for block in part.elements:
            if isinstance(block, Mathematics) and block.display:
                first, last = part.place(block.start)[0], part.place(block.end - 1)[0]
                if not any(entry.step.line <= last and entry.step.end_line >= first for entry in entries):
                    yield f"{notes}:{first}: this displayed block has no entry"
