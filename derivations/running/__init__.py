"""Worker processes that can be killed, the limits on a step, and the cache."""

from derivations.running.pool import run_all
from derivations.running.worker import limited

__all__ = ["limited", "run_all"]
