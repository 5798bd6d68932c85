"""What a request gets when the server itself fails, in a view or before one."""

import sys

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.views import defaults

from annotator.queries.disk import full_disk_behind
from annotator.queries.outages import outage_behind

OUTAGE = "The server cannot use its {} just now. Try again."
FAULT = "The fault is in Chartlight or its server, and the server's log says where."


def server_error(request: HttpRequest) -> HttpResponse:
    status, detail = _explained(sys.exception())
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": detail}, status=status)
    # Without the request, since naming its user needs the database.
    return HttpResponse(render_to_string("500.html", {"detail": detail}), status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    """Django blames the request if the database fails to save its session. A page would then give it up."""
    return server_error(request) if outage_behind(exception) else defaults.bad_request(request, exception)


def _explained(error: BaseException | None) -> tuple[int, str]:
    if not (outage := outage_behind(error)):
        return 500, FAULT
    if full_disk := full_disk_behind(outage):
        return 503, f"{full_disk} Tell the server's operator, and try again when there is room."
    return 503, OUTAGE.format("disk" if isinstance(outage, OSError) else "database")
