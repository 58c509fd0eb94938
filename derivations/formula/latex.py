"""Formulas as LaTeX that reads back as the same tree, given which symbols are functions and which are indices."""

import re
from collections.abc import Callable, Iterable

from derivations.formula import notation
from derivations.formula.distributions import DISTRIBUTIONS
from derivations.formula.functions import FUNCTIONS
from derivations.formula.tree import Formula, Head, number

_CONSTANTS = {"pi": r"\pi", "e": "e", "i": "i", "infinity": r"\infty", "identity": r"\mathbf{I}"}
_COMMANDS = frozenset(
    "exp ln max min gcd sin cos tan cot sec csc arcsin arccos arctan sinh cosh tanh coth arg det".split()  # noqa: SIM905
)
_POWERED_BY_NAME = frozenset({"sin", "cos", "tan", "cot", "sec", "csc", "sinh", "cosh", "tanh", "coth"})
_GREEK_FUNCTIONS = frozenset({"Gamma", "psi", "zeta"})
_INFIX_CALLS = {"mod": r"\bmod", "cross": r"\times", "hadamard": r"\odot", "kronecker_product": r"\otimes"}
_POSTFIX_CALLS = {"factorial": "!", "double_factorial": "!!", "transpose": r"^{\top}", "adjoint": r"^{\dagger}"}
_CALL_TEMPLATES = {
    "sqrt": r"\sqrt{#0}",
    "root": r"\sqrt[{#1}]{#0}",
    "abs": r"\left|#0\right|",
    "floor": r"\left\lfloor #0 \right\rfloor",
    "ceiling": r"\left\lceil #0 \right\rceil",
    "binomial": r"\binom{#0}{#1}",
    "log_base": r"\log_{#1}\left(#0\right)",
    "polygamma": r"\psi^{(#0)}\left(#1\right)",
    "conjugate": r"\overline{(#0)}",
    "kronecker": r"\delta_{#0, #1}",
    "inner": r"\left\langle #0, #1 \right\rangle",
}
_OPAQUE_SIGNS = {name: sign for sign, name in notation.OPAQUE_SIGNS.items()}
_SIGNED = frozenset({Head.NEGATE, Head.PLUS_MINUS})
_LOOSE = _SIGNED | {Head.ADD, Head.RELATION, Head.AND, Head.OR, Head.MEMBER, Head.DISTRIBUTED, Head.PROPERTY}
# These take in whatever is written after them.
_REACHING = frozenset({Head.SUM, Head.PRODUCT, Head.LIMIT, Head.DERIVATIVE})
_INTEGRALS = frozenset({Head.INTEGRAL, Head.ANTIDERIVATIVE, Head.REGION_INTEGRAL})
_NOT_BASES = _REACHING | _INTEGRALS | {Head.MULTIPLY, Head.DIVIDE, Head.POWER, Head.AT, Head.BRACKET, Head.OPAQUE}


def to_latex(formula: Formula) -> str:
    return _PRINTERS[formula.head](formula)


def _bracketed(latex: str, opener: str = "(", closer: str = ")") -> str:
    is_tall = any(sign in latex for sign in (r"\frac", r"\sum", r"\prod", r"\int", r"\begin", r"\binom"))
    return rf"\left{opener}{latex}\right{closer}" if is_tall else f"{opener}{latex}{closer}"


def _operand(formula: Formula, bracket: bool = False) -> str:
    return _bracketed(to_latex(formula)) if bracket or _is_loose(formula) else to_latex(formula)


def _is_loose(formula: Formula) -> bool:
    if formula.head is Head.OPAQUE:
        return formula.name in _OPAQUE_SIGNS or formula.name == notation.DIFFERENTIAL
    return formula.head in _LOOSE or (formula.head is Head.CALL and formula.name in _INFIX_CALLS)


def _list(formulas: Iterable[Formula]) -> str:
    return ", ".join(map(to_latex, formulas))


def _fill(template: str, formula: Formula) -> str:
    return re.sub(r"#(\d)", lambda place: to_latex(formula.args[int(place[1])]), template)


def _base(formula: Formula) -> str:
    """Fit to take a superscript."""
    is_call = formula.head is Head.CALL and (formula.name not in _CALL_TEMPLATES or formula.name == "log_base")
    if formula.head in _NOT_BASES or is_call or (formula.head is Head.PRIME and formula.name == "prime"):
        return _operand(formula, bracket=True)
    latex = _operand(formula)
    named = formula.args[0] if formula.head is Head.INDEXED else formula
    return f"{{{latex}}}" if named.head is Head.SYMBOL and "^" in named.name else latex


def _sum(formula: Formula) -> str:
    pieces = []
    for k, term in enumerate(formula.args):
        bracket = term.has(Head.LIMIT) and _would_take_in(term, formula.args[k + 1 :])
        if term.head in _SIGNED:
            pieces.append(_signed(term, " " if k else "", bracket))
        else:
            pieces.append(("+ " if k else "") + _operand(term, bracket))
    return " ".join(pieces)


def _would_take_in(term: Formula, later: Iterable[Formula]) -> bool:
    """A limit is read as reaching over the later terms that have its variable."""
    variables = {node.args[1].name for node in term.walk() if node.head is Head.LIMIT}
    return any(node.name in variables for other in later for node in other.walk())


def _signed(formula: Formula, space: str = "", bracket: bool = False) -> str:
    sign = "-" + space if formula.head is Head.NEGATE else r"\mp " if formula.name == "-+" else r"\pm "
    return sign + _operand(formula.args[0], bracket)


def _product(formula: Formula) -> str:
    latex, previous = "", ""
    for k, factor in enumerate(formula.args):
        is_last = k == len(formula.args) - 1
        nested = factor.head is Head.MULTIPLY and (formula.name != "dot" or factor.name == "dot")
        reaches = not is_last and (_reaches(factor) or factor.head in _INTEGRALS)
        piece = _operand(factor, nested or reaches or factor.head in (Head.AT, Head.BRACKET))
        if k:
            latex += r" \cdot " if formula.name == "dot" else _between(formula.args[k - 1], previous, piece)
        latex, previous = latex + piece, piece
    return latex


def _reaches(formula: Formula) -> bool:
    while formula.head is Head.MULTIPLY:
        formula = formula.args[-1]
    return formula.head in _REACHING


def _between(left: Formula, before: str, after: str) -> str:
    """Enough to keep two factors from reading as one number, a call or a differential."""
    if after[0].isdigit() or (left.head is Head.NUMBER and re.match(r"\\frac\{\d+\}\{\d+\}", after)):
        return r" \times "
    opens = after.startswith(("(", r"\left(", r"\left["))
    if before in ("d", r"\Delta", r"\delta") or (opens and left.head is not Head.NUMBER and before[-1] != ")"):
        return r" \, "
    return " "


def _call(formula: Formula) -> str:
    name, arguments = formula.name, formula.args
    if name in _CALL_TEMPLATES:
        return _fill(_CALL_TEMPLATES[name], formula)
    if name in _POSTFIX_CALLS:
        return _base(arguments[0]) + _POSTFIX_CALLS[name]
    if name in _INFIX_CALLS:
        return f" {_INFIX_CALLS[name]} ".join(_operand(part, part.head in _NOT_BASES) for part in arguments)
    if name == "norm":
        return _fill(r"\left\|#0\right\|" + ("_{#1}" if arguments[1:] else ""), formula)
    spelling = next(iter(FUNCTIONS[name].spellings if name in FUNCTIONS else ()), name)
    command = "\\" + spelling if spelling in _COMMANDS | _GREEK_FUNCTIONS else rf"\operatorname{{{spelling}}}"
    return command + _bracketed(_list(arguments))


def _power(formula: Formula) -> str:
    base, exponent = formula.args
    if base.head is Head.CALL and base.name in _POWERED_BY_NAME and exponent.head is Head.NUMBER:
        command = "\\" + base.name
        return f"{command}^{{{exponent.name}}}{to_latex(base).removeprefix(command)}"
    return f"{_base(base)}^{{{to_latex(exponent)}}}"


def _indexed(formula: Formula) -> str:
    base, *indices = formula.args
    if base.head is not Head.SYMBOL:
        return f"{_operand(base, bracket=base.head is not Head.APPLY)}_{{{_list(indices)}}}"
    name, last = base.name, ""
    for place in notation.INDEX_PLACES:
        if name.endswith(place) and indices:
            name, last = name.removesuffix(place), place.replace(r"\cdot", to_latex(indices.pop()))
    if not indices:
        return name + last
    return (f"{{{name}}}" if "_" in name else name) + f"_{{{_list(indices)}}}{last}"


def _applied(formula: Formula) -> str:
    function, arguments = formula.args[0], _list(formula.args[1:])
    if function.name in notation.DEFINED_BRACKETS.values():
        return function.name.replace(r"\cdot", arguments)
    return to_latex(function) + _bracketed(arguments)


def _prime(formula: Formula) -> str:
    function, order = formula.args
    count = int(order.name) if order.head is Head.NUMBER and order.name in ("1", "2", "3") else 0
    if formula.name == "dot" and count:
        return rf"\{'d' * count}ot{{{to_latex(function)}}}"
    return _base(function) + ("'" * count or f"^{{({to_latex(order)})}}")


def _derivative(formula: Formula) -> str:
    body, variable, order = formula.args
    d = r"\partial" if formula.name == "partial" else "d"
    raised = "" if order == number(1) else f"^{{{to_latex(order)}}}"
    below = f"{d} {_base(variable)}{raised}"
    if body.head in (Head.SYMBOL, Head.INDEXED):
        return rf"\frac{{{d}{raised} {to_latex(body)}}}{{{below}}}"
    return rf"\frac{{{d}{raised}}}{{{below}}} " + _bracketed(to_latex(body))


def _integral(formula: Formula) -> str:
    body, variables = formula.args[0], formula.args[1:2]
    if formula.head is Head.REGION_INTEGRAL:
        sign, variables = _fill(r"\int_{#1}", formula), formula.args[2:]
    else:
        sign = _fill(r"\int_{#2}^{#3}", formula) if formula.head is Head.INTEGRAL else r"\int"
    integrand = _operand(body, body.head is Head.REGION_INTEGRAL)
    return f"{sign} {integrand}" + "".join(rf" \, d{to_latex(variable)}" for variable in variables)


def _series(formula: Formula) -> str:
    body, index, lower, upper = formula.args
    below = to_latex(index) + ("" if lower.head is Head.UNSTATED else f"={to_latex(lower)}")
    above = "" if upper.head is Head.UNSTATED else f"^{{{to_latex(upper)}}}"
    sign = r"\sum" if formula.head is Head.SUM else r"\prod"
    return f"{sign}_{{{below}}}{above} {_body(body)}"


def _body(body: Formula) -> str:
    return _operand(body, body.head is Head.MULTIPLY and (body.name == "dot" or _reaches(body)))


def _limit(formula: Formula) -> str:
    body, variable, point = formula.args
    target = f"{_base(point)}^{{{formula.name}}}" if formula.name else to_latex(point)
    return rf"\lim_{{{to_latex(variable)} \to {target}}} {_body(body)}"


def _cases(formula: Formula) -> str:
    pairs = zip(formula.args[::2], formula.args[1::2], strict=True)
    rows = r" \\ ".join(f"{to_latex(value)} & {to_latex(condition)}" for value, condition in pairs)
    return rf"\begin{{cases}} {rows} \end{{cases}}"


def _matrix(formula: Formula) -> str:
    rows = r" \\ ".join(" & ".join(map(to_latex, row.args)) for row in formula.args)
    return rf"\begin{{pmatrix}} {rows} \end{{pmatrix}}"


def _conditioned(operator: str, brackets: str) -> Callable[[Formula], str]:
    return lambda formula: operator + _bracketed(r" \mid ".join(map(to_latex, formula.args)), *brackets)


def _distribution(formula: Formula, point: str = "") -> str:
    special = {"normal": r"\mathcal{N}", "uniform": r"\mathcal{U}", "chi_square": r"\chi^{2}"}
    name = special.get(formula.name) or rf"\mathrm{{{DISTRIBUTIONS[formula.name].spellings[0]}}}"
    return name + _bracketed(point + _list(formula.args))


def _connected(word: str) -> Callable[[Formula], str]:
    def latex(formula: Formula) -> str:
        parts = (
            _bracketed(to_latex(arg)) if arg.head in (Head.AND, Head.OR) else to_latex(arg) for arg in formula.args
        )
        return rf" \text{{ {word} }} ".join(parts) or r"\text{otherwise}"

    return latex


def _number_set(formula: Formula) -> str:
    shape = r" \times ".join(map(_operand, formula.args))
    return rf"\mathbb{{{formula.name}}}" + (f"^{{{shape}}}" if shape else "")


def _opaque(formula: Formula) -> str:
    if formula.name in _OPAQUE_SIGNS and len(formula.args) > 1:
        return f" {_OPAQUE_SIGNS[formula.name]} ".join(map(_operand, formula.args))
    if formula.name == notation.WORDS:
        return r"\;".join(map(_operand, formula.args))
    if formula.name == notation.DIFFERENTIAL and len(formula.args) == 1:
        return r"\mathrm{d}" + _operand(formula.args[0], formula.args[0].head is not Head.SYMBOL)
    return rf"\text{{[{formula.name}]}}" + (_bracketed(_list(formula.args)) if formula.args else "")


_PRINTERS: dict[Head, Callable[[Formula], str]] = {
    Head.NUMBER: lambda f: f.name,
    Head.SYMBOL: lambda f: f.name,
    Head.CONSTANT: lambda f: _CONSTANTS[f.name],
    Head.INDEXED: _indexed,
    Head.ADD: _sum,
    Head.NEGATE: _signed,
    Head.PLUS_MINUS: _signed,
    Head.MULTIPLY: _product,
    Head.DIVIDE: lambda f: _fill(r"\frac{#0}{#1}", f),
    Head.POWER: _power,
    Head.CALL: _call,
    Head.APPLY: _applied,
    Head.PRIME: _prime,
    Head.INVERSE: lambda f: _base(f.args[0]) + "^{-1}",
    Head.DERIVATIVE: _derivative,
    Head.ANTIDERIVATIVE: _integral,
    Head.INTEGRAL: _integral,
    Head.REGION_INTEGRAL: _integral,
    Head.SUM: _series,
    Head.PRODUCT: _series,
    Head.LIMIT: _limit,
    Head.AT: lambda f: _fill(r"\left. #0 \right|_{#1=#2}", f),
    Head.BRACKET: lambda f: _fill(r"\left[#0\right]_{#1=#2}^{#3}", f),
    Head.UNSTATED: lambda f: "{}",
    Head.DOTS: lambda f: r"\dots",
    Head.ORDER: lambda f: (f.name or "O") + _bracketed(_list(f.args)),
    Head.CASES: _cases,
    Head.MATRIX: _matrix,
    Head.TUPLE: lambda f: _bracketed(_list(f.args)),
    Head.EXPECTATION: _conditioned(r"\mathbb{E}", "[]"),
    Head.VARIANCE: _conditioned(r"\operatorname{Var}", "()"),
    Head.COVARIANCE: lambda f: r"\operatorname{Cov}" + _bracketed(_list(f.args)),
    Head.PROBABILITY: _conditioned(r"\Pr", "()"),
    Head.DISTRIBUTION: _distribution,
    Head.DENSITY: lambda f: _distribution(f.args[1], to_latex(f.args[0]) + "; "),
    Head.RELATION: lambda f: _fill(f"#0 {notation.RELATION_SIGNS[f.name]} #1", f),
    Head.AND: _connected("and"),
    Head.OR: _connected("or"),
    Head.MEMBER: lambda f: _fill(r"#0 \in #1", f),
    Head.NUMBER_SET: _number_set,
    Head.INTERVAL: lambda f: _bracketed(_list(f.args), *f.name),
    Head.FINITE_SET: lambda f: _bracketed(_list(f.args), r"\{", r"\}"),
    Head.DISTRIBUTED: lambda f: _fill(r"#0 \sim #1", f),
    Head.PROPERTY: lambda f: rf"{_list(f.args)} \text{{ {f.name}}}",
    Head.OPAQUE: _opaque,
}
