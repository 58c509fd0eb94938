"""SymPy's assumptions as conditions. Each one follows from the conditions that are given, or is refused."""

from collections.abc import Iterator
from typing import Any

import sympy
from sympy.core.facts import InconsistentAssumptions

from derivations.errors import Inexpressible
from derivations.formula.conversion.letters import chief_facts, consequences, declared_facts, described
from derivations.formula.notation import SIGN_WORDS
from derivations.formula.tree import Formula, Head, add, call, member, number, relation, subtract

_ZERO, _ONE, _TWO = map(number, range(3))
_EXTENDED = ("extended_positive", "extended_negative", "extended_nonnegative", "extended_nonpositive")

type _Statement = tuple[str, bool, tuple[Formula, ...]]  # a fact, its value, and the conditions that say so


def assumed_of(letter: Any, subject: Formula) -> list[Formula]:
    """What the letter's assumptions say of `subject`: itself, one of its terms or one of its values."""
    declared = declared_facts(letter)
    is_complex = declared.get("real") is False or (declared.get("complex") and not declared.get("real"))
    expressed = {"complex" if is_complex else "real": True, "polar": False}
    try:
        facts = consequences(expressed | declared)
    except InconsistentAssumptions:
        facts = declared
    statements: Iterator[_Statement]
    if isinstance(letter, sympy.FunctionClass):
        # The examples that stand for an unknown function are real, and can be made positive.
        expressed, conditions = {"real": True, "polar": False}, []
        statements = iter([("positive", True, (relation(subject, ">", _ZERO),))])
    elif is_complex:
        conditions, statements = [member(subject, "C")], _of_complex(subject)
    else:
        conditions, statements = [], _of_real(subject, facts)
    for fact, value, stating in statements:
        if facts.get(fact) is value and fact not in consequences(expressed):
            expressed[fact] = value
            conditions += stating
    honoured = consequences(expressed)
    if _may_be_infinite(declared) or any(honoured.get(fact) != value for fact, value in declared.items()):
        raise _refusal(letter, declared, honoured)
    return conditions


def _may_be_infinite(declared: dict[str, Any]) -> bool:
    """SymPy deduces extended_real from noninteger, which is not meant to admit an infinity."""
    is_extended = any(map(declared.get, _EXTENDED)) or (
        declared.get("extended_real") and not declared.get("noninteger")
    )
    return bool(is_extended and not declared.get("finite"))


def _of_real(x: Formula, facts: dict[str, Any]) -> Iterator[_Statement]:
    parity = call("mod", x, _TWO)
    yield "zero", True, (relation(x, "=", _ZERO),)
    yield "integer", True, (member(x, "N" if facts.get("nonnegative") else "Z"),)
    yield "rational", True, (member(x, "Q"),)
    yield "integer", False, (relation(call("mod", x, _ONE), "!=", _ZERO),)
    for fact, remainder in (("even", _ZERO), ("odd", _ONE)):
        yield fact, True, (relation(parity, "=", remainder),)
    for fact, remainder in (("even", _ZERO), ("odd", _ONE)):
        yield fact, False, (relation(parity, "!=", remainder),)
    if facts.get("integer"):
        yield from _of_primality(x)
    for fact, sign in SIGN_WORDS.items():
        yield fact, True, (relation(x, sign, _ZERO),)


def _of_primality(n: Formula) -> Iterator[_Statement]:
    """By Wilson's theorem. As inequalities, since the checker tests those at a point but tries to solve equations."""
    remainder = call("mod", add(call("factorial", subtract(n, _ONE)), _ONE), n)
    divides, leaves = relation(remainder, "<", _ONE), relation(remainder, ">", _ZERO)
    yield "prime", True, (relation(n, ">=", _TWO), divides)
    yield "composite", True, (relation(n, ">=", number(4)), leaves)
    yield "prime", False, (Formula(Head.OR, (relation(n, "<", _TWO), leaves)),)
    yield "composite", False, (Formula(Head.OR, (relation(n, "<", _TWO), divides)),)


def _of_complex(z: Formula) -> Iterator[_Statement]:
    real, nonreal = call("re", z), relation(call("im", z), "!=", _ZERO)
    # The equation serves proofs, and the inequality steers the choice of points.
    yield "imaginary", True, (relation(real, "=", _ZERO), relation(call("abs", real), "<=", _ZERO), nonreal)
    yield "real", False, (nonreal,)
    yield "zero", False, (relation(z, "!=", _ZERO),)


def _refusal(letter: Any, declared: dict[str, Any], honoured: dict[str, Any]) -> Inexpressible:
    missing = {fact: value for fact, value in declared.items() if honoured.get(fact) != value}
    remedy = "leave it out, and put what the claim needs of it in assuming"
    if declared.get("commutative") is False:
        missing, remedy = {"commutative": False}, "if it stands for a matrix, use a MatrixSymbol"
    elif isinstance(letter, sympy.FunctionClass):
        remedy = "declare a function only real or positive, and put what else the claim needs of it in assuming"
    elif _may_be_infinite(declared) or declared.get("infinite"):
        missing = missing if declared.get("infinite") else declared
        remedy = "symbols are finite: declare it real, positive or the like, and write oo or a Limit for infinity"
    named = ", ".join(f"{fact}={value}" for fact, value in chief_facts(missing).items())
    return Inexpressible(f"cannot check {described(letter)}: {named} is not supported; {remedy}")
