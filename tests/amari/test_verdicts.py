"""Every verdict on the notes is computed: a slip changes each."""

from dataclasses import replace

import pytest
import sympy

from derivations import Claim, Equal, Verdict
from derivations.amari import notes
from derivations.encoding import verifying
from derivations.encoding.simulating import draw
from derivations.encoding.tasks import outline
from derivations.encoding.verifying import Settings, verify

PLACES = [place for _, places in outline("derivations.amari").sections for place in places]
SETTINGS = Settings(digits=None, false_alarm=2e-7 / sum(place.simulated for place in PLACES))


def entry_at(place):
    return notes.derivations[place.section].entries[place.position]


def verified(place, **changes):
    entry = replace(entry_at(place), **changes)
    return verify(entry, notes.derivations[place.section], place.name, SETTINGS)


@pytest.fixture
def samples_drawn_once(monkeypatch):
    drawn = []

    def remembered(*arguments):
        if not drawn:
            drawn.append(draw(*arguments))
        return drawn[0]

    monkeypatch.setattr(verifying, "draw", remembered)


def with_slip(statement):
    if statement.rel_op != "==":
        return statement.func(statement.rhs, statement.lhs, evaluate=False)
    if statement.rhs in (0, sympy.oo):
        return Equal(statement.lhs, sympy.Rational(1, 2))
    return Equal(statement.lhs, statement.rhs * 3 / 2)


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
