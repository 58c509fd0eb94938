r"""What LaTeX does not typeset as it stands: comments, verbatim text, pictures and \iffalse."""

import re
from typing import Literal, NamedTuple

from derivations.reading.formats.extents import Extents

_CODE = "verbatim|Verbatim|lstlisting|minted|alltt|pycode|sageblock|sagesilent|Sinput|Soutput"
_UNSEEN = "comment|filecontents|tikzpicture|tikzcd|picture|pspicture|asy|asydef|circuitikz|xy|CD"
_HIDING = re.compile(
    r"%.*|\\(?:[\\%]"
    rf"|begin ?\{{(?:(?P<code>(?:{_CODE})\*?)|(?P<unseen>(?:{_UNSEEN})\*?))\}}"
    r"|(?:url|href|path|nolinkurl)\{[^{}\n]*\}"
    r"|(?:verb\*?|lstinline(?:\[[^]\n]{0,80}\])?|mintinline\{\w+\})(?P<inline>\{[^}\n]{0,200}\}|(?P<mark>[^\sA-Za-z]).{0,200}?(?P=mark))"
    r"|(?P<aliased>let\s*\\[A-Za-z@]+\s*=?\s*\\iffalse)"
    r"|(?P<skip>iffalse(?![A-Za-z])|if0(?!\w))|(?P<last>end ?\{document\}|endinput(?![A-Za-z])))"
)
# \iff and the tests of ifthen and etoolbox, which take a group, have no \fi.
_CONDITIONAL = re.compile(r"%.*|\\[\\%]|\\(?:(if(?!f(?![A-Za-z]))[A-Za-z@]*)(?![A-Za-z@]|\s*\{)|(fi|else)(?![A-Za-z]))")


class Hidden(NamedTuple):
    start: int
    end: int
    kind: Literal["comment", "code", "unseen", "unclosed"]


def hide(text: str) -> tuple[str, list[Hidden]]:
    """The text with blanks for all that is hidden, and what was."""
    extents, found, pieces = Extents(text), [], []
    position = copied = 0
    while match := _HIDING.search(text, position):
        position = match.end()
        if hidden := _hidden_at(match, extents):
            found.append(hidden)
            position = hidden.end
            # A comment takes its line's end with it, so that a line of comment does not end a paragraph.
            if hidden.kind == "comment" and not re.match(r"\n[ \t]*\n|\Z", text[position : position + 80]):
                position += 1
            # A diagram in a formula is a term, and must leave the side unread rather than shorter.
            stand_in = r"\picture" if match["unseen"] not in (None, "comment") else ""
            pieces += [text[copied : hidden.start], stand_in.ljust(position - hidden.start)]
            copied = position
    return "".join([*pieces, text[copied:]]), found


def _hidden_at(match: re.Match[str], extents: Extents) -> Hidden | None:
    start, end = match.span()
    if match[0][0] == "%":
        return Hidden(start, end, "comment")
    if name := match["code"] or match["unseen"]:
        closer = extents.search(rf"\\end ?\{{{re.escape(name)}\}}", end)
        if closer is None:
            return Hidden(start, len(extents.text), "unclosed")
        return Hidden(start, closer.end(), "code" if match["code"] else "unseen")
    if match["skip"]:
        skipped = _end_of_branch(extents.text, end)
        return Hidden(start, skipped or len(extents.text), "unseen" if skipped else "unclosed")
    if match["last"] and not extents.text[extents.text.rfind("\n", 0, start) + 1 : start].count("\\if"):
        return None if extents.text.startswith("}", end) else Hidden(start, len(extents.text), "unseen")
    return Hidden(start, end, "unseen") if match["inline"] else None


def _end_of_branch(text: str, start: int) -> int | None:
    depth = 1
    for match in _CONDITIONAL.finditer(text, start):
        depth += bool(match[1]) - (match[2] == "fi")
        if not depth or (depth == 1 and match[2] == "else"):
            return match.end()
    return None
