"""The numbers that are tried, round by round. Everything here is a function of the round's number alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from random import Random
from zlib import crc32

from flint import fmpq

from derivations.checking.evaluation.arithmetic import Value


class Kind(Enum):
    POSITIVE = auto()  # between 1 and 4
    SMALL = auto()  # between 0 and 1
    NEGATIVE = auto()
    SIGNED = auto()  # each pattern of signs in turn
    LARGE = auto()  # up to 30
    SPECIAL = auto()  # 0, ±1, ends of intervals, and ties between variables
    SCALED = auto()  # many orders of magnitude, and close to the ends of intervals
    MENTIONED = auto()  # at and around the numbers in the formula


_OPENING = (Kind.POSITIVE, Kind.SMALL, Kind.NEGATIVE, Kind.SIGNED, Kind.LARGE, Kind.SIGNED, Kind.SPECIAL, Kind.SIGNED)
_CYCLE = (Kind.SPECIAL, Kind.SCALED, Kind.SIGNED, Kind.MENTIONED, Kind.SPECIAL, Kind.SIGNED, Kind.SCALED, Kind.LARGE)
# Quadrature and extrapolation are trusted only with parameters of moderate size.
_MODERATE = (
    Kind.POSITIVE,
    Kind.SMALL,
    Kind.NEGATIVE,
    Kind.SIGNED,
    Kind.POSITIVE,
    Kind.SIGNED,
    Kind.SPECIAL,
    Kind.SIGNED,
)
_BOLDER = (Kind.SPECIAL, Kind.LARGE, Kind.SPECIAL, Kind.MENTIONED, Kind.SPECIAL, Kind.SIGNED, Kind.LARGE)
_RETRIES = (Kind.SIGNED, Kind.SMALL, Kind.POSITIVE, Kind.SPECIAL, Kind.LARGE, Kind.MENTIONED, Kind.SCALED)
_SPECIAL = [fmpq(0), fmpq(1), fmpq(-1), fmpq(0), fmpq(1), fmpq(2), fmpq(1, 2), fmpq(-2), fmpq(-1, 2), fmpq(3)]
_EXPONENTS = (-400, -40, -12, -6, -3, -2, -1, 1, 2, 2, 3, 4, 6, 9, 15, 40, 400)
_FIRST_COUNTS = (2, 3, 1, 4, 0, 5, 2, 3, 1, 6, 0, 7, 8, 9, 10, 11, 12)
SIMPLEST = [fmpq(p, q) for p, q in ((1, 1), (0, 1), (2, 1), (-1, 1), (1, 2), (3, 1), (-2, 1), (-1, 2), (4, 1), (1, 4))]
SIMPLEST += [fmpq(p, q) for p, q in ((3, 4), (3, 2), (5, 1), (-3, 1), (1, 10), (9, 10), (10, 1), (-10, 1), (100, 1))]


def dice(*seed: object) -> Random:
    """A generator that depends on nothing but the seed's text."""
    return Random(crc32(repr(seed).encode()))


@dataclass(frozen=True)
class Round:
    number: int
    is_moderate: bool = False
    mentioned: Sequence[Value] = ()
    is_small: bool = False  # a second try, for constraints such as a + b + c = 1

    @property
    def kind(self) -> Kind:
        if self.is_small:
            return Kind.SMALL
        if self.is_moderate:
            return _MODERATE[self.number] if self.number < len(_MODERATE) else _BOLDER[self.number % len(_BOLDER)]
        return _OPENING[self.number] if self.number < len(_OPENING) else _CYCLE[self.number % len(_CYCLE)]

    def kind_on(self, attempt: int) -> Kind:
        """The round's own kind at first; when the assumptions keep refusing that, the others."""
        return self.kind if attempt < 2 else _RETRIES[(attempt + self.number) % len(_RETRIES)]

    def real(self, random: Random, position: int, attempt: int, lower: Value | None, upper: Value | None) -> Value:
        kind = self.kind_on(attempt)
        value = self._unbounded(random, kind, position if attempt == 0 else None)
        is_within = (lower is None or lower <= value) and (upper is None or value <= upper)
        if lower is not None and upper is not None:
            if kind is Kind.SPECIAL and position == attempt == 0 and self.number < 12:
                return lower if self.number == 6 else upper
            if is_within and kind in (Kind.SPECIAL, Kind.MENTIONED) and random.random() < 0.6:
                return value
            return lower + (upper - lower) * self._share(random, kind)
        if kind is Kind.SPECIAL and self.number == 6 and attempt == 0:
            return lower if lower is not None else upper if upper is not None else value
        if is_within and (kind not in (Kind.SPECIAL, Kind.SCALED, Kind.SMALL) or random.random() < 0.5):
            return value
        return lower + abs(value) if lower is not None else upper - abs(value) if upper is not None else value

    def _unbounded(self, random: Random, kind: Kind, position: int | None) -> Value:
        denominator = random.choice((7, 11, 13, 17))
        fraction = fmpq(random.randrange(1, denominator), denominator)
        sign = random.choice((1, -1))
        match kind:
            case Kind.POSITIVE:
                return random.randrange(1, 4) + fraction
            case Kind.SMALL:
                return fraction
            case Kind.NEGATIVE:
                return -random.randrange(3) - fraction
            case Kind.SIGNED:
                if position is not None:
                    sign = -1 if (self.number // 2 if self.number < 8 else self.number // 4) >> position % 6 & 1 else 1
                return sign * (random.choice((0, 0, 1, 2) if self.is_moderate else (0, 0, 0, 1, 1, 2, 3, 5)) + fraction)
            case Kind.LARGE:
                return (1 if self.number < 11 else sign) * (random.randrange(4, 30) + fraction)
            case Kind.SCALED:
                exponent = random.choice(_EXPONENTS)
                return sign * (1 + fraction) * fmpq(10) ** exponent
            case Kind.MENTIONED if self.mentioned:
                value = random.choice(self.mentioned)
                return (1 if self.number < 12 else sign) * random.choice(
                    (value, value, 2 * value, value / 2, value + fraction, 1 / value)
                )
        return random.choice(_SPECIAL)

    def _share(self, random: Random, kind: Kind) -> Value:
        if kind is Kind.SPECIAL:
            return random.choice((fmpq(0), fmpq(1), fmpq(1, 2), fmpq(1, 2), fmpq(1, 4), fmpq(1, 3)))
        if kind is Kind.SCALED:
            near = fmpq(1, 10 ** random.choice((1, 2, 3, 6, 12)))
            return random.choice((near, 1 - near))
        low, high = {Kind.SMALL: (2, 9), Kind.POSITIVE: (9, 20), Kind.NEGATIVE: (20, 28)}.get(kind, (1, 29))
        return fmpq(random.randrange(low, high), 29)

    def integer(
        self, random: Random, position: int, attempt: int, lower: int | None, upper: int | None, cap: int
    ) -> int:
        """`cap` bounds the distance from the start of the range, for a letter that counts terms."""
        kind = self.kind_on(attempt)
        if attempt == 0 and self.number < len(_FIRST_COUNTS) and position == 0:
            step = _FIRST_COUNTS[self.number]
        elif kind is Kind.SCALED:
            step = random.randrange(1, 10) * 10 ** random.choice((1, 2, 3, 4, 5, 6, 9)) + random.randrange(10)
        elif kind is Kind.MENTIONED and self.mentioned:
            step = max(0, int(random.choice(self.mentioned).floor()) + random.randrange(-1, 3))
        else:
            step = random.randrange(45 if kind is Kind.LARGE and self.number > 8 else 5 if self.number < 20 else 9)
        step = step if step <= cap else random.randrange(cap + 1)
        if lower is not None and upper is not None:
            return lower + step % max(1, upper - lower + 1)
        if lower is not None:
            return lower + step
        if upper is not None:
            return upper - step
        return -step if kind is Kind.NEGATIVE or (self.number > 2 and random.random() < 0.4) else step

    def entry(self, random: Random, attempt: int = 0) -> Value:
        """Of a sequence or a matrix: small integers at first, so that a reader can repeat the sums."""
        kind = self.kind_on(attempt)
        if kind is Kind.POSITIVE:
            return fmpq(random.randrange(1, 8))
        if kind is Kind.SMALL:
            return fmpq(random.randrange(1, 8), 20)
        if kind in (Kind.NEGATIVE, Kind.SIGNED) or (kind is Kind.SPECIAL and attempt == 0):
            return fmpq(random.choice((-5, -4, -3, -2, -1, 1, 2, 3, 4, 5)))
        return self._unbounded(random, Kind.SIGNED if attempt == 0 else kind, None)
