"""Formula -> value at a point: one walker over the tree, for balls and for mpmath's numbers alike."""

from derivations.checking.evaluation import algebra, calculus, conditions, derivatives, probability, slicing
from derivations.checking.evaluation.arithmetic import Arithmetic
from derivations.checking.evaluation.compiler import Compiler, Letters

_RULES = algebra.RULES | conditions.RULES | calculus.RULES | derivatives.RULES | slicing.RULES | probability.RULES


def compiler_for(numbers: Arithmetic, letters: Letters) -> Compiler:
    return Compiler(numbers, _RULES, letters)
