"""Results kept between runs. Whatever state the folder is in, the worst that happens is a miss."""

import hashlib
import io
import os
import pickle
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from derivations.version import __version__

_DIGEST_BYTES = 32
_PLAIN_DATA = ("derivations.verdict", "derivations.results", "derivations.auditing.outcome")


class _DataUnpickler(pickle.Unpickler):
    """Builds our own records and nothing else, so that an entry cannot run code."""

    def find_class(self, module: str, name: str) -> Any:
        found = super().find_class(module, name) if module in _PLAIN_DATA and name.isidentifier() else None
        if not (isinstance(found, type) and found.__module__ == module):
            raise pickle.UnpicklingError(f"{module}.{name} has no place in the cache")
        return found


@cache
def _edition() -> bytes:
    """Our version and our very files, since an install from git changes the code without changing the number."""
    package = Path(__file__).parents[1]
    stats = [(path.name, path.stat()) for path in sorted(package.rglob("*.*")) if path.suffix != ".pyc"]
    return repr((__version__, [(name, stat.st_size, stat.st_mtime_ns) for name, stat in stats])).encode()


@dataclass(frozen=True)
class Cache:
    """One file a key. An entry is used only if it is whole, ours, and written by this edition under these settings."""

    folder: Path
    settings: str

    @classmethod
    def of_user(cls, settings: str) -> Cache:
        return cls(Path(os.environ.get("DERIVATIONS_CACHE") or user_cache_path("derivations")), settings)

    def load(self, key: str) -> Any:
        with suppress(OSError, pickle.UnpicklingError), self._path(key).open("rb") as file:
            if os.fstat(file.fileno()).st_uid == os.getuid():
                seal, payload = file.read(_DIGEST_BYTES), file.read()
                if seal == self._seal(key, payload):
                    return _DataUnpickler(io.BytesIO(payload)).load()
        return None

    def store(self, key: str, value: object) -> None:
        payload = pickle.dumps(value)
        with suppress(OSError):
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            # A reader that meets a half-written entry finds its seal broken.
            self._path(key).unlink(missing_ok=True)
            with self._path(key).open("xb") as file:
                file.write(self._seal(key, payload) + payload)

    def _path(self, key: str) -> Path:
        return self.folder / hashlib.sha256(os.fsencode(key)).hexdigest()

    def _seal(self, key: str, payload: bytes) -> bytes:
        return hashlib.sha256(_edition() + repr((self.settings, key)).encode() + payload).digest()
