"""Find the wrong step in mathematical notes.

Each name is imported on first use, so that a run which needs no proof never loads SymPy.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from derivations.version import __version__ as __version__

if TYPE_CHECKING:
    from derivations.errors import DerivationsError as DerivationsError
    from derivations.verdict import Verdict as Verdict

_HOMES = {
    "DerivationsError": "derivations.errors",
    "Verdict": "derivations.verdict",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
