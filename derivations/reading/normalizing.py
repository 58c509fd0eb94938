"""Text in one normal form, with the way back to its offsets as it was saved."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from operator import itemgetter

# Only these can change: an accent may join the one ASCII letter before it.
_UNUSUAL = re.compile(r"\r\n?|[ -~]?[^\x00-\x7f]+")


@dataclass(frozen=True)
class Offsets:
    """Each anchor pairs an offset in the normal text with the original one. Between anchors they advance together."""

    anchors: tuple[tuple[int, int], ...] = ((0, 0),)

    def original(self, offset: int) -> int:
        normal, original = self.anchors[bisect_right(self.anchors, offset, key=itemgetter(0)) - 1]
        return original + offset - normal


def normalized(text: str) -> str:
    """With composed accents (NFC), lines that end in a line feed, and no byte-order mark."""
    return _composed(text.removeprefix("\ufeff"))


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text.replace("\r\n", "\n").replace("\r", "\n"))


def offsets_in(text: str) -> Offsets:
    """From the offsets of `normalized(text)` to those of `text`."""
    mark = int(text.startswith("\ufeff"))
    anchors, shift = [(0, mark)], -mark
    if _composed(text) != text:
        for run in _UNUSUAL.finditer(text, mark):
            end = run.start()
            for cluster in _clusters(run[0]):
                end += len(cluster)
                if change := len(_composed(cluster)) - len(cluster):
                    shift += change
                    anchors.append((end + shift, end))
    return Offsets(tuple(anchors))


def _clusters(run: str) -> Iterator[str]:
    """The shortest pieces that can each be normalised alone, such as a letter with its accents."""
    start = 0
    for k, character in enumerate(run[1:], 1):
        if not unicodedata.combining(unicodedata.normalize("NFD", character)[0]):
            cluster = run[start:k]
            if _composed(cluster + character) == _composed(cluster) + _composed(character):
                yield cluster
                start = k
    yield run[start:]
