import os
import pickle

import pytest

from derivations import api
from derivations.running.cache import Cache

NOTES = "Let $s = 2t + 1$. Then\n\n$$A = s^2 - 1 = 4t^2 + 4t$$\n\n$$B = (a - b)^2 = a^2 + 2ab + b^2$$\n"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("DERIVATIONS_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def tasks(monkeypatch):
    """The tasks that reach the workers."""
    seen, run_all = [], api.run_all

    def spy(function, given, **options):
        seen.extend(given)
        return run_all(function, given, **options)

    monkeypatch.setattr(api, "run_all", spy)
    return seen


def test_an_unchanged_document_needs_no_work(audit, folder, tasks):
    assert audit(NOTES, cache=True).steps == audit(NOTES, cache=True).steps
    assert len(tasks) == 1


@pytest.mark.parametrize(
    "edited", ["A new first line.\n\n" + NOTES, NOTES.replace("2t + 1", "2t - 1"), NOTES.replace("+ 2ab", "- 2ab")]
)
def test_after_an_edit_a_warm_run_finds_what_a_cold_one_does(audit, folder, tasks, edited):
    before = audit(NOTES, cache=True).steps
    assert before != audit(edited, cache=True).steps == audit(edited).steps
    assert tasks[1].known


def test_other_settings_do_not_share_results(audit, folder, tasks):
    audit(NOTES, cache=True)
    audit(NOTES, cache=True, thorough=True)
    assert [task.known for task in tasks] == [{}, {}]


@pytest.mark.parametrize(
    "damage", [lambda data: data[:-9], lambda data: data.replace(b"refuted", b"doubted"), lambda _: b""]
)
def test_a_damaged_entry_changes_nothing(audit, folder, damage):
    expected = audit(NOTES, cache=True).steps
    (entry,) = folder.iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    assert audit(NOTES, cache=True).steps == expected


def test_a_cache_that_cannot_be_written_changes_nothing(audit, folder):
    folder.write_text("a file, where a folder should be")
    assert audit(NOTES, cache=True).steps == audit(NOTES).steps


def test_an_entry_cannot_run_code(tmp_path):
    class Command:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    cache = Cache(tmp_path / "cache", "")
    cache.store("key", Command())
    assert pickle.dumps(Command()) in next(cache.folder.iterdir()).read_bytes()
    assert cache.load("key") is None
    assert not (tmp_path / "ran").exists()
