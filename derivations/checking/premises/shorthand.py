"""The shorthand of particular fields, spelt out: events, transforms, densities, Dirac's delta and u_{xx}."""

import re
from collections.abc import Callable
from functools import partial

from derivations.checking.premises.dependence import bare_nodes
from derivations.checking.premises.library import standard_definitions
from derivations.checking.structure import (
    EXPECTATIONS,
    ONE,
    TWO,
    ZERO,
    is_equation,
    is_infinite,
    letter_of,
    nodes,
    rewrite,
    symbols_of,
    varied,
)
from derivations.formula.latex import to_latex
from derivations.formula.notation import OPAQUE_SIGNS, OPERATOR
from derivations.formula.tree import (
    Formula,
    Head,
    add,
    call,
    divide,
    fresh_symbol,
    member,
    multiply,
    negate,
    relation,
    symbol,
)

DELTA = symbol(r"\delta")
_JUNCTIONS = {OPAQUE_SIGNS[r"\cup"]: Head.OR, OPAQUE_SIGNS[r"\cap"]: Head.AND}
_COMPLEMENT = re.compile(r"\\bar\{([A-W])\}|([A-W])\^\{[cC]\}")
_SUBSCRIPTED = re.compile(r"(\\?[A-Za-z]+)_\{(?:\\mathrm\{([a-z]+)\}|([a-z]|(?:\\[a-z]+ ?)+))\}")
_FIELDS = ("u", "f", "g", "w", "z", r"\phi", r"\varphi", r"\psi")


def without_shorthand(formulas: list[Formula]) -> list[Formula]:
    """The statement comes first, and the assumptions after it."""
    heads = {node.head for node in nodes(formulas)}
    if Head.PROBABILITY in heads and not any(fact.args and fact.args[0].head is Head.OPAQUE for fact in formulas[1:]):
        formulas = [rewrite(formula, _with_events) for formula in formulas]
    if Head.PROPERTY in heads:
        formulas = _with_parities(formulas)
    if Head.OPAQUE in heads and len(formulas) > 1:
        formulas = _with_densities_named(_with_transforms(formulas))
    if Head.APPLY in heads:
        formulas = _without_named_arguments(formulas)
        formulas = _with_arguments(_with_unit_mass(formulas + standard_definitions(formulas)))
        if DELTA.name not in symbols_of(fact.args[0] for fact in formulas[1:] if is_equation(fact)):
            formulas = [form.transform(_sifted) if DELTA.name in form.symbols else form for form in formulas]
    return _with_partial_derivatives(formulas) if len(formulas) > 1 else formulas


def _with_events(node: Formula) -> Formula | None:
    return node.with_args(*map(_event, node.args)) if node.head is Head.PROBABILITY else None


def _event(node: Formula) -> Formula:
    """An event that is only a letter happens where that letter is positive."""
    if node.head is Head.OPAQUE and node.name in _JUNCTIONS:
        return Formula(_JUNCTIONS[node.name], tuple(map(_event, node.args)))
    if node.head is Head.OPAQUE and node.name == OPAQUE_SIGNS[r"\setminus"]:
        return Formula(Head.AND, (_event(node.args[0]), _complement(_event(node.args[1]))))
    if node.head is Head.POWER and node.args[1] in (symbol("c"), symbol("C")):
        return _complement(_event(node.args[0]))
    if node.head is Head.SYMBOL and (match := _COMPLEMENT.fullmatch(node.name)):
        return _complement(symbol(match[1] or match[2]))
    return node.with_args(*map(_event, node.args)) if node.head in (Head.AND, Head.OR, Head.TUPLE) else node


def _complement(event: Formula) -> Formula:
    if event.head in (Head.AND, Head.OR):
        return Formula(Head.OR if event.head is Head.AND else Head.AND, tuple(map(_complement, event.args)))
    if event.head is Head.SYMBOL:
        return relation(event, "<=", ZERO)
    return Formula(Head.OPAQUE, (event,), "the complement of an event")


def _with_transforms(formulas: list[Formula]) -> list[Formula]:
    """L{f(t)} = ∫ f(t) e^{-st} dt defines the transform of any expression in t."""
    for fact in formulas[1:]:
        left, body = fact.args if is_equation(fact) else (ZERO, ZERO)
        if (left.head, left.name, len(left.args)) != (Head.OPAQUE, OPERATOR, 2) or body.has(Head.OPAQUE):
            continue
        operator, general = left.args
        rest = rewrite(body, lambda node: ZERO if node == general else None)  # noqa: B023
        is_pattern = general.head is Head.APPLY and all(part.head is Head.SYMBOL for part in general.args)
        if is_pattern and rest != body and general.args[0].name not in rest.symbols:
            put_in = partial(_transformed, operator, general, body)
            formulas = [formula.transform(put_in) for formula in formulas if formula is not fact]
    return formulas


def _transformed(operator: Formula, general: Formula, body: Formula, node: Formula) -> Formula:
    if (node.head, node.name, node.args[:-1]) != (Head.OPAQUE, OPERATOR, (operator,)):
        return node
    if not symbols_of(general.args[1:]) <= node.symbols and node.args[1].symbols:
        return node
    return rewrite(body, lambda part: node.args[1] if part == general else None)


def _with_densities_named(formulas: list[Formula]) -> list[Formula]:
    """p(x | y) and its kin become plain letters, where equations relate all of them that the statement has."""
    bar = OPAQUE_SIGNS[r"\mid"]
    values = [node for node in nodes(formulas) if node.head is Head.APPLY]
    densities = {node.args[0] for node in values if any(part.name == bar for part in node.args[1:])}
    terms = {node for node in values if node.args[0] in densities}
    related = terms.intersection(nodes(filter(is_equation, formulas[1:])))
    moving = symbols_of(variable for node in nodes(formulas) for variable in varied(node))
    is_averaged = any(node.head in EXPECTATIONS for node in nodes(formulas))
    if not terms or terms != related or moving & symbols_of(terms) or is_averaged:
        return formulas
    return [rewrite(formula, lambda node: symbol(to_latex(node)) if node in terms else None) for formula in formulas]


def _with_parities(formulas: list[Formula]) -> list[Formula]:
    """A letter that is never applied to anything is even or odd as an integer is."""
    functions = {letter_of(node) for node in nodes(formulas) if node.head in (Head.APPLY, Head.PRIME)}
    result = formulas[:1]
    for fact in formulas[1:]:
        is_parity = fact.head is Head.PROPERTY and fact.name in ("even", "odd")
        if is_parity and fact.symbols.isdisjoint({*functions, "f", "g"}):
            for subject in fact.args:
                result.append(member(subject, "Z"))
                remainder = call("mod", subject, TWO)
                result.append(relation(remainder, "<", ONE) if fact.name == "even" else relation(remainder, ">", ZERO))
        else:
            result.append(fact)
    return result


def _without_named_arguments(formulas: list[Formula]) -> list[Formula]:
    """Beside a definition of y(t), y(t = 1) is y(1)."""
    lefts = (fact.args[0] for fact in formulas[1:] if is_equation(fact) and fact.args[0].head is Head.APPLY)
    parameters = {left.args[0]: left.args for left in lefts if all(arg.head is Head.SYMBOL for arg in left.args)}

    def plain(node: Formula) -> Formula:
        names = parameters.get(node.args[0], ()) if node.head is Head.APPLY else ()
        if len(names) != len(node.args):
            return node
        pairs = zip(node.args, names, strict=True)
        return node.with_args(
            *(arg.args[1] if is_equation(arg) and arg.args[0] == name else arg for arg, name in pairs)
        )

    is_named = any(node.head is Head.APPLY and node.has(Head.RELATION) for node in nodes(formulas))
    return [formula.transform(plain) for formula in formulas] if is_named else formulas


def _with_arguments(formulas: list[Formula]) -> list[Formula]:
    """F' = f holds at every argument, and defines f, which leaves F free to be any function."""
    functions = {letter_of(node) for node in nodes(formulas) if node.head is Head.APPLY and len(node.args) == 2}
    defined = {fact.args[0].args[0] for fact in formulas[1:] if is_equation(fact) and fact.args[0].head is Head.APPLY}
    variable = fresh_symbol("x", symbols_of(formulas))

    def applied(node: Formula) -> Formula | None:
        return Formula(Head.APPLY, (node, variable)) if letter_of(node) else None

    def spelt_out(fact: Formula) -> Formula:
        if not is_equation(fact) or not fact.has(Head.PRIME):
            return fact
        if all(side.head in (Head.SYMBOL, Head.PRIME) for side in fact.args) and fact.symbols <= functions:
            fact = rewrite(fact, applied)
        left, right = fact.args
        is_primitive = left.head is right.head is Head.APPLY and left.args[0].head is Head.PRIME
        is_free = is_primitive and right.args[0].head is Head.SYMBOL and right.args[0] not in defined
        return fact.with_args(right, left) if is_free and letter_of(left) != letter_of(right) else fact

    return [formulas[0], *map(spelt_out, formulas[1:])]


def _with_unit_mass(formulas: list[Formula]) -> list[Formula]:
    """A function whose integral is 1 is any function, divided by its own integral."""
    defined = {fact.args[0].args[0] for fact in formulas[1:] if is_equation(fact) and fact.args[0].head is Head.APPLY}
    for k, fact in enumerate(formulas):
        mass = fact.args[0] if k and is_equation(fact) and fact.args[1] == ONE else ZERO
        density = mass.args[0] if mass.head is Head.INTEGRAL else ZERO
        if density.head is not Head.APPLY or density.args[1:] != mass.args[1:2] or density.args[0] in defined:
            continue
        others = [node for node in nodes(formulas[1:]) if node.head is Head.INTEGRAL and node is not mass]
        if density.args[0].head is Head.SYMBOL and not any(relation(node, "=", ONE) in formulas for node in others):
            shape = density.with_args(symbol(rf"\tilde{{{density.args[0].name}}}"), mass.args[1])
            scaled = relation(density, "=", divide(shape, mass.with_args(shape, *mass.args[1:])))
            return [*formulas[:k], scaled, *formulas[k + 1 :]]
    return formulas


def _sifted(node: Formula) -> Formula:
    """An integral or a sum of g(t) δ(t - a) is g(a), if a lies in the range, whose ends count."""
    if node.head not in (Head.INTEGRAL, Head.SUM) or Head.UNSTATED in (bound.head for bound in node.args):
        return node
    body, variable, lower, upper = node.args
    factors = list(_flat(body))
    spikes = [factor for factor in factors if DELTA.name in factor.symbols]
    if len(spikes) != 1 or spikes[0].args[:-1] != (DELTA,) or spikes[0].head is not Head.APPLY:
        return node
    argument = spikes[0].args[1]
    terms = argument.args if argument.head is Head.ADD else (argument,)
    moving = [term for term in terms if variable.name in term.symbols]
    if moving not in ([variable], [negate(variable)]):
        return node
    rest = add(*(term for term in terms if term not in moving))
    place = negate(rest) if moving == [variable] else rest
    value = multiply(*(factor for factor in factors if factor is not spikes[0])).substitute({variable.name: place})
    ends = [relation(a, "<=", b) for a, b in ((lower, place), (place, upper)) if not (is_infinite(a) or is_infinite(b))]
    return Formula(Head.CASES, (value, Formula(Head.AND, tuple(ends)), ZERO, Formula(Head.AND))) if ends else value


def _flat(product: Formula) -> tuple[Formula, ...]:
    return tuple(part for arg in product.args for part in _flat(arg)) if product.head is Head.MULTIPLY else (product,)


def _with_partial_derivatives(formulas: list[Formula]) -> list[Formula]:
    """Where u is given as a function of several variables, u_{xt} is its derivative by two of them."""
    matches = list(filter(None, map(_SUBSCRIPTED.fullmatch, sorted(symbols_of(formulas)))))
    fields = dict(filter(None, map(_field, formulas[1:]))) if matches else {}
    for match in matches:
        variables = list(map(symbol, re.findall(r"\\[a-z]+|[a-z]", match[2] or match[3])))
        if (field := fields.get(match[1])) and set(variables) <= set(field[1]):
            formulas = [rewrite(formula, _as_derivative(symbol(match[0]), *field, variables)) for formula in formulas]
    return formulas


def _field(fact: Formula) -> tuple[str, tuple[Formula, tuple[Formula, ...]]] | None:
    """The letter that the fact makes a function of several variables, with its general value and those variables."""
    if not is_equation(fact):
        return None
    left, right = fact.args
    value = right if right.head is Head.APPLY and right.args[0] == left else left
    if value.head is Head.APPLY and len(value.args) > 2 and all(arg.head is Head.SYMBOL for arg in value.args):
        return value.args[0].name, (value, value.args[1:])
    variables = {node for node in bare_nodes(right) if node.head is Head.SYMBOL and node.name in "xyzt"}
    if left.head is Head.SYMBOL and left.name in _FIELDS and len(variables) > 1:
        return left.name, (left, tuple(variables))
    return None


def _as_derivative(
    name: Formula, value: Formula, parameters: tuple[Formula, ...], variables: list[Formula]
) -> Callable[[Formula], Formula | None]:
    slope = value
    for variable in variables:
        slope = Formula(Head.DERIVATIVE, (slope, variable, ONE), "partial")

    def rule(node: Formula) -> Formula | None:
        if node.head is not Head.APPLY or node.args[0] != name:
            return slope if node == name else None
        if value.head is not Head.APPLY or len(node.args) != len(value.args):
            return Formula(Head.OPAQUE, node.args, "a derivative whose arguments are not known")
        pairs = zip(parameters, node.args[1:], strict=True)
        return slope.substitute({parameter.name: place for parameter, place in pairs if parameter != place})

    return rule
