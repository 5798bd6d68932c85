"""How many records reached each step of a form, and where each of its questions stands."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import (
    BooleanField,
    Count,
    Exists,
    ExpressionWrapper,
    F,
    OuterRef,
    Q,
    QuerySet,
    Subquery,
)
from django.db.models.functions import Coalesce

from annotator.models import (
    UNSETTLED,
    WAITING,
    Assignment,
    Case,
    Delegation,
    Entry,
    Form,
    Note,
    Question,
    Reading,
    Status,
    Task,
)
from annotator.queries.delegating.consequences import count_excluded
from annotator.queries.study.automatic import audited_entries
from annotator.queries.study.flow import adjudications, erased_from, gained_notes, lost_notes

_OTHER_STEPS = (
    *("undecided", "complete_adjudicated", "only_imported", "sent", "sampled"),
    *("several_reviews", "awaiting_second_review", "adjudicated"),
    *("only_automatic", "awaiting_first_review"),
)


@dataclass(frozen=True)
class Exclusion:
    reason: str
    records: int


@dataclass(frozen=True)
class FormFlow:
    """Each step's records are the sum of the next step's and of those that left in between.

    imported = erased + not_on_form + on_form
    on_form = unread + read + only_automatic
    read + only_automatic = excluded + undecided + included
    included = awaiting_review + awaiting_adjudication + complete + automatic

    A record is `read` once it has an answer that is not automatic. The fields from `only_imported` to
    `lost_notes` count some of those. `awaiting_first_review` are among `only_automatic`.
    """

    imported: int
    erased: int
    not_on_form: int
    on_form: int
    patients: int
    unread: int
    read: int
    excluded: int
    exclusions: list[Exclusion]
    undecided: int
    included: int
    awaiting_review: int
    awaiting_adjudication: int
    complete: int
    complete_adjudicated: int
    only_imported: int
    sent: int
    sampled: int
    several_reviews: int
    awaiting_second_review: int
    adjudicated: int
    new_notes: int
    lost_notes: int
    only_automatic: int
    awaiting_first_review: int
    excluded_automatically: int
    automatic: int


@dataclass(frozen=True)
class Answered:
    """The first six add up to the records with any answer. The last two are among the first two."""

    with_value: int
    without_value: int
    not_asked: int
    awaiting_review: int
    awaiting_adjudication: int
    automatic: int
    adjudicated: int
    imported: int


def form_flow(form: Form, questions: Sequence[Question]) -> FormFlow:
    erased, read = erased_from(form), _read(form)
    cohort = form.entries.aggregate(
        records=Count("pk"), not_on_form=Count("pk", filter=Q(status=Status.NOT_ASKED))
    )
    on_form = cohort["records"] - cohort["not_on_form"]
    steps, reasons = _steps(form, questions)
    excluded, stages = reasons.total(), ("awaiting_review", "awaiting_adjudication", "complete", "automatic")
    included = sum(steps[stage] for stage in stages)
    total = excluded + steps["undecided"] + included
    # Few records have either, which spares a look at every question of the others.
    later = Note.objects.filter(document=OuterRef("document")).exclude(source=F("document__source"))
    grown, shrunk = read.filter(Exists(later)), read.filter(document__notes_withdrawn__gt=0)
    return FormFlow(
        imported=cohort["records"] + erased,
        erased=erased,
        not_on_form=cohort["not_on_form"],
        on_form=on_form,
        patients=form.entries.exclude(status=Status.NOT_ASKED)
        .values("document__patient_key")
        .distinct()
        .count(),
        unread=on_form - total,
        read=total - steps["only_automatic"],
        excluded=excluded,
        exclusions=[
            Exclusion(*each) for each in sorted(reasons.items(), key=lambda each: (-each[1], each[0]))
        ],
        excluded_automatically=count_excluded(form, questions) if excluded else 0,
        included=included,
        new_notes=gained_notes(form, Case.objects.filter(entry__in=grown)),
        lost_notes=lost_notes(form, Case.objects.filter(entry__in=shrunk)),
        **{name: steps[name] for name in (*stages, *_OTHER_STEPS)},
    )


def answered_by_question(form: Form, questions: Sequence[Question]) -> dict[int, Answered]:
    cases = Case.objects.filter(entry__in=_answered(form))
    counts: dict[int, Counter[str]] = defaultdict(Counter)
    for question, status, missing, n in cases.values_list("question", "status", "missing").annotate(
        Count("pk")
    ):
        counts[question][_stage(status, final="without_value" if missing else "with_value")] += n
    settled = {"case__status": Status.FINAL, "reading__entry__form": form}
    adjudicated = dict(
        adjudications().filter(**settled).values_list("case__question").annotate(Count("case", distinct=True))
    )
    imports = Assignment.objects.filter(imported=True, task=Task.REVIEW, **settled)
    imported = dict(imports.values_list("case__question").annotate(Count("case", distinct=True)))
    stages = (
        "with_value",
        "without_value",
        "not_asked",
        "awaiting_review",
        "awaiting_adjudication",
        "automatic",
    )
    return {
        pk: Answered(
            **{stage: counts[pk][stage] for stage in stages},
            adjudicated=adjudicated.get(pk, 0),
            imported=imported.get(pk, 0),
        )
        for pk in (question.pk for question in questions)
    }


def readings_by_people() -> QuerySet[Reading]:
    """Reviews in which a person answered something, as an import makes readings too."""
    answered = Assignment.objects.filter(reading=OuterRef("pk"), imported=False, finished_at__isnull=False)
    return Reading.objects.filter(Exists(answered), task=Task.REVIEW)


def _read(form: Form) -> QuerySet[Entry]:
    return form.entries.filter(_is_read())


def _answered(form: Form) -> QuerySet[Entry]:
    """The entries that were read, and those with automatic answers alone."""
    certified = Delegation.objects.filter(question__form=form, state=Delegation.State.CERTIFIED)
    left = Case.objects.filter(question__in=certified.values("question"), status=Status.AUTOMATIC)
    return form.entries.filter(_is_read() | Q(pk__in=left.values("entry")))


def _is_read() -> Q:
    """A record without any answer is pending too, while its questions wait for another form's answers."""
    answers = Assignment.objects.filter(reading__entry=OuterRef("pk"), task=Task.REVIEW).exclude(
        finished_at=None
    )
    may_have_none = Q(status__in=[Status.PENDING, Status.AUTOMATIC])
    return Q(status__in=[Status.FINAL, *UNSETTLED]) | (may_have_none & Q(Exists(answers)))


def _steps(form: Form, questions: Sequence[Question]) -> tuple[Counter[str], Counter[str]]:
    """The counts of records with any answer, by `FormFlow`'s names, and the exclusions by reason."""
    cases = Case.objects.filter(document=OuterRef("document"))
    excluding = [question for question in questions if question.exclusions]
    with_samples = Question.objects.filter(form=form, samples__isnull=False).distinct()
    readers = readings_by_people().filter(entry=OuterRef("pk")).values("entry").annotate(n=Count("pk"))
    audited = set(audited_entries(form).values_list("case__entry", flat=True))
    rows = _answered(form).values(
        "pk",
        "status",
        "exclusion",
        "reviews_needed",
        "sent_at",
        is_read=ExpressionWrapper(_is_read(), BooleanField()),
        readers=Coalesce(Subquery(readers.values("n")), 0),
        is_undecided=Exists(cases.filter(question__in=excluding, status__in=[*WAITING, *UNSETTLED])),
        is_sampled=Exists(cases.filter(question__in=list(with_samples), sample__isnull=False)),
        is_adjudicated=Exists(
            adjudications().filter(reading__entry=OuterRef("pk"), case__status=Status.FINAL)
        ),
    )
    steps, reasons = Counter[str](), Counter[str]()
    for row in rows.iterator():
        stage = "undecided" if row["is_undecided"] else _stage(row["status"], final="complete")
        if row["exclusion"]:
            reasons[row["exclusion"]] += 1
        else:
            steps[stage] += 1
            steps["complete_adjudicated"] += stage == "complete" and row["is_adjudicated"]
        if not row["is_read"]:
            steps["only_automatic"] += 1
            steps["awaiting_first_review"] += row["status"] in WAITING
            continue
        is_sampled = row["is_sampled"] or row["pk"] in audited
        steps["only_imported"] += not row["readers"]
        steps["sent"] += bool(row["readers"] and row["sent_at"] and not is_sampled)
        steps["sampled"] += is_sampled
        steps["several_reviews"] += min(row["readers"], row["reviews_needed"]) > 1
        steps["awaiting_second_review"] += (
            row["status"] in WAITING and 0 < row["readers"] < row["reviews_needed"]
        )
        steps["adjudicated"] += row["is_adjudicated"]
    return steps, reasons


def _stage(status: str, *, final: str) -> str:
    if status in WAITING:
        return "awaiting_review"
    if status in UNSETTLED:
        return "awaiting_adjudication"
    return final if status == Status.FINAL else status
