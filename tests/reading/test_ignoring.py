import os
import shutil
import subprocess
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from derivations.reading.formats import Patterns, collect

FILES = ["a.md", "keep.md", "drafts/a.md", "drafts/keep.md", "drafts/old/a.md", "old/drafts/keep.md", "old/b.tex"]
SEGMENTS = st.sampled_from(["drafts", "old", "keep.md", "*.md", "*", "**", "[a-c].*", "?ld", "[[:lower:]].*"])
LINES = st.builds(
    "{}{}{}{}".format,
    st.sampled_from(["", "!"]),
    st.sampled_from(["", "/"]),
    st.lists(SEGMENTS, min_size=1, max_size=3).map("/".join),
    st.sampled_from(["", "/"]),
)


def kept(paths, lines=()):
    return {source.path for source in collect(paths, exclude=Patterns.of(lines, Path.cwd())).sources}


@pytest.mark.skipif(not shutil.which("git"), reason="compares with Git")
@settings(max_examples=100)
@given(st.lists(LINES, min_size=1, max_size=4))
@example(["drafts/", "!drafts/keep.md"])
@example(["drafts/", "!*.md"])
@example(["drafts/**", "!drafts/keep.md"])
@example(["*", "!*/", "!keep.md"])
def test_patterns_leave_out_what_git_does(write, lines):
    write({**dict.fromkeys(FILES, ""), ".gitignore": "\n".join(lines)})
    script = "git init -q --template= && git ls-files --others --exclude-per-directory=.gitignore"
    listed = subprocess.check_output(script, shell=True, text=True, env={"PATH": os.environ["PATH"]})
    expected = set(listed.split()) - {".gitignore"}
    assert kept(["."]) == expected
    Path(".gitignore").unlink()
    assert kept(["."], lines) == kept(FILES, lines) == expected


def test_the_way_up_to_a_file_is_not_a_hidden_folder(write, monkeypatch):
    write({"a.md": "", "here/b.md": ""})
    monkeypatch.chdir("here")
    assert kept(["../a.md"], [".*"]) == {"../a.md"}


def test_an_excluded_file_is_not_brought_back_by_an_input(write):
    write({"main.tex": r"\documentclass{book}\input{drafts/one}", "drafts/one.tex": ""})
    assert kept(["main.tex"], ["drafts/"]) == {"main.tex"}
