"""What holds for every request: nothing cached, nothing from other hosts, and no idle sign-ins."""

import time
from collections.abc import Callable

from django.conf import settings
from django.contrib import auth
from django.http import HttpRequest, HttpResponse

from annotator.actions.audit import audit
from annotator.models import User

Handler = Callable[[HttpRequest], HttpResponse]

POLICY = "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'; object-src 'none'"


def keep_private(handler: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = handler(request)
        response["Cache-Control"] = "no-store"
        response["Content-Security-Policy"] = POLICY
        return response

    return middleware


def sign_out_when_idle(handler: Handler) -> Handler:
    """Pages say in a header how long ago their person last acted, so polling keeps nobody signed in."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if isinstance(request.user, User):
            now, claimed = time.time(), request.headers.get("X-Idle-Seconds", "")
            acted = now - (int(claimed[:9]) if claimed.isdecimal() else 0)
            known = request.session.setdefault("acted", now)
            if now - known > settings.IDLE_SECONDS:
                audit(request.user, None, "user.idle-sign-out")
                auth.logout(request)
            # Not on every request, as it is a write.
            elif acted - known > settings.IDLE_SECONDS / 30:
                request.session["acted"] = acted
        return handler(request)

    return middleware
