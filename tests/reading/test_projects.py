import pickle
import unicodedata
from pathlib import Path

import pytest

from derivations.limits import FILE_BYTES
from derivations.reading.document import Mathematics
from derivations.reading.formats import Project, collect, read_document


@pytest.fixture(autouse=True)
def repository(write):
    write({".git/config": ""})


def find_documents(paths):
    collection = collect(paths)
    return [source.path for source in collection.sources], list(collection.problems)


def formulas(path):
    (part,) = read_document(Project().load(path)).parts
    return [element.latex for element in part.elements if isinstance(element, Mathematics)]


BOOK = {
    "main.tex": r"\documentclass{book}\usepackage{amsmath,own}\begin{document}\include{parts/one}"
    r"\renewcommand\f{c}\subimport{parts/}{two}\end{document}",
    "own.sty": r"\newcommand\f{a}\input{more}",
    "more.tex": r"\def\g{b}",
    "parts/one.tex": r"$\f\g$ \def\h{d}",
    "parts/two.tex": "$\\f\\h$ % \\input{gone}\n\\input{three} $\\k$",
    "parts/three.tex": r"\def\k{e}",
}


def test_a_chapter_alone_has_the_macros_in_force_where_it_is_input(write):
    write(BOOK)
    assert formulas("parts/one.tex") == ["ab"]
    assert formulas("parts/two.tex") == ["cd", "e"]


def test_a_main_file_brings_its_inputs_once(write):
    write(BOOK)
    paths, problems = find_documents(["./parts/two.tex", "main.tex", "parts/two.tex"])
    assert paths == ["./parts/two.tex", "main.tex", "parts/three.tex", "more.tex", "parts/one.tex"]
    assert not problems


@pytest.mark.parametrize("head", ["% !TEX root = ../book/main.tex", r"\documentclass[../book/main]{subfiles}"])
def test_a_chapter_may_name_its_main_file(write, head):
    write({"book/main.tex": r"\documentclass{book}\def\f{a}", "text/one.tex": head + "\n$\\f$"})
    assert formulas("text/one.tex") == ["a"]


def test_an_unrelated_main_file_lends_nothing(write):
    write({"main.tex": r"\documentclass{book}\def\f{a}", "one.tex": r"$\f$"})
    assert formulas("one.tex") == [r"\f"]


def test_the_fingerprint_follows_inherited_macros(write):
    write(BOOK)
    before = Project().load("parts/one.tex")
    assert pickle.loads(pickle.dumps(before)).fingerprint == Project().load("parts/one.tex").fingerprint
    write({"more.tex": r"\def\g{z}"})
    assert Project().load("parts/one.tex").fingerprint != before.fingerprint


def test_a_missing_input_and_a_cycle_are_reported_in_place(write):
    write({"main.tex": "\\documentclass{book}\n\\input{gone}\\input{one} $a$", "one.tex": "\n\n\\input{main}"})
    paths, _ = find_documents(["main.tex"])
    missing, cycle = (problem for path in paths for problem in Project().load(path).problems)
    assert (missing.path, missing.line, "gone" in missing.message) == ("main.tex", 2, True)
    assert (cycle.path, cycle.line, "cycle" in cycle.message) == ("one.tex", 3, True)
    assert formulas("main.tex") == ["a"]


def test_folders_are_searched_as_git_would(write):
    kept = ["docs/a b[1].md", "docs/keep.txt", "docs/sub/ノート.Rmd"]
    left = ["docs/x.txt", "docs/build/a.md", "docs/sub/draft.md", "docs/.hidden/a.md", "docs/a.py"]
    write(dict.fromkeys(kept + left, ""))
    write({".gitignore": "*.txt\nbuild/\n!\n", "docs/.gitignore": "!keep.txt\r\n/sub/draft.md"})
    assert find_documents(["docs"]) == (kept, [])
    assert find_documents(["docs/build", "docs/x.txt"]) == (["docs/build/a.md", "docs/x.txt"], [])


def test_paths_with_nothing_to_audit(write):
    write({"code/a.py": ""})
    paths, (empty, missing) = find_documents(["code", "gone.md"])
    assert not paths
    assert ("nothing to audit" in empty.message, missing.path, missing.fatal) == (True, "gone.md", True)


def test_an_input_is_found_beside_the_real_file_when_a_link_names_that(write):
    write({"book/main.tex": r"\documentclass{book}\input{one}", "book/one.tex": "", "one.tex": "another file"})
    Path("link.tex").symlink_to("book/main.tex")
    assert find_documents(["link.tex"]) == (["link.tex", "book/one.tex"], [])


def test_a_device_that_never_ends_is_refused(monkeypatch):
    monkeypatch.setattr("derivations.reading.formats.source.FILE_BYTES", 10**6)
    assert "limit of 1 MB" in Project().load("/dev/zero").problems[0].message


@pytest.mark.parametrize("name", ["a.md", "a.tex"])
def test_the_way_a_file_was_saved_changes_nothing(write, name):
    text = "Café が\n\\[\na = b\n\\]\n"
    write({name: text})
    clean = read_document(Project().load(name))
    write({name: "\ufeff" + unicodedata.normalize("NFD", text).replace("\n", "\r\n")})
    assert read_document(Project().load(name)) == clean


@pytest.mark.parametrize("content", [b"\x89PNG\r\n", b"a\0b", "式".encode("shift_jis"), "a".encode("utf-16")])
def test_other_bytes_point_to_the_encoding_option(write, content):
    write({"a.md": content})
    (problem,) = read_document(Project().load("a.md")).problems
    assert problem.fatal
    assert "--encoding" in problem.message


def test_a_named_encoding(write):
    write({"a.md": "式".encode("shift_jis")})
    assert Project("shift_jis").load("a.md").text == "式"


def test_a_file_past_the_limit_is_refused(write):
    with Path("a.md").open("wb") as file:
        file.truncate(FILE_BYTES + 1)
    assert "limit of 200 MB" in Project().load("a.md").problems[0].message
