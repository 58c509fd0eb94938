"""Write results to files, so that a failed run leaves the old ones whole."""

import os
from collections.abc import Mapping
from pathlib import Path

from derivations.errors import DerivationsError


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
            drafts[target] = target.with_name(f".{target.name}.{os.getpid()}.draft")
            drafts[target].write_bytes(data)
        for path, draft in drafts.items():
            draft.replace(path)
    except OSError as error:
        raise DerivationsError(f"cannot write {path}: {error.strerror}") from error
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)
