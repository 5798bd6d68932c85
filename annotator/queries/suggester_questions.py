"""A form's questions as the suggester takes them."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Sequence

from annotator.models import DismissedSentence, Form, Guideline, Question, SuggesterVersion
from annotator.queries.facts import names_in
from annotator.queries.weak_labels import reads_text
from modeling import suggesting
from modeling.suggesting import QuestionSpec


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]


def is_suggested(question: Question) -> bool:
    return not question.retired_at and suggesting.can_suggest(question.answer_type)


def shows_suggestions(form: Form) -> bool:
    return form.suggests and any(map(is_suggested, form.questions.filter(shows_suggestions=True)))


class SuggestedQuestions:
    """`digests` tell whether a version, or a suggestion, was made for a question as it now stands."""

    def __init__(self, form: Form, questions: Sequence[Question] | None = None) -> None:
        """`questions` are all of the form's, if the caller has them already."""
        every = form.questions.select_related("label_rule") if questions is None else questions
        self.form = form
        self.questions = [each for each in every if is_suggested(each)] if form.suggests else []
        versions = Guideline.objects.filter(question__in=self.questions).order_by("version")
        guidelines, dismissed = dict(versions.values_list("question", "text")), dismissed_keys(self.questions)
        self.asked = [
            QuestionSpec(
                each.variable,
                each.text,
                each.answer_type,
                guidelines[each.pk],
                _keywords(each),
                [above.variable for above in reversed(self.questions) if above.variable in names_in([each])],
                sorted(dismissed[each.pk]),
            )
            for each in self.questions
        ]
        self.digests = {each.variable: _digest_of(each) for each in self.asked}


def version_in_use(form: Form) -> SuggesterVersion | None:
    pinned = {"version": form.pinned_suggester} if form.pinned_suggester else {}
    return form.suggesters.filter(**pinned).first()


def dismissed_keys(questions: Sequence[Question]) -> defaultdict[int, set[str]]:
    """The keys of the sentences that were rejected for all records, by question."""
    keys = defaultdict(set)
    active = DismissedSentence.objects.filter(question__in=questions, restored_at=None)
    for question, text in active.values_list("question", "text"):
        keys[question].add(suggesting.sentence_key(text))
    return keys


def _keywords(question: Question) -> list[str]:
    rule = question.label_rule
    return list(filter(None, [question.keywords, rule.pattern if rule and reads_text(rule) else ""]))


def _digest_of(asked: QuestionSpec) -> str:
    kind = asked.answer_type
    return digest(asked.wording, kind.name, kind.options, asked.guideline, asked.keywords, asked.depends_on)
