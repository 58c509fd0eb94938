"""A side's tokens, trimmed, and the stretch of source that they were typed as."""

import re
from collections.abc import Sequence

from derivations.reading.chains.vocabulary import SPACES
from derivations.reading.document import Side
from derivations.reading.tokens import Token

_BRACE = re.compile(r"\\.|[{}]", re.DOTALL)
_CALL_BEFORE = re.compile(r"(?:\\[A-Za-z]+\*?)?(?:\[[^][]*\]|\{[^{}]*\})*\{\s*\Z")
_CLOSER = re.compile(r"\s*\}")
_LONGEST_CALL = 60


def side_of(tokens: Sequence[Token], source: str, place: int = 0) -> Side:
    """An empty side stands at `place`."""
    first, last = 0, len(tokens)
    while first < last and tokens[first].text in SPACES:
        first += 1
    while first < last and tokens[last - 1].text in SPACES:
        last -= 1
    if first == last:
        return Side((), place, place)
    kept = tuple(tokens[first:last])
    _, starts, ends = zip(*kept, strict=True)
    return Side(kept, *_balanced(source, min(starts), max(ends)))


def _balanced(source: str, start: int, end: int) -> tuple[int, int]:
    r"""A macro such as `\mathclap{x} + y` leaves no token of its own, but it is part of the side as typed."""
    if source.count("{", start, end) == source.count("}", start, end):
        return start, end
    depth = lowest = 0
    for match in _BRACE.finditer(source, start, end):
        depth += (match[0] == "{") - (match[0] == "}")
        lowest = min(lowest, depth)
    for _ in range(-lowest):
        if call := _CALL_BEFORE.search(source, max(0, start - _LONGEST_CALL), start):
            start = call.start()
    for _ in range(depth - lowest):
        if closer := _CLOSER.match(source, end):
            end = closer.end()
    return start, end
