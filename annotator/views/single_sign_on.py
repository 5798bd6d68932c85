"""OpenID Connect. It signs in people who have an account or an invitation, and nobody else."""

import logging
import re
import time
from functools import cache
from typing import Any

from django.conf import settings
from django.contrib import auth
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from annotator import access
from annotator.actions import accounts, signing_in
from annotator.actions.audit import audit
from annotator.errors import Refusal
from annotator.models import User

logger = logging.getLogger(__name__)

CLOCK_SKEW_SECONDS = 120


@login_not_required
def start(request: HttpRequest, secret: str = "") -> HttpResponse:
    response = _go_to_provider(request, afresh=request.user.is_authenticated)
    request.session["invitation"] = secret
    return response


@login_not_required
def come_back(request: HttpRequest) -> HttpResponse:
    provider = _provider()
    try:
        claims = provider.authorize_access_token(request)["userinfo"]
    except Exception as error:
        return _failed(request, error)
    objection = _objection_to_age(claims.get("auth_time"))
    if objection and not request.session.get("afresh"):
        # Some providers ignore max_age.
        return _go_to_provider(request, afresh=True)
    try:
        if objection:
            raise Refusal(objection)
        user = _person(request, claims)
    except Refusal as refusal:
        audit(User.objects.filter(identity=_identity(claims)).first(), None, "user.sign-in-failed")
        return render(request, "accounts/refused.html", {"reason": refusal}, status=403)
    auth.login(request, user)
    signing_in.record_sign_in(user, "user.single-sign-on")
    return redirect("projects")


def _objection_to_age(auth_time: float | None) -> str | None:
    if not auth_time:
        return (
            "The provider does not say when you signed in. "
            "Ask the server's operator to have it send the auth_time claim."
        )
    age = time.time() - auth_time
    if age < -CLOCK_SKEW_SECONDS:
        return "The provider dates your sign-in in the future. Ask the server's operator to check the clocks."
    if age > settings.IDLE_SECONDS + CLOCK_SKEW_SECONDS:
        return "The provider did not ask who you are. Sign out there, and try again."
    return None


def _go_to_provider(request: HttpRequest, *, afresh: bool) -> HttpResponse:
    """The provider's own session must not let a passer-by undo an idle sign-out, or link theirs."""
    provider, back = _provider(), access.address_of(request, reverse("sso-return"))
    request.session["afresh"] = afresh
    # Only max_age obliges the provider to send auth_time.
    recency = {"max_age": round(settings.IDLE_SECONDS), **({"prompt": "login"} if afresh else {})}
    try:
        return provider.authorize_redirect(request, back, **recency)
    except Exception as error:
        return _failed(request, error)


def _identity(claims: dict[str, Any]) -> str:
    """A digest of the provider's fixed subject. A name or an e-mail address can pass to someone else."""
    return accounts.digest_of(f"{claims['iss']} {claims['sub']}")


def _person(request: HttpRequest, claims: dict[str, Any]) -> User:
    identity = _identity(claims)
    user = User.objects.filter(identity=identity).first()
    if user and not user.is_active:
        raise Refusal("This account is closed.")
    if isinstance(request.user, User) and user != request.user:
        if user or request.user.identity:
            raise Refusal(
                "That sign-on and the account that is signed in do not belong together. Sign out first."
            )
        user = request.user
        User.objects.filter(pk=user.pk).update(identity=identity)
        audit(user, None, "user.link")
    if invitation := accounts.find_invitation(request.session.pop("invitation", "")):
        offered = str(claims.get("preferred_username") or claims.get("email") or "")
        wanted = re.sub(r"[^\w.@+-]", "", offered)[:100]
        name = str(claims.get("name") or invitation.invitee or wanted or "Colleague")[:150]
        user = user or User(
            username=accounts.free_username(wanted or "user"), name=name, identity=identity, password="!"
        )
        accounts.accept_invitation(invitation, user)
    if user is None:
        raise Refusal(
            "No account here has that sign-on. Use an invitation link, or link it on your account page."
        )
    return user


def _failed(request: HttpRequest, error: Exception) -> HttpResponse:
    """The provider, the network and the token's checks each raise their own kinds."""
    logger.warning("Single sign-on failed (%s)", type(error).__name__)
    reason = "Single sign-on did not succeed. Try again, or ask the server's operator."
    return render(request, "accounts/refused.html", {"reason": reason}, status=403)


@cache
def _provider() -> Any:
    if not settings.OIDC_ISSUER:
        raise Http404
    from authlib.integrations.django_client import OAuth

    return OAuth().register(
        "provider",
        client_id=settings.OIDC_CLIENT_ID,
        client_secret=settings.OIDC_CLIENT_SECRET,
        server_metadata_url=f"{settings.OIDC_ISSUER.rstrip('/')}/.well-known/openid-configuration",
        client_kwargs={"scope": "openid profile", "code_challenge_method": "S256", "default_timeout": 10},
    )
