"""Where a formula can be edited, and what an edit is. Its cost says how unlikely a slip it undoes."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from derivations.checking.structure import EXPECTATIONS, varied
from derivations.formula.tree import Formula, Head

_WITHOUT_VALUE = frozenset(
    {Head.RELATION, Head.AND, Head.OR, Head.MEMBER, Head.TUPLE, Head.UNSTATED, Head.DOTS, Head.DISTRIBUTION}
    | {Head.NUMBER_SET, Head.INTERVAL, Head.FINITE_SET, Head.OPAQUE}
)
RANGED = (Head.INTEGRAL, Head.SUM, Head.PRODUCT, Head.BRACKET)
OPERATORS = frozenset({*RANGED, *EXPECTATIONS, Head.REGION_INTEGRAL, Head.LIMIT, Head.DERIVATIVE, Head.ANTIDERIVATIVE})


@dataclass(frozen=True)
class Site:
    """A node in its place."""

    node: Formula
    parent: Site | None = None
    position: int = 0
    bound: tuple[Formula, ...] = ()  # the variables in scope
    operator: Formula | None = None  # the outermost sum, integral, derivative or expectation that it stands under

    @property
    def within(self) -> Head | None:
        return self.parent.node.head if self.parent else None

    @property
    def is_index(self) -> bool:
        return self.within is Head.INDEXED and self.position > 0

    @property
    def is_place(self) -> bool:
        """Whether it says where, as a bound, index or argument does, so that 0 is as good a value as any."""
        places = (*RANGED, Head.LIMIT, Head.AT, Head.INDEXED, Head.APPLY, Head.RELATION)
        return self.within in (Head.CALL, Head.TUPLE) or (self.within in places and self.position > 0)

    def replaced(self, new: Formula) -> Formula:
        """The whole formula with `new` here. All else is shared, so it need not be compiled again."""
        return self.parent.replaced(self.in_parent(new)) if self.parent else new

    def in_parent(self, new: Formula, parent: Formula | None = None) -> Formula:
        """The parent, or a node of the same frame, with `new` in this position."""
        assert self.parent
        parent = parent or self.parent.node
        args = list(parent.args)
        args[self.position] = new
        return Formula(parent.head, tuple(args), parent.name, parent.span)

    def ancestors(self) -> Iterator[Site]:
        """This site, and all that enclose it, from the inside out."""
        site: Site | None = self
        while site:
            yield site
            site = site.parent


class Edit(NamedTuple):
    site: Site
    new: Formula
    kind: str
    cost: float
    weak: bool = False


@dataclass(frozen=True)
class Vocabulary:
    """What the claim has to offer in place of a wrong letter."""

    letters: tuple[Formula, ...]
    functions: tuple[Formula, ...]  # the letters that take an index or an argument
    has_arrays: bool
    arrays: frozenset[str] = frozenset()


def sites(site: Site) -> Iterator[Site]:
    """Every node that stands for a value."""
    node = site.node
    if node.head not in _WITHOUT_VALUE:
        yield site
    operator = site.operator or (node if node.head in OPERATORS else None)
    for position, arg in enumerate(node.args):
        is_name = position == 0 and node.head in (Head.APPLY, Head.PRIME, Head.INVERSE)
        is_name = is_name or (position == 0 and node.head is Head.INDEXED and arg.head is Head.SYMBOL)
        if not is_name and not (position > 0 and any(arg is variable for variable in varied(node)[:position])):
            bound = site.bound + node.bound if position == 0 else site.bound
            yield from sites(Site(arg, site, position, bound, operator))


type Editor = Callable[[Site, Vocabulary], Iterator[Edit]]
