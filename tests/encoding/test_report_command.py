import hashlib
import json
import platform
from importlib.metadata import version
from pathlib import Path

import pytest
from click.testing import CliRunner

from derivations.cli import main
from derivations.version import __version__

EXAMPLE = Path(__file__).parents[2] / "docs" / "examples" / "pendulum.py"
HEADER = "from sympy import *\nfrom derivations import *\nx, y = symbols('x y')\n"
NOTES = "A square.\n\n\\begin{eqnarray}\n(x+1)^2 &=& x^2 + 2x + 1\n\\end{eqnarray}\n\nSo it is.\n\n$$y = 2x$$\n"


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def report(*arguments, body=None):
    if body is not None:
        Path("mine.py").write_text(HEADER + body)
        arguments = ("mine.py", *arguments)
    return CliRunner().invoke(main, ["report", "--jobs", "1", *map(str, arguments)], catch_exceptions=False)


def steps(folder="reports"):
    return json.loads(Path(folder, "report.json").read_text())["steps"]


def test_the_example_and_its_seeds():
    for folder, seed in (("first", 1), ("again", 1), ("other", 2)):
        assert report(EXAMPLE, "--out", folder, "--seed", seed).exit_code == 0
    assert {path.name for path in Path("first").glob("report.*")} == {"report.html", "report.md", "report.json"}
    assert Path("first/report.json").read_bytes() == Path("again/report.json").read_bytes()
    first, other = steps("first"), steps("other")
    verdicts = ["stated", "stated", "proved", "proved", "stated", "refuted", "supported"]
    assert [step["verdict"] for step in first] == [step["verdict"] for step in other] == verdicts
    assert first[5]["correction"]["verdict"] == "proved"
    assert first[6]["evidence"] != other[6]["evidence"]


@pytest.mark.parametrize(
    ("entry", "status", "verdict"),
    [
        ("Claim(Equal(x + x, 2*x))", 0, "proved"),
        ("Claim(Equal(x**2, x))", 1, "refuted"),
        ("Claim(Equal(x**2, x), correction=Correction(Equal(x**2, x**3)))", 1, "refuted"),
        ("Claim(Equal(sqrt(x**2), x), assuming=[x > 0])", 0, "proved"),
        ("Claim(Equal(Observable('q'), 1))", 1, "undecided"),
        ("Claim(Equal(x, 1), assuming=[Definition(x, 2 * Observable('q'))])", 1, "undecided"),
        ("Claim(Equal(Observable('q'), 1), open=True)", 0, "undecided"),
        ("Claim(Equal(Variance(x + Symbol('A')), 1), assuming=[Normal(x, 0, 1)])", 0, "proved"),
        ("Claim(Equal(Variance(y), 1), assuming=[Normal(x, 0, 1), Definition(y, 2 * x + Symbol('A'))])", 1, "refuted"),
        ("Claim(Equal(Variance(x + IndexedBase('M')[1]), 1), assuming=[Normal(x, 0, 1)])", 0, "proved"),
        ("Claim(Equal(Variance(y), 0), assuming=[Normal(x, 0, 1), Equal(2 * x, y)])", 1, "refuted"),
        ("Claim(Equal(x**2, x), open=True)", 1, "refuted"),
        ("Claim(Equal(Integral(x**2, (x, 0, 1)), 1/3))", 0, "supported"),
        (
            "Claim(Equal(x, x), simulation=Simulation('', lambda rng: [5], at=[{x: 1}], statistic='exact'))",
            1,
            "undecided",
        ),
        ("Model(Equal(IndexedBase('a')[x], IndexedBase('b')[y])), indices=[x, y]", 1, "refuted"),
    ],
)
def test_exit_status(entry, status, verdict):
    result = report(body=f"d = Derivation('T', {entry})")
    assert (result.exit_code, steps()[0]["verdict"], steps()[0]["line"]) == (status, verdict, 4)
    assert ("mine.py:4" in result.stdout) == bool(status)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("d = (", "mine.py:4: SyntaxError"),
        ("\nimport absent_module", "mine.py:5: ModuleNotFoundError"),
        ("raise SystemExit(0)", "mine.py:4: SystemExit"),
        ("", "mine.py: it holds no derivation"),
        ("d = Derivation('T',\n Claim(Eq(x, x)))", "mine.py:5: the statement became True"),
        ("Claim(x == y)", "mine.py:4: the statement became False"),
        ("Claim('x = x')", "mine.py:4: a statement must be a SymPy relation"),
        ("Claim(Equal(x, 'y'))", "mine.py:4: expected a SymPy expression"),
        ("Claim(Equal(x, y), assuming=x > 0)", "mine.py:4: assuming must be a list"),
        ("Claim(Equal(x, y), assuming=[x + 1])", "mine.py:4: each of assuming must be a condition"),
        ("Claim(Equal(x, y), line=(3, 2))", "mine.py:4: line must be"),
        ("Claim(Equal(x, y), assuming=[x != 0])", "mine.py:4: an assumption became True"),
        ("Claim(Equal(x / 3, 1 / 3 * x))", "mine.py:4: 0.333333333333333 is a rounded float"),
        ("Definition(x, 2**0.5)", "mine.py:4: 1.41421356237310 is a rounded float"),
        (r"Claim(Equal(x, y), printed='x = \frac{y}{1}')", "mine.py:4: printed holds the control character"),
        ("Claim(Equal(x, y), remarks=[Remark('a', 'slip')])", "mine.py:4: a remark's grade must be"),
        ("Claim(Equal(x, Observable('q')), simulation=Simulation('', id))", "put the Observable there"),
        ("d = Derivation('T', Model(Equal(x, y)))\nc = Claim(Equal(x, y))", "mine.py:5: this claim would not be"),
        (
            "d = Derivation('T', Claim(Equal(x, y)))\nd = Derivation('U', Claim(Equal(x, x)))",
            "mine.py:4: this claim would not be",
        ),
        (
            "d = Derivation('T', Model(Equal(x, y), figures=[lambda rng: Figure('a', '', '', '', [([1], [2])])]))",
            "mine.py:4: each of a figure's series must be a Series",
        ),
        (
            "d = Derivation('T', Model(Equal(x, y), figures=[lambda rng: Figure('a', '', '', '', (), 'ln')]))",
            "mine.py:4: x_scale must be one of linear, log",
        ),
        ("Definition(x + 1, y)", "mine.py:4: what is defined must be"),
        ("Derivation('T', Equal(x, y))", "mine.py:4: each of a derivation's entries must be"),
        ("Derivation('T', Definition(x, 1), Definition(x, 2))", "mine.py:4: x is defined twice"),
        (
            "def run(rng):\n return 1 / 0\n"
            "d = Derivation('T', Claim(Equal(Observable('q'), 1), simulation=Simulation('', run)))",
            "mine.py:5: ZeroDivisionError",
        ),
        (
            "d = Derivation('T', Claim(Equal(abs(x), x), assuming=[x > 0], simulation=Simulation('', id, "
            "at=[{x: -1}])))",
            "mine.py:4: the simulation's point {x: -1} does not meet the assumption x > 0",
        ),
        (
            "p = Symbol('p', positive=True)\n"
            "d = Derivation('T', Claim(Equal(p, p), simulation=Simulation('', id, at=[{p: -1}])))",
            "mine.py:5: the simulation sets p to -1",
        ),
        (
            "d = Derivation('T', Model(Equal(x, y), figures=[lambda rng: 3]))",
            "mine.py:4: the result of each of figures",
        ),
    ],
)
def test_a_bad_file_is_explained_and_the_old_report_kept(body, message):
    Path("reports").mkdir()
    Path("reports/report.json").write_text("old")
    result = report(body=body)
    assert result.exit_code == 2
    assert message in result.stderr
    assert [path.read_text() for path in Path("reports").iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("prediction", "samples", "statistic", "verdict"),
    [
        ("Rational(3, 10)", "[0.1 + 0.2] * 3", "exact", "supported"),
        ("Rational(3, 10)", "[0.300001] * 3", "exact", "refuted"),
        ("Rational(1, 10**5)", "[0] * 1000", "mean", "undecided"),
        ("Rational(1, 100)", "[1] + [0] * 999", "mean", "undecided"),
        ("2", "rng.exponential(1, 5000)", "mean", "refuted"),
        ("E * (E - 1)", "rng.lognormal(0, 1, 5000).clip(max=20)", "variance", "undecided"),
        ("2", "rng.normal(0, 1, 5000)", "variance", "refuted"),
    ],
)
def test_a_simulation_accuses_only_where_its_bounds_apply(prediction, samples, statistic, verdict):
    simulation = f"Simulation('', lambda rng: {samples}, statistic='{statistic}')"
    report(body=f"d = Derivation('T', Claim(Equal(Observable('q'), {prediction}), simulation={simulation}))")
    assert steps()[0]["verdict"] == verdict


def test_each_file_has_its_own_neighbours():
    for number in (1, 2):
        Path(f"{number}").mkdir()
        Path(f"{number}/common.py").write_text(f"number = {number}")
        body = f"from common import number\nparts = [Derivation('T', Claim(Equal(number, {number})))]"
        Path(f"{number}/page.py").write_text(HEADER + body)
    assert report("1/page.py", "2/page.py", "2/../1/page.py").exit_code == 0
    assert [step["verdict"] for step in steps()] == ["proved", "proved"]


@pytest.mark.parametrize(
    ("text", "message"),
    [("1 / 0", "ZeroDivisionError"), ("(", "SyntaxError"), ("d = Derivation('T', Claim(Equal(x, y)))", "refuted")],
)
def test_what_is_wrong_in_a_neighbour_is_placed_there(text, message):
    Path("neighbour.py").write_text(HEADER + text)
    assert f"neighbour.py:4: {message}" in report(body="\nfrom neighbour import d").output


def test_the_report_does_not_say_where_the_project_is_kept():
    Path("neighbour.py").write_text(HEADER + "d = Derivation('T', Claim(Equal(x, x)))")
    assert report(body="from neighbour import d").exit_code == 0
    assert steps()[0]["path"] == "neighbour.py"


def test_a_run_lists_its_versions_apart_from_the_report():
    report(body="d = Derivation('T', Claim(Equal(x, x)))")
    assert json.loads(Path("reports/report.json").read_text())["versions"] == {"derivations": __version__}
    listed = Path("reports/report-versions.txt").read_text().splitlines()
    assert {f"Python {platform.python_version()}", f"numpy {version('numpy')}"} <= set(listed)


def test_a_claim_past_its_time_is_undecided_and_the_run_goes_on():
    endless = (
        "Claim(Equal(Observable('q'), 1), simulation=Simulation('', lambda rng: any(False for _ in iter(int, 1))))"
    )
    result = report("--timeout", 0.5, body=f"d = Derivation('T', {endless}, Claim(Equal(x, x)))")
    assert result.exit_code == 1
    assert [step["verdict"] for step in steps()] == ["undecided", "proved"]
    assert "--timeout" in steps()[0]["reason"]


def test_digits_and_several_files():
    Path("other.py").write_text(HEADER + "d = Derivation('U', Claim(Equal(x, x), title='Same'))")
    body = "d = Derivation('T', Claim(Equal(sin(2*x), 2*sin(x)*cos(x)), title='Same'))"
    assert report("other.py", "--digits", 80, body=body).exit_code == 0
    assert [(step["id"], step["path"]) for step in steps()] == [("same", "mine.py"), ("same-2", "other.py")]
    assert next(item for item in steps()[0]["evidence"] if item["kind"] == "digits")["agreeing"] >= 79


def about_notes(line=4, second="Model(Equal(y, 2*x), line=9)", saved=NOTES):
    Path("notes.txt").write_bytes(saved.encode())
    first = f"Claim(Equal((x + 1)**2, x**2 + 2*x + 1), line={line}, printed='(x+1)^2 = x^2 + 2x + 1')"
    digest = hashlib.sha256(NOTES.encode()).hexdigest()
    return report(
        "--notes", "notes.txt", body=f"a = Article('A', Derivation('T', {first}, {second}), sha256='{digest}')"
    )


@pytest.mark.parametrize("saved", [NOTES, "\ufeff" + NOTES.replace("\n", "\r\n")])
def test_notes_that_match(saved):
    assert about_notes(saved=saved).exit_code == 0


@pytest.mark.parametrize(
    ("change", "status", "message"),
    [
        ({"saved": NOTES + "More."}, 2, "not the text that was audited"),
        ({"line": 3}, 1, "notes.txt:3: the formula that"),
        ({"second": "Model(Equal(y, 2*x), line=1)"}, 1, "notes.txt:9: this displayed block has no entry"),
    ],
)
def test_notes_that_do_not(change, status, message):
    result = about_notes(**change)
    assert result.exit_code == status
    assert message in result.output


def test_notes_in_place_of_a_derivation_are_pointed_to_the_audit():
    Path("notes.md").write_text("# Notes\n\nSo $x + x = 2x$.\n")
    result = report("notes.md")
    assert result.exit_code == 2
    assert "derivations audit" in result.output
