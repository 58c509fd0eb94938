"""The regions that a text may have in mind without saying so, in which a failing step would hold."""

from collections.abc import Iterator
from itertools import combinations, islice, product

from derivations.checking import Effort, judge, survey, unfold
from derivations.checking.evaluation.conditions import ORDERINGS
from derivations.checking.structure import symbols_of, whole_number
from derivations.claim import Claim
from derivations.formula.latex import to_latex
from derivations.formula.tree import Formula, Head, call, member, number, relation, symbol
from derivations.verdict import Agreement, Judgement, Verdict

PARITY = r"\bmod"  # in the LaTeX of a condition
_POINTS = 12
_COUNTING = ("i", "j", "k", "l", "m", "n", "r", "K", "M", "N", r"\ell")


def unspoken_condition(claim: Claim, exhaustive: bool) -> str | None:
    """LaTeX for a plain condition under which the claim holds; empty if it often holds, but under none that we try.

    The search is `exhaustive` before a finding. Otherwise it only serves a hint, and tries the commonest.
    """
    found = survey(claim, _POINTS if exhaustive else _POINTS // 3)
    held = any(trial.holds for trial in found.trials)
    variables = sorted({name for trial in found.trials for name in trial.signs} & claim.statement.symbols)
    worth_trying = held + exhaustive + has_branches(claim.statement) >= 2
    scalars = _regions([symbol(name) for name in variables], held and exhaustive) if worth_trying else ()
    regions = [*scalars, *islice(_properties(sorted(found.square)), None if exhaustive else 3)]
    for region in regions:
        if _holds_in_earnest(Claim(claim.statement, (*claim.assuming, *region))):
            return ", ".join(map(to_latex, region))
    return "" if claim.statement.name != "=" and held else None


def vanishing_side(claim: Claim) -> str | None:
    """A variance or a derivative that is always 0 suggests that we took for a constant what the author varies."""
    for name, side in zip(("lhs", "rhs"), claim.statement.args, strict=True):
        if side.symbols and (side.head in (Head.VARIANCE, Head.COVARIANCE, Head.DERIVATIVE, Head.PRIME)):
            trials = survey(claim, 4).trials
            if trials and all(getattr(trial, name) == 0 for trial in trials):
                return "one side is always 0 as we read it, so a letter in it may vary in a way that we do not see"
    return None


def _holds_in_earnest(claim: Claim) -> bool:
    """Not merely because the region makes both sides vanish, as k > n does for a binomial coefficient."""
    if not judge(claim, Effort.NUMERIC, simplest=False).verdict.confirms:
        return False
    trials = survey(claim, 6).trials
    return number(0) in claim.statement.args or not trials or not all(trial.lhs == 0 for trial in trials)


def rests_on_one_point(claim: Claim, judgement: Judgement) -> bool:
    """A step with variables that has a value at just one point tried says little, as at s = 0."""
    alone = any(isinstance(item, Agreement) and item.points == 1 for item in judgement.evidence)
    return alone and judgement.verdict is Verdict.SUPPORTED and bool(unfold(claim).statement.symbols)


def has_branches(formula: Formula) -> bool:
    """Whether its truth may depend on the signs of its variables, or on their being whole."""
    return any(
        (node.head is Head.CALL and node.name not in ("exp", "transpose", "trace", "det"))
        or (node.head is Head.POWER and node.args[0].head is not Head.CONSTANT and whole_number(node.args[1]) is None)
        or (node.head is Head.CONSTANT and node.name in ("i", "infinity"))
        or node.head is Head.CASES
        for node in formula.walk()
    )


def positive(claim: Claim) -> Claim:
    """The claim where its plain variables are positive, except those that have a range already."""
    ranged = symbols_of(fact for fact in claim.assuming if fact.head is Head.RELATION and fact.name in ORDERINGS)
    variables = sorted(
        {name for trial in survey(claim, 1).trials for name in trial.signs} & claim.statement.symbols - ranged
    )
    return Claim(claim.statement, (*claim.assuming, *(relation(symbol(name), ">", number(0)) for name in variables)))


def _regions(variables: list[Formula], sometimes_holds: bool) -> Iterator[list[Formula]]:
    """The simplest first. Where no point tried has held, only the few that sampling is most likely to have missed."""

    def all_of(name: str, bound: int) -> list[Formula]:
        return [relation(variable, name, number(bound)) for variable in variables]

    if not variables:
        return
    whole = [member(variable, "Z") for variable in variables]
    few = sometimes_holds and len(variables) <= 4
    yield from ([condition] for condition in all_of(">", 0) if few)
    yield all_of(">", 0)
    yield from ([condition] for condition in (*all_of("<", 0), *whole) if few)
    yield [*all_of(">", 0), *all_of("<", 1)]
    yield all_of(">", 2)
    counts = [fact for fact in whole if fact.args[0].name in _COUNTING]
    yield from ([*members, *all_of(">", 0)] for members in (counts, whole) if members)
    for variable, integer, parity in ((v, w, p) for v, w in zip(variables, whole, strict=True) for p in (0, 1) if few):
        yield [integer, relation(call("mod", variable, number(2)), "=", number(parity)), *all_of(">", 0)]
    if few and 1 < len(variables) <= 3:
        for signs in product("><", repeat=len(variables)):
            yield [relation(variable, sign, number(0)) for variable, sign in zip(variables, signs, strict=True)]
    for first, second in combinations(variables if few else [], 2):
        yield from ([relation(first, sign, second), *all_of(">", 0)] for sign in "<>")


def _properties(squares: list[str]) -> Iterator[list[Formula]]:
    groups = [[name] for name in squares[:4]] + ([squares] if len(squares) > 1 else [])
    for quality in ("symmetric", "positive definite", "orthogonal", "diagonal"):
        for group in groups:
            yield [Formula(Head.PROPERTY, (symbol(name),), quality) for name in group]
