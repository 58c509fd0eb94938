"""One formula, from the text between its delimiters to its chains."""

import re
from collections.abc import Sequence

from derivations.limits import FORMULA_CHARACTERS
from derivations.reading.chains import find_chains
from derivations.reading.document import Directive, Mathematics
from derivations.reading.macros import Macros, expand, standard_macros
from derivations.reading.stream import spell
from derivations.reading.tokens import Token, Unreadable, tokenize

_DELIMITED = re.compile(r"\s*(?:\$\$(.*)\$\$|\$(.*)\$|\\\[(.*)\\\]|\\\((.*)\\\))[\s.,]*", re.DOTALL)
_COMMENT = re.compile(r"\\.|(?<=\d)%|%.*")
_COMMAND = re.compile(r"\\[A-Za-z]+")
_DIRECTIVE = re.compile(r"\s*derivations\s*:\s*([\w-]+)(.*)", re.DOTALL | re.IGNORECASE)
_INVISIBLE = re.compile("[\u200b-\u200d\u2060-\u2062\ufeff\u00ad]")


def read_mathematics(latex: str) -> Mathematics:
    """A pasted claim, with or without delimiters."""
    start, end = 0, len(latex)
    if match := _DELIMITED.fullmatch(latex):
        start, end = match.span(match.lastindex or 0)
    content = without_comments(latex[start:end])
    return read_formula(content, start, (0, len(latex)), True, standard_macros(), latex)


def without_comments(latex: str) -> str:
    """Outside a LaTeX file, 25% is more likely meant as it looks."""
    if "%" not in latex:
        return latex
    return _COMMENT.sub(
        lambda match: match[0] if match[0][0] == "\\" or match[0] == "%" else " " * len(match[0]), latex
    )


def read_formula(
    latex: str, offset: int, span: tuple[int, int], display: bool, macros: Macros, source: str
) -> Mathematics:
    """`latex` stands at `offset` in `source`, with blanks in place of comments and markup."""
    if len(latex) > FORMULA_CHARACTERS and len(" ".join(latex.split())) > FORMULA_CHARACTERS:
        failure = Unreadable(f"longer than the limit of {FORMULA_CHARACTERS:,} characters for a formula", *span)
        return Mathematics(*span, display, "", (), failure)
    tokens = tokenize(latex if latex.isascii() else _INVISIBLE.sub(" ", latex), offset)
    if "%" in latex:
        tokens = [token._replace(text=r"\%") if token.text == "%" else token for token in tokens]
    try:
        return mathematics_of(expand(tokens, macros), span, display, source)
    except Unreadable as failure:
        return Mathematics(*span, display, latex.strip(), (), failure)


def mathematics_of(expanded: Sequence[Token], span: tuple[int, int], display: bool, source: str) -> Mathematics:
    return Mathematics(*span, display, spell(expanded), find_chains(expanded, source))


def read_directive(source: str, span: tuple[int, int], inside: tuple[int, int], macros: Macros) -> Directive | None:
    """The directive in a comment, if it holds one. `inside` is the comment without its marks."""
    match = _DIRECTIVE.match(source, *inside)
    if not match:
        return None
    argument = match[2].strip()
    if any(map(macros.is_authors, _COMMAND.findall(argument))):
        argument = read_formula(argument.replace("$", " "), match.start(2), span, False, macros, source).latex
    return Directive(*span, match[1].lower(), argument)
