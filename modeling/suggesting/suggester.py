"""A form's models, applied to records."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from modeling.forms.answer_types import AnswerType, Date, Number, OneChoice, SeveralChoices, YesNo
from modeling.suggesting.choices import ChoiceModel
from modeling.suggesting.embeddings import CachedEncoder, SentenceEmbeddings
from modeling.suggesting.evidence import Evidence
from modeling.suggesting.index import Index
from modeling.suggesting.interface import Quality, QuestionSpec, Record, Suggestion
from modeling.suggesting.parsed import ParsedRecord
from modeling.suggesting.sampling import batches
from modeling.suggesting.values import ValueModel

Model = ChoiceModel | ValueModel


def can_suggest(answer_type: AnswerType) -> bool:
    return isinstance(answer_type, (YesNo, OneChoice, SeveralChoices, Number, Date))


@dataclass(frozen=True)
class Suggester:
    """`models` are by variable, in the form's order."""

    questions: Sequence[QuestionSpec]
    models: Mapping[str, Model]
    encoder: CachedEncoder | None = None
    quality: dict[str, Quality] = field(default_factory=dict)

    @property
    def encoder_name(self) -> str:
        return self.encoder.name if self.encoder else ""

    def suggest(self, records: Iterable[Record]) -> list[dict[str, Suggestion]]:
        """The suggestions, by record and then by variable.

        Only a record's notes count, and its `vectors` may grow.
        """
        suggestions = []
        for batch in batches(records, lambda record: record):
            index = Index([ParsedRecord(record) for record in batch])
            suggestions += self.suggest_in(index, self.evidence(index))
        return suggestions

    def evidence(self, index: Index) -> dict[str, list[Evidence]]:
        """The evidence by variable and then by classifier. It does not depend on what has been learned."""
        classifiers = {name: m.classifiers for name, m in self.models.items() if isinstance(m, ChoiceModel)}
        found = {name: [each.evidence(index) for each in own] for name, own in classifiers.items()}
        if self.encoder and found:
            embeddings = SentenceEmbeddings(
                self.encoder, index, [each for own in found.values() for each in own]
            )
            return {
                name: list(map(embeddings.added_to, found[name], own)) for name, own in classifiers.items()
            }
        return found

    def suggest_in(self, index: Index, evidence: Mapping[str, list[Evidence]]) -> list[dict[str, Suggestion]]:
        by_record: list[dict[str, Suggestion]] = [{} for _ in index.records]
        for variable, model in self.models.items():
            if isinstance(model, ChoiceModel):
                suggestions = model.suggest(index, evidence[variable])
            else:
                suggestions = list(map(model.suggest, index.records, by_record))
            for by_variable, suggestion in zip(by_record, suggestions, strict=True):
                by_variable[variable] = suggestion
        return by_record
