"""The search for repairs: edits in order of likelihood, each screened at a point or two and then judged afresh."""

from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from derivations.checking.effort import Effort
from derivations.checking.evaluation.calculus import is_analytic_work
from derivations.checking.evaluation.conditions import ORDERINGS
from derivations.checking.evaluation.failures import NoValue
from derivations.checking.judging import judge
from derivations.checking.repairs.edits import RANGED, Edit, Site, Vocabulary, sites
from derivations.checking.repairs.fitting import fitted
from derivations.checking.repairs.phrases import LARGER
from derivations.checking.repairs.screening import Screen, with_side, withstands_search
from derivations.checking.repairs.tokens import ONE_TOKEN
from derivations.checking.structure import ITERATED, ZERO, is_call, letter_of, nodes
from derivations.claim import Claim
from derivations.formula.latex import to_latex
from derivations.formula.tree import Formula, Head, relation, symbol
from derivations.verdict import Judgement

_LEFT, _WEAK, _COSTLY = 3.0, 3.5, 2.5  # what each adds to the cost of an edit
_MOST_SITES = 400
_MOST_NODES = 120_000  # the candidates' sizes, added up
_MOST_COSTLY = 60  # candidates that need quadrature or extrapolation of their own, or have dots
_MOST_REJECTED = 6  # candidates that pass the screen and then fail
_SLIPS = ("sign", "digit")
_LIKELY = 2.5  # the cost up to which an edit is in the middle tier
_QUICK_WORK = (300_000, 100_000, 100_000)  # for signs and digits, for likely edits, and for the rest
_THOROUGH_WORK = (400_000, 300_000, 300_000)
_RELATIONS = {"<": ("<=", ">"), ">": (">=", "<"), "<=": (">=",), ">=": ("<=",)}


@dataclass(frozen=True)
class Repair:
    """`formula` is the whole side (0 left, 1 right) once its node `old` has become `new`.

    A `weak` repair is poor evidence of a slip: it deletes a letter, writes a 0, makes the sides the same or fits a
    constant freely. One of the kind "relation" leaves the sides alone, and its `old` and `new` are whole statements.
    """

    side: int
    formula: Formula
    old: Formula
    new: Formula
    kind: str
    description: str
    weak: bool
    judgement: Judgement


def find_repairs(
    claim: Claim,
    effort: Effort = Effort.CHEAP,
    *,
    one_token: bool = False,
    relations: bool = False,
    kinds: Container[str] = (),
) -> Iterator[Repair]:
    """Repairs of a false relation, best first, and the right side's before the left's.

    With `one_token`, only strong repairs of one sign, digit, letter or function name, a factor 2 or a square.
    With `relations`, an inequality may first be reversed or made non-strict. `kinds`, if any, are the only ones tried.
    """
    statement = claim.statement
    if statement.head is not Head.RELATION:
        return
    for name in _RELATIONS.get(statement.name, ()) if relations else ():
        new = relation(statement.args[0], name, statement.args[1])
        turned = Claim(new, claim.assuming)
        if withstands_search(turned) and (judgement := judge(turned, effort)).verdict.confirms:
            description = "allow equality" if name[0] == statement.name[0] else "reverse the inequality"
            yield Repair(1, statement.args[1], statement, new, "relation", description, False, judgement)
    with suppress(NoValue):
        yield from _side_repairs(claim, effort, one_token, kinds)


def _side_repairs(claim: Claim, effort: Effort, one_token: bool, kinds: Container[str]) -> Iterator[Repair]:
    statement = claim.statement
    screen = None if statement.has(Head.DOTS, Head.ORDER) else Screen(claim)
    found, rejected = set(), 0
    edits = _affordable(statement, _ranked(claim, screen, one_token, kinds), screen)
    for side, edit in _screened(edits, screen, effort) if screen else edits:
        formula = edit.site.replaced(edit.new)
        if (side, formula) in found:
            continue
        found.add((side, formula))
        weak = edit.weak or _is_trivial(formula, statement.args[1 - side])
        weak |= _is_far_fetched(edit, formula, screen)
        if weak and one_token:
            continue
        mended = Claim(with_side(statement, side, formula), claim.assuming)
        is_likely = not (screen and screen.is_delicate) or withstands_search(mended)
        if is_likely and (judgement := judge(mended, effort, simplest=False)).verdict.confirms:
            yield Repair(side, formula, edit.site.node, edit.new, edit.kind, _description(edit), weak, judgement)
        elif screen and (rejected := rejected + 1) == _MOST_REJECTED:
            return


def _screened(edits: Iterable[tuple[int, Edit]], screen: Screen, effort: Effort) -> Iterator[tuple[int, Edit]]:
    """Those that pass. Each tier of edits has work of its own, so that unlikely ones cannot use up that for signs."""
    left = list(_QUICK_WORK if effort is Effort.NUMERIC else _THOROUGH_WORK)
    for side, edit in edits:
        tier = 0 if edit.kind in _SLIPS else 1 if edit.cost <= _LIKELY else 2
        if left[tier] <= 0 and edit.site.operator:
            continue
        before = screen.spent
        passes = screen.passes(side, edit, left[tier] > 0)
        left[tier] -= screen.spent - before
        if passes:
            yield side, edit


def _is_far_fetched(edit: Edit, formula: Formula, screen: Screen | None) -> bool:
    """Bars or a root put round a part, or a range that is emptied, mend many claims that are wrong in other ways."""
    if is_call(edit.new, "abs", "sqrt") and edit.new.args == (edit.site.node,):
        return True
    site = edit.site
    while site.parent and not (site.within in RANGED and site.position > 1):
        site = site.parent
    if site.parent is None or screen is None:
        return False
    value = screen.number(formula)
    return (site.within in ITERATED and edit.kind == "sign") or value is None or abs(value) < 1e-12


def _is_trivial(formula: Formula, other: Formula) -> bool:
    """A whole side of 0 is telling only opposite a formula that has letters and yet always vanishes."""
    return formula == other or (formula == ZERO and not other.has(Head.SYMBOL))


def _ranked(claim: Claim, screen: Screen | None, one_token: bool, kinds: Container[str]) -> list[tuple[int, Edit]]:
    sides = claim.statement.args
    vocabulary = _vocabulary(claim, screen)
    editors = ONE_TOKEN if one_token else ONE_TOKEN + LARGER
    edits = []
    for side in (1, 0):
        places = islice(sites(Site(sides[side])), _MOST_SITES)
        edits += [(side, edit) for site in places for editor in editors for edit in editor(site, vocabulary)]
        if screen and not one_token and claim.statement.name in ("=", "approx"):
            edits += [(side, edit) for edit in fitted(sides[side], sides[1 - side], vocabulary, screen.number)]
    if claim.statement.name in ORDERINGS:
        edits = [(side, edit._replace(weak=True) if _merely_loosens(edit) else edit) for side, edit in edits]
    edits = [
        (side, edit) for side, edit in edits if not (one_token and edit.weak) and (not kinds or edit.kind in kinds)
    ]
    if vocabulary.arrays:
        edits = [(side, edit) for side, edit in edits if not _puts_array_in_exponent(edit, vocabulary.arrays)]
    is_costly = screen is not None and screen.sampler.is_costly and not one_token

    def rank(pair: tuple[int, Edit]) -> float:
        side, edit = pair
        return edit.cost + _LEFT * (1 - side) + _WEAK * edit.weak + _COSTLY * (is_costly and _is_under_analysis(edit))

    return sorted(edits, key=rank)


def _puts_array_in_exponent(edit: Edit, arrays: frozenset[str]) -> bool:
    if arrays.isdisjoint(edit.new.symbols):
        return False
    exponents = (site.node for site in edit.site.ancestors() if site.within is Head.POWER and site.position == 1)
    return any(arrays.isdisjoint(exponent.symbols) for exponent in exponents)


def _merely_loosens(edit: Edit) -> bool:
    """Almost any false inequality can be made true by a drastic enough change."""
    return edit.kind not in ("sign", "digit", "factor") or (
        edit.kind == "sign" and edit.site.parent is None and edit.new.head is Head.NEGATE
    )


def _affordable(statement: Formula, edits: list[tuple[int, Edit]], screen: Screen | None) -> Iterator[tuple[int, Edit]]:
    """The edits in their order, less the dearest where there are too many. Signs and digits are the last to go."""
    sizes = [side.size for side in statement.args]
    allowance, costly_allowance, chosen = _MOST_NODES, _MOST_COSTLY, set()
    for k, (side, edit) in sorted(enumerate(edits), key=lambda item: item[1][1].cost):
        is_costly = screen is None or (screen.sampler.is_costly and _is_under_analysis(edit))
        if allowance > 0 and (costly_allowance > 0 or not is_costly):
            allowance, costly_allowance = allowance - sizes[side], costly_allowance - is_costly
            chosen.add(k)
    return (pair for k, pair in enumerate(edits) if k in chosen)


def _is_under_analysis(edit: Edit) -> bool:
    site = edit.site
    if site.operator and site.parent and any(is_analytic_work(outer.node) for outer in site.parent.ancestors()):
        return True
    return is_analytic_work(edit.new) or (edit.kind == "bound" and is_analytic_work(site.node))


def _vocabulary(claim: Claim, screen: Screen | None) -> Vocabulary:
    every = list(nodes((claim.statement, *claim.assuming)))
    heads = [node.args[0] for node in every if node.head in (Head.INDEXED, Head.APPLY)]
    functions = dict.fromkeys(head.name for head in heads if head.head is Head.SYMBOL)
    free = claim.statement.symbols.union(*(f.symbols for f in claim.assuming if f.symbols & claim.statement.symbols))
    named = {id(node) for head in heads for node in (head, *head.args[:1]) if letter_of(head)}
    letters = dict.fromkeys(n.name for n in every if n.head is Head.SYMBOL and n.name in free and id(n) not in named)
    has_arrays = screen is not None and screen.sampler.model.letters.has_arrays
    arrays = screen.sampler.model.letters.arrays if screen else frozenset()
    return Vocabulary(
        tuple(map(symbol, islice(letters, 12))), tuple(map(symbol, islice(functions, 6))), has_arrays, arrays
    )


def _description(edit: Edit) -> str:
    old, new = edit.site.node, edit.new
    if edit.kind == "sign" and Head.NEGATE in (old.head, new.head):
        return f"change the sign of ${to_latex(old.args[0] if old.head is Head.NEGATE else old)}$"
    return f"write ${to_latex(new)}$ for ${to_latex(old)}$"
