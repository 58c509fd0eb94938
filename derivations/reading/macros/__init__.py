"""The author's macros and those of common packages, expanded into the core LaTeX that the parser reads."""

from derivations.reading.macros.definitions import DEFINERS, Macro, Macros, define, define_all
from derivations.reading.macros.expansion import expand
from derivations.reading.macros.packages import standard_macros

__all__ = ["DEFINERS", "Macro", "Macros", "define", "define_all", "expand", "standard_macros"]
