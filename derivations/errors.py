"""The root of the exceptions that this package raises on purpose, and one line for any other."""

import re

from derivations.limits import LimitExceeded

TOO_LITTLE_MEMORY = "there is too little memory: free some, raise `ulimit -v`, or use fewer --jobs"
# How Python, the dynamic loader, GMP, FLINT and OpenBLAS say so.
LACK_OF_MEMORY = re.compile(
    r"MemoryError|failed to map segment|cannot map zero-fill|can't start new thread|out of memory"
    r"|(?:cannot|unable to) (?:re)?allocate memory|memory allocation (?:still )?failed",
    re.IGNORECASE,
)


class DerivationsError(Exception):
    """Input that cannot be used. The message names the value and the remedy."""


class Inexpressible(DerivationsError):
    """A SymPy object that no formula can express. It costs a file of derivations only the claims that use it."""


def explained(error: BaseException) -> str:
    """What went wrong, for a user who is shown no traceback."""
    if isinstance(error, DerivationsError | LimitExceeded):
        return str(error)
    summary = f"{type(error).__name__}: {error}"
    if LACK_OF_MEMORY.search(summary):
        return TOO_LITTLE_MEMORY
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    if isinstance(error, ImportError):
        return f"a library cannot be loaded: {' '.join(str(error).split())}"
    return f"INTERNAL ERROR, please report it: {' '.join(summary.split())}"
