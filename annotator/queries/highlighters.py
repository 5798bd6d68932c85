"""What a stored model says of a record, as the fields of a Highlight."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

from annotator.models import TrainedModel
from annotator.queries.joined import JoinedNotes
from modeling import coding, highlighting
from modeling.highlighting import Passage
from modeling.text import context
from modeling.text.structure import Structure

Json = dict[str, Any]


def highlighter_of(trained: TrainedModel) -> Callable[[JoinedNotes], Json]:
    if trained.question.answer_type.learner == "highlighter":
        return partial(_highlight, highlighting.loads(bytes(trained.file)))
    return partial(_suggest, coding.loads(bytes(trained.file)), _folds_by_document(trained))


def _folds_by_document(trained: TrainedModel) -> dict[int, int]:
    """A coder's `outcomes` give the fold of each case that it learned from."""
    folds, cases = trained.outcomes, trained.question.cases.values_list("pk", "document")
    return {document: folds[str(case)] for case, document in cases.iterator() if str(case) in folds}


def _highlight(model: highlighting.Model, joined: JoinedNotes) -> Json:
    result = model.highlight(joined.layout)
    return {
        "score": result.score,
        "doubt": result.doubt,
        "passages": _in_notes(joined, result.passages),
        "reserve": _in_notes(joined, result.reserve),
    }


def _suggest(coder: coding.Coder, folds: Mapping[int, int], joined: JoinedNotes) -> Json:
    fold = folds.get(joined.notes[0].document_id) if joined.notes else None
    [suggestions] = coder.suggest([coding.Report(joined.text, joined.sections)], fold)
    evidence = sorted(span for s in suggestions for span in s.evidence)
    scopes = context.scopes(Structure(joined.text), around=evidence)

    def passages(suggestion: coding.Suggestion) -> Iterable[Passage]:
        for span in suggestion.evidence:
            yield Passage(*span, suggestion.probability, tuple(context.tags_at(scopes, *span)))

    return {
        "score": max((s.probability for s in suggestions), default=0),
        "doubt": sum(min(s.probability, 1 - s.probability) for s in suggestions),
        "passages": [p | {"code": s.code} for s in suggestions for p in _in_notes(joined, passages(s))],
        "codes": [
            {"code": s.code, "probability": round(s.probability, 4), "chosen": s.chosen} for s in suggestions
        ],
    }


def _in_notes(joined: JoinedNotes, passages: Iterable[Passage]) -> list[Json]:
    return [
        {"note": note, "start": start, "end": end, "weight": round(passage.weight, 4), "tags": passage.tags}
        for passage in passages
        for note, start, end in joined.to_notes(passage.start, passage.end)
    ]
