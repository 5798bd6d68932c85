"""What follows from automatic answers: questions that are not asked, and records that are excluded."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from annotator.models import Case, Delegation, Form, Missing, Question, Status
from annotator.queries.covariates import covariates_of
from annotator.queries.facts import names_in
from annotator.queries.outcomes import as_fact
from modeling.forms import conditions
from modeling.forms.answer_types import Value


class _Case(NamedTuple):
    status: str
    missing: str
    value: Value | None
    automatic_value: Value | None


class Decided(NamedTuple):
    """What automatic answers decided for one record. The values are the variables of those answers."""

    not_asked: dict[str, set[str]]  # By variable.
    excluded: dict[str, set[str]]  # By the form's name.


class Consequences:
    def __init__(self, project_id: int) -> None:
        certified = Delegation.objects.filter(question__project=project_id, state=Delegation.State.CERTIFIED)
        self.delegated = set(certified.values_list("question__variable", flat=True))
        questions = Question.objects.filter(project=project_id).select_related("form")
        self._questions = list(questions.order_by("form", "position")) if self.delegated else []
        self._names = {each.variable: names_in([each.form, each]) for each in self._questions}
        self.deciders: dict[str, set[str]] = {}
        """For each variable, the variables whose automatic answers can keep it from being asked."""
        excluding = defaultdict[int, set[str]](set)
        for question in self._questions:
            named = self._names[question.variable]
            found = (named & self.delegated) | _all_of(self.deciders, named) | excluding[question.form_id]
            if found:
                self.deciders[question.variable] = found
            if question.exclusions:
                excluding[question.form_id] |= found | ({question.variable} & self.delegated)

    def of(self, document_ids: Sequence[int]) -> dict[int, Decided]:
        """What automatic answers decided, by document; empty where they can decide nothing."""
        excluding = {each.variable for each in self._questions if each.exclusions}
        if not self.deciders and excluding.isdisjoint(self.delegated):
            return {}
        named = _all_of(self._names, self.deciders)
        questions = [
            each for each in self._questions if each.variable in {*self.deciders, *named, *excluding}
        ]
        cases = defaultdict[int, dict[int, _Case]](dict)
        rows = Case.objects.filter(question__in=questions, document__in=document_ids)
        for document, question, *case in rows.values_list("document", "question", *_Case._fields):
            cases[document][question] = _Case(*case)
        columns = named - self._names.keys()
        covariates = covariates_of(document_ids) if columns else {}
        return {
            pk: self._decided(questions, own, {name: covariates[pk].get(name, "") for name in columns})
            for pk, own in cases.items()
        }

    def _decided(
        self, questions: Sequence[Question], cases: Mapping[int, _Case], columns: conditions.Facts
    ) -> Decided:
        """Conditions are tried without automatic answers: one that fails even so does not rest on them."""
        found, causes, facts = Decided({}, {}), dict[str, set[str]](), dict(columns)
        for question in (each for each in questions if each.pk in cases):
            case, variable = cases[question.pk], question.variable
            own = set[str]()
            if case.status == Status.AUTOMATIC:
                own = {variable}
                if _excludes(question, case.automatic_value):
                    found.excluded[question.form.name] = own
            elif case.missing == Missing.EXCLUDED:
                own = found.excluded.get(question.form.name, own)
            elif case.status == Status.NOT_ASKED and variable in self.deciders and not question.retired_at:
                conditional = question.form if case.missing == Missing.NOT_ON_FORM else question
                if conditions.holds(conditions.parse(conditional.condition), facts) is None:
                    own = _all_of(causes, names_in([conditional]))
            causes[variable] = own
            facts[variable] = None if own else as_fact(question, case.status, case.value)
            if own and case.status == Status.NOT_ASKED:
                found.not_asked[variable] = own
        return found


def count_excluded(form: Form, questions: Iterable[Question]) -> int:
    """The records that an automatic answer excluded."""
    excluding = {question.pk: question for question in questions if question.exclusions}
    cases = Case.objects.filter(
        question__in=list(excluding), status=Status.AUTOMATIC, entry__in=form.entries.exclude(exclusion="")
    )
    return sum(
        _excludes(excluding[pk], value) for pk, value in cases.values_list("question", "automatic_value")
    )


def _excludes(question: Question, value: Value | None) -> bool:
    codes = as_fact(question, Status.AUTOMATIC, value) if question.exclusions else ""
    return not question.exclusions.keys().isdisjoint(codes if isinstance(codes, list) else [codes])


def _all_of(sets: Mapping[str, set[str]], keys: Iterable[str]) -> set[str]:
    return {member for key in keys for member in sets.get(key, ())}
