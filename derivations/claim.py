"""What an author asserts."""

from dataclasses import dataclass

from derivations.formula.tree import Formula


@dataclass(frozen=True)
class Claim:
    """`statement`, normally a RELATION, holds wherever all of `assuming` hold and both its sides are defined."""

    statement: Formula
    assuming: tuple[Formula, ...] = ()
