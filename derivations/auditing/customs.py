"""Letters with a customary meaning. A claim that holds under it is not refuted for want of saying so."""

from derivations.checking.structure import is_call, key_of, letter_of, symbols_of
from derivations.claim import Claim
from derivations.formula.tree import Head, constant

_STEP = r"(t) = \begin{cases} 1 & t \ge 0 \\ 0 & t < 0 \end{cases}"
# By the key of a letter: its name, with a dot for each argument or the number of its indices in square brackets.
_MEANINGS = {
    r"\Phi(·)": r"\Phi(x) = \frac{1 + \operatorname{erf}(x/\sqrt{2})}{2}",
    r"\sigma(·)": r"\sigma(x) = \frac{1}{1 + e^{-x}}",
    "C(·,·)": r"C(n, k) = \binom{n}{k}",
    "F[1]": r"F_{n+2} = F_{n+1} + F_n, F_0 = 0, F_1 = 1",
    "H[1]": r"H_n = \sum_{k=1}^n \frac{1}{k}",
    "j": "j^2 = -1",
    r"\gamma": r"\gamma = -\psi(1)",
    **{f"{name}(·)": name + r"(x) = \frac{e^{-x^2/2}}{\sqrt{2\pi}}" for name in (r"\phi", r"\varphi")},
}
_STEPS = {f"{name}(·)": name + _STEP for name in ("u", "H", r"\theta", r"\Theta")}
_MULTIPLES = {name: name + r" \in \mathbb{Z}" for name in "nmk"}


def customary_assumptions(claim: Claim) -> list[str]:
    """For the letters of the statement that no assumption mentions."""
    every, meanings = list(claim.statement.walk()), dict(_MEANINGS)
    heads = {node.head for node in every}
    if heads & {Head.INTEGRAL, Head.SUM} and not heads & {Head.PRIME, Head.DERIVATIVE}:
        meanings |= _STEPS
    if any(is_call(node, "sin", "cos", "tan", "exp") or node == constant("e") for node in every):
        meanings |= _MULTIPLES if constant("pi") in every else {}
    free = claim.statement.symbols - symbols_of(claim.assuming)
    keys = dict.fromkeys(key_of(node) for node in every if letter_of(node) in free)
    return [meanings[key] for key in keys if key in meanings]
