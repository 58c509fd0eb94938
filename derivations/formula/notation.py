"""Spellings that the printer writes and the reader reads."""

RELATION_SIGNS = {"=": "=", "!=": r"\ne", "<": "<", "<=": r"\le", ">": ">", ">=": r"\ge", "approx": r"\approx"}
SIGN_WORDS = {"positive": ">", "negative": "<", "nonnegative": ">=", "nonpositive": "<=", "nonzero": "!="}

# The names of OPAQUE nodes that stand between their parts, by their signs.
OPAQUE_SIGNS = {
    r"\cup": "a union",
    r"\cap": "an intersection",
    r"\setminus": "a difference of sets",
    r"\sqcup": "a disjoint union",
    r"\oplus": "a direct sum",
    r"\ominus": "a circled minus",
    r"\wedge": "a wedge",
    r"\vee": "a join",
    r"\circ": "a composition",
    "*": "a convolution",
    r"\star": "a star product",
    r"\circledast": "a circular convolution",
    r"\mid": "a conditional",
    r"\|": "a divergence",
    ":": "a ratio or range",
    r"\notin": "an exclusion from a set",
    r"\subset": "a subset",
    r"\supset": "a superset",
    r"\sim": "a likeness",
    r"\propto": "a proportionality",
    r"\to": "an arrow",
    r"\mapsto": "a mapping",
    r"\leftarrow": "an assignment",
    r"\implies": "an implication",
    r"\iff": "an equivalence",
}
DIFFERENTIAL = "a differential"
OPERATOR = "an operator"  # (operator, *operands)
WORDS = "a quantity with words or a unit"
BY_EXPRESSION = "a derivative by an expression"  # (body, expression, order)
GRADIENT, DIVERGENCE, CURL, LAPLACIAN = "a gradient", "a divergence of a field", "a curl", "a Laplacian or Hessian"
DEFINED_BRACKETS = {"[]": r"[\cdot]", "{}": r"\{\cdot\}"}  # the names of the functions that an author may make of them

# A sequence whose last index is written elsewhere than as a plain subscript has one of these at the end of its name.
RAISED_INDEX = r"^{\cdot}"
RAISED_BRACKETED_INDEX = r"^{(\cdot)}"
BRACKETED_INDEX = r"_{(\cdot)}"
INDEX_PLACES = (RAISED_INDEX, RAISED_BRACKETED_INDEX, BRACKETED_INDEX)
