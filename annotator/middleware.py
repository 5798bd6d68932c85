"""Headers that keep patient text out of caches and other hosts out of pages."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

Handler = Callable[[HttpRequest], HttpResponse]

POLICY = "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'; object-src 'none'"


def keep_private(handler: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = handler(request)
        response["Cache-Control"] = "no-store"
        response["Content-Security-Policy"] = POLICY
        return response

    return middleware
