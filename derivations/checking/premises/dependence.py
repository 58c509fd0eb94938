"""Letters that are functions without saying so: y in dy/dx or y', and f where f(x) is written elsewhere."""

from collections.abc import Sequence
from dataclasses import replace

from derivations.checking.premises.substitution import (
    UNCLEAR_DERIVATIVE,
    Definition,
    Reach,
    by_chain_rule,
    derivative,
    main_variable,
)
from derivations.checking.structure import is_equation, letter_of, nodes, rewrite, symbols_of, varied
from derivations.formula.tree import Formula, Head, fresh_symbol, symbol

_LETTERED = (Head.APPLY, Head.INDEXED)


def arguments_of(formulas: Sequence[Formula]) -> dict[str, tuple[Formula, ...]]:
    """For each function, the first arguments that it is given that are all plain symbols."""
    found: dict[str, tuple[Formula, ...]] = {}
    for node in nodes(formulas):
        is_plain = node.head is Head.APPLY and all(argument.head is Head.SYMBOL for argument in node.args[1:])
        if is_plain and node.args[0].head in (Head.SYMBOL, Head.PRIME) and (letter := letter_of(node)):
            found.setdefault(letter, node.args[1:])
    return found


def bare_nodes(formula: Formula) -> list[Formula]:
    """Every node but those that are applied to arguments or given indices."""
    if not formula.has(*_LETTERED):
        return list(formula.walk())
    found, stack = [], [formula]
    while stack:
        found.append(node := stack.pop())
        if node.args:
            is_lettered = node.head in _LETTERED and letter_of(node) is not None
            stack += node.args[is_lettered:][::-1]
    return found


def with_primes_as_derivatives(formulas: list[Formula]) -> list[Formula]:
    """y' and (uv)' become derivatives by the variable that the claim suggests."""
    primes = [node for f in formulas if f.has(Head.PRIME) for node in bare_nodes(f) if node.head is Head.PRIME]
    if not primes:
        return formulas
    primed = {letter_of(prime) for prime in primes}
    arguments = arguments_of([*formulas[1:], formulas[0]])
    values = {fact.args[0].name: fact.args[1] for fact in formulas[:0:-1] if is_equation(fact)}
    stated = frozenset(
        variable.name for node in nodes(formulas) if node.head is not Head.SUM for variable in varied(node)
    )
    present = symbols_of(formulas) | stated
    held = symbols_of(
        node.args[1] for node in nodes(formulas) if (node.head, node.name) == (Head.DERIVATIVE, "partial")
    )

    def variable_of(prime: Formula) -> Formula | None:
        subject = prime.args[0]
        usual = tuple(name for name in (("t", "x") if prime.name == "dot" else ("x", "t")) if name not in primed)
        if len(arguments.get(subject.name, ())) == 1:
            return arguments[subject.name][0]
        body = values.get(subject.name, subject) if subject.head is Head.SYMBOL else subject
        if body.head is not Head.INDEXED and body.symbols and body.symbols.isdisjoint(primed):
            names = body.symbols - arguments.keys()
            return main_variable(names, usual) if names else None
        may_be_time = "t" not in present and stated.isdisjoint(held)
        if len(stated - primed) == 1 and "" not in stated and (prime.name != "dot" or may_be_time):
            return symbol(min(stated - primed))
        choices = [name for name in usual[: 1 if prime.name == "dot" else 2] if name in present] or usual
        return symbol(choices[0]) if choices else None

    def rule(node: Formula) -> Formula | None:
        if node.head is Head.APPLY and letter_of(node):
            return node.with_args(node.args[0], *(rewrite(argument, rule) for argument in node.args[1:]))
        if node.head is Head.PRIME and (variable := variable_of(node)):
            return replace(derivative(rewrite(node.args[0], rule), variable, node.args[1]), span=node.span)
        return None

    return [rewrite(formula, rule) for formula in formulas]


def _differentiated(formulas: Sequence[Formula]) -> dict[Formula, dict[str, set[str]]]:
    """Each bare letter or indexed term that is differentiated: by which variables, and totally or partially."""
    found: dict[Formula, dict[str, set[str]]] = {}
    for node in nodes(formulas):
        if node.head is Head.DERIVATIVE and node.args[1].head is Head.SYMBOL:
            subject = node.args[0]
            while subject.head is Head.DERIVATIVE:
                subject = subject.args[0]
            if subject.head is Head.SYMBOL and subject != node.args[1]:
                found.setdefault(subject, {}).setdefault(node.args[1].name, set()).add(node.name)
    return found


def dependent_letters(formulas: Sequence[Formula], defined: frozenset[str], reach: Reach) -> list[Definition]:
    """Definitions such as y = y(x), for the letters that have none."""
    stated = arguments_of([*formulas[1:], formulas[0]])
    bare = {node.name for formula in formulas for node in bare_nodes(formula) if node.head is Head.SYMBOL}
    edges = {name: [argument.name for argument in stated[name]] for name in sorted(bare & stated.keys())}
    differentiated = _differentiated(formulas)

    def sources(name: str, seen: frozenset[str] = frozenset()) -> frozenset[str]:
        direct = (reach(symbol(name)) | frozenset(edges.get(name, ()))) - seen - {name}
        return direct.union(*(sources(other, seen | direct | {name}) for other in direct))

    for subject, variables in differentiated.items():
        if subject.name not in defined and subject.name not in edges:
            edges[subject.name] = [name for name in variables if subject.name not in sources(name)]
    total = frozenset(name for kinds in differentiated.values() for name in kinds if "total" in kinds[name])
    definitions = []
    for letter, names in edges.items():
        kinds = differentiated.get(symbol(letter), {})
        if letter not in stated:
            # In a chain rule, y depends on x only through u, unless both of its derivatives by x are written.
            names = [n for n in names if len(kinds[n]) > 1 or not any(n in sources(other) for other in names)]
        if names and letter not in names:
            body = Formula(Head.APPLY, (symbol(letter), *map(symbol, names)))
            held = frozenset(name for name in total if kinds.get(name) == {"total"})
            definitions.append(Definition(symbol(letter), body, letter, is_generic=True, held_in=held))
    return definitions


def with_dependent_terms(formulas: list[Formula]) -> list[Formula]:
    """x_i in dx_i/dt is a function of t."""
    variables = {
        node.args[0].args[0].name: node.args[1]
        for node in nodes(formulas)
        if node.head is Head.DERIVATIVE and node.args[0].head is Head.INDEXED and node.args[1].head is Head.SYMBOL
        if node.args[0].args[0].head is Head.SYMBOL and node.args[1].name not in node.args[0].symbols
    }

    def rule(node: Formula) -> Formula | None:
        if node.head is Head.APPLY:
            return node.with_args(node.args[0], *(rewrite(argument, rule) for argument in node.args[1:]))
        if node.head is Head.INDEXED and node.args[0].name in variables:
            return Formula(Head.APPLY, (node, variables[node.args[0].name]), span=node.span)
        return None

    return [rewrite(formula, rule) for formula in formulas] if variables else formulas


def without_unclear_derivatives(formulas: list[Formula]) -> list[Formula]:
    """A letter that is differentiated by an indexed term, or by itself in a circle, depends on we know not what."""
    differentiated = _differentiated(formulas)

    def rule(node: Formula) -> Formula | None:
        if node.head is not Head.DERIVATIVE:
            return None
        body, variable, _ = node.args
        reverse = differentiated.get(variable, {}).get(body.name, set()) if body.head is Head.SYMBOL else set()
        return UNCLEAR_DERIVATIVE if "partial" in reverse else None

    return [rewrite(formula, rule) for formula in formulas] if differentiated else formulas


def with_plain_variables(formula: Formula) -> Formula:
    """Derivatives by σ² or by g(x) become derivatives by a symbol, once all definitions are in."""

    def rule(node: Formula) -> Formula | None:
        if node.head is not Head.DERIVATIVE:
            return None if node.has(Head.DERIVATIVE) else node
        body, variable = with_plain_variables(node.args[0]), node.args[1]
        is_lettered = body.head in (Head.SYMBOL, Head.INDEXED, Head.APPLY) and variable.head is not Head.SYMBOL
        if is_lettered and letter_of(variable) not in body.symbols and not variable.symbols <= body.symbols:
            return UNCLEAR_DERIVATIVE
        if body.head is Head.APPLY and variable.head is Head.SYMBOL and variable.name not in body.symbols:
            return UNCLEAR_DERIVATIVE
        if variable.head in (Head.SYMBOL, Head.INDEXED):
            return node.with_args(body, *node.args[1:])
        fresh = fresh_symbol("s", body.symbols)
        opened = rewrite(body, lambda part: fresh if part == variable else None)
        if not (common := opened.symbols & variable.symbols):
            return Formula(Head.AT, (node.with_args(opened, fresh, node.args[2]), fresh, variable))
        if node.name == "partial" and len(variable.symbols) > 1:
            return UNCLEAR_DERIVATIVE
        return by_chain_rule(node, body, variable, common)

    return rewrite(formula, rule)
