"""What a request gets when the server itself fails, in a view or before one."""

import sys

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

OUTAGE = "The server cannot use its database just now. Try again."
FAULT = "The fault is in Chartlight or its server, and the server's log says where."


def server_error(request: HttpRequest) -> HttpResponse:
    is_outage = isinstance(sys.exception(), (OperationalError, InterfaceError))
    status, detail = (503, OUTAGE) if is_outage else (500, FAULT)
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": detail}, status=status)
    # Without the request, since naming its user needs the database.
    return HttpResponse(render_to_string("500.html", {"detail": detail}), status=status)
