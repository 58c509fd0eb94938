"""Write a repair in the author's own notation."""

from derivations.checking import Effort, judge
from derivations.checking.repairs import Repair, respell
from derivations.claim import Claim
from derivations.formula.latex import to_latex
from derivations.formula.tree import Formula, Head, relation
from derivations.reading.context import Context
from derivations.reading.document import Side
from derivations.reading.formats import read_mathematics
from derivations.reading.meaning import interpret
from derivations.reading.syntax import Syntax, parse
from derivations.reading.tokens import Unreadable


def repair_text(repair: Repair, claim: Claim, source: str, side: Side, other: Syntax, context: Context) -> str | None:
    """The first spelling of the repaired side that reads back as what was checked."""
    for text in respell(source, (side.start, side.end), repair):
        formula = _reread(text, other, context)
        if formula == repair.formula:
            return text
        if (
            formula
            and judge(Claim(relation(formula, "=", repair.formula), claim.assuming), Effort.NUMERIC).verdict.confirms
        ):
            return text
    return None if repair.formula.has(Head.OPAQUE) else to_latex(repair.formula)  # we have no LaTeX for such a part


def _reread(text: str, other: Syntax, context: Context) -> Formula | None:
    chains = read_mathematics(text).chains
    if len(chains) != 1 or chains[0].links:
        return None
    try:
        return interpret([parse(chains[0].sides[0].tokens), other], context).formulas[0]
    except Unreadable:
        return None
