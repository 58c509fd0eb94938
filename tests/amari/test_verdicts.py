"""Every verdict on the notes is computed: the committed ones are current, and a slip changes each."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
import sympy

from derivations import Claim, Equal, Verdict
from derivations.amari import notes
from derivations.encoding import verifying
from derivations.encoding.simulating import draw
from derivations.encoding.tasks import outline
from derivations.encoding.verifying import Settings, verify

REPORTS = Path(__file__).parents[2] / "reports"
PLACES = [place for _, places in outline("derivations.amari").sections for place in places]
SETTINGS = Settings(digits=None, false_alarm=2e-7 / sum(place.simulated for place in PLACES))
DRAWN = {}


def entry_at(place):
    return notes.derivations[place.section].entries[place.position]


def verified(place, **changes):
    entry = replace(entry_at(place), **changes)
    return verify(entry, notes.derivations[place.section], place.name, SETTINGS)


@pytest.fixture
def samples_drawn_once(monkeypatch, place):
    def remembered(*arguments):
        if place not in DRAWN:
            DRAWN[place] = draw(*arguments)
        return DRAWN[place]

    monkeypatch.setattr(verifying, "draw", remembered)


@pytest.fixture(scope="module")
def committed():
    return {step["id"]: step for step in json.loads((REPORTS / "report.json").read_text())["steps"]}


def with_slip(statement):
    if statement.rel_op != "==":
        return statement.func(statement.rhs, statement.lhs, evaluate=False)
    if statement.rhs in (0, sympy.oo):
        return Equal(statement.lhs, sympy.Rational(1, 2))
    return Equal(statement.lhs, statement.rhs * 3 / 2)


def test_the_committed_report_lists_every_entry(committed):
    assert list(committed) == [place.name for place in PLACES], "reports/ is stale: run `make report`"


@pytest.mark.usefixtures("samples_drawn_once")
@pytest.mark.parametrize("place", PLACES, ids=lambda place: place.name)
def test_the_committed_verdict_is_current(place, committed):
    entry, old = verified(place), committed[place.name]
    step = entry.step
    mended = step.correction and (step.correction.rhs, step.correction.verdict)
    old_mended = old["correction"] and (old["correction"]["rhs"], old["correction"]["verdict"])
    assert (step.line, step.lhs, step.rhs, step.verdict, mended) == (
        *(old[key] for key in ("line", "lhs", "rhs", "verdict")),
        old_mended,
    ), "reports/ is stale: run `make report`"
    assert entry.settled
    assert sum(item.kind == "figure" for item in step.evidence) == len(entry_at(place).figures)


@pytest.mark.usefixtures("samples_drawn_once")
@pytest.mark.parametrize(
    "place",
    [place for place in PLACES if isinstance(entry_at(place), Claim) and not entry_at(place).open],
    ids=lambda place: place.name,
)
def test_a_planted_slip_changes_the_verdict(place):
    claim = entry_at(place)
    right = (claim.correction or claim).statement
    if claim.correction:
        wrong = replace(claim.correction, statement=with_slip(right))
        assert verified(place, correction=wrong, figures=()).step.correction.verdict is Verdict.REFUTED
        measured = claim.simulation if right.lhs == claim.statement.lhs else None
        assert verified(place, statement=right, simulation=measured, figures=()).step.verdict.confirms
    else:
        assert verified(place, statement=with_slip(right), figures=()).step.verdict is Verdict.REFUTED


def test_the_committed_report_holds_none_of_the_notes_sentences():
    for name in ("report.html", "report.md"):
        assert "。" not in (REPORTS / name).read_text(encoding="utf-8")
