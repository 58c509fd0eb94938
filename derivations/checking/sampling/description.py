"""Points and values as plain text, exact wherever they are, so that a reader can repeat a counterexample."""

import re

from flint import acb, arb, fmpq

from derivations.checking.evaluation.arithmetic import Value
from derivations.checking.evaluation.balls import infinite_sign, may_be_zero
from derivations.checking.evaluation.compiler import Scope
from derivations.checking.evaluation.matrices import Identity, Matrix
from derivations.checking.sampling.arrays import Indices, Terms
from derivations.checking.sampling.functions import Instance
from derivations.checking.sampling.laws import Distributed, Tabulated
from derivations.formula.tree import Formula, Head

DIGITS = 8
_TERMS_SHOWN = 40


def show(value: Value, digits: int = DIGITS) -> str:
    if type(value) is fmpq:
        return str(value) if value.height_bits() < 54 else show(arb(value), digits)
    if type(value) is acb:
        real, imaginary = show(value.real, digits), show(value.imag, digits)
        return real if imaginary == "0" else f"{real} + {imaginary}i".replace("+ -", "- ").removeprefix("0 + ")
    if isinstance(value, Identity):
        return f"{show(value.scale, digits)} I".removeprefix("1 ")
    if isinstance(value, Matrix):
        rows = [", ".join(show(entry, digits) for entry in row) for row in value.rows]
        return f"({', '.join(rows)})" if value.shape[1] == 1 else f"[[{'], ['.join(rows)}]]"
    if sign := infinite_sign(value):
        return "∞" if sign > 0 else "-∞"
    if may_be_zero(value):
        return "0"
    mantissa, marker, exponent = value.str(digits, radius=False, more=True).partition("e")
    return (mantissa.rstrip("0").rstrip(".") if "." in mantissa and value.is_exact() else mantissa) + marker + exponent


def _exactly(value: Value) -> str:
    return str(value) if type(value) is fmpq else show(value, 20)


def _plain(node: Formula, is_operand: bool = False) -> str:
    """Of the few kinds of node that instances are made of."""
    match node.head:
        case Head.ADD:
            text = " + ".join(map(_plain, node.args)).replace("+ -", "- ")
        case Head.NEGATE:
            text = f"-{_plain(node.args[0], node.args[0].head is Head.ADD)}"
        case Head.MULTIPLY | Head.DIVIDE | Head.POWER:
            sign = {Head.MULTIPLY: " ", Head.DIVIDE: "/", Head.POWER: "^"}[node.head]
            return sign.join(_plain(arg, True) for arg in node.args)
        case Head.CALL:
            return f"{node.name}({_plain(node.args[0])})"
        case Head.MATRIX | Head.TUPLE:
            return f"[{', '.join(map(_plain, node.args))}]"
        case _:
            return node.name
    return f"({text})" if is_operand else text


def _term(letter: str, indices: Indices) -> str:
    subject = f"{{{letter}}}" if "_" in letter else letter
    return f"{subject}_{{{','.join(map(str, indices))}}}" if indices else letter


def _entries(letter: str, value: Value) -> dict[str, str]:
    if isinstance(value, Instance):
        return {f"{letter}({', '.join(value.parameters)})": _plain(value.body)}
    if isinstance(value, Terms):
        if value.rule:
            return {f"{letter}_k": value.rule}
        terms = sorted(value.known.items())[:_TERMS_SHOWN]
        return {name: text for k, term in terms for name, text in _entries(_term(letter, k), term).items()}
    if isinstance(value, Tabulated):
        return {
            _term(letter, indices): f"{', '.join(map(_exactly, values))} with probabilities "
            + ", ".join(map(str, table.weights))
            for indices, (table, values) in sorted(value.known.items())
        }
    if isinstance(value, Distributed):
        return {letter: "exponential with rate 1"} if value.is_generic else {}
    return {letter: _exactly(value)}


def describe(scope: Scope) -> dict[str, str]:
    """Each letter's LaTeX and its value. Dependent random variables list their values outcome by outcome."""
    described: dict[str, str] = {}
    for key, value in scope.items():
        if isinstance(key, str):
            is_plain = not isinstance(value, Instance | Terms)
            described |= _entries(key if is_plain else _letter(key), value)
        elif isinstance(key, tuple) and key[1] == "law":
            described |= _entries(key[0], value)
    return described


def _letter(key: str) -> str:
    return re.sub(r"(\[\d+\]|\([·,]+\))+$", "", key)
