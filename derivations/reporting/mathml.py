"""LaTeX as MathML that is safe to embed. A formula that cannot be converted is shown as source."""

import html
import re
from collections.abc import Iterator
from functools import lru_cache
from xml.etree.ElementTree import Element

import nh3
from latex2mathml.converter import convert_to_element
from markupsafe import Markup

from derivations.limits import FORMULA_CHARACTERS
from derivations.reporting.latex import tidy
from derivations.reporting.plain import harmless
from derivations.reporting.typography import lines, polish

_ELEMENTS = {
    *("math", "mrow", "mi", "mn", "mo", "mtext", "mspace", "mfrac", "msqrt", "mroot", "mstyle", "mphantom"),
    *("msub", "msup", "msubsup", "munder", "mover", "munderover", "mtable", "mtr", "mtd", "menclose"),
}
_ATTRIBUTES = {
    *("displaystyle", "scriptlevel", "mathvariant", "linethickness", "accent", "notation", "columnalign", "width"),
    *("stretchy", "symmetric", "form", "lspace", "rspace", "minsize", "maxsize", "movablelimits", "largeop"),
}
_UNBROKEN = 40  # characters of an inline formula that is kept on one line
_CLASSES = {"mtable": {"aligned", "gathered"}, "mi": {"unknown"}}
_clean = nh3.Cleaner(tags=_ELEMENTS, attributes={"*": _ATTRIBUTES}, allowed_classes=_CLASSES).clean
# latex2mathml would expand these itself, with no bound on the size of the result.
_DEFINITION = re.compile(r"\\(?:(?:re)?new(?:command|environment)|def|DeclareMathOperator)(?![A-Za-z])")
_SIGNS = {r"\sim": "∼", ":=": "≔", "=:": "≕", r"\coloneqq": "≔", r"\not=": "≠"}
_MISDRAWN = re.compile(r"\\(?:sim|coloneqq)(?![A-Za-z])|(?<!\\): ?=|= ?:|\\not ?=")


@lru_cache(maxsize=4096)
def typeset(latex: str, display: bool = False) -> Markup:
    """One `math` element for each stretch between two places where a line may break, since browsers break none."""
    latex = harmless(latex)
    root = _converted(latex)
    if root is None:
        return Markup('<code class="source">{}</code>').format(latex.strip())
    style = ' displaystyle="true"' if display else ""
    stretches = lines(root) if display or len(latex) > _UNBROKEN else [list(root)]
    pieces = ("".join(part for element in stretch for part in _written(element)) for stretch in stretches)
    return Markup(_clean("".join(f"<math{style}><mrow>{piece}</mrow></math>" for piece in pieces)))


def _converted(latex: str) -> Element | None:
    if len(latex) > FORMULA_CHARACTERS or _DEFINITION.search(latex):
        return None
    # The converter knows these two layouts under other names.
    latex = re.sub(r"(?<=\\begin\{)aligned|(?<=\\end\{)aligned", "split", tidy(latex))
    latex = re.sub(r"(?<=\\begin\{)gathered|(?<=\\end\{)gathered", "displaylines", latex)
    latex = _MISDRAWN.sub(lambda typed: _SIGNS[typed[0].replace(" ", "")], latex)
    try:
        root = convert_to_element(latex or "{}")[0]
        polish(root)
    except Exception:  # the converter's errors share no base class, and bad input also trips its indexing
        return None
    return root


def _written(element: Element) -> Iterator[str]:
    # The converter's own writer unescapes all text, and so passes HTML inside \text straight through.
    attributes = "".join(f' {name}="{html.escape(value)}"' for name, value in element.items())
    yield f"<{element.tag}{attributes}>{html.escape(harmless(element.text or ''))}"
    for child in element:
        yield from _written(child)
    yield f"</{element.tag}>"
