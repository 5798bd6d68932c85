from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone
from rest_framework.test import APIClient

from annotator.actions import accounts
from annotator.actions.accounts import invite_first_admin
from annotator.actions.projects import create_project
from annotator.models import ApiToken, Invitation, Role, User

PASSWORD = "a long enough password"


def join(link, username="ada", password=PASSWORD, client=None):
    fields = {"name": "Ada", "username": username, "password1": password, "password2": password}
    return (client or Client()).post(link, fields)


def invite(study, *roles):
    return study.admin.post(f"projects/{study.project.pk}/invitations/", roles=roles)


def test_the_first_link_makes_one_admin_who_takes_over_earlier_projects(db):
    project = create_project(None, name="From the command line")
    replaced, secret = invite_first_admin(), invite_first_admin()
    assert join(f"/join/{replaced}/").status_code == 404
    assert join(f"/join/{secret}/").url == f"/projects/{project.pk}/"
    assert join(f"/join/{secret}/", "eve").status_code == 404
    assert User.objects.get().is_site_admin
    assert project.memberships.get().roles == Role.values
    assert invite_first_admin() is None


def test_only_the_first_admin_reopens_a_closed_account_by_its_username(db):
    archived, _ = (User.objects.create(username=name, is_active=False) for name in ("ada", "ravi"))
    project = create_project(None, name="From an archive")
    assert join(f"/join/{invite_first_admin()}/", "ADA").status_code == 302
    archived.refresh_from_db()
    assert archived.is_site_admin
    assert Client().login(username="ada", password=PASSWORD)
    _, secret = accounts.invite(archived, project, roles=["reviewer"])
    assert "ask for a reset link" in join(f"/join/{secret}/", "ravi").text
    assert not User.objects.get(username="ravi").is_active


def test_an_invitation_gives_its_roles_and_no_more(empty):
    join(invite(empty, "reviewer", "annotator")["link"])
    ada = User.objects.get(username="ada")
    assert (ada.is_site_admin, ada.memberships.get().roles) == (False, ["annotator", "reviewer"])
    assert Client().login(username="ADA", password=PASSWORD)


def test_someone_with_an_account_joins_with_it(empty):
    member = empty.member("reviewer")
    member.client.post(invite(empty, "adjudicator")["link"])
    assert member.user.memberships.get().roles == ["reviewer", "adjudicator"]


@pytest.mark.parametrize(
    ("username", "password", "message"),
    [("ADMIN", PASSWORD, "taken"), ("ada", "short", "too short"), ("(imported)", PASSWORD, "valid username")],
)
def test_a_refused_form_does_not_use_the_invitation_up(empty, username, password, message):
    link = invite(empty, "reviewer")["link"]
    assert message in join(link, username, password).text
    assert join(link).status_code == 302


def test_expired_and_withdrawn_invitations_do_not_work(empty):
    expired, withdrawn = invite(empty, "admin"), invite(empty, "admin")
    Invitation.objects.filter(pk=expired["id"]).update(expires_at=timezone.now() - timedelta(seconds=1))
    empty.admin.call("DELETE", f"invitations/{withdrawn['id']}/")
    assert [join(each["link"]).status_code for each in (expired, withdrawn)] == [404, 404]


def test_an_imported_author_cannot_sign_in(db):
    author = User.objects.imported_author()
    assert not any(Client().login(username=author.username, password=guess) for guess in ("", "!"))


def test_a_project_keeps_an_admin(empty):
    path = f"members/{empty.admin.user.memberships.get().pk}/"
    assert "needs an admin" in empty.admin.call("PUT", path, 400, roles=["reviewer"])["detail"]
    empty.admin.call("DELETE", path, 400)
    empty.member("admin")
    empty.admin.call("DELETE", path, 204)


def test_a_token_works_until_it_is_revoked_and_is_not_stored(empty):
    token = empty.admin.post("tokens/", name="script")
    script = APIClient(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {token['secret']}"})
    assert script.post("/api/v1/projects/", {"name": "By script"}, format="json").status_code == 201
    assert token["secret"] not in str(list(ApiToken.objects.values())) + str(empty.admin.get("tokens/"))
    empty.admin.call("DELETE", f"tokens/{token['id']}/")
    assert script.get("/api/v1/me/").status_code == 401


def test_changing_the_password(empty):
    client = Client()
    join(invite(empty, "reviewer")["link"], client=client)
    new = {"new_password1": "another long password", "new_password2": "another long password"}
    assert "has been changed" not in client.post("/account/", {"old_password": "wrong", **new}).text
    assert "has been changed" in client.post("/account/", {"old_password": PASSWORD, **new}).text
    assert Client().login(username="ada", password="another long password")
