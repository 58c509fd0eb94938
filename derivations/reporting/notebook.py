"""Results as a piece of HTML for a notebook's output. It takes its colours and text font from the notebook."""

from derivations.reporting.findings import findings
from derivations.reporting.pages import render_html
from derivations.results import Results

_MOST_STEPS = 20


def to_fragment(results: Results) -> str:
    """Every step if there are few, and otherwise the first findings."""
    few = len(results.steps) <= _MOST_STEPS
    steps = results.steps if few else [finding.step for finding in findings(results.steps)]
    return render_html("fragment.html", results=results, steps=steps[:_MOST_STEPS], more=len(steps[_MOST_STEPS:]))
