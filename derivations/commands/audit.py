"""`derivations audit`: find the wrong steps in documents."""

import io
import re
import sys
from pathlib import Path

import click

from derivations import api
from derivations.commands.options import Configured, encoding_option, jobs_option, settings_files, timeout_option
from derivations.commands.output import is_standard_output, refuse_to_replace, replace_files, show, standard_output
from derivations.commands.progress import progress
from derivations.errors import DerivationsError
from derivations.limits import STEP_SECONDS
from derivations.reading.formats import FORMATS, Patterns, collect, is_markup
from derivations.reporting.terminal import print_audit, print_problems
from derivations.results import Results
from derivations.verdict import Verdict
lazy from derivations.reporting.audit_page import to_html
lazy from derivations.reporting.github import to_annotations
lazy from derivations.reporting.json_format import to_json
lazy from derivations.reporting.sarif import to_sarif

_FORMATS = ("text", "json", "html", "sarif", "github")
_OUR_RESULTS = re.compile(rb'\d refuted, [\d,]+ doubted|"refuted": \d|<body class="derivations">')


@click.command(cls=Configured, context_settings={"show_default": True})
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option(
    "--format",
    "form",
    type=click.Choice(_FORMATS),
    help="By default, as the suffix of --output says, or text.",
)
@click.option("--output", type=click.Path(dir_okay=False, path_type=Path), help="Write the results to this file.")
@click.option("-v", "--verbose", is_flag=True, help="Also list what is undecided or unread, and why.")
@click.option("--exclude", multiple=True, metavar="PATTERN", help="Skip files that match, as in .gitignore.")
@click.option("--thorough", is_flag=True, help="Try more points and every proof. Slower.")
@click.option("--cache/--no-cache", default=True, help="Reuse the results of unchanged steps.")
@jobs_option
@timeout_option(STEP_SECONDS)
@encoding_option
@click.pass_obj
def audit(
    root: Path,
    paths: tuple[str, ...],
    form: str | None,
    output: Path | None,
    verbose: bool,
    exclude: tuple[str, ...],
    thorough: bool,
    cache: bool,
    jobs: int | None,
    timeout: float,
    encoding: str,
) -> None:
    """Find the wrong steps in Markdown, LaTeX, plain text and notebooks. A PATH is a file or a folder.

    The status is 0 if nothing is refuted, 1 if a step is, and 2 if a file could not be read or the run failed.
    """
    try:
        patterns = Patterns.of(exclude, root)
    except DerivationsError as error:
        raise click.BadParameter(str(error), param_hint="--exclude") from error
    collection = collect(paths, encoding, patterns)
    if output:
        if _is_a_document(output):
            raise DerivationsError(f"{output} is a document, and an audit never changes one; choose another --output")
        refuse_to_replace([output], {*collection.files, *settings_files()})
    form = form or _format_of(output)
    results = api.audit_collection(
        collection,
        jobs=jobs,
        timeout=timeout,
        thorough=thorough,
        cache=cache,
        watch=lambda documents, total: progress(documents, total, "Auditing"),
    )
    output = None if output and is_standard_output(output) else output
    if sys.stderr and (output or form != "text"):
        print_problems(results, sys.stderr)
    if output:
        replace_files({output: _written(results, form, verbose)})
    elif form == "text":
        with standard_output() as file:
            print_audit(results, file, verbose)
    else:
        show(_written(results, form, verbose).encode(errors="replace"))
    if any(problem.fatal for problem in results.problems):
        sys.exit(2)
    sys.exit(any(step.verdict is Verdict.REFUTED for step in results.steps))


def _is_a_document(output: Path) -> bool:
    """Even one that this run does not read, as in `--output *.md`. Plain text may be notes, or earlier results."""
    if not (file := output.resolve()).is_file():
        return False
    if is_markup(output) or is_markup(file):
        return True
    return file.suffix.lower() in FORMATS and b"=" in (data := file.read_bytes()) and not _OUR_RESULTS.search(data)


def _format_of(output: Path | None) -> str:
    suffix = output.suffix[1:].lower() if output else ""
    return suffix if suffix in _FORMATS else "text"


def _written(results: Results, form: str, verbose: bool) -> str:
    match form:
        case "json":
            return to_json(results)
        case "html":
            return to_html(results)
        case "sarif":
            return to_sarif(results)
        case "github":
            return to_annotations(results)
    print_audit(results, text := io.StringIO(), verbose)
    return text.getvalue()
