"""What the checker finds about one step, wherever the step stands. This is what is cached."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum

from derivations.results import Results
from derivations.verdict import Judgement


class Sign(Enum):
    """Something that makes a failing step more, or less, likely to be the author's error: its weight, and its words."""

    # That the step is asserted.
    LATER_LINK = 2, "it is a later link of a chain"
    ARITHMETIC = 5, "it is plain arithmetic"
    WORKED_OUT = 5, "it works out an operator on known functions"
    ELABORATE = 1, "its result is too elaborate to be the other side of an equation"
    ELEMENTARY = 0, "it is a plain derivative, antiderivative, moment or value of a function"
    DIFFERENTIATED = 4, "it gives the derivative of what was just defined"
    REWRITTEN = 2, "the words say that it rewrites an expression"
    TRANSFORMED = 1, "it transforms a sum, integral, derivative or limit"
    DEDUCED = 3, "it follows an equation that it is said, or seen, to come from"
    REARRANGED = 0, "it may be the equation before it, rearranged"
    DEFINED = 2, "it rests on definitions that the text has just given"
    SUBSTITUTED = 2, "it puts in values that the text has just given"
    CITED = 3, "it cites the equation that it rests on"
    INDEX = 7, "an index is out of place"
    UNDEFINED = 1, "one side is defined nowhere"
    ESCAPED = 6, "the result of an integral still has the variable that was integrated over"
    # That our reading is the author's.
    SLIP = 5, "one sign or digit turns it into a true step"
    EDIT = 3, "one small edit turns it into a true step"
    BROAD_EDIT = 2, "one more term or factor turns it into a true step"
    WEAK_EDIT = 1, "an edit mends it, but one that could mend almost anything"
    LONG = 1, "it is too long to be so nearly true by chance"
    VERY_LONG = 3, "it is far too long to be so nearly true by chance"
    NEIGHBOUR = 1, "a neighbouring step holds when read in the same way"
    WEDGED = 3, "the sides before and after this one are equal"
    # That the text may supply a reason.
    OTHER_SYMBOLS = -2, "the two sides depend on different symbols, which the text may tie together"
    TIED = -1, "the text may tie some of its symbols together"
    UNKNOWN_FUNCTION = -1, "a function or random variable in it may have properties that we do not know"
    CONSTANT_SIDE = -1, "it may set a quantity to a value"
    TERMWISE = -2, "only its terms could be compared, not their total"
    LOOSE_PREMISE = -2, "an earlier equation that we used may no longer apply"
    EXCUSED = -3, "it would hold under an equation or a condition that the text may mean"
    IN_PASSING = 0, "it stands amid words, which may have changed the subject"
    APPROXIMATE = 0, "it is only said to be approximate"
    REREAD = -1, "it was read in a less usual way"
    ANOTHER_CASE = -4, "the text has turned to another case, to which earlier equations may not apply"
    SPARE_INDEX = -3, "the text may have fixed that index"
    UNUSUAL = 0, "its notation may mean something that we do not know"
    ASSISTED = 0, "it may rest on more earlier equations than we used"
    OTHER_READING = 0, "another reading of it could not be checked"
    RESTATED = -2, "it may define a name anew"
    INEQUALITY = -4, "it may hold under conditions that the text gives"
    EQUATION = -2, "the words around it suggest an equation or a condition"
    REMARK = -2, "a remark gives a reason that we do not understand"
    CONSTRAINT = -1, "the words around it may constrain its symbols"
    APPROXIMATION = -2, "the words around it suggest an approximation"
    OTHER_SYSTEM = -7, "the text speaks of another kind of arithmetic"
    FOREIGN = -3, "its symbols may not be ordinary numbers"
    UNKNOWN_WORDS = -1, "we do not understand the words around it"
    UNEXAMINED = 0, "too little speaks for an error to try its other readings"
    CROWDED = -2, "many steps near it fail too, so our reading is suspect"

    def __init__(self, weight: int, words: str) -> None:
        self.weight, self.words = weight, words


# The weight of signs that a refutation needs, and that a doubt needs with each kind of repair.
ACCUSE = 6
ASK = {Sign.SLIP: 1, Sign.EDIT: 4, Sign.BROAD_EDIT: 4, Sign.WEAK_EDIT: 5, Sign.INDEX: 4}


def weight_of(signs: Iterable[Sign]) -> int:
    return sum(sign.weight for sign in signs)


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
