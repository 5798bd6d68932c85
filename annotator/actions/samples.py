"""Drawing random samples, which reviewers then get first and read in full."""

from django.db import transaction

from annotator.actions.audit import audit
from annotator.actions.cases import update_cases
from annotator.actions.locks import lock, lock_for_change
from annotator.actions.settling import settle
from annotator.errors import Refusal
from annotator.models import Delegation, Form, Question, Sample, User
from annotator.models.forms import new_seed
from annotator.queries.study.frames import has_unread_sample, smallest_sample, strata_for
from modeling.statistics.accuracy import allocate, draw


@transaction.atomic
def draw_sample(user: User, question: Question, *, kind: str, size: int, seed: int | None = None) -> Sample:
    lock(question.project)
    lock_for_change(question.form)
    strata = strata_for(question, kind)
    sizes = [len(ids) for ids in strata.values()]
    _check(question, size, sizes)
    counts = allocate(sizes, size) if kind == Sample.Kind.VALIDATION else [size]
    sample = question.samples.create(
        kind=kind,
        seed=new_seed() if seed is None else seed,
        records=question.cases.count(),
        target_recall=question.target_recall,
        strata=[
            {"name": name, "size": n, "drawn": k} for name, n, k in zip(strata, sizes, counts, strict=True)
        ],
    )
    if kind == Sample.Kind.VALIDATION:
        question.cases.exclude(stratum=None).update(stratum=None)
    for number, (ids, count) in enumerate(zip(strata.values(), counts, strict=True)):
        # A seed that is used again must not give a related sample.
        places = draw(range(len(ids)), count, f"{sample.seed} {question.samples.count()} {number}")
        update_cases([ids[place] for place in places], sample=sample)
        if kind == Sample.Kind.VALIDATION:
            update_cases(ids, stratum=number)
    drawn = question.form.entries.filter(cases__sample=sample)
    drawn.update(read_in_full=True)
    # They are read blind, so lose any automatic answers to other questions.
    settle(question.form, list(drawn.values_list("document", flat=True)))
    audit(user, question.project_id, "sample.draw", question=question.pk, sample=sample.pk)
    return sample


def check_samples_are_read(form: Form) -> None:
    if has_unread_sample(form):
        raise Refusal("The last sample has not been read yet. Finish it first.")


def _check(question: Question, size: int, sizes: list[int]) -> None:
    if not question.answer_type.is_screening:
        raise Refusal("Samples measure how many positives are found, so they need a yes-or-no question.")
    if not question.is_asked_of_all:
        raise Refusal("A sample stands for all records, so its question must be required of every one.")
    check_samples_are_read(question.form)
    if question.delegations.filter(state=Delegation.State.CERTIFIED).exists():
        raise Refusal(
            "Some answers are automatic, so a sample of the unread would not stand for all records."
        )
    if Delegation.objects.filter(question__form=question.form, state=Delegation.State.AUDITING).exists():
        raise Refusal("The audit of automatic answers has not been read yet. Finish it first.")
    if not sizes:
        raise Refusal("Every record has been handed to a reviewer, so there is none to draw.")
    fewest = smallest_sample(sizes)
    if not fewest <= size <= sum(sizes):
        raise Refusal(f"The sample can have {fewest:,} to {sum(sizes):,} records.")
