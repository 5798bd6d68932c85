"""OpenID Connect. It signs in people who have an account or an invitation, and nobody else."""

import logging
import re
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
from annotator.models import User
from modeling.errors import Refusal

logger = logging.getLogger(__name__)


@login_not_required
def start(request: HttpRequest, secret: str = "") -> HttpResponse:
    provider = _provider()
    request.session["invitation"] = secret
    # Otherwise the provider's own session would let a passer-by undo an idle sign-out, or link theirs.
    fresh = (
        {"prompt": "login"} if request.user.is_authenticated else {"max_age": round(settings.IDLE_SECONDS)}
    )
    try:
        return provider.authorize_redirect(
            request, access.address_of(request, reverse("sso-return")), **fresh
        )
    except Exception as error:
        return _failed(request, error)


@login_not_required
def come_back(request: HttpRequest) -> HttpResponse:
    provider = _provider()
    try:
        claims = provider.authorize_access_token(request)["userinfo"]
    except Exception as error:
        return _failed(request, error)
    try:
        user = _person(request, claims)
    except Refusal as refusal:
        return render(request, "accounts/refused.html", {"reason": refusal}, status=403)
    auth.login(request, user)
    signing_in.note_sign_in(user, "user.single-sign-on")
    return redirect("projects")


def _person(request: HttpRequest, claims: dict[str, Any]) -> User:
    """By the provider's fixed subject. A name or an e-mail address can pass to someone else."""
    identity = accounts.digest_of(f"{claims['iss']} {claims['sub']}")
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
        wanted = re.sub(r"[^\w.@+-]", "", str(claims.get("preferred_username") or claims.get("email") or ""))[
            :100
        ]
        name = str(claims.get("name") or invitation.invitee or wanted or "Colleague")[:150]
        user = user or User(
            username=accounts.free_username(wanted or "user"), name=name, identity=identity, password="!"
        )
        accounts.accept_invitation(invitation, user)
    if user is None:
        audit(None, None, "user.sign-in-failed")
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
