import pytest

import derivations


@pytest.fixture
def audit(tmp_path):
    """The results for a document with this text."""

    def run(text, suffix=".md", **options):
        path = tmp_path / f"notes{suffix}"
        path.write_text(text, encoding="utf-8")
        return derivations.audit(path, **{"cache": False, **options})

    return run


@pytest.fixture
def findings(audit):
    """The verdict of each refuted or doubted step, by line."""
    return lambda *document: {s.line: s.verdict for s in audit(*document).steps if s.verdict in ("refuted", "doubted")}
