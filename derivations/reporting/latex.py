"""An author's LaTeX, rewritten into the part of the language that both latex2mathml and GitHub typeset well."""

import re

_BRACED = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
_ATOM = r"[A-Za-z0-9]|\\(?:alpha|beta|gamma|delta|epsilon|theta|lambda|mu|pi|sigma|tau|omega|partial|infty|top)"
_TOKEN = re.compile(r"\\(?:begin|end)\{[A-Za-z*]+\}|\\[A-Za-z]+|\\.|.", re.DOTALL)
_LAYOUTS = {
    **dict.fromkeys(("align", "alignat", "alignedat", "flalign", "split", "eqnarray", "IEEEeqnarray"), "aligned"),
    **dict.fromkeys(("gather", "multline", "multlined"), "gathered"),
    "dcases": "cases",
}
_WRAPPERS = ("equation", "displaymath", "math", "subequations", "dmath")
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"(\\.)|%[^\n]*", r"\1"),
        (r"(?<!\\)\\(?:\s|$)", "~"),
        (r"\\\\\*?(\[\s*-?[\d.]+\s*[a-z]{2}\s*\])?", r"\\\\ "),
        (r"\\(begin|end)\s+\{", r"\\\1{"),
        (r"(\\begin\{(?:alignat|alignedat|IEEEeqnarray)\*?\})\s*\{[^{}]*\}", r"\1"),
        (r"(\\begin\{(?:aligned|gathered|array)\})\[[tbc]\]", r"\1"),
        # Links, styles and colours are the page's business, and labels have nothing to show.
        (rf"\\(?:label|href|class|cssId|style|color|textcolor|require|vspace)\*?\s*(?:\[\w*\])?{_BRACED}", " "),
        (r"\\(?:nonumber|notag|qed|qedhere|displaybreak|allowbreak|ensuremath|protect|mathclap|shoveleft)\b", " "),
        (r"\\tag\*?\s*\{([^{}]*)\}", r"\\qquad\\text{(\1)}"),
        (r"\\(?:eqref|ref|cref)\s*\{([^{}]*)\}", r"\\text{(\1)}"),
        (rf"\\(?:short)?intertext\s*({_BRACED})", r"\\\\ &\\text\1\\\\ "),
        (r"\\(?:mbox|hbox|textnormal|textrm|textup)(?![A-Za-z])", r"\\text"),
        (r"\\pmod\s*(\{[^{}]*\}|\w)", r"\\quad(\\mathrm{mod}~\1)"),
        (r"\\(?:nicefrac|sfrac)(?![A-Za-z])", r"\\tfrac"),
        (r"\\arg(?![A-Za-z])", r"\\operatorname{arg}"),
        (rf"\\cancelto\s*({_BRACED})\s*({_BRACED})", r"{\\cancel\2}^\1"),
        (r"\\bm(?![A-Za-z])", r"\\boldsymbol"),
        (r"\\(?:mathds|mathbbm)(?![A-Za-z])", r"\\mathbb"),
    )
]
_WORDS = re.compile(rf"(\\text(?:bf|it|sf|tt)?)\s*({_BRACED})")
_LONE_ARGUMENTS = [
    re.compile(rf"({before})\{{({_ATOM})\}}")
    for before in (
        rf"\\[dt]?frac{_BRACED}",
        r"\\[dt]?frac|[_^]|\\(?:sqrt|bar|hat|tilde|dot|vec|math(?:bb|bf|cal|rm)|boldsymbol)",
    )
]


def tidy(latex: str) -> str:
    """The same mathematics on one line, with every alignment as `aligned` or `gathered`."""
    for pattern, replacement in _REWRITES:
        latex = pattern.sub(replacement, latex)
    latex = _WORDS.sub(_flat_words, latex)
    return " ".join(_relaid(_TOKEN.findall(latex)).split())


def _flat_words(match: re.Match[str]) -> str:
    """Words and the mathematics among them, side by side and no longer nested."""
    pieces = re.split(r"(?<!\\)\$|\\[()]", match[2][1:-1])
    pieces[::2] = [f"{match[1]}{{{re.sub(r'[{}]', '', words)}}}" if words else "" for words in pieces[::2]]
    return f"{{{' '.join(pieces)}}}" if len(pieces) > 1 else pieces[0]


def _relaid(tokens: list[str]) -> str:
    written: list[str] = []
    # The environments and groups that are open, and the tabs met so far in the present row of each.
    open_, tabs = ["eqnarray" if re.search(r"&[^&\\]*(\\[a-z]+\s*)?&", "".join(tokens)) else ""], [0]
    bare = set()
    for token in tokens:
        command, _, name = token.rstrip("}*").partition("{")
        if token == "{" or (command == r"\begin" and name not in _WRAPPERS):
            open_.append(name)
            tabs.append(0)
        elif len(open_) > 1 and (token == "}" or (command == r"\end" and name not in _WRAPPERS)):
            del open_[-1], tabs[-1]
        elif token in ("&", r"\\"):
            tabs[-1] = tabs[-1] + 1 if token == "&" else 0
            if tabs[-1] == 2 and open_[-1].endswith("eqnarray"):
                continue
            if len(open_) == 1:
                bare.add(token)
        if name not in _WRAPPERS:
            written.append(f"{command}{{{_LAYOUTS[name]}}}" if name in _LAYOUTS else token)
    if bare:
        layout = "aligned" if "&" in bare else "gathered"
        written = [rf"\begin{{{layout}}}", *written, rf"\end{{{layout}}}"]
    return _without_lone_row("".join(written).strip())


def _without_lone_row(latex: str) -> str:
    """A single row needs no table, and without one it can break across the lines of a narrow page."""
    whole = re.fullmatch(r"\\begin\{(aligned|gathered)\}(.*?)(?:\\\\\s*)?\\end\{\1\}", latex, re.DOTALL)
    if not whole or r"\\" in whole[2] or r"\begin" in whole[2]:
        return latex
    return re.sub(r"(?<!\\)&", " ", whole[2])


def for_github(latex: str) -> str:
    """Without the macros that GitHub refuses, and the characters that its Markdown takes before MathJax sees them."""
    latex = tidy(latex)
    latex = re.sub(rf"\\operatorname\*\s*({_BRACED})", r"\\mathop{\\mathrm\1}", latex)
    latex = re.sub(rf"\\operatorname\s*({_BRACED})", r"\\mathop{\\mathrm\1}\\nolimits ", latex)
    latex = re.sub(rf"\\[hv]?phantom\s*{_BRACED}", "{}", latex)
    spelt = {"|": r"\vert ", r"\|": r"\Vert ", "<": r"\lt ", ">": r"\gt ", "`": "'", "$": "", r"\$": r"\textdollar "}
    # Words keep their signs, in a full-width form that means nothing to Markdown.
    latex = _WORDS.sub(lambda words: words[0].translate(str.maketrans("|<>", "｜＜＞")), latex)
    latex = re.sub(r"(?<=\\begin\{array\})\{[^{}]*\}", lambda columns: columns[0].replace("|", ""), latex)
    latex = "".join(spelt.get(token, token) for token in _TOKEN.findall(latex))
    return " ".join(_without_needless_braces(latex).split())


def _without_needless_braces(latex: str) -> str:
    """GitHub charges a page for each of its braces."""
    for pattern in _LONE_ARGUMENTS:
        latex = pattern.sub(lambda lone: f"{lone[1]} {lone[2]} ", latex)
    return re.sub(r"(\\[A-Za-z]+ (?=[A-Za-z]))|(\\text\w*\{[^{}]*\})|(?<=[_^]) | +(?=[_^{}),])", r"\1\2", latex)
