"""The signs, layout commands and words that give a formula its structure."""

import re

from derivations.reading.stream import named


def _meaning(**spellings: str) -> dict[str, str]:
    return {sign: meaning for meaning, signs in spellings.items() for sign in signs.split()}


_SPELLINGS = {
    "=": r"= ＝ \equals \xlongequal",
    "!=": r"\ne \neq ≠",
    "<": r"< ＜ \lt \lneq \lneqq",
    ">": r"> ＞ \gt \gneq \gneqq",
    "<=": r"\le \leq \leqq \leqslant ≤ ≦ ⩽",
    ">=": r"\ge \geq \geqq \geqslant ≥ ≧ ⩾",
    "approx": r"\approx \thickapprox \approxeq \simeq \fallingdotseq \risingdotseq ≈ ≃ ≒ ≓",
    ":=": r"\coloneqq \coloneq \Coloneqq \colonequals \triangleq \defeq \eqdef ≔ ≜ ≝",
    "=:": r"\eqqcolon \eqcolon \equalscolon ≕",
    "?=": r"\questeq ≟",
    r"\sim": "∼ ～",
    r"\in": r"∈ \isin",
    r"\notin": "∉",
    r"\equiv": "≡",
    r"\propto": "∝",
    r"\to": r"→ ⟶ \rightarrow \longrightarrow \xrightarrow",
    r"\mapsto": "↦",
    r"\subset": "⊂",
    r"\subseteq": "⊆",
    r"\supset": "⊃",
    r"\ll": "≪",
    r"\gg": "≫",
    r"\cong": "≅",
    r"\leftarrow": r"← \gets \longleftarrow \xleftarrow",
}
_AS_TYPED = r"""\ni \supseteq \subsetneq \supsetneq \subseteqq \nsubseteq \sqsubseteq \prec \succ \preceq \succeq \doteq
    \lesssim \gtrsim \lessapprox \gtrapprox \asymp \nsim \ncong \nleq \ngeq \nless \ngtr \lessgtr \gtrless \leadsto
    \longmapsto \hookrightarrow \twoheadrightarrow \leftrightarrow \longleftrightarrow \rightleftharpoons
    \rightsquigarrow \searrow \nearrow \models \vdash \trianglelefteq \unlhd"""
RELATIONS = {
    **{sign: sign for sign in [*_AS_TYPED.split(), *(name for name in _SPELLINGS if name.startswith("\\"))]},
    **_meaning(**_SPELLINGS),
}
CONNECTIVES = _meaning(
    implies=r"\Rightarrow \Longrightarrow \implies \therefore \xRightarrow ⇒ ⟹ ∴",
    iff=r"\Leftrightarrow \Longleftrightarrow \iff \xLeftrightarrow ⇔ ⟺",
)
# Two signs typed with nothing between them.
LIGATURES = {("<", "="): "<=", (">", "="): ">=", ("=", "="): "=", ("<", "<"): r"\ll", (">", ">"): r"\gg"}
SIGNS_FOR_WORDS = _meaning(
    **{"for all": r"\forall ∀", "there exists": r"\exists ∃", "there is no": r"\nexists"},
    because=r"\because ∵ \Leftarrow \Longleftarrow \impliedby ⇐ ⟸",
    **{"and": r"\land \&", "or": r"\lor"},
)

ADDITIONS = named(r"+ - − \pm \mp ± ∓")
PRODUCTS = named(r"\times \cdot × · ⋅ * \ast")
OPERATORS = ADDITIONS | PRODUCTS | named(r"/ \div ÷ \otimes \oplus \circ \cup \cap \wedge \vee \setminus")
DOTS = named(r"\dots \ldots \cdots \dotsc \dotsb \vdots \ddots … ⋯ ⋮")
COMMAS = named(", ; ， ； 、")
STOPS = named(". 。 ． ?")
END_MARKS = named(r"\qed \QED \blacksquare \checkmark \qedsymbol □ ■ ∎ ✓")

OPENERS = named(r"( [ \{ \lbrace \lbrack \langle \lfloor \lceil ⟨ （")
CLOSERS = named(r") ] \} \rbrace \rbrack \rangle \rfloor \rceil ⟩ ）")
SIZES = frozenset(
    {r"\left", r"\right", r"\middle"}
    | {f"\\{size}{side}" for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r", "m")}
)

# Widths of space in mu: 18 make a quad, and 9 are enough to set two statements apart.
GAP = 9
SPACES = {
    **dict.fromkeys([" ", r"\!", r"\displaystyle", r"\textstyle", r"\scriptstyle", r"\small", r"\large"], 0),
    **{r"\,": 1, r"\thinspace": 1, r"\:": 4, r"\>": 4, r"\;": 5},
    **dict.fromkeys(["\\ ", "\\\n", "\\\t", "~", r"\space"], 6),
    **dict.fromkeys([r"\quad", r"\qquad", r"\enspace", r"\hfill", r"\hfil"], 18),
}
MEASURED_SPACES = named(r"\hspace \mspace \phantom \hphantom")
# TeX's own commands that a bare number or length follows, as in \postdisplaypenalty=100 and \hskip 1em.
SKIPS = named(r"\hskip \mskip \kern \mkern")
SETTINGS = named(r"\penalty \postdisplaypenalty \predisplaypenalty \arraycolsep \jot \vskip \thickmuskip \medmuskip")
TEXTS = named(r"\text \textrm \textit \textbf \textsf \textup \textnormal \mbox \hbox \emph")
STACKS = named(r"\overset \stackrel \underset")
WRAPPERS = named(r"\boxed \mathrel \mathop \mathbin \underline \underbrace \overbrace \textcolor \fbox")
MODULI = named(r"\pmod \pod \mod")
REFERENCES = named(r"\ref \eqref \cref \Cref \autoref \vref")

# Environments that only arrange rows, by how they do so.
LAYOUTS = _meaning(
    align="align aligned alignat alignedat xalignat flalign split eqnarray IEEEeqnarray",
    gather="gather gathered lgathered rgathered equation displaymath math",
    multline="multline multlined",
    array="array darray matrix",
    cases="cases rcases",
)
WITH_COLUMN_ARGUMENT = named("array darray alignat alignedat xalignat IEEEeqnarray")

STRUCTURAL = frozenset(
    {*RELATIONS, *CONNECTIVES, *SIGNS_FOR_WORDS, *COMMAS, *STOPS, *END_MARKS, *MEASURED_SPACES, *TEXTS, *MODULI}
    | {"&", "\\\\", ":", r"\begin", r"\label", r"\tag", r"\eqno", r"\intertext", r"\quad", r"\qquad", *REFERENCES}
)

_CONJUNCTIONS = (
    "and|or|so|then|thus|hence|therefore|but|i\\.e|that is|also|und|oder|et|ou|donc|и|или"
    "|かつ|または|もしくは|および|すなわち|つまり|よって|したがって|従って|ゆえに|且|或"
)
_SUBORDINATORS = (
    "for|if|iff|where|whereas|when|whenever|while|with|since|because|as|by|at|on|in|from|using|given|unless|otherwise"
    "|else|such|s\\.t|subject|provided|which|is|are|implies|gives|let|assuming|via|almost|a\\.[se]|e\\.g"
    "|für|mit|wenn|falls|wobei|pour|avec|si|où|para|con|donde|onde|для|при|если|где"
)
CONJUNCTION = re.compile(rf"\W*(?:{_CONJUNCTIONS})(?:\W+(?:{_CONJUNCTIONS}))*\W*", re.IGNORECASE)
LINKING_WORD = re.compile(
    rf"\W*(?:(?:{_CONJUNCTIONS}|{_SUBORDINATORS})(?![\w-])|ただし|但し|ここで|なら|のとき|より|其中|当)", re.IGNORECASE
)
