"""The model-labelled claims and small documents in cases/, each as a test."""

import json
from pathlib import Path

import pytest

import derivations

CASES = Path(__file__).with_name("cases")
# True to the promise, but out of reach: these may be undecided, or supported where no sample can show the failure.
OUT_OF_REACH = set()


def rows(name):
    return [pytest.param(row := json.loads(line), id=row["id"]) for line in (CASES / name).read_text().splitlines()]


@pytest.mark.parametrize("row", [*rows("claims.jsonl"), *rows("claims-in-context.jsonl")])
def test_a_claim_gets_its_verdict(row):
    verdict = derivations.check(row["latex"], row["assume"], timeout=10).verdict
    assert verdict != ("refuted" if row["truth"] else "proved")
    if row["id"] not in OUT_OF_REACH:
        assert verdict in (("proved", "supported") if row["truth"] else ("refuted",))


@pytest.mark.parametrize("row", rows("documents.jsonl"))
def test_a_document_is_accused_only_where_it_is_wrong(row, tmp_path):
    path = tmp_path / f"notes{row['suffix']}"
    path.write_text(row["text"], encoding="utf-8")
    steps = derivations.audit(path, cache=False).steps

    def lines(*verdicts):
        return [set(range(step.line, step.end_line + 1)) for step in steps if step.verdict in verdicts]

    assert all(span & set(row["wrong"]) for span in lines("refuted"))
    assert set(row["wrong"]) <= set().union(*lines("refuted"))
    assert set(row["confirmed"]) <= set().union(*lines("proved", "supported"))
