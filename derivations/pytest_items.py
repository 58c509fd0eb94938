"""The collector and the tests that the pytest plugin makes of a file of derivations."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from derivations.encoding.assembling import planned
from derivations.encoding.loading import NoDerivation, Skipped
from derivations.encoding.tasks import Place, outline, verify_at
from derivations.encoding.verifying import Settings
from derivations.errors import DerivationsError
from derivations.limits import REPORT_STEP_SECONDS
from derivations.reporting.findings import Finding
from derivations.running import run_all


class DerivationFile(pytest.File):
    def collect(self) -> Iterator[EntryTest]:
        try:
            outlines = list(run_all(outline, [self.path], seconds=REPORT_STEP_SECONDS))
        except NoDerivation:
            return
        except Skipped as skipped:
            pytest.skip(str(skipped), allow_module_level=True)
        except DerivationsError as error:
            raise self.CollectError(str(error)) from None
        for place, settings in planned(outlines, Settings(seed=0, digits=None)):
            yield EntryTest.from_parent(self, name=place.name, task=(place, settings))


class EntryTest(pytest.Item):
    """Passes as an entry of a report does. An open question is an expected failure."""

    def __init__(self, *, task: tuple[Place, Settings], **options: Any) -> None:
        super().__init__(**options)
        self.task = task
        self.keywords["pytestmark"] = []  # without it, pytest takes a skip for the whole file's, and gives no line

    def runtest(self) -> None:
        try:
            (entry,) = run_all(verify_at, [self.task], seconds=REPORT_STEP_SECONDS)
        except Skipped as skipped:
            pytest.skip(str(skipped))
        except DerivationsError as error:
            raise pytest.fail.Exception(str(error), pytrace=False) from None
        step = entry.step
        if not entry.settled:
            correction = f"\nIts correction is {step.correction.verdict}." if step.correction else ""
            pytest.fail(
                f"{step.verdict}: {Finding(step).message()}{correction}\n{step.path}:{step.line}", pytrace=False
            )
        if entry.open:
            pytest.xfail(f"recorded as open: {step.reason}")

    def reportinfo(self) -> tuple[Path, int, str]:
        file, line = self.task[0].origin
        return Path(file), line - 1, self.name  # pytest counts lines from 0
