"""`derivations audit` beside math-verify on the displayed `=` steps of your documents: one core, start-up included.

Run `python benchmarks/audit_speed.py PATH...`. Our time is for the whole audit, inline steps too. math-verify is
handed the sides ready cut, and is timed on a random sample of the steps.
"""

import json
import random
import sys
import tempfile
from pathlib import Path

from timing import DERIVATIONS, run

SAMPLE = 1500  # math-verify spends most of its time on a few steps, so a small sample misleads


def main() -> None:
    ours = run(DERIVATIONS, "audit", *sys.argv[1:], "--format", "json", "--no-cache", "--jobs", 1, one_core=True)
    steps = [step for step in json.loads(ours.output)["steps"] if step["display"] and step["relation"] == "="]
    sample = random.Random(0).sample(steps, min(SAMPLE, len(steps)))
    with tempfile.NamedTemporaryFile("w") as pairs:
        json.dump([(step["lhs"], step["rhs"]) for step in sample], pairs)
        pairs.flush()
        theirs = run(sys.executable, Path(__file__).with_name("peers.py"), "math-verify", pairs.name, one_core=True)
    confirmed = sum(step["verdict"] in ("proved", "supported") for step in steps)
    our_time, their_time = ours.cpu / len(steps), theirs.cpu / len(sample)
    print(f"| {len(steps):,} displayed steps | Confirmed | CPU a step | Against ours |\n|---|---|---|---|")
    print(f"| derivations | {confirmed / len(steps):.0%} | {our_time * 1e3:.1f} ms | 1× |")
    share = json.loads(theirs.output).count(True) / len(sample)
    print(f"| math-verify | {share:.0%} | {their_time * 1e3:.0f} ms | {their_time / our_time:.1f}× |")


if __name__ == "__main__":
    main()
