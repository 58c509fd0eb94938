"""The model-labelled claims and small documents in cases/, each as a test."""

import json
from pathlib import Path
from statistics import mean

import pytest

import derivations

CASES = Path(__file__).with_name("cases")
# Supported, though false: it first fails at n = 777451915729368.
OUT_OF_REACH = {"near-miss-10"}


def rows(name):
    return [
        pytest.param(row := json.loads(line), id=row["id"])
        for line in (CASES / name).read_text(encoding="utf-8").splitlines()
    ]


@pytest.mark.parametrize("row", [*rows("claims.jsonl"), *rows("claims-in-context.jsonl")])
def test_a_claim_gets_its_verdict(row):
    verdict = derivations.check(row["latex"], row["assume"], timeout=10).verdict
    assert verdict != ("refuted" if row["truth"] else "proved")
    if row["id"] not in OUT_OF_REACH:
        assert verdict in (("proved", "supported") if row["truth"] else ("refuted",))


def lines_by_verdict(row, folder):
    """For some verdicts, the lines of each step of the document that has one of them."""
    path = folder / f"{row['id']}{row['suffix']}"
    path.write_text(row["text"], encoding="utf-8")
    steps = derivations.audit(path, cache=False).steps
    return lambda *verdicts: [set(range(s.line, s.end_line + 1)) for s in steps if s.verdict in verdicts]


@pytest.mark.parametrize("row", rows("documents.jsonl"))
def test_a_document_is_accused_just_where_it_is_wrong(row, tmp_path):
    lines = lines_by_verdict(row, tmp_path)
    assert all(span & set(row["wrong"]) for span in lines("refuted"))
    assert set(row["wrong"]) <= set().union(*lines("refuted"))
    assert set(row["confirmed"]) <= set().union(*lines("proved", "supported"))


def test_in_harder_documents_nothing_right_is_accused_and_most_slips_are_caught(tmp_path):
    accused, caught, confirmed = [], [], []
    for row in map(json.loads, (CASES / "more-documents.jsonl").read_text(encoding="utf-8").splitlines()):
        lines = lines_by_verdict(row, tmp_path)
        accused += [row["id"] for span in lines("refuted") if not span & set(row["wrong"])]
        caught += [line in set().union(*lines("refuted")) for line in row["wrong"]]
        confirmed += [line in set().union(*lines("proved", "supported")) for line in row["confirmed"]]
    assert accused == []
    assert mean(caught) >= 0.8
    assert mean(confirmed) >= 0.95
