"""Whether the server is ready."""

from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse

from annotator.models import Project


@login_not_required
def healthz(request: HttpRequest) -> HttpResponse:
    try:
        Project.objects.exists()
    except DatabaseError:
        return HttpResponse("The database cannot be used.\n", status=503, content_type="text/plain")
    return HttpResponse("ok\n", content_type="text/plain")
