"""Putting records on a form, and ordering its queue."""

import zlib
from collections.abc import Collection, Sequence

from django.db import connection, models, transaction
from django.db.models import OuterRef, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from annotator.actions.audit import audit
from annotator.actions.delegations import reclaim
from annotator.actions.locks import lock_for_change
from annotator.actions.settling import settle
from annotator.errors import Refusal
from annotator.models import WAITING, Case, Delegation, Entry, Form, Question, Role, Status, Task, User
from annotator.queries import queues
from annotator.queries.facts import OutsideFacts


def open_entries(form: Form) -> None:
    """Put each record on the form that is not yet, and follow any change in the imported columns."""
    documents = form.project.documents.filter(source__complete=True).exclude(entries__form=form)
    keys = dict(documents.order_by("pk").values_list("pk", "key"))
    entries = (
        Entry(form=form, document_id=pk, draw=zlib.crc32(f"{form.title} {key}".encode()) >> 1)
        for pk, key in keys.items()
    )
    Entry.objects.bulk_create(entries, batch_size=2000)
    questions = list(form.questions.all())
    for question in questions if keys else []:
        open_cases(question)
    # New notes end a record's automatic answers.
    has_automatic = Delegation.objects.filter(question__form=form, state=Delegation.State.CERTIFIED).exists()
    settle(form, None if has_automatic or OutsideFacts(form, questions).names else list(keys))


def open_cases(question: Question) -> None:
    """Give the question a case for each entry that has none. In SQL, as a form may need a million."""
    with connection.cursor() as cursor:
        cursor.execute(
            """
            INSERT INTO annotator_case (question_id, entry_id, document_id, status, asked, missing, doubt)
            SELECT %s, entry.id, entry.document_id, %s, %s, '', 0 FROM annotator_entry AS entry
            WHERE entry.form_id = %s AND NOT EXISTS (
                SELECT 1 FROM annotator_case WHERE question_id = %s AND document_id = entry.document_id
            )
            ORDER BY entry.id
            """,
            [
                question.pk,
                Status.UNREAD.value,
                None if question.condition else True,
                question.form_id,
                question.pk,
            ],
        )


def rank(form: Form, entry_ids: Collection[int] | None = None) -> None:
    """Order the queue, or place these records in it, by the form's ranking question.

    A search for positives starts with the likeliest. Other work starts where imports brought no answer.
    """
    first = queues.ranking_question(form)
    priority: models.Expression | Subquery = models.Value(0.5)
    if first:
        without_answer = models.Case(models.When(weak_label=True, then=0.25), default=0.5)
        likelihood = _likelihood() if form.suggests and not first.active_model_id else "priority"
        own = first.cases.filter(document=OuterRef("document"))
        priority = Subquery(own.values_list(likelihood if first.answer_type.is_screening else without_answer))
    entries = form.entries.all() if entry_ids is None else form.entries.filter(pk__in=entry_ids)
    # Reviewers wait for this, so rows that are right already are not written.
    entries.exclude(priority=priority).update(priority=priority)


def _likelihood() -> models.Expression:
    """A case's priority by the suggester.

    Weak positives stay in the upper half, and weak negatives in the lower.
    """
    score = Coalesce("entry__cached_suggestions__score", 0.5)
    return models.Case(
        models.When(weak_label=True, then=0.5 + score / 2),
        models.When(weak_label=False, then=score / 2),
        default=score,
    )


@transaction.atomic
def send_records(user: User, form: Form, *, records: Sequence[str], to: int | None = None) -> int:
    """Move records to the front of the queue, for one reviewer or anyone. Counts those that waited.

    One that has nothing left but automatic answers gives those back to people.
    """
    lock_for_change(form)
    reclaim(form, Case.objects.filter(entry__in=_named(form, records), entry__status=Status.AUTOMATIC))
    entries = _named(form, records).filter(status__in=WAITING)
    if to is not None:
        member = form.project.memberships.filter(user=to, user__is_active=True).first()
        if member is None or Role.REVIEWER not in member.roles:
            raise Refusal("Records can only be sent to a member who has the reviewer role.")
        entries = entries.filter(pk__in=queues.waiting(form, Task.REVIEW, member.user, sent_to_anyone=True))
    ids = list(entries.values_list("pk", flat=True))
    Entry.objects.filter(pk__in=ids).update(sent_at=timezone.now(), sent_to=to)
    _audit(user, form, "records.send", ids)
    return len(ids)


@transaction.atomic
def take_back_records(user: User, form: Form, *, records: Sequence[str]) -> int:
    """A record that has been handed out still counts as chosen by hand, since the report must say so."""
    lock_for_change(form)
    ids = list(_named(form, records).exclude(sent_at=None).values_list("pk", flat=True))
    Entry.objects.filter(pk__in=ids).update(sent_to=None)
    Entry.objects.filter(pk__in=ids, handed_at=None).update(sent_at=None)
    _audit(user, form, "records.take-back", ids)
    return len(ids)


def _named(form: Form, records: Sequence[str]) -> models.QuerySet[Entry]:
    entries = form.entries.filter(document__key__in=records)
    if unknown := set(records) - set(entries.values_list("document__key", flat=True)):
        raise Refusal(f"No record has the id “{min(unknown)}”, so nothing was changed.")
    return entries


def _audit(user: User, form: Form, action: str, entry_ids: list[int]) -> None:
    first = form.questions.first()
    cases = list(first.cases.filter(entry__in=entry_ids).values_list("pk", flat=True)) if first else []
    audit(user, form.project_id, action, form=form.pk, records=cases)
