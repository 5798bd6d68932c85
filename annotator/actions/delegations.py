"""Leaving answers to a source: fixing the set, judging its audit, and giving answers back to people."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from annotator.actions.audit import audit
from annotator.actions.locks import lock, lock_for_change
from annotator.actions.samples import check_samples_are_read
from annotator.actions.settling import BATCH, settle
from annotator.errors import Refusal
from annotator.models import (
    Case,
    DelegatedAnswer,
    Delegation,
    Entry,
    Form,
    Reading,
    Status,
    Task,
    User,
)
from annotator.models.questions import new_seed
from annotator.queries.delegating.audits import results_of, unread_in_audit
from annotator.queries.delegating.offers import DEFAULT_ERROR, DEFAULT_RECALL, Offer, offers_of
from modeling.statistics.certification import draw_audit


@transaction.atomic
def delegate(
    user: User,
    form: Form,
    *,
    sources: Mapping[str, str],
    error: float = DEFAULT_ERROR,
    recall: int = DEFAULT_RECALL,
    seed: int | None = None,
) -> list[Delegation]:
    """`sources` are keys, by variable. One audit serves them all, and reviewers get its records first."""
    lock(form.project)
    lock_for_change(form)
    offers = _chosen(form, {variable: key for variable, key in sources.items() if key}, error, recall)
    seed, now = new_seed() if seed is None else seed, timezone.now()
    strata = [(list(group.values), group.plan.audit) for offer in offers for group in offer.groups]
    # A seed that is used again must not give a related sample.
    samples = iter(draw_audit(strata, seed + 10**9 * Delegation.objects.filter(question__form=form).count()))
    delegations, audited = [], set()
    for offer in offers:
        delegation = offer.question.delegations.create(
            source_kind=offer.source.kind,
            source_name=offer.source.name,
            error=error,
            recall=recall,
            attempt=offer.attempt,
            seed=seed,
            groups=[
                {"label": each.label, "is_negative": each.is_negative, **asdict(each.plan)}
                for each in offer.groups
            ],
            created_at=now,
        )
        sample = {entry for _ in offer.groups for entry in next(samples)}
        _store_answers(delegation, offer, sample)
        delegations.append(delegation)
        audited |= sample
        audit(user, form.project_id, "delegation.draw", question=offer.question.pk, delegation=delegation.pk)
    _read_in_full(form, sorted(audited))
    return delegations


def conclude_audits() -> None:
    """Judge each audit that has been read, and again any whose answers have changed since it certified."""
    changed = Q(
        state=Delegation.State.CERTIFIED,
        answers__is_audited=True,
        answers__case__assignments__reviews__created_at__gt=F("concluded_at"),
    )
    is_open = Delegation.objects.filter(question__form__locked_at=None, question__project__is_deleted=False)
    due = [*is_open.filter(state=Delegation.State.AUDITING), *is_open.filter(changed).distinct()]
    for form in {each.question.form for each in due if not unread_in_audit(each).exists()}:
        conclude(form)


@transaction.atomic
def conclude(form: Form) -> None:
    lock(form)
    changed = []
    for delegation in Delegation.objects.filter(
        question__form=form, question__form__locked_at=None, state__in=Delegation.ACTIVE
    ):
        if not unread_in_audit(delegation).exists() and _evaluate_audit(delegation):
            changed.append(delegation.question)
            audit(
                None,
                form.project_id,
                f"delegation.{delegation.state}",
                question=delegation.question_id,
                delegation=delegation.pk,
            )
    if changed:
        settle(form, changed=changed)


@transaction.atomic
def withdraw(user: User, delegation: Delegation) -> None:
    """Take a delegation back. Its records return to the queue, and the try stays in the report."""
    question, form = delegation.question, delegation.question.form
    lock_for_change(form)
    active = Delegation.objects.filter(pk=delegation.pk, state__in=Delegation.ACTIVE)
    if not active.update(state=Delegation.State.WITHDRAWN, withdrawn_at=timezone.now()):
        return
    awaited = DelegatedAnswer.objects.filter(is_audited=True, delegation__state=Delegation.State.AUDITING)
    unread = form.entries.filter(
        handed_at=None, pk__in=delegation.answers.filter(is_audited=True).values("case__entry")
    )
    unread.exclude(pk__in=awaited.values("case__entry")).update(read_in_full=False)
    settle(form)
    audit(user, form.project_id, "delegation.withdraw", question=question.pk, delegation=delegation.pk)


@transaction.atomic
def reclaim_for_reader(reading: Reading, *, variable: str) -> None:
    """A reviewer who has the record open takes over a question that was left to a source."""
    entry = reading.entry
    lock_for_change(entry.form)
    cases = entry.cases.filter(question__variable=variable)
    if not cases or reading.task != Task.REVIEW:
        raise Refusal("Only a reviewer can take over an automatic answer, and only one of this form.")
    reclaim(entry.form, cases)
    audit(reading.user, entry.form.project_id, "record.reclaim", record=cases[0].pk)


def reclaim(form: Form, cases: QuerySet[Case]) -> None:
    """Give the automatic answers among these cases back to people."""
    automatic = cases.filter(status=Status.AUTOMATIC)
    if documents := sorted(set(automatic.values_list("document", flat=True))):
        DelegatedAnswer.objects.filter(case__in=automatic).update(is_reclaimed=True)
        settle(form, documents)


def _chosen(form: Form, sources: Mapping[str, str], error: float, recall: int) -> list[Offer]:
    if not sources:
        raise Refusal("Choose a source for at least one question.")
    if Delegation.objects.filter(question__form=form, state=Delegation.State.AUDITING).exists():
        raise Refusal("The last audit has not been read yet. Finish it first, or take it back.")
    check_samples_are_read(form)
    offers = offers_of(form, error=error, recall=recall)
    chosen = [
        each for each in offers if sources.get(each.question.variable) == each.source.key and each.groups
    ]
    if lacking := sources.keys() - {each.question.variable for each in chosen}:
        raise Refusal(
            f"At that error, the source has no answers to [{min(lacking)[:100]}] that are worth an audit."
        )
    return chosen


def _store_answers(delegation: Delegation, offer: Offer, sample: set[int]) -> None:
    rows = offer.question.cases.values_list("entry", "pk", "document__note_count", "document__index_date")
    facts = {
        entry: dict(zip(("case_id", "note_count", "index_date"), rest, strict=True)) for entry, *rest in rows
    }
    answers = (
        DelegatedAnswer(
            delegation=delegation, group=index, value=value, is_audited=entry in sample, **facts[entry]
        )
        for index, group in enumerate(offer.groups)
        for entry, value in group.values.items()
    )
    DelegatedAnswer.objects.bulk_create(answers, batch_size=2000)


def _read_in_full(form: Form, entry_ids: Sequence[int]) -> None:
    """Have these records read in full, which gives their other automatic answers back to people."""
    for first in range(0, len(entry_ids), BATCH):
        entries = Entry.objects.filter(pk__in=entry_ids[first : first + BATCH])
        entries.update(read_in_full=True)
        settle(form, list(entries.values_list("document", flat=True)))


def _evaluate_audit(delegation: Delegation) -> bool:
    """Returns whether its state changed. An erasure alone never undoes a certificate."""
    before, audited = delegation.state, delegation.answers.filter(is_audited=True)
    since = delegation.concluded_at
    if since and not audited.filter(case__assignments__reviews__created_at__gt=since).exists():
        return False
    delegation.results, delegation.concluded_at = results_of(delegation), timezone.now()
    passes = all(result["passes"] for result in delegation.results)
    delegation.state = Delegation.State.CERTIFIED if passes else Delegation.State.FAILED
    delegation.save(update_fields=["results", "concluded_at", "state"])
    if before == Delegation.State.AUDITING:
        # Reviewers have begun on these since the draw.
        delegation.answers.filter(case__entry__handed_at__isnull=False).update(is_reclaimed=True)
    return delegation.state != before
