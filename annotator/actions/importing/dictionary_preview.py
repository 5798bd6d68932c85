"""The forms and questions that a dictionary would make or change."""

from dataclasses import replace

from annotator.actions.importing.dictionary_plan import PARTS, Step, plan_dictionary
from annotator.errors import Refusal
from annotator.formats.notes import Dictionary, Preview
from annotator.formats.reading.previews import FormPreview, QuestionPreview, described
from annotator.models import Project
from modeling.forms.answer_types import AnswerType

CHOICES_SHOWN = 8


def with_forms(preview: Preview, project: Project, dictionary: Dictionary) -> Preview:
    try:
        plan = plan_dictionary(project, dictionary)
    except Refusal as refusal:
        return replace(preview, problem=str(refusal))
    forms = [FormPreview(form.title, form.pk is None, list(map(_row, steps))) for form, steps in plan.forms]
    warnings = list(preview.warnings)
    if dictionary.id_variable:
        warnings.append(
            f"The first field, {dictionary.id_variable[:100]}, is the record id, and is not asked."
        )
    if any(step.changes for _, steps in plan.forms for step in steps):
        warnings.append("A change that would alter the meaning of answers is not made. The summary lists it.")
    return replace(preview, forms=forms, remarks=list(map(described, plan.problems)), warnings=warnings)


def _row(step: Step) -> QuestionPreview:
    source, changes = step.source, [label for part, label in PARTS.items() if part in step.changes]
    outcome = f"Changes: {', '.join(changes)}" if changes else "Already there" if step.question.pk else "New"
    answer = _in_words(source.answer_type) + ", required" * source.required
    return QuestionPreview(source.variable, source.section, source.text, answer, source.condition, outcome)


def _in_words(kind: AnswerType) -> str:
    options = kind.options
    labels = [choice["label"] for choice in options.get("choices", [])]
    details = labels[:CHOICES_SHOWN] + [f"{len(labels) - CHOICES_SHOWN} more"] * (len(labels) > CHOICES_SHOWN)
    limits = [
        f"{word} {kind.display(options[name])}"
        for word, name in (("from", "minimum"), ("up to", "maximum"))
        if options.get(name) is not None
    ]
    details += filter(
        None, ["whole" if options.get("whole") else "", " ".join(limits) or options.get("unit")]
    )
    return f"{kind.title} ({'; '.join(details)})" if details else kind.title
