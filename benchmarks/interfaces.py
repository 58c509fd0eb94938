"""Time each feature through each interface that users call, on small and large generated inputs.

Run `python benchmarks/interfaces.py`. Times are wall times on all cores, start-up included.
"""

import json
import random
import sys
import tempfile
from pathlib import Path

from timing import DERIVATIONS, run

EXAMPLE = Path(__file__).parents[1] / "docs/examples/pendulum.py"
SECTIONS = 600  # about 3,000 steps and 250 kB, as in a long chapter


def section(rng: random.Random) -> str:
    a, b, c = (rng.randint(2, 99) for _ in range(3))
    slip = rng.random() < 0.03
    return rf"""## Moments of order {a}

Let $s = {a}t + {b}$, where $t > 0$ is the time since the start of the run. Expanding the square gives

$$
\begin{{aligned}}
A &= s^2 - {c} \\
&= {a * a}t^2 {"-" if slip else "+"} {2 * a * b}t + {b * b} - {c}
\end{{aligned}}
$$

and the rate at which it decays follows from the product rule:

$$\frac{{d}}{{dt}} \left( t^{{{c}}} e^{{-{b}t}} \right) = t^{{{c - 1}}} e^{{-{b}t}} ({c} - {b}t).$$

"""


def row(label: str, *command: object, **environment: str) -> None:
    timed = run(*command, **environment)
    print(f"| {label} | {timed.seconds:.2f} s | {timed.megabytes:.0f} MB |", flush=True)


def small(scratch: Path) -> None:
    row("`derivations --help`", DERIVATIONS, "--help")
    row("`check`, one line, proved", DERIVATIONS, "check", r"\sin 2x = 2 \sin x \cos x")
    row("`check`, one line, refuted and repaired", DERIVATIONS, "check", r"\int_0^1 x e^x \, dx = e - 1")
    calls = (
        "import derivations\nfor k in range({}): derivations.check(f'(x+{{k}})^2 = x^2 + 2 \\\\cdot {{k}} x + {{k}}^2')"
    )
    for count in (1, 1000):
        row(f"`derivations.check` from a script, {count:,} in a row", sys.executable, "-c", calls.format(count))
    claims = (json.dumps({"latex": rf"\frac{{d}}{{dx}} x^{{{k}}} = {k + k % 2} x^{{{k - 1}}}"}) for k in range(2, 2002))
    (scratch / "claims.jsonl").write_text("\n".join(claims))
    row("`check --from`, 2,000 claims, half false", DERIVATIONS, "check", "--from", scratch / "claims.jsonl")
    row("`phase`", DERIVATIONS, "phase", "tanh", "--bias-variance", "0.09")


def documents(scratch: Path) -> None:
    rng, cache = random.Random(0), {"DERIVATIONS_CACHE": str(scratch / "cache")}
    for sections in (3, SECTIONS, 10 * SECTIONS):
        (path := scratch / f"{sections}.md").write_text("".join(section(rng) for _ in range(sections)))
        row(f"`audit`, one file of {path.stat().st_size / 1e3:,.0f} kB", DERIVATIONS, "audit", path, "--no-cache")
    (book := scratch / "book").mkdir()
    for chapter in range(20):
        (book / f"{chapter}.md").write_text("".join(section(rng) for _ in range(SECTIONS // 5)))
    row("`audit`, a book of 20 chapters", DERIVATIONS, "audit", book, **cache)
    (book / "7.md").write_text((book / "7.md").read_text().replace("t^2 +", "t^2 -", 1))
    row("the same after one edit", DERIVATIONS, "audit", book, **cache)
    row("the same again, as HTML", DERIVATIONS, "audit", book, "--format", "html", **cache)
    script = f"import derivations; derivations.audit({str(book)!r})"
    row("the same again, by `derivations.audit`", sys.executable, "-c", script, **cache)


def reports(scratch: Path) -> None:
    row("`report` on the worked example", DERIVATIONS, "report", EXAMPLE, "--out", scratch / "example")
    pytest = (sys.executable, "-m", "pytest", "-p", "no:cacheprovider", EXAMPLE)
    row("the same as pytest tests", *pytest, "--derivations", EXAMPLE)
    row("`report` on the seminar notes", DERIVATIONS, "report", "--out", scratch / "notes")


if __name__ == "__main__":
    print("| Call | Time | Largest process |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for part in (small, documents, reports):
            part(Path(folder))
