"""Keeping a coding question's own codes, and its records' weak labels, in step with the data."""

from collections import Counter
from collections.abc import Iterable

from annotator.actions.cases import update_cases
from annotator.actions.entries import rank
from annotator.actions.weak_labels import Labels
from annotator.errors import Refusal, concerning
from annotator.formats import limits
from annotator.models import Question, Underlining
from annotator.queries.codes import code_list
from annotator.queries.work import values_given
from modeling.forms.answer_types import Codes
from modeling.text.billing_codes import split_system


@concerning("own_codes")
def check_own_codes(question: Question, codes: dict[str, str]) -> None:
    if codes and not question.code_system:
        raise Refusal("Only a question that asks for codes has a list of them.")
    if len(codes) > limits.OWN_CODES:
        raise Refusal(f"The list has {len(codes):,} codes, over the limit of {limits.OWN_CODES:,}.")
    dropped = question.own_codes.keys() - Codes(question.code_system, codes).descriptions.keys()
    if question.pk and dropped and dropped & _in_use(question):
        # Not named, as a blind answer may hold it.
        raise Refusal("People have used a code that you took out, so it must stay in the list.")


def adopt_codes(question: Question, carried: Iterable[str]) -> list[str]:
    """Add those that the question's list lacks, and return them. Only a clash keeps a code's prefix."""
    listed = code_list(question)
    lacking = {code: split_system(code) for code in carried if not listed.spelling(code)}
    systems = Counter(billed.code for billed in set(lacking.values()) if billed.system)
    spelled = (code if systems[billed.code] > 1 else billed.code for code, billed in lacking.items())
    new = list({code.casefold(): code for code in spelled}.values())
    _set_own_codes(question, question.own_codes | dict.fromkeys(new, ""))
    return new


def drop_unused_codes(question: Question, codes: Iterable[str]) -> None:
    unused = set(codes) - _in_use(question)
    _set_own_codes(question, {code: text for code, text in question.own_codes.items() if code not in unused})


def _set_own_codes(question: Question, codes: dict[str, str]) -> None:
    check_own_codes(question, codes)
    question.own_codes = codes
    question.save(update_fields=["own_codes"])


def mark_coded(question: Question) -> None:
    """A record's weak label says that it arrived with a code from the list."""
    if not question.code_system:
        return
    listed = code_list(question)
    changed: Labels = {True: [], None: []}
    for pk, before, codes in question.cases.values_list("pk", "weak_label", "document__codes"):
        if (label := bool(listed.among(codes)) or None) != before:
            changed[label].append(pk)
    for value, ids in changed.items():
        update_cases(ids, weak_label=value)
    rank(question.form)


def _in_use(question: Question) -> set[str]:
    marks = Underlining.objects.filter(assignment__case__question=question, removed_at=None)
    return {code for codes in values_given(question) for code in codes}.union(
        marks.values_list("code", flat=True)
    )
