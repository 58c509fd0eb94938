"""What an author's arguments must be, with messages that name the usual mistakes."""

import re
import textwrap
from contextlib import suppress
from decimal import Decimal
from typing import Any

import sympy

from derivations.errors import DerivationsError, Inexpressible
from derivations.formula.conversion import from_sympy
from derivations.formula.tree import Head
from derivations.verdict import Figure, Series

_CONDITIONS = (Head.RELATION, Head.AND, Head.OR, Head.MEMBER, Head.DISTRIBUTED, Head.PROPERTY)
_STYLES = ("line", "dashed", "points", "area", "band")
# What Python makes of \alpha, \beta, \frac, \varphi, \theta and \rho outside a raw string.
_LOST_BACKSLASH = re.compile(r"[\a\b\f\v]|(?<![\n\t])[\t\r](?=[a-z])")
_TYPED_DIGITS = 12  # a decimal with more was computed, and so rounded


def require(name: str, value: object, kind: Any, wanted: str) -> None:
    if not isinstance(value, kind):
        raise DerivationsError(f"{name} must be {wanted}, not {textwrap.shorten(repr(value), 80, placeholder='…')}")


def require_each(name: str, values: Any, kind: Any, wanted: str) -> None:
    require(name, values, list | tuple, "a list")
    for value in values:
        require(f"each of {name}", value, kind, wanted)


def require_one_of(name: str, value: object, choices: Any) -> None:
    if value not in tuple(choices):
        raise DerivationsError(f"{name} must be one of {', '.join(choices)}, not {value!r}")


def require_text(name: str, text: Any) -> None:
    require(name, text, str, "text")
    if lost := _LOST_BACKSLASH.search(text):
        raise DerivationsError(f"{name} holds the control character {lost[0]!r}: write LaTeX in a raw string, r'...'")


def require_exact(expression: Any) -> None:
    """A rounded factor would make a true claim false in its sixteenth digit."""
    for number in expression.atoms(sympy.Float):
        if len("".join(map(str, Decimal(str(number)).as_tuple().digits)).strip("0")) > _TYPED_DIGITS:
            raise DerivationsError(
                f"{number} is a rounded float: write Rational(1, 3) for 1/3, and take pi and sqrt from SymPy"
            )


def require_relation(statement: Any) -> None:
    if isinstance(statement, bool | sympy.logic.boolalg.BooleanAtom):
        raise DerivationsError(
            f"the statement became {statement} before it could be checked: "
            "write derivations.Equal(a, b) or Eq(a, b, evaluate=False), and for a < b write Lt(a, b, evaluate=False)"
        )
    require("a statement", statement, sympy.Rel, "a SymPy relation, such as Equal(a, b) or a < b")
    with suppress(Inexpressible):  # told when it is checked
        for side in statement.args:
            # The checker allows for the rounding of a side that is just a number with a decimal point.
            if not side.is_Float or "." not in repr(from_sympy(side)):
                require_exact(side)


def require_condition(assumption: Any) -> None:
    if isinstance(assumption, bool):
        raise DerivationsError(f"an assumption became {assumption}: write Equal(a, b) for == and Ne(a, b) for !=")
    require("each of assuming", assumption, sympy.Basic, "a SymPy condition, such as Equal(a, b) or a < b")
    if assumption is sympy.false:
        raise DerivationsError("one of assuming is false, given how its symbols were declared")
    with suppress(Inexpressible):  # told when a claim needs it
        if from_sympy(assumption).head not in _CONDITIONS:
            raise DerivationsError(f"each of assuming must be a condition, not {assumption}")
    require_exact(assumption)


def require_figure(figure: Any) -> None:
    require("the result of each of figures", figure, Figure, "a Figure")
    for part in ("name", "caption", "x_label", "y_label"):
        require_text(f"a figure's {part}", getattr(figure, part))
    for scale in ("x_scale", "y_scale"):
        require_one_of(scale, getattr(figure, scale), ("linear", "log"))
    require_each("a figure's series", figure.series, Series, "a Series")
    for series in figure.series:
        require_text("a series' label", series.label)
        require_one_of("a series' style", series.style, _STYLES)
        bounds = (series.lower, series.upper) if series.style == "band" or len(series.lower) else ()
        if any(len(values) != len(series.x) for values in (series.y, *bounds)):
            raise DerivationsError(f"the series {series.label!r} needs one y, and in a band two bounds, for each x")
