"""Which of a record's stored highlights hold now, and which records still lack one."""

from django.db.models import F, OuterRef, Q, QuerySet, Subquery

from annotator.models import Case, Entry, Form, Highlight, Job, TrainedModel

HAS_SEEN_ALL_NOTES = Q(note_count=F("case__document__note_count"))
BY_ACTIVE_MODEL = Q(model=F("case__question__active_model"))


def current_highlights() -> QuerySet[Highlight]:
    """The active models' highlights of records as they are now."""
    return Highlight.objects.filter(HAS_SEEN_ALL_NOTES, BY_ACTIVE_MODEL)


def exported_highlights() -> QuerySet[Highlight]:
    """Newest first. A locked form is not highlighted again after new notes, so its older ones count."""
    is_locked = Q(case__entry__form__locked_at__isnull=False)
    return Highlight.objects.filter(HAS_SEEN_ALL_NOTES | is_locked, BY_ACTIVE_MODEL).order_by("-note_count")


def highlights_to_show(entry: Entry) -> dict[int, Highlight]:
    """By case: an incoming model's where it has reached the record, and otherwise the active model's."""
    incoming = Q(model__in=_incoming_ids(entry.form))
    found = Highlight.objects.filter(HAS_SEEN_ALL_NOTES, BY_ACTIVE_MODEL | incoming, case__entry=entry)
    return {each.case_id: each for each in found.alias(is_incoming=incoming).order_by("is_incoming")}


def incoming_models(form: Form) -> QuerySet[TrainedModel]:
    """The versions that jobs are making active. One stops being incoming however its job ends."""
    return TrainedModel.objects.filter(pk__in=_incoming_ids(form))


def active_models(form: Form) -> QuerySet[TrainedModel]:
    return TrainedModel.objects.filter(pk__in=form.questions.values("active_model"))


def cases_to_highlight(trained: TrainedModel) -> QuerySet[Case]:
    done = trained.highlights.filter(case=OuterRef("pk"), note_count=OuterRef("document__note_count"))
    # One look-up for each case. As a join, it may be planned for the few rows that a new version began with.
    cases = Case.objects.filter(question=trained.question_id)
    return cases.alias(done=Subquery(done.values("pk")[:1])).filter(done=None)


def _incoming_ids(form: Form) -> QuerySet[Job, int | None]:
    jobs = Job.objects.filter(question__form=form, kind__in=[Job.Kind.TRAIN, Job.Kind.ACTIVATE])
    unfinished = jobs.filter(state__in=Job.UNFINISHED, cancel_requested=False)
    return unfinished.values_list("shared_model", flat=True)
