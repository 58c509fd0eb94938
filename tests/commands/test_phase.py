import json

import pytest
from click.testing import CliRunner

from derivations.cli import main


def run(*arguments):
    return CliRunner().invoke(main, ["phase", *map(str, arguments)])


def test_prints_the_critical_point():
    result = run("tanh", "--bias-variance", 0.05)
    assert result.exit_code == 0
    rows = dict(line.rsplit(maxsplit=1) for line in result.stdout.splitlines())
    assert rows["critical weight variance"] == "1.76095463961"
    assert rows["activity"] == "0.295321565896"
    assert float(rows["activity depth scale"]) == pytest.approx(1.5211, abs=1e-4)
    assert rows["correlation depth scale"] == "infinite"


def test_json_writes_null_for_infinity():
    result = json.loads(run("relu", "-b", 0.1, "--format", "json").stdout)
    assert result["critical_weight_variance"] == pytest.approx(2, rel=1e-14)
    assert result["activity"] is None


@pytest.mark.parametrize(
    ("activation", "bias", "note"),
    [
        ("relu", 0.1, "no finite fixed point"),
        ("relu", 0, "Every activity"),
        ("gelu", 0.05, "unstable"),
        ("swish", 0, "unstable"),
        ("gelu", 0.17293, "several fixed points"),
    ],
)
def test_says_when_the_critical_point_is_not_the_one_attractor(activation, bias, note):
    assert note in run(activation, "-b", bias).stdout


@pytest.mark.parametrize(("activation", "bias"), [("tanh", 0), ("erf", 1), ("logistic", 0), ("gelu", 1)])
def test_an_ordinary_point_has_no_note(activation, bias):
    assert json.loads(run(activation, "-b", bias, "--format", "json").stdout)["note"] is None


@pytest.mark.parametrize(
    ("activation", "name", "mark"),
    [("tanh", "a.png", b"\x89PNG"), ("gelu", "new/a.SVG", b"several fixed points"), ("relu", "a.pdf", b"%PDF")],
)
def test_plots_in_the_format_of_the_suffix(tmp_path, activation, name, mark):
    assert run(activation, "-b", 0.09, "--plot", tmp_path / name).exit_code == 0
    assert mark in (tmp_path / name).read_bytes()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["tahn"], "'tahn' is not one of"),
        (["sign"], "'sign' has no derivative"),
        (["tanh", "-b", "-1"], "bias_variance must be non-negative, got -1"),
        (["tanh", "-b", "nan"], "bias_variance must be finite, got nan"),
        (["tanh", "--plot", "diagram.doc"], "must end in .png"),
    ],
)
def test_bad_input_is_a_usage_error(arguments, message):
    result = run(*arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_an_unwritable_plot_is_reported(tmp_path):
    (tmp_path / "file").touch()
    result = run("tanh", "--plot", tmp_path / "file" / "a.svg")
    assert result.exit_code == 2
    assert "cannot write" in result.stderr
