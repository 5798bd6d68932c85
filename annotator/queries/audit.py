"""Reading the audit log."""

from datetime import date

from django.db.models import Q, QuerySet

from annotator.models import AuditEvent, Case, Project


def events_of(project: Project | None) -> QuerySet[AuditEvent]:
    """A project's events, with those of its members' accounts; or with None, the whole server's."""
    events = AuditEvent.objects.select_related("user")
    if project is None:
        return events
    of_members = _of_accounts(list(project.memberships.values_list("user", flat=True)))
    # A removed member's events stay, up to their last removal.
    removals = project.events.filter(action="member.remove").order_by("pk")
    for member, removal in dict(removals.values_list("objects_named__member", "pk")).items():
        of_members |= _of_accounts([member]) & Q(pk__lt=removal)
    return events.filter(Q(project=project) | Q(of_members, project=None, action__startswith="user."))


def filtered(
    events: QuerySet[AuditEvent],
    *,
    user: int | None = None,
    action: str = "",
    record: int | None = None,
    since: date | None = None,
    until: date | None = None,
) -> QuerySet[AuditEvent]:
    """`record` stands for its document under every question, and in exports. Days are in UTC."""
    conditions = {"user": user, "action": action, "at__date__gte": since, "at__date__lte": until}
    events = events.filter(**{name: value for name, value in conditions.items() if value})
    if not record:
        return events
    cases = {record, *Case.objects.filter(document__cases=record).values_list("pk", flat=True)}
    imports = set(Case.objects.filter(pk=record).values_list("document__source", flat=True))
    among = _listing(events, "records", cases) + _listing(events, "imports", imports)
    return events.filter(Q(objects_named__record__in=sorted(cases)) | Q(pk__in=among))


def _of_accounts(users: list[int]) -> Q:
    """What they did to their own accounts, and what site admins did to those."""
    return Q(user__in=users) & ~Q(objects_named__has_key="member") | Q(objects_named__member__in=users)


def _listing(events: QuerySet[AuditEvent], kind: str, ids: set[int]) -> list[int]:
    # SQLite cannot look inside a JSON list.
    lists = events.filter(objects_named__has_key=kind).values_list("pk", f"objects_named__{kind}")
    return [pk for pk, listed in lists.iterator() if ids.intersection(listed)]
