"""`derivations check` beside math-verify and SymPy's `equals` on the same equalities: one core, start-up included.

Run `python benchmarks/check_speed.py [CLAIMS.jsonl]`. The peers take no assumptions, and give no proofs or repairs.
"""

import json
import sys
import tempfile
from pathlib import Path

from timing import DERIVATIONS, run

import derivations

HERE = Path(__file__).parent
ANSWERS = {"proved": True, "supported": True, "refuted": False}


def equalities(path: Path) -> list[dict]:
    rows = [json.loads(line) for line in path.read_text().splitlines()]
    checked = derivations.check_all([(row["latex"], row["assume"]) for row in rows])
    return [
        {**row, "sides": (result.steps[0].lhs, result.steps[0].rhs)}
        for row, result in zip(rows, checked, strict=True)
        if [step.relation for step in result.steps] == ["="]
    ]


def main() -> None:
    rows = equalities(Path(sys.argv[1]) if sys.argv[1:] else HERE.parent / "tests/cases/claims.jsonl")
    with tempfile.TemporaryDirectory() as scratch:
        claims, pairs = Path(scratch, "claims.jsonl"), Path(scratch, "pairs.json")
        claims.write_text("".join(json.dumps(row) + "\n" for row in rows))
        pairs.write_text(json.dumps([row["sides"] for row in rows]))
        ours = run(DERIVATIONS, "check", "--from", claims, "--format", "json", "--jobs", 1, one_core=True)
        tools = {"derivations": (ours, [ANSWERS.get(step["verdict"]) for step in json.loads(ours.output)["steps"]])}
        for peer in ("math-verify", "equals"):
            theirs = run(sys.executable, HERE / "peers.py", peer, pairs, one_core=True)
            tools[peer] = theirs, json.loads(theirs.output)
    print(f"| {len(rows)} equalities | Right | Wrong | Undecided | CPU | Against ours |\n|---|---|---|---|---|---|")
    for name, (timed, answers) in tools.items():
        right = sum(answer is row["truth"] for answer, row in zip(answers, rows, strict=True))
        silent = answers.count(None)
        counts = f"{right} | {len(rows) - right - silent} | {silent}"
        print(f"| {name} | {counts} | {timed.cpu:.1f} s | {timed.cpu / ours.cpu:.1f}× |")


if __name__ == "__main__":
    main()
