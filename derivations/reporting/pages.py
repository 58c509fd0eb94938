"""The templates that the report, the audit page and the notebook share. Whatever they are given is escaped."""

from base64 import b64encode
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from derivations.reporting import wording
from derivations.reporting.exhibits import exhibits, figures_in
from derivations.reporting.mathml import typeset
from derivations.reporting.plain import harmless
from derivations.verdict import Verdict
from derivations.version import __version__

# A verdict is told by its sign and its name. Colour only repeats them.
SIGNS = {
    Verdict.REFUTED: "✗",
    Verdict.DOUBTED: "?",
    Verdict.PROVED: "✓",
    Verdict.SUPPORTED: "≈",
    Verdict.UNDECIDED: "○",
    Verdict.STATED: "•",
    Verdict.UNREAD: "∅",
}


def prose(text: str) -> Markup:
    """Fractions within fractions are set at full size, as they could not be read at the size of the text."""
    return Markup().join(
        typeset(piece, display=piece.count(r"\frac") > 1) if k % 2 else escape(harmless(piece))
        for k, piece in enumerate(wording.MATHEMATICS.split(text))
    )


def environment(**options: Any) -> Environment:
    made = Environment(
        loader=PackageLoader("derivations.reporting"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        **options,
    )
    made.globals.update(wording=wording, exhibits=exhibits, figures_in=figures_in, SIGNS=SIGNS, version=__version__)
    made.filters.update(sentence=wording.sentence, statement=wording.statement, paragraphs=_paragraphs)
    return made


def _paragraphs(text: str) -> list[str]:
    return [paragraph for paragraph in text.split("\n\n") if paragraph.strip()]


def _font(name: str) -> str:
    return b64encode(files("derivations.reporting").joinpath("fonts", f"{name}.woff2").read_bytes()).decode()


def _shown(value: object) -> object:
    return harmless(value) if type(value) is str else value


_HTML = environment(autoescape=True, finalize=_shown)
_HTML.filters.update(prose=prose, typeset=typeset, font=_font)


def render_html(template: str, **values: Any) -> str:
    return _HTML.get_template(template).render(values)
