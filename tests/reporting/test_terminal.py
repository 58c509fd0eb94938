import io
import subprocess
import sys
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from derivations.reporting.terminal import print_audit, print_check
from derivations.results import Results, Text
from derivations.verdict import Verdict


class Terminal(io.StringIO):
    def isatty(self):
        return True


def shown(printer, results, *options, kind=io.StringIO):
    file = kind()
    printer(results, file, *options)
    return file.getvalue()


def underlined(output, stroke):
    """The text that stands above each run of the stroke, by rich's idea of a terminal's columns."""
    found = []
    for line in output.splitlines():
        gutter, _, rest = line.partition("|")
        if gutter.strip().isdigit():
            source = line
        elif not gutter.strip() and rest.lstrip().startswith(stroke):
            start, end = line.index(stroke), line.rindex(stroke)
            found.append("".join(c for k, c in enumerate(source) if start < cell_len(source[: k + 1]) <= end + 1))
    return found


def test_a_refutation_is_a_diagnostic(results):
    assert shown(print_audit, results).startswith(
        r"""error[unequal-step]: the two sides of this step differ
 --> notes.md:7:4
6 | (a+b)^2 &= (a+b)(a+b) \\
  |            ---------- 2.25
7 | &= a^2 + ab + b^2
  |    ^^^^^^^^^^^^^^ 1.75
  = at a = 1, b = 1/2
  = help: it holds as  a^2 + 2ab + b^2
"""
    )


def test_doubts_problems_and_counts_follow_in_order(results):
    output = shown(print_audit, results)
    counts = "7 steps: 1 refuted, 1 doubted, 1 proved, 1 supported, 1 undecided, 1 stated, 1 unread"
    expected = ("error[", "notes.md:12:23: doubted", "hint: if x > 0", "lost.tex: error", "unclosed $", counts)
    places = [output.index(text) for text in expected]
    assert places == sorted(places)


def test_only_verbose_lists_what_was_not_settled(results):
    for reason in ("undecided: nothing is known of s", r"unread: unknown command \foo"):
        assert reason in shown(print_audit, results, True)
        assert reason not in shown(print_audit, results, False)


@pytest.mark.parametrize(
    "before", ["ここで、面積は", "\tone\ttwo", "cafe\u0301 ｆｕｌｌ　", "\x1b[31m", "long 長い " * 90]
)
def test_marks_stand_under_their_sides(audited, before):
    output = shown(print_audit, audited(f"{before} $p+q = \\text{{円}}r$ {before}\r\n", ("p+q", r"\text{円}r")))
    assert (underlined(output, "-"), underlined(output, "^")) == (["p+q"], [r"\text{円}r"])
    assert max(map(cell_len, output.splitlines())) <= 120


def test_a_side_of_many_lines_is_marked_at_both_ends(audited):
    side = "\r\n  ".join(f"+ t_{k}" for k in range(9))
    output = shown(print_audit, audited(f"s = {side}", ("s", side)))
    assert underlined(output, "^") == ["+ t_0", "+ t_1", "+ t_7", "+ t_8"]
    assert "\n...\n" in output


def test_a_long_side_loses_its_middle(audited):
    side = "first" + " + x" * 500 + " + last"
    output = shown(print_audit, audited(f"s = {side}", ("s", side)))
    [marked] = underlined(output, "^")
    assert marked.startswith("first + x")
    assert marked.endswith("x + last")
    assert max(map(len, output.splitlines())) <= 120


def test_a_step_without_its_text_is_quoted_from_its_sides(results):
    output = shown(print_audit, Results(results.steps))
    assert (underlined(output, "-"), underlined(output, "^")) == (["(a+b)(a+b)"], ["a^2 + ab + b^2"])


@pytest.mark.parametrize(("sides", "findings"), [(("rhs", "lhs"), 1), (("rhs", "rhs"), 2)])
def test_one_slip_that_breaks_two_steps_is_one_finding(audited, sides, findings):
    first, second = ({"repair": "z", "repaired_side": side} for side in sides)
    output = shown(
        print_audit, audited("p = q = r", ("p", "q", Verdict.REFUTED, first), ("q", "r", Verdict.REFUTED, second))
    )
    assert output.count("error[") == findings
    assert "2 refuted" in output


def test_check_shows_the_reading_and_the_proof(results):
    lines = shown(print_check, Results(results.steps[:1])).splitlines()
    assert lines == ["proved: by arithmetic", "  | 1 + 1 = 2", "  = read as: 1 + 1 = 2", "  = proof: Both sides are 2."]


def test_check_points_at_what_it_could_not_read(audited):
    [step] = audited(r"a = b + \foo", ("a", r"b + \foo", Verdict.UNREAD, {"unread_span": (8, 12)}), path=None).steps
    output = shown(print_check, Results((step,), texts={("step", None): Text(r"a = b + \foo")}))
    assert underlined(output, "^") == [r"\foo"]


def test_a_batch_gives_a_confirmed_step_one_line(results):
    batch = Results(tuple(replace(step, id=f"claim-{k}") for k, step in enumerate(results.steps[:3])))
    lines = shown(print_check, batch).splitlines()
    assert [line.split()[:2] for line in lines[:3]] == [
        ["claim-0", "proved"],
        ["claim-1", "supported"],
        ["claim-2", "refuted"],
    ]
    assert "at a = 1, b = 1/2 the left side is 2.25 and the right 1.75" in lines[3]


def test_colour_is_for_terminals_that_want_it(results, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert "\x1b[" in shown(print_audit, results, kind=Terminal)
    assert "\x1b" not in shown(print_audit, results)
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b" not in shown(print_audit, results, kind=Terminal)


@pytest.mark.parametrize("printer", [print_audit, print_check])
def test_a_document_cannot_steer_the_terminal(hostile, printer):
    output = shown(printer, hostile)
    assert all(line.isprintable() and not line.startswith("::") for line in output.split("\n"))
    assert "<U+001B>[2J<U+202E>" in output


@given(st.text(), st.text(min_size=1), st.text())
def test_any_text_can_be_quoted(audited, before, side, after):
    output = shown(print_audit, audited(f"{before}s = {side}{after}", ("s", side)))
    assert "^" in output
    assert not set(output) & set("\x1b\r\x9b\u202e\0")


def test_text_formats_import_nothing_heavy():
    code = "import sys; from derivations.reporting import terminal, json_format, sarif, github; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"sympy", "numpy", "jinja2", "rich", "matplotlib", "latex2mathml"} & set(modules)
