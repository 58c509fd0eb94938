"""A run changes none of its inputs, shows no file from outside the project, and says what it did not read."""

import json
import os
import re
import stat
from pathlib import Path

import pytest
from click.testing import CliRunner

import derivations
from derivations.cli import main
from derivations.reading.formats.source import FORMATS

RIGHT = "$$1 + 1 = 2$$\n"
SECRET = r"\newcommand{\two}{2} PRIVATE words, $31 + 11 = 43$ \input{PRIVATE-name}"
DERIVATION = "from derivations import *\nmain = Derivation('One', Claim(Equal(1, 1), line=1))\n"


def run(*arguments):
    return CliRunner().invoke(main, arguments)


def book(body):
    return rf"\documentclass{{book}}\usepackage{{own}}\begin{{document}}{body}\end{{document}}"


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def assert_refused(*arguments):
    before = contents()
    result = run(*arguments)
    assert (result.exit_code, "never change" in result.stderr) == (2, True)
    assert contents() == before


@pytest.mark.parametrize("suffix", [*FORMATS, ".Rmd", ".TXT", ".rst"])
def test_the_output_replaces_no_document_in_the_folder(write, suffix):
    write({f"notes/a{suffix}": RIGHT})
    assert_refused("audit", "notes", "--output", f"notes/a{suffix}")


@pytest.mark.parametrize("link", [Path.symlink_to, Path.hardlink_to])
def test_nor_one_under_another_name(write, link):
    write({"notes/a.txt": RIGHT})
    link(Path("out.html"), "notes/a.txt")
    assert_refused("audit", "notes", "--output", "out.html")
    assert_refused("audit", "notes", "--output", "missing/../notes/a.txt")


@pytest.mark.parametrize("output", ["macros.def", "picture.tikz", "named", ".gitignore", "pyproject.toml", "latin.txt"])
def test_nor_any_other_file_that_the_run_reads(write, output):
    write({"main.tex": book(r"\input{picture.tikz}"), "own.sty": r"\input{macros.def}", "latin.txt": b"\xe9"})
    write(dict.fromkeys(["macros.def", "picture.tikz", "named", ".gitignore", "pyproject.toml"], "\n"))
    assert_refused("audit", ".", "named", "--output", output)


@pytest.mark.parametrize("output", ["b.Rmd", "b.typ", "b.txt", "link.html"])
def test_nor_a_document_that_a_slip_made_the_output(write, output):
    write({"a.md": RIGHT, "b.Rmd": RIGHT, "b.typ": RIGHT, "b.txt": RIGHT})
    Path("link.html").symlink_to("b.Rmd")
    assert_refused("audit", "--output", output, "a.md")


@pytest.mark.parametrize("output", ["results.txt", "notes/ignored.txt", "notes/results.html"])
def test_earlier_results_are_replaced_and_stay_private(write, output):
    write({"notes/a.md": RIGHT, "notes/.gitignore": "ignored.txt", output: "old"})
    Path(output).chmod(0o600)
    assert run("audit", "notes", "--format", "text", "--output", output).exit_code == 0
    assert Path(output).read_text().startswith("1 step")
    assert stat.S_IMODE(Path(output).stat().st_mode) == 0o600


@pytest.mark.parametrize("form", ["text", "json", "html", "sarif", "github"])
def test_our_own_results_are_no_notes(write, form):
    write({"a.md": "$$2 + 2 = 5$$"})
    assert [run("audit", "a.md", "--format", form, "--output", "out.txt").exit_code for _ in range(2)] == [1, 1]


def test_settings_that_were_looked_into_are_not_replaced(write, monkeypatch):
    write({"pyproject.toml": "[tool.derivations]", "sub/pyproject.toml": "[project]", "sub/a.md": RIGHT})
    monkeypatch.chdir("sub")
    assert_refused("audit", "a.md", "--output", "pyproject.toml")


def test_a_report_replaces_neither_the_notes_nor_the_derivations(write):
    write({"one.py": DERIVATION, "notes/report.md": RIGHT, "out/other": ""})
    assert_refused("report", "one.py", "--notes", "notes/report.md", "--out", "notes")
    Path("out/report.json").symlink_to("../one.py")
    assert_refused("report", "one.py", "--out", "out")
    write({"two.py": "lazy from one import main"})
    assert_refused("report", "two.py", "--out", "out")


@pytest.mark.parametrize("form", ["text", "json", "html", "sarif", "github"])
def test_a_file_from_outside_gives_only_its_macros(write, form):
    write({"project/main.tex": book(r"\input{../outside/secret} $1 + 1 = \two$"), "outside/secret.tex": SECRET})
    result = run("audit", "project", "--format", form, "--verbose")
    assert result.exit_code == 0
    assert "../outside/secret" in result.output
    assert not re.search(r"PRIVATE|31 \+ 11", result.output)
    assert [step.verdict for step in derivations.audit("project").steps] == ["proved"]


@pytest.mark.parametrize("path", ["project", "project/main.tex"])
@pytest.mark.parametrize(
    "body",
    [r"\include{HERE/outside/secret}", r"\import{../outside/}{secret}", r"\input{link}", r"\input{linked/secret}"],
)
def test_no_way_of_naming_it_leads_out_of_a_repository(write, path, body):
    main_file = book(body.replace("HERE", str(Path.cwd())))
    write({"project/.git": "", "project/main.tex": main_file, "outside/secret.tex": SECRET})
    Path("project/link.tex").symlink_to("../outside/secret.tex")
    Path("project/linked").symlink_to("../outside")
    result = run("audit", path, "--format", "html")
    assert "outside the project" in result.output
    assert "PRIVATE" not in result.output


@pytest.mark.parametrize("target", ["../outside/secret.tex", ".git/config"])
@pytest.mark.parametrize(("path", "status"), [("project", 0), ("project/link.md", 2)])
def test_nor_does_a_link(write, target, path, status):
    write({"project/.git/config": SECRET, "project/a.md": RIGHT, "outside/secret.tex": SECRET})
    Path("project/link.md").symlink_to(target)
    result = run("audit", path, "--format", "html")
    assert result.exit_code == status
    assert "link.md" in result.output
    assert "PRIVATE" not in result.output


@pytest.mark.parametrize(
    ("paths", "repository"),
    [(["book"], True), (["book/main.tex"], False), (["book", "common"], False), (["."], False)],
)
def test_what_lies_within_the_project_is_audited(write, paths, repository):
    write({"book/main.tex": book(r"\input{../common/one}"), "common/one.tex": "$1 + 1 = 2$"})
    write({".git": ""} if repository else {})
    result = derivations.audit(paths)
    assert ([step.path for step in result.steps], result.problems) == (["common/one.tex"], ())


def test_a_link_that_is_named_does_not_bring_its_neighbours(write, monkeypatch):
    write({"project/main.tex": book(r"\input{../outside/secret}"), "outside/secret.tex": SECRET, "outside/a.md": RIGHT})
    monkeypatch.chdir("project")
    Path("link.md").symlink_to("../outside/a.md")
    assert [step.path for step in derivations.audit(["link.md", "main.tex"]).steps] == ["link.md"]


@pytest.mark.parametrize(("marker", "audited"), [(".git", 1), (".git/config", 0)], ids=["submodule", "clone"])
def test_a_submodule_may_input_from_its_superproject(write, marker, audited):
    write({".git/config": "", f"paper/{marker}": "", "paper/main.tex": book(r"\input{../one}"), "one.tex": RIGHT})
    assert len(derivations.audit("paper").steps) == audited


def test_an_input_with_formulas_and_a_linked_folder_are_named(write):
    main_file = book(r"\input{body}\input{style.cfg}")
    write({"notes/main.tex": main_file, "notes/body": RIGHT, "notes/style.cfg": r"\relax", "more/a.md": RIGHT})
    Path("notes/linked").symlink_to("../more")
    Path("notes/again").symlink_to(".")
    link, skipped = derivations.audit("notes").problems
    assert (link.path, "macros of body" in skipped.message) == ("notes/linked", True)


def test_problems_reach_the_terminal_when_the_results_do_not(write):
    assert "gone.md: error: cannot be opened" in run("audit", "gone.md", "--output", "out.json").stderr


def test_documents_in_other_formats_are_named(write):
    others = ["notes/a.rst", "notes/b.org", "notes/c.typ", "notes/d.adoc"]
    write({"notes/ok.md": RIGHT, **dict.fromkeys(others, "2 + 2 = 5")})
    result = run("audit", "notes", "--format", "json")
    assert result.exit_code == 0
    assert [problem["path"] for problem in json.loads(result.stdout)["problems"]] == others
    assert "a.rst" not in run("audit", "notes", "--exclude", "*.rst").stdout
    assert run("audit", "notes", "--exclude", "ok.md").exit_code == 2


def test_one_that_is_named_outright_is_not_passed_off_as_read(write):
    write({"a.rst": ".. math::\n\n   2 + 2 = 5\n", "b.org": r"\[ 2 + 2 = 5 \]", "c.typ": "$ 2^10 = 1024 $"})
    assert "reStructuredText is not supported" in run("audit", "a.rst").stdout
    assert run("audit", "b.org").exit_code == 1
    assert (run("audit", "c.typ").exit_code, derivations.audit("c.typ").steps) == (2, ())


@pytest.mark.parametrize(
    ("make", "status"),
    [(lambda path: path.symlink_to(path.name), 2), (lambda path: path.symlink_to("gone"), 2), (os.mkfifo, 0)],
    ids=["loop", "dangling link", "pipe"],
)
def test_what_cannot_be_opened_is_named_and_costs_no_other_file(write, make, status):
    write({"notes/ok.md": RIGHT})
    make(Path("notes/odd.md"))
    result = run("audit", "notes")
    assert (result.exit_code, result.stdout.count("odd.md"), "1 proved" in result.stdout) == (status, 1, True)


def test_the_hook_takes_the_files_that_a_search_takes():
    hook = (Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text()
    pattern = re.search(r"files: (.*)", hook)[1]
    assert [suffix for suffix in (*FORMATS, ".Rmd", ".py", ".pdf") if not re.search(pattern, f"a{suffix}")] == [
        ".py",
        ".pdf",
    ]
