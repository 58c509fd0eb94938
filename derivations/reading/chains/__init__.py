"""From the tokens of a formula to its chains of relations.

`itemize` names what stands at the top level, `brackets` hides what stands inside brackets, `words` tells remarks from
symbols set in roman type, `structure` lays environments flat, `clauses` cuts a row into statements, and `rows` joins
those that run on over several rows.
"""

from collections.abc import Sequence

from derivations.reading.chains.rows import join_rows
from derivations.reading.chains.sides import side_of
from derivations.reading.chains.structure import structure
from derivations.reading.chains.vocabulary import STRUCTURAL
from derivations.reading.document import Chain
from derivations.reading.tokens import Token


def find_chains(tokens: Sequence[Token], source: str) -> tuple[Chain, ...]:
    """`tokens` are expanded, and their places point into `source`."""
    if STRUCTURAL.isdisjoint([token.text for token in tokens]):
        side = side_of(tokens, source)
        return (Chain((side,)),) if side.tokens else ()
    return join_rows(structure(tokens), source)
