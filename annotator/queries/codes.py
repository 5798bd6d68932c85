"""A coding question's list of codes."""

from collections import Counter

from annotator.errors import Refusal
from annotator.models import Question
from modeling.forms.answer_types import Codes


def code_list(question: Question) -> Codes:
    kind = question.answer_type
    if not isinstance(kind, Codes):
        raise Refusal("The question does not ask for codes, so it has no list of them.")
    return kind


def unlisted_codes(question: Question) -> Counter[str]:
    """The codes that records arrived with and the list lacks, with their numbers of records."""
    listed, documents = code_list(question), question.project.documents.filter(source__complete=True)
    carried = (code for codes in documents.values_list("codes", flat=True).iterator() for code in codes)
    return Counter(code for code in carried if not listed.spelling(code))
