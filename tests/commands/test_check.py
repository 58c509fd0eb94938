"""`derivations check` and `derivations.check`, as users call them."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import sympy

import derivations

COMMAND = [str(Path(sys.executable).with_name("derivations")), "check"]
BATCH = [
    {"id": "true", "latex": r"\sqrt{x^2} = x", "assume": ["x > 0"]},
    {"id": "false", "latex": r"\sqrt{α^2} = α"},
    {"id": "chain", "latex": "2 + 2 = 4 = 5"},
    {"id": "unread", "latex": r"\frac{1}{ = 2"},
]


def run(*arguments, **options):
    done = subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, text=True, timeout=120, **options)
    assert "Traceback" not in done.stderr
    return done


def lines(rows):
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def steps_of(text, *arguments):
    return json.loads(run("--from", "-", "--format", "json", *arguments, input=text).stdout)["steps"]


def notes(result):
    return next(item for item in result.evidence if item.kind == "reading").choices


@pytest.mark.parametrize(
    ("arguments", "status", "shown"),
    [
        (["-(a - b) = b - a"], 0, "proved"),
        ([r"\sqrt{x^2} = x", "--assume", "x is positive"], 0, "given x > 0"),
        ([r"\sqrt{x^2} = x"], 1, r"it holds for x \ge 0"),
        (["x = 2", "--assume", "x > 1", "--assume", "x < 0"], 3, "the assumptions contradict each other"),
        (["x + 1"], 3, "it needs a relation"),
        ([], 2, "give either one claim"),
        (["--asume"], 2, "--asume"),
        (["--from", "missing.jsonl"], 2, "missing.jsonl"),
    ],
)
def test_status_and_message(arguments, status, shown):
    done = run(*arguments)
    assert done.returncode == status
    assert shown in (done.stderr if status == 2 else done.stdout)


def test_a_batch_keeps_its_order_and_its_verdicts_whatever_the_jobs():
    steps = steps_of(lines(BATCH), "--jobs", 1)
    assert [(step["id"], step["verdict"]) for step in steps] == [
        *(("true", "proved"), ("false", "refuted")),
        *(("chain", "proved"), ("chain", "refuted"), ("unread", "unread")),
    ]
    assert sorted(steps_of(lines(BATCH[::-1]), "--jobs", 2), key=str) == sorted(steps, key=str)


def test_malformed_lines_are_reported_by_number_and_the_others_checked(tmp_path):
    path = tmp_path / "claims.jsonl"
    text = '{oops\n\n[1]\n{"latex": "\\frac12 = 0.5"}\n{"latex": "x = x", "assumptions": []}\n{"latex": "1 < 2"}\n'
    path.write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    done = run("--from", path, "--format", "json")
    results = json.loads(done.stdout)
    assert done.returncode == 2
    assert [problem["line"] for problem in results["problems"]] == [1, 3, 4, 5]
    assert [(step["id"], step["verdict"]) for step in results["steps"]] == [("6", "proved")]


def test_another_encoding_is_named_and_any_locale_will_do(tmp_path):
    path = tmp_path / "claims.jsonl"
    path.write_text(lines(BATCH[1:2]), encoding="utf-16")
    assert "--encoding" in run("--from", path).stderr
    done = run("--from", path, "--encoding", "utf-16", env={**os.environ, "PYTHONIOENCODING": "ascii"})
    assert (done.returncode, r"\sqrt{\u03b1^2}" in done.stdout) == (1, True)


@pytest.mark.parametrize(
    ("latex", "limit"),
    [
        ("(" * 3000 + "x" + ")" * 3000 + " = x", "200 levels"),
        ("x + " * 6000 + "x = x", "20,000 characters"),
        (r"\def\a{\a\a} \a = 1", "100 levels of macros"),
    ],
    ids=["nesting", "length", "macros"],
)
def test_input_past_a_limit_is_unread(latex, limit):
    result = derivations.check(latex)
    assert (result.verdict, limit in result.reason) == ("unread", True)


@pytest.mark.parametrize("latex", ["9^{9^{9^9}} = 1", "((10^{10})!)! = 5", r"\sum_{k=1}^{10^{12}} \sin k^2 = 0"])
def test_huge_numbers_cost_one_step(latex):
    huge, plain = derivations.check_all([latex, "1 + 1 = 2"], jobs=1)
    assert huge.verdict in ("undecided", "refuted")
    assert "INTERNAL" not in huge.reason
    assert plain.verdict == "proved"


def test_the_time_limit_is_named():
    result = derivations.check(r"\int_0^1 \int_0^1 \frac{dx\,dy}{2 - \sqrt{xy}} = 1", timeout=0.001)
    assert (result.verdict, "0.001" in result.reason) == ("undecided", True)


def test_text_is_never_executed(tmp_path):
    marker = tmp_path / "ran"
    code = f"__import__('pathlib').Path('{marker}').touch()"
    assert not derivations.check(f"{code} = 1", assuming=[code])
    assert not marker.exists()


def test_a_script_needs_no_main_guard_and_a_refutation_no_sympy(tmp_path):
    script = tmp_path / "script.py"
    script.write_text("import sys, derivations\nprint(derivations.check('1 = 2').verdict, 'sympy' in sys.modules)\n")
    assert subprocess.check_output([sys.executable, script], text=True) == "refuted False\n"


def test_threads_get_their_own_results():
    with ThreadPoolExecutor(3) as threads:
        results = list(threads.map(derivations.check, [f"x + {k} = 2 + x" for k in (1, 2, 3)]))
    assert [result.verdict for result in results] == ["refuted", "proved", "refuted"]


def test_sympy_relations():
    x = sympy.Symbol("x")
    claim = derivations.Equal(sympy.sqrt(x**2), x)
    assert derivations.check(claim, assuming=[x > 0])
    assert derivations.check(claim, assuming=[x < 0]).repair == "-x"
    with pytest.raises(derivations.DerivationsError, match="became True"):
        derivations.check(sympy.Eq(x, x))


def test_a_result_shows_itself():
    result = derivations.check("(a + b)^2 = a^2 - 2ab + b^2")
    assert "a^2 + 2ab + b^2" in repr(result)
    assert "<math" in result._repr_html_()


def test_each_relation_of_a_conjunction_is_one_step():
    steps = derivations.check(r"1 + 1 = 2 \text{ and } 2 + 2 = 5").steps
    assert [(step.rhs, step.verdict) for step in steps] == [("2", "proved"), ("5", "refuted")]


def test_a_reversed_inequality_is_told_its_sign():
    assert r"it holds with $\le$ in place of $\ge$" in notes(derivations.check(r"\ln x \ge x - 1", "x > 0"))


def test_another_reading_that_holds_is_noted():
    result = derivations.check(r"\log 1000 = 3")
    assert result.verdict == "refuted"
    assert r"it would hold if $\log$ has base 10" in notes(result)


def test_a_customary_meaning_excuses_only_what_it_makes_true():
    excused = derivations.check(r"\sigma(-x) = 1 - \sigma(x)")
    assert (excused.verdict, r"\frac{1}{1 + e^{-x}}" in excused.reason) == ("undecided", True)
    assert derivations.check(r"\sigma(-x) = 1 + \sigma(x)").verdict == "refuted"


def test_a_file_in_place_of_a_claim_is_pointed_to_the_audit():
    done = run("notes/week 1.md")
    assert done.returncode == 2
    assert "derivations audit" in done.stderr


def test_the_package_runs_as_a_module():
    command = [sys.executable, "-m", "derivations", "check", "x + x = 2x"]
    assert subprocess.run(command, capture_output=True, text=True, timeout=120).stdout.startswith("proved")
