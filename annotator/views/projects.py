"""Pages about a whole project."""

from django.db.models import Count, Max
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone

from annotator import access
from annotator.actions.exports import FORMATS
from annotator.formats import notes
from annotator.models import Job, Project, Role, TermList
from annotator.queries.exports import count_export, describe_forms, redcap_warnings
from annotator.queries.overview import overviews_of
from annotator.views.loop import loop_of
from annotator.views.pages import last_job, project_page, tasks_of

PROBLEMS_SHOWN = 50
ROLES = {
    Role.ADMIN: "imports, trains, exports and invites",
    Role.ANNOTATOR: "underlines evidence",
    Role.REVIEWER: "answers the questions",
    Role.ADJUDICATOR: "settles unsure and disputed answers",
}


def projects(request: HttpRequest) -> HttpResponse:
    memberships = access.signed_in(request).memberships.select_related("project").order_by("project__name")
    return render(request, "projects/list.html", {"memberships": memberships})


def home(request: HttpRequest, pk: int) -> HttpResponse:
    project = access.as_member(request, Project, pk)
    user, roles = access.signed_in(request), access.roles_in(request, pk)
    overviews = overviews_of(project, user, tasks_of(roles))
    loops = [loop_of(overview, roles) for overview in overviews]
    unfinished = project.jobs.filter(state__in=Job.UNFINISHED).select_related("question").order_by("pk")
    jobs = unfinished if Role.ADMIN in roles else []
    records = 0 if loops else project.documents.filter(source__complete=True).count()
    menu = [overview.form for overview in overviews]
    return project_page(
        request, "projects/home.html", project, loops=loops, jobs=jobs, records=records, menu=menu
    )


def imports(request: HttpRequest, pk: int) -> HttpResponse:
    project = access.as_admin(request, Project, pk)
    job = last_job(project.jobs.all(), Job.Kind.IMPORT, Job.Kind.UNDO)
    done = project.imports.filter(complete=True).defer("replaced").annotate(problem_count=Count("problems"))
    return project_page(
        request,
        "projects/import.html",
        project,
        fields=notes.FIELDS,
        job=job,
        job_warns=job and done.filter(job=job, problem_count__gt=0).exists(),
        last_lock=project.forms.aggregate(at=Max("locked_at"))["at"],
        kept=job and project.uploads.filter(pk=job.arguments.get("upload")).first(),
        imports=[
            (each, each.problems.all()[:PROBLEMS_SHOWN] if each.problem_count else [])
            for each in done.order_by("-pk")
        ],
    )


def members(request: HttpRequest, pk: int) -> HttpResponse:
    project = access.as_admin(request, Project, pk)
    unused = project.invitations.filter(expires_at__gt=timezone.now())
    return project_page(
        request,
        "projects/members.html",
        project,
        roles=ROLES,
        memberships=project.memberships.select_related("user").order_by("user__name"),
        invitations=unused.select_related("made_by").order_by("pk"),
    )


def term_lists(request: HttpRequest, pk: int) -> HttpResponse:
    project = access.as_admin(request, Project, pk)
    lists, colours = list(project.term_lists.all()), list(TermList.Colour)
    least_used = min(colours, key=[each.colour for each in lists].count)
    return project_page(
        request,
        "projects/term_lists.html",
        project,
        term_lists=lists,
        colours=colours,
        next_colour=least_used,
    )


def export(request: HttpRequest, pk: int) -> HttpResponse:
    project = access.as_admin(request, Project, pk)
    user = access.signed_in(request)
    return project_page(
        request,
        "projects/export.html",
        project,
        counts=count_export(project, user),
        formats=FORMATS,
        redcap_warnings=redcap_warnings(project),
        job=last_job(project.jobs.filter(user=user), Job.Kind.EXPORT),
        files=project.exports.filter(job__user=user, job__state=Job.State.DONE).order_by("-pk"),
        **describe_forms(project),
    )


def erase(request: HttpRequest, pk: int) -> HttpResponse:
    project = access.as_admin(request, Project, pk)
    return project_page(request, "projects/erase.html", project, erasures=project.erasures.order_by("-pk"))
