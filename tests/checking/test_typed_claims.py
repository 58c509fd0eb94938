"""Claims in the words and shorthand of their fields. A line is a model's label, the claim and its assumptions."""

from pathlib import Path

import pytest

import derivations

LINES = Path(__file__).with_name("typed_claims.txt").read_text(encoding="utf-8").splitlines()
EXPECTED = {"true": ("proved", "supported"), "false": ("refuted",), "open": ("undecided",)}


@pytest.mark.parametrize("line", LINES)
def test_claim(line):
    label, latex, *assuming = line.split(" ;; ")
    result = derivations.check(latex, assuming, timeout=10)
    assert result.verdict in EXPECTED[label]
    assert "INTERNAL" not in result.reason
