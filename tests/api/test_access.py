"""Every route, for every kind of caller. A route that is not in RULES fails."""

import pytest
from django.urls import get_resolver, reverse
from django.utils import timezone
from rest_framework.test import APIClient

from annotator.actions.originals import attach_original, store_originals
from annotator.models import Assignment, Job, Role
from tests.support.originals import scan

PUBLIC, SIGNED_IN, OWNER, SITE_ADMIN = "public", "signed in", "owner", "site admin"
MEMBER, ADMIN = set(Role.values), {Role.ADMIN}

# Route: what its id names, and who may use it.
RULES = {
    **dict.fromkeys(["healthz", "schema", "sign-in", "join", "api:missing"], (None, PUBLIC)),
    **dict.fromkeys(
        ["sign-out", "account", "projects", "api:me", "api:tokens", "api:projects"], (None, SIGNED_IN)
    ),
    **dict.fromkeys(["reset", "sso", "sso-join", "sso-return"], (None, PUBLIC)),
    **dict.fromkeys(["server", "server-audit", "api:users"], (None, SITE_ADMIN)),
    **dict.fromkeys(["api:server-audit", "api:server-audit-csv"], (None, SITE_ADMIN)),
    **dict.fromkeys(["api:user", "api:reset-link"], ("user", SITE_ADMIN)),
    **dict.fromkeys(["erase", "api:erasures", "api:deletion", "api:audit-csv"], ("project", ADMIN)),
    **dict.fromkeys(["home", "api:project"], ("project", MEMBER)),
    **dict.fromkeys(["import", "members", "export", "audit", "new-question"], ("project", ADMIN)),
    **dict.fromkeys(["api:members", "api:invitations", "api:uploads", "api:imports"], ("project", ADMIN)),
    **dict.fromkeys(["api:export", "api:export-counts", "api:audit"], ("project", ADMIN)),
    "api:questions": ("project", {"get": MEMBER, "post": ADMIN}),
    "api:question": ("question", {"get": MEMBER, "patch": ADMIN}),
    **dict.fromkeys(["question", "weak-labels", "model", "records"], ("question", ADMIN)),
    **dict.fromkeys(["api:progress", "api:weak-labels", "api:weak-labels-preview"], ("question", ADMIN)),
    **dict.fromkeys(["api:models", "api:agreement", "api:records", "api:search"], ("question", ADMIN)),
    **dict.fromkeys(["own-work", "api:code-search"], ("question", MEMBER)),
    **dict.fromkeys(["api:experiments", "study", "report"], ("question", ADMIN)),
    **dict.fromkeys(["api:study", "api:samples", "api:lock"], ("question", ADMIN)),
    "new-form": ("project", ADMIN),
    "answers": ("question", ADMIN),
    **dict.fromkeys(["form", "new-form-question", "form-preview", "form-records"], ("form", ADMIN)),
    **dict.fromkeys(["results", "form-study", "form-report"], ("form", ADMIN)),
    **dict.fromkeys(
        ["api:form-records", "api:form-search", "api:results", "api:form-study"], ("form", ADMIN)
    ),
    "form-own-work": ("form", MEMBER),
    "form-underline": ("form", {Role.ANNOTATOR}),
    "form-review": ("form", {Role.REVIEWER}),
    "form-adjudicate": ("form", {Role.ADJUDICATOR}),
    "entry": ("entry", ADMIN),
    "api:forms": ("project", {"get": MEMBER, "post": ADMIN}),
    "api:form": ("form", {"get": MEMBER, "patch": ADMIN, "delete": ADMIN}),
    **dict.fromkeys(["api:form-questions", "api:form-order", "api:send", "api:take-back"], ("form", ADMIN)),
    "api:form-lock": ("spare form", ADMIN),
    "api:removal": ("spare question", ADMIN),
    "api:form-next": ("form", {Role.REVIEWER}),
    "api:entry": ("entry", ADMIN),
    "term-lists": ("project", ADMIN),
    "api:related-terms": ("project", ADMIN),
    "api:term-lists": ("project", {"get": MEMBER, "post": ADMIN}),
    "api:term-list": ("term list", ADMIN),
    # Also those who were handed the record: see test_originals.py.
    **dict.fromkeys(["original:page", "api:original"], ("original", ADMIN)),
    "api:chart-search": ("entry", ADMIN),
    "original:image": ("original's page", ADMIN),
    **dict.fromkeys(["api:reading", "api:reading-hold", "api:reading-aside"], ("reading", OWNER)),
    **dict.fromkeys(["api:drafts", "api:answers"], ("reading", OWNER)),
    "underline": ("question", {Role.ANNOTATOR}),
    **dict.fromkeys(["review", "api:next"], ("question", {Role.REVIEWER})),
    "adjudicate": ("question", {Role.ADJUDICATOR}),
    **dict.fromkeys(["record", "api:record"], ("case", ADMIN)),
    **dict.fromkeys(["api:upload-preview", "api:upload-import"], ("upload", ADMIN)),
    **dict.fromkeys(["api:job", "api:cancel"], ("job", ADMIN)),
    **dict.fromkeys(["api:import-summary", "api:undo"], ("import", ADMIN)),
    "api:export-file": ("export", OWNER),
    "api:member": ("membership", ADMIN),
    "api:invitation": ("invitation", ADMIN),
    "api:activate": ("model", ADMIN),
    **dict.fromkeys(["suggestions", "api:suggester", "api:form-models"], ("form", ADMIN)),
    **dict.fromkeys(["api:offers", "api:delegations"], ("form", ADMIN)),
    "api:delegation": ("delegation", ADMIN),
    "api:rules": ("question", ADMIN),
    "api:source": ("source", ADMIN),
    "api:sources": ("project", ADMIN),
    "api:form-sources": ("form", ADMIN),
    "api:reclaim": ("reading", OWNER),
    "api:dismissals": ("question", ADMIN),
    "api:dismiss": ("assignment", OWNER),
    # Also its author: see test_suggestions.py.
    "api:dismissal": ("dismissal", ADMIN),
    "api:token": ("token", OWNER),
    **dict.fromkeys(["api:assignment", "api:hold", "api:underlinings"], ("assignment", OWNER)),
    **dict.fromkeys(["api:finish", "api:answer", "api:draft", "api:aside"], ("assignment", OWNER)),
}


def routes(patterns=None, prefix=""):
    for pattern in patterns or get_resolver().url_patterns:
        if hasattr(pattern, "url_patterns"):
            yield from routes(pattern.url_patterns, f"{pattern.namespace}:")
        else:
            view = getattr(pattern.callback, "cls", None)
            methods = [m for m in ("get", "post", "put", "patch", "delete") if hasattr(view, m)] or ["get"]
            yield from ((prefix + pattern.name, method) for method in methods)


def test_every_route_has_a_rule():
    assert {name for name, _ in routes()} == set(RULES)


def test_every_route_admits_exactly_whom_it_should(study):
    owner, project = study.member("reviewer", "admin"), study.project.pk
    ids = {
        "project": project,
        "question": study.question.pk,
        "case": study.question.cases.first().pk,
        "upload": study.upload(b"text\nA note"),
        "import": study.project.imports.get().pk,
        "export": owner.run(f"projects/{project}/export/").pk,
        "user": study.member().user.pk,
        "job": Job.objects.first().pk,
        "membership": study.member("reviewer").user.memberships.get().pk,
        "invitation": study.admin.post(f"projects/{project}/invitations/", roles=["admin"])["id"],
        "model": study.question.versions.create(
            version=1, seed=0, settings={}, trained_on={}, summary={}, learned_until=timezone.now()
        ).pk,
        "term list": study.project.term_lists.create(name="Drugs", colour="red", query="aspirin").pk,
        "dismissal": study.question.dismissals.create(user=owner.user, text="A consent.").pk,
        "delegation": study.question.delegations.create(error=2, recall=50, attempt=1, seed=0, groups=[]).pk,
        "source": study.project.answer_sources.create(kind="rule", name="A rule").pk,
        "token": owner.post("tokens/", name="script")["id"],
        "assignment": study.take(owner)["id"],
    }
    ids["reading"] = owner.user.readings.get().pk
    ids["form"], ids["entry"] = study.question.form_id, study.question.cases.first().entry_id
    note = study.question.cases.first().document.notes.first()
    attach_original(note, original := scan(255))
    store_originals([(note.original, original.content)], lambda: None)
    ids["original"], ids["original's page"] = (ids["entry"], note.pk), (ids["entry"], note.pk, 1)
    # Routes that lock or remove get objects of their own, which leaves the others theirs.
    ids["spare form"] = study.admin.post(f"projects/{project}/forms/", title="Spare")["id"]
    study.ask("Spare?")
    ids["spare question"] = study.question.pk
    study.underline(study.member("annotator"))
    members = {role: study.member(role) for role in Role.values}
    outsider = study.member()
    outsider.user.is_site_admin = True
    outsider.user.save()

    for name, method in routes():
        subject, rule = RULES[name]
        rule = rule[method] if isinstance(rule, dict) else rule
        if rule == PUBLIC:
            continue
        args = ids.get(subject, ())
        args = args if isinstance(args, tuple) else (args,)
        path = reverse(name, args=args)

        def status(client, path=path, method=method, follow=False):
            return getattr(client, method)(path, {"task": "review"}, format="json", follow=follow).status_code

        assert status(APIClient()) == (401 if name.startswith("api:") else 302), (name, method)
        if rule == SIGNED_IN:
            continue
        if rule == SITE_ADMIN:
            assert {status(member.client) for member in members.values()} == {403}, (name, method)
            assert status(outsider.client) in (200, 400), (name, method)
            continue
        assert status(outsider.client) == 404, (name, method)
        assert status(study.admin.client, reverse(name, args=[10**30, *args[1:]])) == 404, (name, method)
        allowed = [owner] if rule == OWNER else [members[role] for role in rule]
        for member in members.values():
            if member not in allowed:
                assert status(member.client) == (404 if rule == OWNER else 403), (name, method, member.user)
        for member in allowed:
            # A form of one question redirects to that question's pages.
            assert status(member.client, follow=True) in (200, 202, 204, 400, 415), (
                name,
                method,
                member.user,
            )


@pytest.mark.parametrize("change", ["removed", "another role"])
def test_access_to_own_work_ends_with_the_role(study, change):
    reviewer = study.member("reviewer")
    assignment = study.answer(reviewer, "yes")
    path = f"members/{reviewer.user.memberships.get().pk}/"
    if change == "removed":
        study.admin.call("DELETE", path)
    else:
        study.admin.call("PUT", path, roles=["annotator"])
    reviewer.get(f"assignments/{assignment['id']}/", 404 if change == "removed" else 403)
    assert Assignment.objects.get(pk=assignment["id"]).reviews.get().answer == "yes"


def test_only_a_site_admin_creates_projects(empty):
    empty.member("admin").post("projects/", 403, name="Mine")


def test_a_session_needs_its_csrf_token(empty):
    client = APIClient(enforce_csrf_checks=True)
    client.force_login(empty.admin.user)
    assert client.post("/api/v1/projects/", {"name": "Forged"}, format="json").status_code == 403


def test_patient_text_is_not_cached_and_pages_load_nothing_from_elsewhere(study):
    response = study.admin.client.get(f"/api/v1/records/{study.question.cases.first().pk}/")
    assert response["Cache-Control"] == "no-store"
    assert response["Content-Security-Policy"].startswith("default-src 'self';")
