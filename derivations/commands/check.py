"""`derivations check`: prove or refute claims written in LaTeX."""

import json
import re
import sys
from collections.abc import Iterator
from typing import BinaryIO

import click

from derivations.api import check_tasks, merged
from derivations.commands.options import Configured, encoding_option, jobs_option, timeout_option
from derivations.commands.output import standard_output
from derivations.commands.progress import progress
from derivations.errors import DerivationsError
from derivations.limits import FILE_BYTES, STEP_SECONDS
from derivations.reporting.json_format import to_json
from derivations.reporting.terminal import print_check
from derivations.results import Problem, Results
from derivations.tasks import ClaimTask
from derivations.verdict import Verdict

_EXAMPLE = '{"id": "a", "latex": "x^2 = x x", "assume": ["x > 0"]}'
_FILE_NAME = re.compile(r"[^=<>]+\.(?:md|tex|ipynb|txt|qmd|jsonl?)")
# What JSON makes of \frac, \beta, \tan and \rho when their backslashes are not doubled.
_UNDOUBLED = re.compile(r"[\f\x08][a-z]*|\t(?:an|au|heta|imes|ext|frac|op?)\b|\r[a-z]+|\n(?:u|eq?|abla)\b")


# A claim may begin with a minus sign, which is then no option.
@click.command(
    cls=Configured,
    context_settings={"show_default": True, "ignore_unknown_options": True, "help_option_names": ["--help"]},
)
@click.argument("latex", required=False)
@click.option("--assume", multiple=True, metavar="LATEX", help="A condition, such as 'x > 0'. May be repeated.")
@click.option(
    "--from", "batch", type=click.File("rb"), metavar="CLAIMS.jsonl", help="Check a claim a line; - is stdin."
)
@click.option("--format", "form", type=click.Choice(["text", "json"]), default="text", help="Of the results.")
@jobs_option
@timeout_option(STEP_SECONDS)
@encoding_option
def check(
    latex: str | None,
    assume: tuple[str, ...],
    batch: BinaryIO | None,
    form: str,
    jobs: int | None,
    timeout: float,
    encoding: str,
) -> None:
    """Prove or refute a claim such as '\\sin 2x = 2 \\sin x \\cos x'. Put it in single quotes.

    A line of CLAIMS.jsonl is {"id": "a", "latex": "x^2 = x x", "assume": ["x > 0"]}.

    The status is 0 if every step is confirmed, 1 if one is refuted, 2 for input that cannot be used or a run that
    fails, and 3 if a step is undecided or unread.
    """
    if latex is not None and latex.startswith("--") and latex[2:].replace("-", "").isalpha():
        raise click.NoSuchOption(latex)
    if latex is not None and _FILE_NAME.fullmatch(latex):
        raise click.UsageError(f"{latex!r} looks like a file: give notes to `derivations audit`, and a batch to --from")
    if latex is not None and not batch:
        items: list[ClaimTask | Problem] = [ClaimTask("claim", latex, assume)]
    elif batch and latex is None:
        items = list(_read_batch(batch, encoding, assume))
    else:
        raise click.UsageError("give either one claim in LaTeX, or --from CLAIMS.jsonl")
    tasks = [item for item in items if isinstance(item, ClaimTask)]
    checked = list(progress(check_tasks(tasks, jobs=jobs, timeout=timeout), len(tasks), "Checking"))
    results = Results(*merged(checked, [item for item in items if isinstance(item, Problem)]))
    with standard_output() as file:
        if form == "json":
            file.write(to_json(results))
        else:
            print_check(results, file)
    sys.exit(_status(results))


def _status(results: Results) -> int:
    if results.problems:
        return 2
    if any(step.verdict is Verdict.REFUTED for step in results.steps):
        return 1
    return 0 if all(step.verdict.confirms for step in results.steps) else 3


def _read_batch(batch: BinaryIO, encoding: str, assume: tuple[str, ...]) -> Iterator[ClaimTask | Problem]:
    name = getattr(batch, "name", "<stdin>")
    data = batch.read(FILE_BYTES + 1)
    if len(data) > FILE_BYTES:
        raise DerivationsError(f"{name} is past the limit of {FILE_BYTES // 10**6} MB for a file")
    try:
        text = data.decode(encoding)
    except UnicodeError as error:
        raise DerivationsError(f"{name} cannot be decoded ({error}); name its encoding with --encoding") from error
    if not text.strip():
        raise DerivationsError(f"{name} holds no claim; each line should be like {_EXAMPLE}")
    for number, line in enumerate(text.replace("\r\n", "\n").replace("\r", "\n").split("\n"), 1):
        if line.strip():
            try:
                yield _claim(line, number, assume)
            except (ValueError, RecursionError) as error:
                yield Problem(name, f"this line is not a claim: {error}", number, fatal=True)


def _claim(line: str, number: int, assume: tuple[str, ...]) -> ClaimTask:
    try:
        row = json.loads(line.strip())
    except json.JSONDecodeError as error:
        advice = "; in JSON, write each backslash twice" if "escape" in error.msg else ""
        raise ValueError(f"{error.msg} at column {error.colno}{advice}") from error
    if not isinstance(row, dict) or not isinstance(row.get("latex"), str):
        raise ValueError(f"it should be like {_EXAMPLE}")
    given = row.get("assume") or []
    given = [given] if isinstance(given, str) else given
    if not isinstance(given, list) or not all(isinstance(item, str) for item in given):
        raise ValueError('"assume" should be a list of strings')
    if misspelt := next((key for key in row if key.lower().startswith("assum") and key != "assume"), None):
        raise ValueError(f'the assumptions go under "assume", not "{misspelt}"')
    if eaten := _UNDOUBLED.search("".join((row["latex"], " ", *given))):
        raise ValueError(f"{json.dumps(eaten[0])} holds a control character; in JSON, write each backslash twice")
    return ClaimTask(str(row.get("id", number)), row["latex"], (*assume, *given))
