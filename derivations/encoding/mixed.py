"""One claim for the checker from a statement and assumptions, of which some are SymPy and some may be LaTeX."""

from collections.abc import Sequence
from typing import Any

import sympy

from derivations.claim import Claim
from derivations.encoding.entries import require_assumptions
from derivations.encoding.premises import facts, to_claim
from derivations.encoding.requirements import require_relation
from derivations.errors import DerivationsError
from derivations.formula.latex import to_latex
from derivations.reading import read_claim
from derivations.reading.tokens import Unreadable

_TRIVIAL = "0 = 0"


def claim_from(statement: Any, assumptions: Sequence[Any]) -> Claim:
    written = [item for item in assumptions if isinstance(item, str)]
    encoded = [item for item in assumptions if not isinstance(item, str)]
    require_assumptions(encoded)
    if not isinstance(statement, str):
        for relation in statement.args if isinstance(statement, sympy.And) else (statement,):
            require_relation(relation)
    try:
        if isinstance(statement, str):
            # What is assumed decides how the text is read, as when a letter is a matrix.
            known = to_claim(sympy.true, facts(encoded))
            return read_claim(statement, [*written, *map(to_latex, known.assuming)])
        return to_claim(statement, facts(encoded), read_claim(_TRIVIAL, written).assuming if written else ())
    except Unreadable as error:
        raise DerivationsError(f"cannot read the LaTeX of this claim or its assumptions: {error}") from None
