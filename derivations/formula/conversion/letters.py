"""Which letters are the same. SymPy tells them apart by class and assumptions, and a formula only by name.

So an expression is first read with a tag on each name, and `untagged` then settles the names.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

import sympy
from sympy.core.function import AppliedUndef

from derivations.errors import Inexpressible
from derivations.formula.tree import Formula, Head, fresh_symbol, symbol

_TAG = "\0"


@lru_cache(maxsize=4096)
def latex_name(name: str) -> str:
    r"""The canonical LaTeX of a SymPy name: `sigma_b` is `\sigma_{b}`, and `xbar` is `\bar{x}`."""
    return sympy.latex(sympy.Symbol(name))


def is_random(part: Any) -> bool:
    """Without `isinstance`, since importing sympy.stats takes as long as importing SymPy."""
    return str(type(part).__module__).startswith("sympy.stats") and hasattr(part, "pspace")


def letter_of(part: Any) -> Any:
    """The symbol, sequence, function, matrix or random variable that this very node names, if any."""
    if isinstance(part, AppliedUndef):
        return part.func
    if is_random(part) and part.symbol.is_Indexed and hasattr(part.pspace, "process"):
        return part.pspace.process[0]  # stands for all its draws
    if isinstance(part, sympy.Idx):
        return None if not part.label.is_Symbol else part if part.args[1:] else part.label
    return part if isinstance(part, sympy.Symbol | sympy.MatrixSymbol | sympy.IndexedBase) or is_random(part) else None


def declared_facts(letter: Any) -> dict[str, Any]:
    """Its assumptions, with all that SymPy deduces from them."""
    if isinstance(letter, sympy.FunctionClass):
        return {fact: value for fact, value in letter._kwargs.items() if fact != "nargs" and value is not None}
    return dict(_label(letter).assumptions0 | letter.assumptions0)


def _label(letter: Any) -> Any:
    is_wrapped = isinstance(letter, sympy.Idx | sympy.IndexedBase | sympy.Indexed) or is_random(letter)
    return _label(letter.args[0]) if is_wrapped else letter


def name_of(letter: Any) -> str:
    name = latex_name(_label(letter).name)
    return fresh_symbol(name, frozenset()).name if isinstance(_label(letter), sympy.Dummy) else name


def tagged(letter: Any) -> Formula:
    parts = () if isinstance(letter, sympy.FunctionClass) else letter.args
    index = getattr(_label(letter), "dummy_index", None)
    identity = type(letter).__name__, _label(letter).name, index, parts, sorted(declared_facts(letter).items())
    return symbol(f"{name_of(letter)}{_TAG}{identity}")


def parts_of(expression: Any) -> Iterator[Any]:
    """Every node, but not the label, shape or distribution inside a letter."""
    traversal = sympy.preorder_traversal(expression)
    for part in traversal:
        yield part
        if letter_of(part) is not None and not isinstance(part, AppliedUndef):
            traversal.skip()
            if is_random(part) and part.symbol.is_Indexed:
                yield from parts_of(part.key)


def free_letters(expression: Any, formula: Formula) -> list[Any]:
    """Those of the expression that are free in `formula`, its tagged reading."""
    letters = dict.fromkeys(letter for part in parts_of(expression) if (letter := letter_of(part)) is not None)
    return [letter for letter in letters if tagged(letter).name in formula.symbols]


def untagged(formula: Formula) -> Formula:
    """With plain names. A bound variable is renamed where another letter in its scope is written alike."""

    def apart(node: Formula) -> Formula:
        scope = node.args[: 2 if node.head is Head.REGION_INTEGRAL else 1]
        for variable in node.bound:
            others = {name for part in scope for name in part.symbols if _TAG in name} - {variable.name}
            if plain_name(variable.name) in map(plain_name, others):
                taken = frozenset(plain_name(part.name) for part in formula.walk()) | frozenset(map(plain_name, others))
                fresh = renamed(variable, fresh_symbol(plain_name(variable.name), taken).name)
                end = len(scope) + len(node.bound)
                scoped = (part.substitute({variable.name: fresh}) for part in node.args[:end])
                return apart(node.with_args(*scoped, *node.args[end:]))
        return node

    return formula.transform(apart).transform(lambda node: symbol(plain_name(node.name)) if _TAG in node.name else node)


def plain_name(name: str) -> str:
    return name.partition(_TAG)[0]


def renamed(variable: Formula, name: str) -> Formula:
    return symbol(f"{name}{_TAG}{variable.name}")


def require_distinct_names(letters: Iterable[Any]) -> None:
    """The checker keeps x, x[k] and x(t) apart, but not two of one kind, nor a matrix and its namesakes."""
    spelled: dict[str, list[Any]] = {}
    for letter in letters:
        for other in spelled.setdefault(name_of(letter), []):
            is_matrix = any(isinstance(each, sympy.MatrixSymbol) for each in (letter, other))
            if tagged(letter) != tagged(other) and (is_matrix or _kind(letter) == _kind(other)):
                raise Inexpressible(
                    f"{described(other)} and {described(letter)} differ in SymPy but are written alike; "
                    "use one of them throughout, or rename one"
                )
        spelled[name_of(letter)].append(letter)


def _kind(letter: Any) -> tuple[bool, bool]:
    return isinstance(letter, sympy.FunctionClass), isinstance(letter, sympy.IndexedBase)


def described(letter: Any) -> str:
    """As it might have been declared."""
    if is_random(letter):
        return f"the random variable {letter} ~ {getattr(letter.pspace, 'distribution', 'no distribution')}"
    kind = "Function" if isinstance(letter, sympy.FunctionClass) else type(letter).__name__
    sizes = letter.args[1:] if isinstance(letter, sympy.Idx | sympy.MatrixSymbol) else ()
    facts = [] if sizes else [f"{fact}={value}" for fact, value in chief_facts(declared_facts(letter)).items()]
    return f"{kind}({', '.join([repr(_label(letter).name), *map(str, sizes), *facts])})"


def consequences(facts: dict[str, Any]) -> dict[str, Any]:
    return sympy.Symbol("_", **facts).assumptions0


def chief_facts(facts: dict[str, Any]) -> dict[str, Any]:
    """Few of the facts, from which the rest follow."""
    chief: dict[str, Any] = {}
    for fact in sorted(facts, key=lambda fact: (-len(consequences({fact: facts[fact]})), len(fact), fact)):
        if consequences(chief).get(fact) != facts[fact]:
            chief[fact] = facts[fact]
    return chief
