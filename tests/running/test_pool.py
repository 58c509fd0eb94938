import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import misbehaving
import pytest
from misbehaving import die_at_once, take_steps

from derivations.errors import DerivationsError
from derivations.running import processes, run_all


def outcomes(*steps, **options):
    (result,) = run_all(take_steps, [steps], seconds=0.2, **options)
    return result


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        ("spin", "0.2 s"),
        ("disguise", "0.2 s"),
        ("spin in C", "0.2 s"),
        ("allocate", "2 GB"),
        ("be killed", "Killed"),
        ("recurse", "nests"),
    ],
)
def test_a_bad_step_costs_only_itself_and_names_the_limit(step, cause):
    before, bad, after = outcomes("print", step, "print")
    assert (before, after) == ("done", "done")
    assert cause in bad


def test_results_keep_the_order_of_the_tasks():
    assert list(run_all(abs, range(0, -1500, -1), jobs=2)) == list(range(1500))


def test_an_exception_reaches_the_caller():
    with pytest.raises(KeyError, match="no such step"):
        outcomes("no such step")


def test_memory_is_capped_where_the_system_does_not_do_it(monkeypatch):
    monkeypatch.setattr(processes, "WORKER_BYTES", 2**27)  # in the parent alone
    before, bad, after = next(run_all(take_steps, [("print", "hoard", "print")], seconds=30))
    assert (before, "of memory" in bad, after) == ("done", True, "done")


def test_limits_hold_though_the_caller_ignores_and_blocks_their_signals():
    script = """
import signal, misbehaving, derivations.running as running
signal.signal(signal.SIGPROF, signal.SIG_IGN)
signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGPROF, signal.SIGVTALRM])
print(*running.run_all(misbehaving.take_steps, [("spin", "spin in C")], seconds=0.1))
"""
    folder = Path(misbehaving.__file__).parent
    done = subprocess.run([sys.executable, "-c", script], cwd=folder, capture_output=True, text=True, timeout=55)
    assert done.stdout.count("limit of 0.1 s") == 2


def test_a_task_that_no_worker_survives_is_reported_in_one_line(capfd):
    with pytest.raises(DerivationsError, match=r"\(status 7\): last words$"):
        list(run_all(die_at_once, [7]))
    assert list(run_all(die_at_once, [7], on_loss=lambda task, reason: task)) == [7]
    assert "noise" not in capfd.readouterr().err


def test_a_task_that_fails_costs_only_itself():
    first, lost, last = run_all(int, ["1", "x", "3"], on_loss=lambda task, reason: reason)
    assert (first, last) == (1, 3)
    assert lost.startswith("INTERNAL ERROR, please report it: ValueError")


def test_a_worker_killed_while_idle_costs_nothing():
    (pid,) = outcomes("pid")
    os.kill(pid, signal.SIGKILL)
    assert outcomes("print") == ["done"]


def test_limits_hold_from_a_thread_and_under_another_executor():
    found = []
    thread = threading.Thread(target=lambda: found.extend(outcomes("spin")))
    thread.start()
    thread.join()
    with ProcessPoolExecutor(1) as executor:
        assert outcomes("spin", executor=executor) == found
    assert "limit" in found[0]


def test_files_in_the_working_folder_are_not_imported(tmp_path, monkeypatch):
    (tmp_path / "mmap.py").write_text("open('imported', 'w')")
    monkeypatch.chdir(tmp_path)
    assert outcomes("be killed", "print")[1] == "done"
    assert not Path("imported").exists()
