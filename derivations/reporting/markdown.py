"""Prose and formulas as GitHub's Markdown wants them."""

import re
from typing import Any

from latex2mathml.symbols_parser import convert_symbol

from derivations.reporting import wording
from derivations.reporting.latex import for_github
from derivations.reporting.pages import environment
from derivations.reporting.plain import harmless, one_line

# GitHub charges a formula 1, and 1 more for each brace. Past these sums it shows only "Unable to render expression".
_PAGE_BUDGET, _FORMULA_BUDGET = 2000, 1000
_FORMULA = re.compile(r"\$`(?P<inline>[^`\n]*)`\$|^```math\n(?P<display>.*)\n```$", re.MULTILINE)
_PLAIN_TOKEN = re.compile(r"([_^]?)(?:\{([A-Za-z\d,+-]+)\}|(\\[A-Za-z]+|[A-Za-z\d]))|([-+=/(),.' ])")
_PLAIN_SIGNS = (r"\times", r"\pm", r"\in", r"\to", r"\sim", r"\ne", r"\leq", r"\geq", r"\infty", r"\partial")
_SPELT = {"-": "−", "'": "′", r"\lt": "<", r"\gt": ">", r"\le": "≤", r"\ge": "≥"}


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


def within_budget(page: str) -> str:
    """If GitHub would give up on the page, simple formulas become text, and then the last of the others source."""
    if sum(_cost(formula) for formula in _FORMULA.finditer(page)) > _PAGE_BUDGET:
        page = _FORMULA.sub(lambda formula: _as_text(formula["inline"] or "") or formula[0], page)
    spent, unset = 0, set()
    for formula in sorted(_FORMULA.finditer(page), key=lambda formula: formula.lastgroup == "inline"):
        if _cost(formula) > _FORMULA_BUDGET or spent + _cost(formula) > _PAGE_BUDGET:
            unset.add(formula.start())
        else:
            spent += _cost(formula)
    return _FORMULA.sub(lambda formula: _as_source(formula[0]) if formula.start() in unset else formula[0], page)


def _cost(formula: re.Match[str]) -> int:
    return 1 + formula[0].count("{")


def _as_source(formula: str) -> str:
    return formula.strip("$").replace("```math", "```latex")


def _as_text(latex: str) -> str | None:
    """A row of letters, numbers and signs with plain scripts, in Unicode. None for anything more."""
    if _PLAIN_TOKEN.sub("", latex):
        return None
    written = ""
    for script, group, atom, sign in _PLAIN_TOKEN.findall(latex):
        typed = group or atom or sign
        shown = _SPELT.get(typed, typed)
        if shown.startswith("\\"):
            number = convert_symbol(typed)
            # Accents and roots have a symbol too, but need their argument under it.
            if not number or not (chr(int(number, 16)).isalpha() or typed in _PLAIN_SIGNS):
                return None
            shown = chr(int(number, 16))
        shown = re.sub(r"[^\W\d]+", r"*\g<0>*", text(shown.replace("-", "−")))
        written += {"_": f"<sub>{shown}</sub>", "^": f"<sup>{shown}</sup>"}.get(script, shown)
    return written.replace("**", "")


_MARKDOWN = environment()
_MARKDOWN.filters.update(text=text, prose=prose, display=display, code=code)


def render_markdown(template: str, **values: Any) -> str:
    return within_budget(re.sub(r"\n{3,}", "\n\n", _MARKDOWN.get_template(template).render(values)).strip() + "\n")
