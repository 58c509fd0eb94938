import pytest


@pytest.mark.parametrize(
    "formula",
    [
        r"\frac12 (2.0\,\mathrm{kg}) (3.0\,\mathrm{m/s})^2 = {}\,\mathrm{J}",
        r"\sqrt{4.05 \cdot 20} = {}\ \mathrm{m/s}",
        r"\SI{3}{\newton} \cdot \SI{3}{\meter} = {} \text{ J}",
    ],
)
def test_numbers_are_checked_with_their_si_units_set_aside(audit, formula):
    right, wrong = (audit(f"$$w = {formula.replace('{}', figure)}$$").steps[-1] for figure in ("9.0", "18.0"))
    assert (right.verdict, wrong.verdict) == ("supported", "refuted")
    assert "not checked" in right.reason


@pytest.mark.parametrize(
    "text",
    [
        r"$$d = 3\,\mathrm{km} = 3000\,\mathrm{m}$$",
        r"The current is $I = 5/2000 = 2.5$ mA.",
        r"It takes $t = 30/60 = 30$ minutes.",
        r"$$\theta = \tan^{-1} \frac{-1}{-1} = \frac{5\pi}{4}$$",
        r"$$w = 3 \times 4 = 12 + 2 = 14$$",
    ],
)
def test_a_change_of_unit_or_the_like_is_no_finding(findings, text):
    assert findings(text) == {}
