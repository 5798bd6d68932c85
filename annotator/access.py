"""The only way from an id in a request to an object.

To a non-member, what exists and what does not look alike (404). A member without the role gets 403.
"""

from typing import TypeVar

from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.db.models import Model
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from annotator.models import (
    AnswerSource,
    ApiToken,
    Assignment,
    Case,
    Delegation,
    DismissedSentence,
    Entry,
    Export,
    Form,
    Import,
    Invitation,
    Job,
    Membership,
    OriginalFile,
    Project,
    Question,
    Reading,
    Role,
    Task,
    TermList,
    TrainedModel,
    Upload,
    User,
)
from annotator.queries.scope import notes_in_scope

Row = TypeVar("Row", bound=Model)

ROLE_FOR_TASK: dict[str, Role] = {
    Task.UNDERLINE: Role.ANNOTATOR,
    Task.REVIEW: Role.REVIEWER,
    Task.ADJUDICATE: Role.ADJUDICATOR,
}

PATH_TO_PROJECT: dict[type[Model], str] = {
    Project: "pk",
    Entry: "form__project",
    Case: "question__project",
    TrainedModel: "question__project",
    DismissedSentence: "question__project",
    Delegation: "question__project",
    AnswerSource: "project",
} | dict.fromkeys([Form, Import, Invitation, Job, Membership, Question, TermList, Upload], "project")


def signed_in(request: HttpRequest) -> User:
    """The request's user. Middleware and the API's permissions have turned strangers away already."""
    if not isinstance(request.user, User):
        raise Http404
    return request.user


def roles_in(request: HttpRequest, project_id: int | None) -> list[str]:
    """The user's roles; 404 for a non-member."""
    return get_object_or_404(Membership, user=signed_in(request), project=project_id).roles


def as_member(request: HttpRequest, kind: type[Row], pk: int) -> Row:
    roles_in(request, _project_of(kind, pk))
    return get_object_or_404(kind, pk=pk)


def as_admin(request: HttpRequest, kind: type[Row], pk: int) -> Row:
    _require(request, _project_of(kind, pk), Role.ADMIN)
    return get_object_or_404(kind, pk=pk)


def for_task(request: HttpRequest, kind: type[Row], pk: int, task: str) -> Row:
    _require(request, _project_of(kind, pk), ROLE_FOR_TASK[task])
    return get_object_or_404(kind, pk=pk)


def own_reading(request: HttpRequest, pk: int) -> Reading:
    """Nobody, not even an admin, acts on another person's reading."""
    readings = Reading.objects.select_related("entry__form", "entry__document", "user")
    reading = get_object_or_404(readings, pk=pk, user=signed_in(request))
    _require(request, reading.entry.form.project_id, ROLE_FOR_TASK[reading.task])
    return reading


def own_assignment(request: HttpRequest, pk: int) -> Assignment:
    assignment = get_object_or_404(Assignment.objects.select_related("case__question"), pk=pk)
    assignment.reading = own_reading(request, assignment.reading_id)
    return assignment


def dismissal(request: HttpRequest, pk: int) -> DismissedSentence:
    """A dismissed sentence, for its author and for admins."""
    found = as_member(request, DismissedSentence, pk)
    return found if found.user == signed_in(request) else as_admin(request, DismissedSentence, pk)


def readable_entry(request: HttpRequest, pk: int) -> Entry:
    """An entry, for admins and for those who were handed it and still have that role."""
    roles = roles_in(request, _project_of(Entry, pk))
    entry = get_object_or_404(Entry, pk=pk)
    tasks = entry.readings.filter(user=signed_in(request)).values_list("task", flat=True)
    if Role.ADMIN not in roles and not any(ROLE_FOR_TASK[task] in roles for task in tasks):
        raise PermissionDenied("This record was not handed to you, or you no longer have that role.")
    return entry


def original(request: HttpRequest, entry_id: int, note_id: int) -> tuple[Entry, OriginalFile]:
    """The original file of a note, if the entry's chart shows that note now."""
    entry = readable_entry(request, entry_id)
    if note_id not in {note.pk for note in notes_in_scope(entry, text=False)}:
        raise Http404
    return entry, get_object_or_404(OriginalFile, note=note_id)


def own_export(request: HttpRequest, job_id: int) -> Export:
    """An export, for the one person it was written for: another admin may be blind to more."""
    export = get_object_or_404(
        Export, job__in=Job.objects.filter(pk=job_id), job__user=signed_in(request), job__state=Job.State.DONE
    )
    _require(request, export.project_id, Role.ADMIN)
    return export


def own_token(request: HttpRequest, pk: int) -> ApiToken:
    return get_object_or_404(ApiToken, pk=pk, user=signed_in(request))


def site_admin(request: HttpRequest) -> User:
    user = signed_in(request)
    if not user.is_site_admin:
        raise PermissionDenied("Only a site admin can do this.")
    return user


def audited(request: HttpRequest, project_id: int | None) -> Project | None:
    """Whose audit log may be read: a project's by its admins, and the whole server's by site admins."""
    if project_id is None:
        site_admin(request)
        return None
    return as_admin(request, Project, project_id)


def account(request: HttpRequest, pk: int) -> User:
    site_admin(request)
    return get_object_or_404(User, pk=pk)


def address_of(request: HttpRequest, path: str) -> str:
    """The full address of a path, as people and providers outside must write it."""
    return settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)


def _require(request: HttpRequest, project_id: int | None, role: Role) -> None:
    if role not in roles_in(request, project_id):
        raise PermissionDenied(f"This needs the {role} role in the project.")


def _project_of(kind: type[Model], pk: int) -> int | None:
    return kind._default_manager.filter(pk=pk).values_list(PATH_TO_PROJECT[kind], flat=True).first()
