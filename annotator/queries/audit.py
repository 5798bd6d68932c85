"""Reading the audit log."""

from datetime import date

from django.db.models import Q, QuerySet

from annotator.models import AuditEvent, Case, Project


def events_of(project: Project | None) -> QuerySet[AuditEvent]:
    """A project's, with its members' sign-ins; or with None, the whole server's."""
    events = AuditEvent.objects.select_related("user")
    if project is None:
        return events
    return events.filter(
        Q(project=project)
        | Q(project=None, action__startswith="user.", user__in=project.memberships.values("user"))
    )


def filtered(
    events: QuerySet[AuditEvent],
    *,
    user: int | None = None,
    action: str = "",
    record: int | None = None,
    since: date | None = None,
    until: date | None = None,
) -> QuerySet[AuditEvent]:
    """`record` stands for its document under every question. Days are in UTC."""
    conditions = {"user": user, "action": action, "at__date__gte": since, "at__date__lte": until}
    events = events.filter(**{name: value for name, value in conditions.items() if value})
    if not record:
        return events
    cases = {record, *Case.objects.filter(document__cases=record).values_list("pk", flat=True)}
    # SQLite cannot look inside a JSON list.
    lists = events.filter(objects_named__has_key="records").values_list("pk", "objects_named__records")
    among = [pk for pk, shown in lists.iterator() if cases.intersection(shown)]
    return events.filter(Q(objects_named__record__in=sorted(cases)) | Q(pk__in=among))
