"""What the checker finds about one step, apart from the step's place and the words around it. This is what is cached."""

from dataclasses import dataclass
from enum import Enum

from derivations.results import Results
from derivations.verdict import Judgement


class Sign(Enum):
    """Something that makes a failing step more, or less, likely to be the author's error: its weight, and its words."""

    # That the step is asserted.
    LATER_LINK = 2, "it is a later link of a chain"
    WORKED_OUT = 5, "it works out an operator"
    ARITHMETIC = 5, "it is plain arithmetic"
    DEDUCED = 3, "it is said to follow from another equation"
    DEFINED = 2, "it rests on a definition that the text has just given or cites"
    INDEX = 7, "an index is out of place"
    # That our reading is the author's.
    SLIP = 4, "one sign or digit turns it into a true step"
    EDIT = 3, "one small edit turns it into a true step"
    WEAK_EDIT = 1, "an edit mends it, but one that could mend almost anything"
    LONG = 1, "it is too long to be so nearly true by chance"
    VERY_LONG = 2, "it is far too long to be so nearly true by chance"
    NEIGHBOUR = 1, "a neighbouring step holds when read in the same way"
    WEDGED = 3, "the sides before and after this one are equal"
    # That the text may supply a reason.
    OTHER_SYMBOLS = -3, "the two sides depend on different symbols, which the text may tie together"
    TIED = -2, "the text may tie some of its symbols together"
    UNKNOWN_FUNCTION = -1, "a function in it may have properties that we do not know"
    CONSTANT_SIDE = -2, "it may set a quantity to a value"
    TERMWISE = -3, "only its terms could be compared, not their total"
    ABSTRACT = -1, "some of its terms could be compared only as symbols"
    RESTATED = -3, "it may define a name anew"
    LOOSE_PREMISE = -2, "an earlier equation that we used may no longer apply"
    INEQUALITY = -3, "it may hold under conditions that the text gives"
    EQUATION = -3, "the words around it suggest an equation or a condition"
    REMARK = -2, "a remark gives a reason that we do not understand"
    CONSTRAINT = -2, "the words around it may constrain its symbols"
    APPROXIMATION = -2, "the words around it suggest an approximation"
    FOREIGN = -5, "its symbols may not be ordinary numbers"
    UNKNOWN_WORDS = -1, "we do not understand the words around it"
    CROWDED = -3, "many steps near it fail too, so our reading is suspect"

    def __init__(self, weight: int, words: str) -> None:
        self.weight, self.words = weight, words


@dataclass(frozen=True)
class Outcome:
    """A `refuted` judgement here means only that the step fails as written; `signs` bear on whether to say so."""

    judgement: Judgement
    premises: tuple[int, ...] = ()  # places in the question's facts
    signs: frozenset[Sign] = frozenset()
    repair: str | None = None
    repaired_side: int | None = None
    hint: str | None = None


@dataclass(frozen=True)
class Audited:
    """One document's results, and the outcomes behind them by their question's key."""

    results: Results
    outcomes: dict[bytes, Outcome]
    fingerprint: str  # of the source that these are the results for; empty if they may not be reused whole
