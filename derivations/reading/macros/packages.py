"""The commands of common packages, which every document may use, written in core LaTeX in `packages.sty`."""

import re
from functools import cache
from pathlib import Path

from derivations.reading.macros.definitions import Macro, Macros, define_all


def standard_macros() -> Macros:
    """A fresh table, to which a document adds its own."""
    return Macros(dict(_standard()), standard=_standard())


@cache
def _standard() -> dict[str, Macro]:
    macros = Macros()
    text = Path(__file__).with_name("packages.sty").read_text(encoding="utf-8")
    define_all(re.sub(r"(?m)^%.*|\n +", "", text), macros)
    return macros.commands
