"""Each kind of innocent step that looks wrong, and the slips that must be found all the same."""

import pytest

INNOCENT = {
    "a value given long ago": "Start from $r = 4$.\n\n" + "Then $k > 0$.\n\n" * 5 + "We get $(r - 3)^2 + 4 = 0$.",
    "a value at one point is no definition": "At the wall $y(L, t) = 0$. Hence $y(1, 2) = \\frac{-1 + 0}{2}$.",
    "a periodic boundary": "$$A \\cos(-k \\pi) + B \\sin(-k \\pi) = A \\cos(k \\pi) + B \\sin(k \\pi)$$",
    "a symmetry of a function": "Its even part has\n\n$$g(\\omega + 1) = g(-\\omega + 1)$$",
    "two names for one thing": "$$w = a (u_{xy} + 1) + a (u_{yx} - 1) = 2 a u_{xy}$$",
    "two vectors that are conjugate": "$$w = \\frac{x_1 + \\overline{x_1}}{2} = \\frac{x_1 + x_2}{2}$$",
    "a term said to vanish": "$$w = a (b + c) = a b + \\underbrace{a c}_{=0} = a b$$",
    "a convention": "We agree that $0 \\log 0 = 0$.",
    "a differential equation": r"$$\begin{pmatrix} x \\ y \end{pmatrix}' = \begin{pmatrix} y \\ 0 \end{pmatrix}$$",
    "a derivative set to zero": "Define $g(p) = p (1 - p)^3$. The peak has\n\n$$g'(p) = 0$$",
    "weights that add up to one": "$$w = \\sum_{j=1}^q y_j (b - a_j) = b - \\sum_{j=1}^q y_j a_j$$",
    "independence left unsaid": "$$m = \\sum_{j=1}^n E[w_j x_j] = \\sum_{j=1}^n E[w_j] E[x_j]$$",
    "a whole number left unsaid": "$$c = \\int_0^1 \\cos(n \\pi t) \\, dt + 1 = \\cos(2 n \\pi)$$",
    "positive scales left unsaid": "$$c = \\sqrt{a^2 b^2 (1 - r^2)} = a b \\sqrt{1 - r^2}$$",
    "a function with known properties": "$$w = \\int_0^1 Q_n'(x) \\, dx = n \\int_0^1 Q_{n-1}(x) \\, dx$$",
    "a sequence defined by cases": "Put $a_n = 0$ or $1/n$. Then $\\sum_{n=10}^{99} a_n = 1.8$.",
    "ideals": "# Rings\n\nA prime ideal.\n\nThe ring of integers.\n\nIdeals.\n\n# More\n\nWe have $(2) = (1+i)^2$.",
    "a mistake on show": "Beginners often write\n\n$$w = (a - b)^2 = a^2 + 2ab + b^2,$$\n\nwhich is wrong.",
    "a mistake on show, in Japanese": "次の計算は誤りである。\n\n$$w = (a - b)^2 = a^2 + 2ab + b^2$$",
    "a question": "$$w = (a - b)^2 \\overset{?}{=} a^2 + 2ab + b^2$$",
    "rounded input": "$$w = 2.7^3 = 20.1$$",
    "implied summation": "For $i, j = 1, \\dots, n$,\n\n$$y_i = a_{ij} x_j$$",
}
WRONG = {
    "a sign in an identity that stands alone": "$$\\cos(a + b) = \\cos a \\cos b + \\sin a \\sin b$$",
    "a derivative with no repair nearby": "$$\\frac{d}{dx} \\sin(x^2) e^x = x \\cos(x)$$",
    "a factor under like integrals": "$$w = \\int_V (2x + 2) f(x) g(x) \\, dx = 3 \\int_V (x + 1) f(x) g(x) \\, dx$$",
    "a moment": "$$w = \\operatorname{Var}(X + 1) = E[X^2] + E[X]^2$$",
    "the engineer's unit": "$$w = e^{j \\omega} - e^{-j \\omega} = -2 j \\sin \\omega$$",
    "a dummy variable in the result": "$$\\int_0^1 a e^{-a t} \\, dt = 1 - e^{-a t}$$",
    "a sum over the wrong letter": "$$w = \\sum_x g(x) + \\sum_y g(y) + \\sum_x h(y)$$",
    "another language": "Durch Ausmultiplizieren erhalten wir folgendes Ergebnis: $$w = (a - b)^2 = a^2 + 2ab + b^2$$",
}


@pytest.mark.parametrize("text", INNOCENT.values(), ids=INNOCENT)
def test_an_innocent_step_is_not_accused(findings, text):
    assert "refuted" not in findings(text).values()


@pytest.mark.parametrize("text", WRONG.values(), ids=WRONG)
def test_a_slip_is_refuted(findings, text):
    assert findings(text) == {1: "refuted"}


def test_a_slip_under_a_distant_premise_is_only_doubted(findings):
    text = "$$r = 3t + 1$$\n\n" + "Then $k > 0$.\n\n" * 8 + "$$w = r^2 - 1 = 9t^2 - 6t$$"
    assert list(findings(text).values()) == ["doubted"]


def test_a_functional_equation_is_not_confirmed_as_a_product(audit):
    (step,) = audit("$$f(x + y) = f(x) + f(y)$$").steps
    assert not step.verdict.confirms


def test_an_unreadable_side_costs_only_its_own_steps(audit):
    steps = audit("$$\\nonsense = (a - b)^2 = a^2 + 2ab + b^2$$").steps
    assert [step.verdict for step in steps] == ["unread", "refuted"]


def test_a_huge_number_costs_only_its_own_step(audit):
    steps = audit("$$9^{9^{9^9}} = 9^{9^{9^9}} + 1$$\n\n$$w = 2 + 2 = 4$$").steps
    assert [step.verdict for step in steps] == ["undecided", "stated", "proved"]
