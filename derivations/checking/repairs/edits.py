"""Where a formula can be edited, and what an edit is. Its cost says how unlikely a slip it undoes."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from derivations.checking.structure import varied
from derivations.formula.tree import Formula, Head

_WITHOUT_VALUE = frozenset(
    {Head.RELATION, Head.AND, Head.OR, Head.MEMBER, Head.TUPLE, Head.UNSTATED, Head.DOTS, Head.DISTRIBUTION}
    | {Head.NUMBER_SET, Head.INTERVAL, Head.FINITE_SET, Head.OPAQUE}
)
RANGED = (Head.INTEGRAL, Head.SUM, Head.PRODUCT, Head.BRACKET)


@dataclass(frozen=True)
class Site:
    """A node in its place."""

    node: Formula
    parent: "Site | None" = None
    position: int = 0
    bound: tuple[Formula, ...] = ()  # the variables in scope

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
        if self.parent is None:
            return new
        args = self.parent.node.args
        return self.parent.replaced(self.parent.node.with_args(*args[: self.position], new, *args[self.position + 1 :]))


@dataclass(frozen=True)
class Edit:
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
    for position, arg in enumerate(node.args):
        is_name = position == 0 and node.head in (Head.APPLY, Head.PRIME, Head.INVERSE)
        is_name = is_name or (position == 0 and node.head is Head.INDEXED and arg.head is Head.SYMBOL)
        if not is_name and not (position > 0 and any(arg is variable for variable in varied(node)[:position])):
            yield from sites(Site(arg, site, position, site.bound + node.bound if position == 0 else site.bound))


Editor = Callable[[Site, Vocabulary], Iterator[Edit]]
