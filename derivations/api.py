"""`check` and `audit`, for Python and for the commands. The work itself happens in worker processes."""

import io
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Any

from derivations.errors import DerivationsError
from derivations.limits import STEP_SECONDS
from derivations.results import Problem, Results, Step, Text
from derivations.running import run_all
from derivations.tasks import ClaimTask, DocumentTask, audit_document, check_claim, lost_claim, lost_document
from derivations.verdict import Evidence, Verdict
lazy from derivations.encoding.mixed import claim_from
lazy from derivations.reading.formats import Collection, collect
lazy from derivations.reporting import terminal
lazy from derivations.reporting.notebook import to_fragment
lazy from derivations.running.cache import Cache

type Watch = Callable[[Iterator[Any], int], Iterable[Any]]  # wraps the results as they come, to show progress
type Path = str | os.PathLike[str]

_WORST_FIRST = (Verdict.REFUTED, Verdict.UNREAD, Verdict.UNDECIDED, Verdict.SUPPORTED, Verdict.PROVED)


def _unwatched[Item](items: Iterator[Item], total: int) -> Iterator[Item]:
    return items


@dataclass(frozen=True, repr=False)
class Audit(Results):
    """What `audit` returns. It prints as the command does, and displays itself in a notebook."""

    def __repr__(self) -> str:
        show = terminal.print_check if isinstance(self, Check) else terminal.print_audit
        show(self, text := io.StringIO())
        return text.getvalue().rstrip()

    def _repr_html_(self) -> str:
        return to_fragment(self)


@dataclass(frozen=True, repr=False)
class Check(Audit):
    """What `check` returns. A chain is as good as its worst step, and the other properties are that step's."""

    @property
    def _worst(self) -> Step:
        return min(self.steps, key=lambda step: _WORST_FIRST.index(step.verdict))

    @property
    def verdict(self) -> Verdict:
        return self._worst.verdict

    @property
    def reason(self) -> str:
        return self._worst.reason

    @property
    def evidence(self) -> tuple[Evidence, ...]:
        return self._worst.evidence

    @property
    def repair(self) -> str | None:
        return self._worst.repair

    def __bool__(self) -> bool:
        """Whether every step is confirmed, so that `assert check(...)` can fail."""
        return self.verdict.confirms


def check(claim: Any, assuming: Any = (), *, timeout: float = STEP_SECONDS) -> Check:
    """Prove or refute a claim, given as LaTeX or as a SymPy relation, as its assumptions may be too."""
    return check_all([(claim, assuming)], timeout=timeout, jobs=1)[0]


def check_all(
    claims: Iterable[Any], *, jobs: int | None = None, timeout: float = STEP_SECONDS, executor: Executor | None = None
) -> list[Check]:
    """`check` each of `claims`, on all cores or on `executor`. An item is a claim, or a pair `(claim, assuming)`."""
    if isinstance(claims, str):
        raise DerivationsError("check_all takes a list of claims; for one claim, call check")
    pairs = (item if isinstance(item, tuple) else (item, ()) for item in claims)
    tasks = [_task(str(number), claim, assuming) for number, (claim, assuming) in enumerate(pairs, 1)]
    return list(check_tasks(tasks, jobs=jobs, timeout=timeout, executor=executor))


def check_tasks(
    tasks: Sequence[ClaimTask], *, jobs: int | None, timeout: float, executor: Executor | None = None
) -> Iterator[Check]:
    checked = run_all(check_claim, tasks, jobs=jobs, seconds=timeout, executor=executor, on_loss=lost_claim)
    for task, steps in zip(tasks, checked, strict=True):
        texts: dict[tuple[str, int | None], Text] = (
            {(task.id, None): Text(task.claim)} if isinstance(task.claim, str) else {}
        )
        yield Check(steps, _faults(steps), texts)


def _task(identifier: str, claim: Any, assuming: Any) -> ClaimTask:
    many = isinstance(assuming, Iterable) and not isinstance(assuming, str)
    assumptions = tuple(assuming) if many else (assuming,)
    if all(isinstance(item, str) for item in (claim, *assumptions)):
        return ClaimTask(identifier, claim, assumptions)
    return ClaimTask(identifier, claim_from(claim, assumptions))


def audit(
    paths: Path | Iterable[Path],
    *,
    jobs: int | None = None,
    timeout: float = STEP_SECONDS,
    encoding: str = "utf-8-sig",
    thorough: bool = False,
    cache: bool = True,
    executor: Executor | None = None,
) -> Audit:
    """Judge every step in those files and folders."""
    collection = collect([paths] if isinstance(paths, str | os.PathLike) else paths, encoding)
    return audit_collection(collection, jobs=jobs, timeout=timeout, thorough=thorough, cache=cache, executor=executor)


def audit_collection(
    collection: Collection,
    *,
    jobs: int | None = None,
    timeout: float = STEP_SECONDS,
    thorough: bool = False,
    cache: bool = True,
    executor: Executor | None = None,
    watch: Watch = _unwatched,
) -> Audit:
    store = Cache.of_user(repr((timeout, thorough))) if cache else None
    done: dict[str, Results] = {}
    tasks = []
    for source in collection.sources:
        earlier = store.load(os.path.realpath(source.path)) if store else None
        if earlier and earlier.fingerprint == source.fingerprint:
            done[source.path] = earlier.results
        else:
            tasks.append(DocumentTask(source, earlier.outcomes if earlier else {}, thorough))
    tasks.sort(key=lambda task: -len(task.source.text))  # so that no core is left with a long one at the end
    audited = run_all(audit_document, tasks, jobs=jobs, seconds=timeout, executor=executor, on_loss=lost_document)
    for task, document in zip(tasks, watch(audited, len(tasks)), strict=True):
        done[task.source.path] = document.results
        if store:
            store.store(os.path.realpath(task.source.path), document)
    steps, lost, texts = merged([done[source.path] for source in collection.sources], collection.problems)
    if not steps and not lost and len(done) == 1:
        lost = tuple(Problem(path, "has nothing to audit: no formula in it states a relation") for path in done)
    return Audit(steps, lost + _faults(steps), texts)


def _faults(steps: Iterable[Step]) -> tuple[Problem, ...]:
    return tuple(fault for step in steps if (fault := step.fault))


def merged(
    parts: Sequence[Results], problems: Sequence[Problem]
) -> tuple[tuple[Step, ...], tuple[Problem, ...], dict[tuple[str, int | None], Text]]:
    return (
        tuple(step for part in parts for step in part.steps),
        (*problems, *(problem for part in parts for problem in part.problems)),
        {key: text for part in parts for key, text in part.texts.items()},
    )
