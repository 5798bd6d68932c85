"""The parts that English words play in a question's wording. Each set holds stems."""

from modeling.suggesting.terms import stem


def _stems(words: str) -> frozenset[str]:
    return frozenset(map(stem, words.split()))


FRAMING = _stems(
    """patient participant subject person record chart note report document documented documentation mention
    evidence concern describe discuss show indicate say diagnose diagnosis finding sign history known found
    seen noted take taken took receive undergo underwent undergone get got given perform done experience
    suffer develop prescribe use used involve please select specify check apply choose article paper
    abstract study text eg ie etc"""
)
"""Words that make a sentence a question, and notes need not have them."""

FILLERS = _stems(
    """status type subtype kind category class cell gland tissue organ result test level score drug medication
    medicine therapy treatment agent main primary overall total clinical medical surgical pathologic anatomic
    histology arise origin site location side time new"""
)
"""Notes often leave these out."""

ILLNESSES = _stems("disease disorder syndrome condition problem illness")

_OF_ANYTHING = _stems(
    """failure pain injury attack arrest infection inflammation swelling mass lesion cancer tumor carcinoma
    surgery operation change loss growth damage function insufficiency replacement transplant biopsy bleeding
    fluid collapse duct artery vein vessel joint muscle bone nerve"""
)
_QUALITIES = _stems(
    """enlarged large small high low increased decreased elevated reduced abnormal normal blocked narrow
    thickened dilated twisted curved mild moderate severe minimal marked slight poor good well partial
    complete acute chronic early late upper lower left right bilateral intermediate major minor stable better
    worse improved unchanged single multiple general local regional open white black home"""
)
VAGUE = FILLERS | ILLNESSES | _OF_ANYTHING | _QUALITIES
"""Words that mean little until something says of what."""

STATUSES = {
    **dict.fromkeys(_stems("positive"), "positive"),
    **dict.fromkeys(_stems("yes present"), "affirmed"),
    **dict.fromkeys(_stems("current currently active ongoing still"), "current"),
    **dict.fromkeys(_stems("no not non never none absent negative without nil denies"), "negated"),
    **dict.fromkeys(
        _stems("former formerly ex past previous previously prior quit stopped resolved"), "past"
    ),
}
"""What a choice says of its subject: "Never smoked" is smoking, negated."""

NO_ANSWER = _stems(
    """unknown other unclear unsure uncertain unspecified specified stated applicable available assessed
    missing na n recorded reported documented mentioned done above these neither"""
)
"""A choice of these words alone has no evidence of its own."""
