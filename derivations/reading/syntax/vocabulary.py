"""The commands and characters that the parser knows, and the one spelling that it keeps for each."""

from derivations.formula.functions import FUNCTIONS
from derivations.reading.syntax.nodes import Level


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def _table(rows: dict[str, str]) -> dict[str, str]:
    return {spelling: canonical for canonical, spellings in rows.items() for spelling in spellings.split()}


_GREEK = (
    "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho varsigma sigma tau "
    "upsilon varphi chi psi omega"
)
_GREEK_CAPITALS = "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
_OTHER_LETTERS = "epsilon vartheta varkappa varpi varrho phi digamma ell hbar aleph wp"
LETTERS = frozenset("\\" + name for name in f"{_GREEK} {_GREEK_CAPITALS} {_OTHER_LETTERS}".split()) | _set(
    r"\top \dagger"
)

SYNONYMS = {
    **{chr(0x3B1 + k): "\\" + name for k, name in enumerate(_GREEK.split())},
    **{char: "\\" + name for char, name in zip("ΓΔΘΛΞΠΣΥΦΨΩ", _GREEK_CAPITALS.split(), strict=True)},
    **{prefix + name: "\\" + name for name in _GREEK_CAPITALS.split() for prefix in ("\\var", "\\Up")},
    **{"\\up" + name: "\\" + name for name in _GREEK.split()},
    **_table(
        {
            **{r"\epsilon": "ϵ", r"\phi": "ϕ", r"\vartheta": "ϑ", r"\mu": "µ", r"\ell": "ℓ", r"\hbar": r"ℏ \hslash"},
            **{"i": r"\imath", "j": r"\jmath", r"\top": r"\intercal ⊤ ᵀ", r"\dagger": r"\dag †", r"\Delta": "∆"},
            **{"-": "− – ‐ ‑ —", r"\pm": "±", r"\mp": "∓", "'": r"′ ’ \prime", "*": r"\ast ∗", r"\%": "%"},
            **{r"\cdot": r"· ⋅ ∙ • ・ \cdotp \centerdot \bullet", r"\times": "×", r"\div": "÷", "/": r"∕ ⁄ \slash"},
            **{r"\circ": "∘", r"\otimes": "⊗", r"\odot": "⊙", r"\oplus": "⊕", r"\cup": "∪", r"\cap": "∩"},
            **{r"\setminus": r"\backslash \smallsetminus ∖", r"\wedge": r"\land ∧", r"\vee": r"\lor ∨"},
            **{"<": r"\lt", ">": r"\gt", r"\le": r"\leq \leqq \leqslant ≤ ≦ ⩽", r"\ge": r"\geq \geqq \geqslant ≥ ≧ ⩾"},
            **{r"\ne": r"\neq ≠", r"\approx": r"≈ ≒ ≃ \simeq \fallingdotseq \approxeq \doteq", r"\equiv": "≡"},
            **{"=": r"\coloneqq \coloneq \eqqcolon \triangleq ≔ ≜", ":": r"\colon", r"\bmod": r"\mod"},
            **{r"\in": "∈", r"\notin": "∉", r"\sim": r"∼ \thicksim", r"\propto": "∝", r"\perp": r"⊥ ⟂ ⫫ \bot \Perp"},
            **{r"\subset": r"⊂ ⊆ \subseteq \subsetneq", r"\supset": r"⊃ ⊇ \supseteq", r"\succ": "≻", r"\mid": "∣"},
            **{r"\to": r"→ \rightarrow \longrightarrow", r"\downarrow": r"\searrow ↓", r"\uparrow": r"\nearrow ↑"},
            **{r"\implies": r"⇒ \Rightarrow \Longrightarrow", r"\iff": r"⇔ \Leftrightarrow \Longleftrightarrow"},
            **{r"\mapsto": r"↦ \longmapsto", r"\trianglelefteq": r"\unlhd"},
            **{r"\leftarrow": r"\gets ←", r"\forall": "∀", r"\exists": "∃", r"\neg": r"\lnot ¬", ",": "、"},
            **{r"\sum": "∑", r"\prod": "∏", r"\int": r"∫ \intop \smallint", r"\iint": "∬", r"\iiint": "∭"},
            **{r"\oint": "∮", r"\partial": "∂", r"\nabla": "∇", r"\infty": r"∞ \infin", r"\sqrt": "√"},
            **{r"\dots": r"… ⋯ ⋮ ⋱ \ldots \cdots \dotsb \dotsc \dotsm \dotsi \dotso \vdots \ddots \hdots"},
            **{r"\emptyset": r"∅ \varnothing", r"\limsup": r"\varlimsup", r"\liminf": r"\varliminf"},
            **{r"\frac": r"\dfrac \tfrac \cfrac \nicefrac \sfrac", r"\binom": r"\dbinom \tbinom"},
            **{r"\cancel": r"\bcancel \xcancel", r"\bar": r"\overline \widebar", r"\hat": r"\widehat"},
            **{r"\tilde": r"\widetilde", r"\vec": r"\overrightarrow", r"\check": r"\widecheck", "\\\\": r"\cr"},
            **{
                "[": r"\lbrack",
                "]": r"\rbrack",
                r"\{": r"\lbrace",
                r"\}": r"\rbrace",
                "(": r"\lparen",
                ")": r"\rparen",
            },
            **{
                r"\langle": "⟨ 〈",
                r"\rangle": "⟩ 〉",
                r"\lfloor": "⌊",
                r"\rfloor": "⌋",
                r"\lceil": "⌈",
                r"\rceil": "⌉",
            },
            **{"|": r"\vert", r"\|": r"\Vert ‖ ∥ \parallel", "^": r"\sp", "_": r"\sb", r"\degree": r"° \textdegree"},
        }
    ),
}

UPRIGHT = r"\mathrm"
FONTS = _table(
    {
        r"\mathbf": r"\mathbf \bm \boldsymbol \pmb \bold \symbf \mathbfit \symbfit",
        r"\mathcal": r"\mathcal",
        r"\mathscr": r"\mathscr",
        r"\mathbb": r"\mathbb \Bbb \mathbbm \mathds",
        r"\mathfrak": r"\mathfrak \frak",
        UPRIGHT: r"\mathrm \operatorname \operatornamewithlimits \mathup \mathtt \mathsf",
        "": r"\mathit \mathnormal",
    }
)
FONT_SWITCHES = {
    r"\bf": r"\mathbf",
    r"\rm": UPRIGHT,
    r"\sf": UPRIGHT,
    r"\tt": UPRIGHT,
    r"\cal": r"\mathcal",
    r"\it": "",
}
TEXTS = _set(r"\text \textrm \textit \textbf \textsf \texttt \textsc \textnormal \textup \mbox \hbox \emph")
UNITS = _set(r"\unit \si \SI \qty \unitfrac")
SPACES = _set(r"\, \; \: \> ~ \quad \qquad \enspace \thinspace \medspace \thickspace \space \enskip") | {"\\ ", "\\\n"}
IGNORED = _set(
    r"\$ \! \/ \- \displaystyle \textstyle \scriptstyle \scriptscriptstyle \limits \nolimits \nonumber \notag \strut "
    r"\mathstrut \negthinspace \negmedspace \negthickspace \allowbreak \nobreak \relax \hline \hfill \tiny \small "
    r"\scriptsize \footnotesize \normalsize \large \Large \LARGE \huge \Huge \protect \qedhere \mathop \mathbin "
    r"\mathrel \mathord \mathopen \mathclose \mathinner \mathpunct \boxed \smash \ensuremath \mathclap \mathllap "
    r"\mathrlap \lefteqn \num \postdisplaypenalty \allowdisplaybreaks"
) | frozenset("\u200b\u2060\u2061\u2062\ufeff")
SKIPS = _set(r"\kern \mkern \hskip \mskip")  # before a bare length
IGNORED_WITH_ARGUMENT = _set(
    r"\color \textcolor \label \tag \phantom \hphantom \vphantom \hspace \vspace \mspace \cline \colorbox \intertext"
)
SIZES = frozenset(f"\\{size}{side}" for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r", "m"))

OPENERS = {
    "(": "(",
    "[": "[",
    r"\{": "{",
    r"\langle": "<",
    r"\lfloor": "⌊",
    r"\lceil": "⌈",
    r"\lvert": "|",
    r"\lVert": "‖",
}
CLOSERS = {
    ")": ")",
    "]": "]",
    r"\}": "}",
    r"\rangle": ">",
    r"\rfloor": "⌋",
    r"\rceil": "⌉",
    r"\rvert": "|",
    r"\rVert": "‖",
}
PAIRS = _set("() [] {} <> ⌊⌋ ⌈⌉ || ‖‖ [) (] .| .] {. |> <|")

ACCENTS = _set(
    r"\bar \hat \tilde \vec \check \breve \acute \grave \mathring \underline \overleftarrow \dot \ddot \dddot"
)
DOT_ACCENTS = {r"\dot": 1, r"\ddot": 2, r"\dddot": 3}
ARITIES = {r"\frac": 2, r"\binom": 2, r"\cancel": 1, r"\cancelto": 2, **dict.fromkeys(ACCENTS, 1)}
BRACES = _set(r"\underbrace \overbrace \underbracket \overbracket")
STACKS = {r"\overset": "^", r"\stackrel": "^", r"\underset": "_"}

INTEGRALS = {r"\int": 1, r"\iint": 2, r"\iiint": 3, r"\oint": 1}
BIG_OPERATORS = _set(
    r"\sum \prod \lim \limsup \liminf \bigcup \bigcap \bigoplus \bigotimes \bigwedge \bigvee \bigsqcup \coprod"
) | set(INTEGRALS)
OPERATORS = BIG_OPERATORS | _set(r"\partial \nabla \infty \dots \emptyset \neg \# \angle \triangle \square \Box")
ADDITIVE = _set(r"+ - \pm \mp")
MULTIPLICATIVE = _set(r"\cdot \times * / \div \circ \otimes \odot \star \circledast")

# Commands that typeset a name, as \sin does.
NAMES = frozenset(
    {name for row in FUNCTIONS.values() for name in row.spellings if name not in ("Gamma", "psi", "zeta", "B")}
    | _set("Pr sup inf lg dim ker deg hom rank argmax argmin Var Cov var cov sinc")
)
# Names that are recognised even when typed as plain letters.
PLAIN_NAMES = (NAMES | _set("lim Corr")) - _set("tg Re Im lg abs")

CONNECTIVES = {
    **dict.fromkeys(("and", "かつ"), ","),
    **dict.fromkeys(("or", "または"), "or"),
    **dict.fromkeys(("if", "for", "when", "where", "for all", "for any", "for every", "with", "whenever"), "if"),
    **dict.fromkeys(("mod",), r"\bmod"),
}
LEVELS = {
    sign: level
    for level, signs in {
        Level.CLAUSE: r"if \forall \exists \implies \iff",
        Level.SEMICOLON: ";",
        Level.GIVEN: r"\mid | \| :",
        Level.OR: "or",
        Level.COMMA: ",",
        Level.RELATION: r"= \ne < > \le \ge \approx \equiv \in \notin \ni \sim \propto \perp \subset \supset "
        r"\succ \prec \succeq \preceq \ll \gg \cong "
        r"\to \downarrow \uparrow \mapsto \leftarrow \leftrightarrow \nmid \lesssim \gtrsim "
        r"\trianglelefteq \triangleleft \twoheadrightarrow \hookrightarrow",
        Level.SET: r"\cup \cap \setminus \oplus \ominus \wedge \vee \sqcup \bmod",
    }.items()
    for sign in signs.split()
}
