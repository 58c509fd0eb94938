"""What a document's earlier lines, its words and its comments do for a step."""

import pytest


def last(results):
    return results.steps[-1]


def premise_lines(step):
    return {item.line for item in step.evidence if item.kind == "premise"}


def test_the_evidence_names_the_definitions_used(audit):
    step = last(audit("Let $m = 2k$.\nLet $h(t) = t^2 + 1$.\n\n$$w = h(m) = 4k^2 + 1$$"))
    assert step.verdict == "proved"
    assert premise_lines(step) == {1, 2}


def test_a_definition_may_follow_its_use(audit):
    steps = audit("$$w = r^2 - 1 = 4t^2 + 4t,$$\n\nwhere $r = 2t + 1$.").steps
    assert steps[1].verdict == "proved"


def test_a_redefinition_replaces_the_old_one(audit, findings):
    text = "Let $r = 2t$.\n\nNow let $r = 3t + 1$.\n\n$$w = r^2 - 1 = 9t^2 {} 6t$$"
    assert premise_lines(last(audit(text.format("+")))) == {3}
    assert findings(text.format("-")) == {5: "refuted"}


@pytest.mark.parametrize(
    ("text", "suffix"),
    [
        ("# One\n\nLet $r = 3t + 1$.\n\n# Two\n\n$$w = r^2 - 1 = 9t^2 - 6t$$", ".md"),
        ("\\begin{example}Let $r = 3t + 1$.\\end{example}\n\\[ w = r^2 - 1 = 9t^2 - 6t \\]", ".tex"),
    ],
)
def test_a_definition_ends_with_its_scope(findings, text, suffix):
    assert findings(text, suffix) == {}


def test_a_theorems_hypotheses_hold_in_its_proof(findings):
    text = "\\begin{theorem}Let $r = 3t + 1$.\\end{theorem}\n\\begin{proof}\\[ w = r^2 - 1 = 9t^2 - 6t \\]\\end{proof}"
    assert findings(text, ".tex") == {2: "refuted"}


def test_a_value_given_in_passing_proves_no_false_identity(audit):
    step = last(audit("We expand about $t = 0$. Then\n\n$$w = e^{it} = \\cos t - i \\sin t$$"))
    assert step.verdict == "refuted"


def test_a_statement_does_not_prove_its_own_repetition(audit):
    assert last(audit("$$a^2 + b = c^3$$\n\nOnce more,\n\n$$a^2 + b = c^3$$")).verdict == "stated"


def test_one_slip_in_the_middle_of_a_chain_is_one_finding(audit):
    steps = audit("$$w = (a + 2b)^2 = a^2 - 4ab + 4b^2 = a(a + 4b) + 4b^2$$").steps
    assert [step.verdict for step in steps] == ["stated", "refuted", "undecided"]
    assert steps[1].repair == "a^2 + 4ab + 4b^2"


def test_what_follows_from_a_slip_is_neither_accused_nor_confirmed(audit):
    text = "$$w = (a + 2b)^2 = a^2 - 4ab + 4b^2$$\n\nTherefore\n\n$$v = w - a^2 = 4b^2 - 4ab$$"
    results = audit(text)
    assert results.summary["refuted"] == 1
    assert last(results).verdict == "undecided"
    assert "line 1" in last(results).reason


@pytest.mark.parametrize("words", ["For $t < 0$,", "Let $t$ be negative.", "$t$は負の実数とする。"])
def test_a_sign_given_in_words_is_used(audit, words):
    assert last(audit(f"{words}\n\n$$w = \\sqrt{{4t^2}} + t = -t$$")).verdict.confirms
    assert last(audit(f"{words}\n\n$$w = \\sqrt{{4t^2}} + t = 3t$$")).verdict == "refuted"


def test_a_step_that_needs_an_assumption_says_which(audit):
    step = last(audit("$$w = \\sqrt{4t^2} + t = 3t$$"))
    assert (step.verdict, step.hint) == ("undecided", "t > 0")


def test_a_matrix_step_that_needs_symmetry_says_so(audit):
    text = "Let $M \\in \\mathbb{R}^{n \\times n}$.\n\n$$w = u^T M v + v^T M u = 2 u^T M v$$"
    assert "symmetric" in last(audit(text)).hint
    assert last(audit(text + "\n\nHere $M$ is symmetric.")).verdict.confirms


def test_negated_words_give_no_property(audit):
    text = "The matrix $M$ is not symmetric.\n\n$$w = u^T M v + v^T M u = 2 u^T M v$$"
    assert not last(audit(text)).verdict.confirms


def test_successive_rows_are_checked_against_each_other(findings):
    rows = ["p = \\frac{q + 3}{q - r}", "p(q - r) = q + 3", "pq - q = 3 {} pr", "q = \\frac{3 + pr}{p - 1}"]
    text = "\\begin{gather}\n" + " \\\\\n".join(rows) + "\n\\end{gather}"
    assert findings(text.replace("{}", "+")) == {}
    assert findings(text.replace("{}", "-")) == {4: "refuted"}


def test_the_equations_of_a_system_do_not_follow_from_each_other(findings):
    assert findings("\\begin{align}\n2p + 3q &= 7 \\\\\n2p - 3q &= 7\n\\end{align}") == {}


@pytest.mark.parametrize(
    ("comment", "suffix"), [("<!-- derivations: {} -->", ".md"), ("% derivations: {}", ".tex")], ids=["md", "tex"]
)
class TestComments:
    def test_assume(self, audit, comment, suffix):
        step = last(audit(comment.format("assume t > 0") + "\n\\[ w = \\sqrt{4t^2} + t = 3t \\]", suffix))
        assert step.verdict.confirms

    def test_declare(self, audit, comment, suffix):
        text = comment.format("declare M: symmetric matrix") + "\n\\[ w = u^T M v + v^T M u = 2 u^T M v \\]"
        assert last(audit(text, suffix)).verdict.confirms

    def test_ignore_silences_one_formula(self, findings, comment, suffix):
        wrong = "\\[ w = (a - b)^2 = a^2 + 2ab + b^2 \\]"
        assert findings(f"{comment.format('ignore')}\n{wrong}\n\n{wrong}", suffix) == {4: "refuted"}
        assert findings(f"{wrong} {comment.format('ignore')}\n\n{wrong}", suffix) == {3: "refuted"}

    @pytest.mark.parametrize("order", ["asume t > 0", "assume t >", "declare M", "declare M: purple"])
    def test_one_that_is_not_understood_is_reported(self, audit, comment, suffix, order):
        (problem,) = audit("Words.\n" + comment.format(order) + "\n", suffix).problems
        assert problem.line == 2
        assert "no effect" in problem.message
