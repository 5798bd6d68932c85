"""How often suggestions agree with people's answers."""

from collections import Counter
from collections.abc import Sequence

from modeling.forms.answer_types import AnswerType, Value
from modeling.suggesting.index import Index
from modeling.suggesting.interface import Progress, Quality
from modeling.suggesting.parsed import ParsedRecord
from modeling.suggesting.sampling import batches
from modeling.suggesting.suggester import Suggester

# A person's answer, the trained suggestion and the untrained one.
_Values = tuple[Value | None, Value | None, Value | None]


def measure_quality(
    untrained: Suggester, trials: Sequence[tuple[Suggester, list[ParsedRecord]]], progress: Progress
) -> dict[str, Quality]:
    """Each trial is a suggester, with records whose answers it has not seen."""
    found: dict[str, list[_Values]] = {variable: [] for variable in untrained.models}
    done, total = 0, sum(len(records) for _, records in trials)
    for trained, records in trials:
        for batch in batches(records, lambda each: each.record):
            progress("Measuring", done, total)
            index = Index(batch)
            evidence = untrained.evidence(index)
            by_record = (suggester.suggest_in(index, evidence) for suggester in (trained, untrained))
            for parsed, after, before in zip(batch, *by_record, strict=True):
                answers = parsed.record.answers
                for variable in found.keys() & answers.keys():
                    found[variable].append((answers[variable], after[variable].value, before[variable].value))
            done += len(batch)
    return {
        question.variable: _quality(question.answer_type, found[question.variable])
        for question in untrained.questions
    }


def _quality(answer_type: AnswerType, found: list[_Values]) -> Quality:
    if not found:
        return Quality(0, None, None, None)
    right = sum(_agrees(answer_type, trained, answer) for answer, trained, _ in found)
    right_untrained = sum(_agrees(answer_type, untrained, answer) for answer, _, untrained in found)
    commonest = max(Counter(repr(answer) for answer, _, _ in found).values())
    return Quality(len(found), right / len(found), right_untrained / len(found), commonest / len(found))


def _agrees(answer_type: AnswerType, suggested: Value | None, answer: Value | None) -> bool:
    """To find nothing agrees with "not documented", with no, and with none of several choices."""
    if suggested is None:
        return answer is None or not answer_type.is_positive(answer)
    return answer is not None and answer_type.agree(suggested, answer)
