"""What is known of the letters when a formula is given its meaning, and the choices that are still left."""

from dataclasses import dataclass
from enum import StrEnum, auto

from derivations.formula.tree import Formula


class Ambiguity(StrEnum):
    """Notation with two meanings. A `Choice` of each kind names the subject given here."""

    CALL = auto()  # a(b + c): a call or a product; the symbol
    SUPERSCRIPT = auto()  # h^l, x^{(2)}, A^T, x^*, V^i: a power, transpose or derivative, or a label; the superscript
    SUBSCRIPT = auto()  # x_n: an index or a label; the letter
    INVERSE = auto()  # f^{-1}(x): the inverse function or the reciprocal; the function
    CONSTANT = auto()  # e, i, j, \pi, I: the constant or a variable; the letter
    KNOWN_FUNCTION = auto()  # \Gamma(x), \psi(x), B(a, b), E[X], P(A), \delta_{ij}: ours or theirs; the letter
    DIFFERENTIAL = auto()  # d in dx, \Delta x, \delta x: one quantity or a product; the letter
    LOG_BASE = auto()  # \log: natural, or the base given as the subject, "2" or "10"
    SLASH = auto()  # a/2b: whether b is in the denominator; no subject
    ARGUMENT = auto()  # \ln 2 \pi, \sin(x)^2, \sin x/2: how far the argument reaches; what follows it, in a word
    SUM_SCOPE = auto()  # \sum_i a_i + b: whether b is in the term; the kind of operator, in a word
    MIXED_NUMBER = auto()  # 3\frac12: a product or a sum; no subject
    COMMA = auto()  # 1,500: thousands or a decimal comma; no subject
    PRIME = auto()  # x', \dot{x}: a derivative or another symbol; the symbol
    BAR = auto()  # \bar{z}: another symbol or the conjugate; the symbol
    CANCEL = auto()  # \cancel{x}: x, or struck out; no subject
    DEGREES = auto()  # \sin 30: radians or degrees; no subject
    OPERATION = auto()  # f * g, a \times b, \langle x \rangle: arithmetic, or another operation; the sign


@dataclass(frozen=True, order=True)
class Choice:
    ambiguity: Ambiguity
    subject: str = ""


@dataclass(frozen=True)
class Context:
    """Symbols are named as in the tree. What is stated here is no longer offered as a choice."""

    functions: frozenset[str] = frozenset()
    variables: frozenset[str] = frozenset()  # known to be neither functions nor constants
    indices: frozenset[str] = frozenset()
    matrices: frozenset[str] = frozenset()  # vectors too
    imaginary: frozenset[str] = frozenset()  # letters whose square is -1
    flipped: frozenset[Choice] = frozenset()  # the choices to take the other way
    complex: frozenset[str] = frozenset()  # a bar or a star on these is the conjugate


@dataclass(frozen=True)
class Interpretation:
    formulas: tuple[Formula, ...]
    choices: dict[Choice, str]  # each one met, with the way it was taken, in words: "$a(…)$ is a product"
