"""How far a form's suggester has come."""

from dataclasses import dataclass

from django.db.models import F, Q, QuerySet

from annotator.models import Entry, Form, Relearning, SuggesterVersion
from annotator.queries.queues import queue_of, suggested_ranking
from annotator.queries.suggester_questions import SuggestedQuestions, digest, version_in_use


@dataclass(frozen=True)
class SuggesterState:
    versions: list[SuggesterVersion]
    in_use: SuggesterVersion | None
    waiting: int
    ready: int
    problem: str


class Backlog:
    """The records in the review queue that lack this version's suggestions."""

    def __init__(self, questions: SuggestedQuestions, version: SuggesterVersion) -> None:
        self._form = questions.form
        self.ranking_variables = [each.variable for each in suggested_ranking(questions.form)]
        self.stamp = digest(version.version, questions.digests, *self.ranking_variables)

    def entries(self) -> QuerySet[Entry]:
        is_current = Q(
            cached_suggestions__stamp=self.stamp, cached_suggestions__note_count=F("document__note_count")
        )
        return queue_of(self._form).exclude(is_current)


def state_of(form: Form) -> SuggesterState:
    in_use, waiting = version_in_use(form), queue_of(form).count()
    return SuggesterState(
        versions=list(form.suggesters.all()),
        in_use=in_use,
        waiting=waiting,
        ready=waiting - Backlog(SuggestedQuestions(form), in_use).entries().count() if in_use else 0,
        problem=Relearning.objects.filter(form=form).values_list("problem", flat=True).first() or "",
    )
