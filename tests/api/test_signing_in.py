"""Throttling, idle sign-out, reset links and closed accounts."""

import time
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from annotator.actions.signing_in import MOST_ATTEMPTS
from annotator.models import AuditEvent, SignInAttempt

PASSWORD = "a long enough password"


@pytest.fixture
def ada(empty):
    member = empty.member("reviewer")
    member.user.set_password(PASSWORD)
    member.user.save()
    member.client.force_login(member.user)
    return member


def sign_in(username, password=PASSWORD):
    return Client().post("/sign-in/", {"username": username, "password": password})


def use_link(link, password):
    client = Client()
    form = client.get(link, follow=True).request["PATH_INFO"]
    return client.post(form, {"new_password1": password, "new_password2": password})


@pytest.mark.parametrize("known", [True, False])
def test_guessing_is_stopped_for_a_while_whether_or_not_the_account_exists(ada, known):
    username = ada.user.username if known else "nobody"
    for _ in range(MOST_ATTEMPTS):
        assert "do not match" in sign_in(username.upper(), "a guess").text
    assert "too many" in sign_in(username).text
    assert AuditEvent.objects.filter(action="user.sign-in-failed").count() == MOST_ATTEMPTS
    SignInAttempt.objects.update(at=timezone.now() - timedelta(minutes=16))
    assert sign_in(username).status_code == (302 if known else 200)


@pytest.mark.parametrize(("acting", "status"), [(True, 200), (False, 401)])
def test_activity_keeps_someone_signed_in_and_polling_does_not(ada, monkeypatch, acting, status):
    began = time.time()
    for minutes in range(0, 20, 4):
        monkeypatch.setattr(time, "time", lambda minutes=minutes: began + 60 * minutes)
        response = ada.client.get(
            "/api/v1/me/", headers={"X-Idle-Seconds": "0" if acting else str(60 * minutes)}
        )
    assert response.status_code == status


def test_a_reset_link_works_once_and_ends_sessions_and_tokens(empty, ada):
    ada.post("tokens/", name="script")
    link = empty.admin.post(f"users/{ada.user.pk}/reset-link/")["link"]
    assert use_link(link, "another long password").status_code == 302
    assert "no longer works" in use_link(link, "a third long password").text
    assert sign_in(ada.user.username, "another long password").status_code == 302
    ada.get("me/", 401)
    assert not ada.user.tokens.exists()


def test_a_closed_account_is_out_at_once_and_an_earlier_link_does_not_open_it(empty, ada):
    token, path = ada.post("tokens/", name="script")["secret"], f"users/{ada.user.pk}/"
    link = empty.admin.post(f"{path}reset-link/")["link"]
    empty.admin.call("PATCH", path, is_active=False)
    ada.get("me/", 401)
    assert Client().get("/api/v1/me/", headers={"Authorization": f"Bearer {token}"}).status_code == 401
    assert "no longer works" in use_link(link, "another long password").text
    use_link(empty.admin.post(f"{path}reset-link/")["link"], PASSWORD)
    assert sign_in(ada.user.username).status_code == 302
    empty.admin.call("PATCH", f"users/{empty.admin.user.pk}/", 400, is_site_admin=False)
