"""The audit log in the screens' words. Names are looked up when it is read, so what is erased has none."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from annotator.models import (
    AnswerSource,
    AuditEvent,
    Case,
    Delegation,
    Form,
    Note,
    Project,
    Question,
    Role,
    TrainedModel,
    User,
)

# Each event can list a page of search results, and SQLite limits a query's parameters.
BATCH_EVENTS = 200


class Record(NamedTuple):
    case: int
    name: str


class Entry(NamedTuple):
    event: AuditEvent
    who: str
    project: str
    records: list[Record]
    about: str


def named(events: Iterable[AuditEvent], reader: User) -> Iterator[Entry]:
    """A site admin need not be a project's admin, and then sees its contents by internal number alone."""
    own = {each.project_id for each in reader.memberships.all() if Role.ADMIN in each.roles}
    remaining = iter(events)
    while batch := list(islice(remaining, BATCH_EVENTS)):
        yield from map(_Names(batch, own).entry, batch)


class _Names:
    """The names that a batch of events needs."""

    def __init__(self, events: list[AuditEvent], own_projects: set[int]) -> None:
        def ids(kind: str) -> set[int]:
            return {pk for event in events for pk in _ids(event, kind)}

        cases = Case.objects.filter(question__project__in=own_projects).select_related("document")
        questions = Question.objects.filter(pk__in=ids("question"), project__in=own_projects)
        models = TrainedModel.objects.filter(pk__in=ids("model"), question__project__in=own_projects)
        forms = Form.objects.filter(pk__in=ids("form"), project__in=own_projects)
        notes = Note.objects.filter(pk__in=ids("note"), source__project__in=own_projects)
        tries = Delegation.objects.filter(pk__in=ids("delegation"), question__project__in=own_projects)
        sources = AnswerSource.objects.filter(pk__in=ids("source"), project__in=own_projects)
        members = User.objects.filter(pk__in=ids("member"))
        # An event can name thousands of records, and this call keeps within SQLite's limit of parameters.
        named_cases = cases.only("document__key").in_bulk(ids("record"))
        self._own_projects = own_projects
        self._projects = dict(Project.objects.filter(is_deleted=False).values_list("pk", "name"))
        self._keys = {pk: case.document.key for pk, case in named_cases.items()}
        self._by_kind = {
            "member": {each.pk: f"{each.name} ({each.username})" for each in members},
            "form": {pk: f"the form “{title}”" for pk, title in forms.values_list("pk", "title")},
            "note": {pk: f"the note “{key}”" for pk, key in notes.values_list("pk", "key")},
            "question": {pk: f"“{text}”" for pk, text in questions.values_list("pk", "text")},
            "delegation": {pk: f"a try of {name}" for pk, name in tries.values_list("pk", "source_name")},
            "source": {pk: f"the source “{name}”" for pk, name in sources.values_list("pk", "name")},
            "model": {
                pk: f"model version {version} of “{text}”"
                for pk, version, text in models.values_list("pk", "version", "question__text")
            },
        }

    def entry(self, event: AuditEvent) -> Entry:
        kinds = [key.removesuffix("s") for key in sorted(event.objects_named)]
        subjects = [self._subject(kind, pk) for kind in kinds if kind != "record" for pk in _ids(event, kind)]
        return Entry(
            event,
            who=_who(event),
            project=self._project(event.project_id),
            records=[Record(case, self._record(event, case)) for case in _ids(event, "record")],
            about="; ".join(
                [*_contents(event.details), *subjects, *_page(event.details), *_rights(event.details)]
            ),
        )

    def _project(self, pk: int | None) -> str:
        return self._projects.get(pk, f"#{pk} (deleted)") if pk else ""

    def _record(self, event: AuditEvent, case: int) -> str:
        return self._keys.get(
            case, f"#{case} (removed)" if event.project_id in self._own_projects else f"#{case}"
        )

    def _subject(self, kind: str, pk: int) -> str:
        return self._by_kind.get(kind, {}).get(pk, f"{kind} #{pk}")


def _ids(event: AuditEvent, kind: str) -> list[int]:
    """An event names one thing under its kind, and several under the plural."""
    ids = event.objects_named
    return [ids[kind]] if kind in ids else ids.get(f"{kind}s", [])


def _who(event: AuditEvent) -> str:
    if event.user:
        return event.user.name
    return "Unknown" if event.action == "user.sign-in-failed" else "The server"


def _contents(details: dict[str, Any]) -> Iterator[str]:
    if "format" in details:
        records, text = details["records"], "with" if details["text"] else "without"
        yield f"{details['file']} of {records:,} record{'s' * (records != 1)}, {text} patient text"


def _page(details: dict[str, Any]) -> Iterator[str]:
    if "page" in details:
        yield f"page {details['page']}"


def _rights(details: dict[str, Any]) -> Iterator[str]:
    if "roles" in details:
        yield f"as {' and '.join(details['roles'])}"
    if "is_site_admin" in details:
        yield "site admin" if details["is_site_admin"] else "not a site admin"
