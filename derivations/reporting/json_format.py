"""The JSON that all three commands share: strict, ASCII, and one step a line."""

import json
import math
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from functools import cache
from typing import Any

from derivations.results import Results, Step
from derivations.verdict import Evidence
lazy from derivations.verified import Report

SCHEMA = 1

_encode = json.JSONEncoder(allow_nan=False).encode


def to_json(shown: Results | Report) -> str:
    if isinstance(shown, Results):
        heading: dict[str, Any] = {}
        results, steps = shown, [_step(step) for step in shown.steps]
    else:
        heading = _record(shown, without=("sections", "libraries"))
        entries = [(section, entry) for section in shown.sections for entry in section.entries]
        results = Results(tuple(entry.step for _, entry in entries))
        steps = [
            {**_step(entry.step), "section": section.title, **_record(entry, without="step")}
            for section, entry in entries
        ]
    members = {name: _encode(value) for name, value in {"schema": SCHEMA, **heading}.items()}
    members["steps"] = _one_a_line(steps)
    members["problems"] = _one_a_line([_record(problem) for problem in results.problems])
    members["summary"] = _encode(results.summary)
    return "{\n" + ",\n".join(f' "{name}": {value}' for name, value in members.items()) + "\n}\n"


def _one_a_line(items: list[dict[str, Any]]) -> str:
    return "[\n  " + ",\n  ".join(map(_encode, items)) + "\n ]" if items else "[]"


def _step(step: Step) -> dict[str, Any]:
    return _record(step, without="_span")


def _record(item: Any, without: str | tuple[str, ...] = ()) -> dict[str, Any]:
    kind: type = type(item)
    return {name: _data(getattr(item, name)) for name in _field_names(kind, without)}


@cache
def _field_names(kind: type, without: str | tuple[str, ...]) -> tuple[str, ...]:
    names = (field.name for field in fields(kind) if not field.name.endswith(without))
    return ("kind", *names) if issubclass(kind, Evidence) else tuple(names)


def _data(value: Any) -> Any:
    if value is None or isinstance(value, (str, int)):
        return value
    if isinstance(value, (tuple, list)):
        return [_data(item) for item in value]
    if is_dataclass(value):
        return _record(value)
    if isinstance(value, Mapping):
        return {key: _data(item) for key, item in value.items()}
    # JSON has no NaN and no infinity, which is what a one-sided bound ends in.
    return float(value) if math.isfinite(value) else None
