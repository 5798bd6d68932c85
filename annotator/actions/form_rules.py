"""What must hold of a project's forms after any change to one of them."""

import re
from collections.abc import Collection, Mapping

from annotator.errors import Refusal, concerning
from annotator.models import Form, Project, Question
from annotator.queries.covariates import column_names
from annotator.queries.facts import names_in
from modeling.forms import conditions
from modeling.text import query

MOST_FORMS = 200
MOST_QUESTIONS = 500
# As in REDCap. Exports put two underscores between a variable and a suffix, so it has no two together.
NAME = re.compile(r"[a-z](_?[a-z0-9])*_?")


def check_forms(project: Project) -> None:
    """A condition looks only upwards, so no answer can depend on itself."""
    forms = list(project.forms.prefetch_related("questions"))
    if len(forms) > MOST_FORMS:
        raise Refusal(f"A project has at most {MOST_FORMS} forms.")
    later = {question.variable for form in forms for question in form.questions.all()}
    earlier: dict[str, Question] = {}
    for form in forms:
        questions = form.questions.all()
        _check_design(form, questions)
        check_condition(f"the form “{form.title}”", form.condition, earlier, later)
        for question in questions:
            check_condition(f"“{question.text}”", question.condition, earlier, later)
            later.remove(question.variable)
            earlier[question.variable] = question


@concerning("condition")
def check_names_exist(project: Project, condition: str) -> None:
    """Check a condition that is being set. An older one may name a column that an undone import took away."""
    known = {name.lower() for name in column_names(project)}
    known |= set(project.questions.filter(retired_at=None).values_list("variable", flat=True))
    if unknown := conditions.names(conditions.parse(condition)) - known:
        raise Refusal(
            f"The condition names [{min(unknown)}], which is no question's variable or imported column."
        )


@concerning("variable")
def check_new_variable(project: Project, variable: str) -> None:
    if len(variable) > 100 or not NAME.fullmatch(variable) or variable == "record_id":
        raise Refusal(
            f"“{variable[:100]}” cannot be a variable's name. Start with a letter, use lower-case letters, "
            "digits and single underscores, and leave record_id to the record."
        )
    if project.questions.filter(variable=variable).exists():
        raise Refusal(f"The project already has a variable “{variable}”.")
    if users_of(project, variable):
        raise Refusal(
            f"A condition uses the imported column [{variable}], so a question cannot have that name."
        )


def users_of(project: Project, name: str) -> list[Form | Question]:
    """The forms and questions whose conditions use the name."""
    naming = {"condition__icontains": name}
    candidates: list[Form | Question] = [*project.forms.filter(**naming)]
    candidates += project.questions.filter(**naming, retired_at=None)
    return [each for each in candidates if name in names_in([each])]


def is_form_name(name: str) -> bool:
    return len(name) <= 64 and bool(NAME.fullmatch(name))


def check_wording_length(text: str) -> None:
    if not 0 < len(text) <= 300:
        raise Refusal("A question has 1 to 300 characters.")


def check_question(question: Question) -> None:
    check_wording_length(question.text)
    with concerning("options"):
        for choice in question.answer_type.categories:
            _check_keywords(choice.keywords, f"In the keywords of “{choice.label}”: ")
    with concerning("keywords"):
        _check_keywords(question.keywords)
    with concerning("condition"):
        conditions.parse(question.condition)
    _check_exclusions(question)


def _check_keywords(keywords: str, where: str = "") -> None:
    try:
        if keywords:
            query.parse(keywords)
    except Refusal as refusal:
        raise Refusal(f"{where}{refusal}") from None


@concerning("exclusions")
def _check_exclusions(question: Question) -> None:
    codes = {choice.code for choice in question.answer_type.categories}
    for code, reason in question.exclusions.items():
        if code not in codes:
            raise Refusal(
                f"Only a choice can exclude a record, and the question has none with the code {code[:50]}."
            )
        if not 0 < len(reason.strip()) <= 200:
            raise Refusal("A choice that excludes a record needs a reason of 1 to 200 characters.")


def _check_design(form: Form, questions: Collection[Question]) -> None:
    if len(questions) > MOST_QUESTIONS:
        raise Refusal(f"A form has at most {MOST_QUESTIONS} questions.")
    if form.reviewers > 2 and not all(question.answer_type.has_majority for question in questions):
        raise Refusal("Three reviewers are for coding questions. Any other question has two.")
    for question in Question.objects.filter(form=form, samples__isnull=False).distinct():
        if not question.is_asked_of_all:
            raise Refusal(f"“{question.text}” has a random sample, so it must stay required of every record.")


@concerning("condition")
def check_condition(owner: str, source: str, earlier: Mapping[str, Question], later: Collection[str]) -> None:
    for comparison in conditions.comparisons(conditions.parse(source)):
        for side, other in (("left", "right"), ("right", "left")):
            name = comparison[side].get("name", "")
            if name in later:
                raise Refusal(
                    f"The condition of {owner} names [{name}], which does not come before it. "
                    "A condition can name questions above it, and those of forms that were made earlier."
                )
            if name in earlier and (fault := _fault(earlier[name], comparison[side], comparison[other])):
                raise Refusal(f"In the condition of {owner}, [{name}] {fault}.")


def _fault(question: Question, operand: conditions.Operand, other: conditions.Operand) -> str | None:
    """A comparison that could never hold would hide its question without a word."""
    kind, text = question.answer_type, other.get("text", "")
    codes = {choice.code.lower() for choice in kind.categories}
    choices = ", ".join(f"'{choice.code}' for {choice.label}" for choice in kind.categories)[:300]
    if kind.is_list != ("code" in operand):
        return (
            f"needs a choice, as in [{question.variable}(1)] = '1'"
            if kind.is_list
            else "has no boxes to tick"
        )
    if kind.is_list:
        if text not in ("", "0", "1"):
            return "has boxes, which are '1' when ticked and otherwise '0'"
        return (
            f"has only these choices: {choices}" if codes and operand["code"].lower() not in codes else None
        )
    if text and (fault := kind.operand_fault(text)):
        return fault
    is_ordered = conditions.is_number(text) and len(codes) > 2
    return f"is {choices}" if codes and text and text.lower() not in codes and not is_ordered else None
