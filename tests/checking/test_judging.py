"""Verdicts from numbers alone, and the evidence that comes with them."""

from pathlib import Path

import pytest

from derivations.checking import Effort, judge, proving, survey
from derivations.claim import Claim
from derivations.formula.tree import Formula, Head, symbol
from derivations.limits import LimitExceeded
from derivations.reading import read_claim
from derivations.verdict import Counterexample, Proof, Verdict

LINES = (Path(__file__).parent / "evaluated_claims.txt").read_text(encoding="utf-8").splitlines()
EXPECTED = {
    "true": {Verdict.SUPPORTED},
    "false": {Verdict.REFUTED},
    "undecided": {Verdict.UNDECIDED},
    "not refuted": {Verdict.SUPPORTED, Verdict.UNDECIDED},
}


@pytest.fixture(autouse=True)
def without_proofs(monkeypatch):
    monkeypatch.setattr(proving, "prove", lambda *_: None)


def counterexample(latex, *assume):
    (found,) = judge(read_claim(latex, assume)).evidence
    assert isinstance(found, Counterexample)
    return found


@pytest.mark.parametrize("line", [line for line in LINES if line and not line.startswith("#")])
def test_claim(line):
    expected, latex, *assume = line.split(" ;; ")
    judgement = judge(read_claim(latex, assume))
    assert judgement.verdict in EXPECTED[expected], judgement


def test_the_counterexample_is_the_simplest_and_lies_in_the_domain():
    assert counterexample(r"\sqrt{x^2} = x").point == {"x": "-1"}
    assert counterexample(r"2\arctan\sqrt{\frac{x}{1-x}} = \arcsin\sqrt{x}", "0 < x < 1").point == {"x": "1/2"}


def test_sides_are_shown_to_as_many_digits_as_it_takes_to_tell_them_apart():
    found = counterexample(r"e^{\pi\sqrt{163}} = 640320^3 + 744")
    assert found.lhs.startswith("262537412640768743.999999999999")


def test_instances_are_spelt_out():
    assert {"f(s)", "g(s)", "x"} == set(counterexample("f(g(x)) = g(f(x))").point)
    assert counterexample("AB = BA", r"A, B \in \mathbb{R}^{n \times n}").point["A"].startswith("[[")
    assert "with probabilities" in counterexample("E[X^2] = E[X]^2").point["X"]
    terms = counterexample(r"\sum_{i=1}^n x_i^2 = \left(\sum_{i=1}^n x_i\right)^2")
    first, second = int(terms.point["x_{1}"]), int(terms.point["x_{2}"])
    assert (terms.point["n"], terms.lhs, terms.rhs) == ("2", str(first**2 + second**2), str((first + second) ** 2))


def test_a_side_that_is_defined_nowhere_is_a_fault():
    judgement = judge(read_claim(r"\ln(\ln(1 - q^2)) = q", ["-1 < q < 1"]))
    assert (judgement.verdict, judgement.rule) == (Verdict.REFUTED, "undefined-side")


def test_an_assumption_that_cannot_be_honoured_forbids_a_refutation_only_if_it_touches_the_claim():
    statement = read_claim("x^2 = x").statement
    touching, apart = (Formula(Head.OPAQUE, (symbol(name),), "a congruence") for name in "xy")
    assert judge(Claim(statement, (touching,))).verdict is Verdict.UNDECIDED
    assert judge(Claim(statement, (apart,))).verdict is Verdict.REFUTED


def test_a_proof_is_sought_only_without_a_counterexample_and_only_if_the_effort_allows(monkeypatch):
    monkeypatch.setattr(proving, "prove", lambda *_: Proof("decree"))
    assert judge(read_claim("x + x = 2x"), Effort.CHEAP).verdict is Verdict.PROVED
    assert judge(read_claim("x + x = 2x"), Effort.NUMERIC).verdict is Verdict.SUPPORTED
    assert judge(read_claim("x + x = 3x")).verdict is Verdict.REFUTED
    assert judge(read_claim(r"\pi = 3.14")).verdict is Verdict.SUPPORTED
    assert judge(read_claim("x = x", ["x > 1", "x < 0"])).verdict is Verdict.UNDECIDED


def test_a_proof_that_runs_out_of_time_leaves_the_claim_supported(monkeypatch):
    def too_slow(*_):
        raise LimitExceeded("out of time")

    monkeypatch.setattr(proving, "prove", too_slow)
    assert judge(read_claim("x + x = 2x")).verdict is Verdict.SUPPORTED


def test_a_verdict_does_not_depend_on_earlier_claims():
    claim = read_claim("f'(x) g(x) = f(x) g'(x)")
    first = judge(claim)
    judge(read_claim(r"\int_0^1 f(x)\,dx = f(0)"))
    assert judge(claim) == first


def test_a_survey_goes_on_past_failures_and_tries_every_pattern_of_signs():
    trials = survey(read_claim("|xy| = xy"), 16).trials
    generic = [trial for trial in trials if all(trial.signs.values())]
    assert len({tuple(trial.signs.values()) for trial in generic}) == 4
    assert all(trial.holds == (trial.signs["x"] == trial.signs["y"]) for trial in generic)


def test_a_survey_names_the_letters_that_it_made_matrices():
    found = survey(read_claim("x^T A y = y^T A x"), 3)
    assert (found.arrays, found.square) == ({"x", "y", "A"}, {"A"})
