"""The parts of an encoded derivation. They record what a page says, and never whether it is right."""

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

import sympy
from numpy.random import Generator
from numpy.typing import ArrayLike
from sympy.core.function import AppliedUndef

from derivations.checking.statistics import STATISTICS
from derivations.encoding.notation import Equal, Expression, Observable
from derivations.encoding.requirements import (
    require,
    require_condition,
    require_each,
    require_exact,
    require_one_of,
    require_relation,
    require_text,
)
from derivations.errors import DerivationsError
from derivations.verdict import Figure
from derivations.verified import Grade, Remark

type Point = Mapping[Expression, Any]
_WRITTEN: ContextVar[set[tuple[str, int]]] = ContextVar("written")


def _caller() -> tuple[str, int]:
    """The file and line at which an entry is being written."""
    frame = sys._getframe()
    while frame.f_back and frame.f_globals.get("__name__") in (__name__, "dataclasses"):
        frame = frame.f_back
    return frame.f_code.co_filename, frame.f_lineno


@contextmanager
def claims_written() -> Iterator[set[tuple[str, int]]]:
    """The origin of every claim made meanwhile, so that one which no derivation holds can be missed."""
    origins: set[tuple[str, int]] = set()
    token = _WRITTEN.set(origins)
    try:
        yield origins
    finally:
        _WRITTEN.reset(token)


def require_assumptions(assumptions: Any) -> None:
    require("assuming", assumptions, list | tuple, "a list")
    for assumption in assumptions:
        if not isinstance(assumption, Definition):
            require_condition(assumption)


@dataclass(frozen=True)
class Simulation:
    """An experiment that measures a claim's left side. The prediction is always computed from its right side.

    At each point of `at`, `experiment(rng, **premises)` returns independent samples, with every SymPy expression among
    the premises made a number. `given` defines what the claim leaves general, such as an unknown function.
    """

    description: str
    experiment: Callable[..., ArrayLike]
    premises: Mapping[str, Any] = field(default_factory=dict)
    _: KW_ONLY
    at: Sequence[Point] = ({},)
    statistic: str = "mean"
    given: Sequence[Definition] = ()
    allowance: Expression = 0
    allowance_for: str = ""

    def __post_init__(self) -> None:
        require_text("a simulation's description", self.description)
        require("the experiment", self.experiment, Callable, "a function")
        require("premises", self.premises, Mapping, "a dictionary of the experiment's arguments")
        require_each("at", self.at, Mapping, "a dictionary from symbols to numbers")
        require_each("given", self.given, Definition, "a Definition")
        require_each("the keys in at", [key for point in self.at for key in point], sympy.Symbol, "a symbol")
        if not self.at:
            raise DerivationsError("at must hold at least one point")
        require_one_of("statistic", self.statistic, STATISTICS)
        if self.allowance != 0 and not self.allowance_for:
            raise DerivationsError("an allowance needs its reason: add allowance_for='...'")


@dataclass(frozen=True)
class Correction:
    """What a claim should say. It is checked if the claim is refuted. `weight` puts it ahead of others of its grade."""

    statement: Expression
    _: KW_ONLY
    why: str = ""
    grade: Grade = Grade.WRONG_RESULT
    weight: int = 0

    def __post_init__(self) -> None:
        require_relation(self.statement)
        require_text("why", self.why)
        require("grade", self.grade, Grade, "a derivations.Grade")
        require("weight", self.weight, int, "an integer")


@dataclass(frozen=True, kw_only=True)
class Entry:
    """`line` is a line of the source, or a first and last; `printed` is the formula there, in LaTeX."""

    title: str = ""
    line: int | tuple[int, int] | None = None
    printed: str = ""
    remarks: Sequence[str | Remark] = ()
    figures: Sequence[Callable[[Generator], Figure]] = ()
    origin: tuple[str, int] = field(default_factory=_caller, repr=False, compare=False)

    def __post_init__(self) -> None:
        require_relation(self.relation)
        require_text("title", self.title)
        require_text("printed", self.printed)
        require_each("remarks", self.remarks, str | Remark, "text or a Remark")
        for remark in self.all_remarks:
            require_text("a remark", remark.text)
            require("a remark's grade", remark.grade, Grade | None, "a derivations.Grade")
        require_each("figures", self.figures, Callable, "a function from a random generator to a Figure")
        match self.line:
            case None:
                pass
            case int(first) if first >= 1:
                pass
            case (int(first), int(last)) if 1 <= first <= last:
                pass
            case _:
                raise DerivationsError(f"line must be a number from 1, or a pair (first, last), not {self.line!r}")

    @property
    def relation(self) -> Expression:
        raise NotImplementedError

    @property
    def all_remarks(self) -> tuple[Remark, ...]:
        return tuple(Remark(remark) if isinstance(remark, str) else remark for remark in self.remarks)

    @property
    def lines(self) -> tuple[int, int]:
        line = self.line or self.origin[1]
        return (line, line) if isinstance(line, int) else (line[0], line[1])


@dataclass(frozen=True)
class Definition(Entry):
    """Gives a symbol, a function `f(t)` or a term `z[k]` its meaning throughout a derivation."""

    name: Expression
    value: Expression

    def __post_init__(self) -> None:
        super().__post_init__()
        require_exact(self.relation)

    @property
    def relation(self) -> Expression:
        require("what is defined", self.name, sympy.Symbol | sympy.Indexed | AppliedUndef, "a symbol, f(t) or z[k]")
        return Equal(self.name, self.value)


@dataclass(frozen=True)
class Model(Entry):
    """An equation that the source sets up and does not assert. It is listed, and nothing rests on it."""

    statement: Expression

    @property
    def relation(self) -> Expression:
        return self.statement


@dataclass(frozen=True)
class Claim(Entry):
    """A relation that the source asserts. One that is `open` is checked too, but may stay undecided."""

    statement: Expression
    _: KW_ONLY
    assuming: Sequence[Expression | Definition] = ()
    correction: Correction | None = None
    simulation: Simulation | None = None
    open: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        require_assumptions(self.assuming)
        require("correction", self.correction, Correction | None, "a Correction")
        require("simulation", self.simulation, Simulation | None, "a Simulation")
        if self.simulation and self.statement.rel_op != "==":
            raise DerivationsError("a simulation measures the left side of an equation, and this claim is not one")
        if self.simulation and self.statement.rhs.has(Observable):
            raise DerivationsError("a simulation measures the left side of an equation: put the Observable there")
        _WRITTEN.get(set()).add(self.origin)

    @property
    def relation(self) -> Expression:
        return self.statement

    @property
    def result(self) -> Expression:
        """The right side, as corrected if it has been: what later lines should build on."""
        return (self.correction or self).statement.rhs


class Derivation:
    """A section of a report. Each claim takes from `assuming` and the section's definitions those that bear on it.

    `indices` are the letters that are checked for an index out of place.
    """

    def __init__(
        self,
        title: str,
        *entries: Entry,
        introduction: str = "",
        assuming: Sequence[Expression | Definition] = (),
        indices: Sequence[Expression] = (),
    ) -> None:
        require_text("a derivation's first argument, its title,", title)
        require_text("introduction", introduction)
        require_each("a derivation's entries", entries, Entry, "a Claim, Definition or Model")
        require_assumptions(assuming)
        require_each("indices", indices, sympy.Symbol | sympy.Idx, "a symbol")
        if not entries:
            raise DerivationsError(f"the derivation {title!r} has no entries")
        self.title, self.entries, self.introduction, self.indices = title, entries, introduction, indices
        self.assuming = (*assuming, *(entry for entry in entries if isinstance(entry, Definition)))
        names = [item.name for item in self.assuming if isinstance(item, Definition)]
        if twice := [name for name in names if names.count(name) > 1]:
            raise DerivationsError(f"{twice[0]} is defined twice in {title!r}: make one of them a Claim")


class Article:
    """Derivations that check one text. `source` is its name, and `sha256` the digest of the version that was read."""

    def __init__(
        self, title: str, *derivations: Derivation, introduction: str = "", source: str = "", sha256: str = ""
    ) -> None:
        for name, text in {"title": title, "introduction": introduction, "source": source, "sha256": sha256}.items():
            require_text(f"an article's {name}", text)
        require_each("an article's parts", derivations, Derivation, "a Derivation")
        self.title, self.derivations, self.introduction = title, derivations, introduction
        self.source, self.sha256 = source, sha256
