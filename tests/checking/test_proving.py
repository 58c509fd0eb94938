import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from derivations.checking import survey
from derivations.checking.proving import prove
from derivations.checking.structure import rewrite
from derivations.claim import Claim
from derivations.formula.tree import Formula, Head, add, call, negate, number, relation
from derivations.reading import read_claim


def cases(name):
    lines = (Path(__file__).parent / "proving_cases" / name).read_text(encoding="utf-8").splitlines()
    return [line for line in lines if not line.startswith("#")]


def claim_of(line):
    statement, *assumptions = map(str.strip, line.split(";;"))
    return read_claim(statement, assumptions)


TRUE = cases("true.txt")


@pytest.mark.parametrize("line", TRUE)
def test_a_true_claim_is_proved_with_steps(line):
    proof = prove(claim_of(line), thorough=True)
    assert proof is not None
    assert proof.method
    assert proof.steps


@pytest.mark.parametrize("line", cases("false.txt"))
def test_a_false_claim_is_not_proved(line):
    assert prove(claim_of(line), thorough=True) is None


@pytest.mark.parametrize("line", [line for line in TRUE if " = " in line.split(";;")[0] and "+C" not in line][::9])
def test_a_tiny_error_is_not_proved(line):
    claim = claim_of(line)
    left, right = claim.statement.args
    tiny = Formula(Head.NUMBER, name="0." + "0" * 80 + "1")
    if not right.has(Head.MATRIX) and r"\infty" not in line.split(" = ")[1]:
        claim = Claim(relation(left, "=", add(right, tiny)), claim.assuming)
    else:
        claim = Claim(relation(left, "=", negate(right)), claim.assuming)
    assert prove(claim, thorough=True) is None


@settings(max_examples=60)
@given(st.sampled_from([line for line in TRUE if r"\int" not in line and r"\iint" not in line]), st.data())
def test_a_mutant_that_is_proved_has_no_counterexample(line, data):
    claim = claim_of(line)
    sites = [node for node in claim.statement.walk() if node.head in (Head.NUMBER, Head.CALL, Head.DIVIDE)]
    site = data.draw(st.sampled_from([None, *sites]))
    edit = data.draw(st.sampled_from([negate, lambda node: call("abs", node), lambda node: add(node, number(1))]))
    statement = rewrite(claim.statement, lambda node: edit(node) if node is site else None)
    mutant = Claim(statement, claim.assuming if site else claim.assuming[:-1])
    if prove(mutant, thorough=True):
        found = survey(mutant, 12)
        assert found.obstacle or all(trial.holds for trial in found.trials)


@pytest.mark.parametrize(
    ("line", "method"),
    [
        (r"(a+b)^2 = a^2+2ab+b^2", "normal form"),
        (r"\sum_{k=1}^n \frac{1}{k(k+1)} = \frac{n}{n+1}", "induction"),
        (r"\int_{-\infty}^\infty e^{-x^2}\,dx = \sqrt\pi", "the Gaussian integral"),
        (r"\sqrt[3]{\sqrt5+2}-\sqrt[3]{\sqrt5-2} = 1", "exact algebraic numbers"),
        (r"e^x \ge 1+x", "monotonicity"),
        (r"\sum_{n=-\infty}^\infty\frac{1}{1+n^2} = \pi\coth\pi", "a closed form that numerics confirm"),
    ],
)
def test_a_proof_names_its_method(line, method):
    assert method in prove(claim_of(line), thorough=True).method


def test_a_step_shows_the_derivative_of_an_unknown_function():
    proof = prove(claim_of(r"\frac{d}{dx} f(2x) = 2f'(2x)"), thorough=False)
    assert "f'" in proof.steps[0]


@pytest.mark.parametrize(
    "line",
    [
        r"9^{9^{9^9}} = 9^{9^{9^9}} + 1",
        r"(10^{12})! = 0",
        r"(a+b+c+d+f+g)^{300} = 0",
        r"\sin(10^{9}x) = \sin x",
        r"\sum_{k=1}^{10^{12}} \frac{1}{k} = 28",
        r"\binom{x}{10^{9}} = 1",
    ],
)
def test_huge_input_is_given_up(line):
    assert prove(claim_of(line), thorough=False) is None


def test_quick_proofs_do_not_import_sympy():
    script = (
        "import sys\n"
        "from derivations.checking.proving import prove\n"
        "from derivations.reading import read_claim\n"
        r"assert prove(read_claim(r'\cos 2x = 1 - 2\sin^2 x'), thorough=False)" + "\n"
        r"assert not prove(read_claim(r'\int_0^\infty e^{-x^2-1/x^2} dx = 1'), thorough=False)" + "\n"
        "assert 'sympy' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
