"""Prose and formulas as GitHub's Markdown wants them."""

import re
from typing import Any

from derivations.reporting import wording
from derivations.reporting.latex import for_github
from derivations.reporting.pages import environment
from derivations.reporting.plain import harmless, one_line


def text(words: str) -> str:
    """Plain text on one line, in which nothing is markup."""
    escaped = re.sub(r"[\\`*_\[\]<>|~&#]", r"\\\g<0>", one_line(words))
    # GitHub looks for mathematics after the backslashes are gone.
    return escaped.replace("$", "<span>$</span>")


def prose(words: str) -> str:
    """Mathematics goes between $` and `$, the one form in which Markdown leaves its underscores and stars alone."""
    pieces = wording.MATHEMATICS.split(words.strip())
    for k, piece in enumerate(pieces):
        if k % 2 == 0:
            pieces[k] = text(piece)
            continue
        # GitHub sees mathematics only after a space or a bracket, and not before a letter.
        before = " " if pieces[k - 1][-1:] not in " (" or (k > 1 and not pieces[k - 1]) else ""
        after = " " if pieces[k + 1][:1].isalnum() else ""
        pieces[k] = f"{before}$`{for_github(harmless(piece)) or '{}'}`${after}"
    return re.sub(r"^(\d*)([-+=]|(?<=\d)[.)](?= ))", r"\1\\\2", "".join(pieces))


def display(latex: str) -> str:
    return f"```math\n{for_github(harmless(latex))}\n```"


def code(words: str) -> str:
    return f"`{one_line(words).replace('`', ' ')}`"


_MARKDOWN = environment()
_MARKDOWN.filters.update(text=text, prose=prose, display=display, code=code)


def render_markdown(template: str, **values: Any) -> str:
    return re.sub(r"\n{3,}", "\n\n", _MARKDOWN.get_template(template).render(values)).strip() + "\n"
