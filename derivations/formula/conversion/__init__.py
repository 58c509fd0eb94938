"""Formulas to and from SymPy. Expressions are built node by node, so no text is ever evaluated."""

from derivations.formula.conversion.conditions import conditions_of
from derivations.formula.conversion.conventions import with_sympy_meaning
from derivations.formula.conversion.letters import latex_name
from derivations.formula.conversion.nodes import Node, embed, node
from derivations.formula.conversion.reading import from_sympy
from derivations.formula.conversion.writing import to_sympy

__all__ = ["Node", "conditions_of", "embed", "from_sympy", "latex_name", "node", "to_sympy", "with_sympy_meaning"]
