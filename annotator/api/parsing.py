"""Reading requests and wording errors, the same way on every route."""

import io
import math
from collections.abc import Iterator
from typing import Any

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import RequestDataTooBig
from django.http import Http404, HttpRequest, JsonResponse
from django.views.decorators.csrf import csrf_exempt
from rest_framework import exceptions, parsers, serializers
from rest_framework.response import Response

from annotator.api.bounds import MAX_VALUES, abridged, bound_collections, has_too_many_values
from annotator.errors import Conflict, FieldRefusal, Refusal

MAX_INTEGER = 2**31 - 1


class BoundedJSONParser(parsers.JSONParser):
    def parse(self, stream: Any, media_type: Any = None, parser_context: Any = None) -> Any:
        body = stream.read()
        if has_too_many_values(body):
            raise exceptions.ParseError(f"The request holds over {MAX_VALUES:,} values.")
        try:
            return super().parse(io.BytesIO(body), media_type, parser_context)
        except RecursionError:
            raise exceptions.ParseError("The JSON is nested too deeply.") from None


class Count(serializers.IntegerField):
    """A whole number that a database column can hold."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**{"min_value": 0, "max_value": MAX_INTEGER, **options})


class Number(serializers.FloatField):
    def to_internal_value(self, data: Any) -> float:
        value = super().to_internal_value(data)
        if not math.isfinite(value):
            self.fail("invalid")
        return value


def valid(serializer: type[serializers.Serializer], data: Any, **options: Any) -> dict[str, Any]:
    checked = serializer(data=data, **options)
    bound_collections(checked)
    checked.is_valid(raise_exception=True)
    # A mistyped name would otherwise drop what it carries without a word.
    if type(data) is dict and (unknown := data.keys() - checked.fields.keys()):
        raise Refusal(f"There is no field {min(unknown)[:100]!r}. Choose from: {', '.join(checked.fields)}.")
    return checked.validated_data


def answer_error(error: Exception, context: Any) -> Response | None:
    """Every error has a `detail` that can be shown as it is."""
    # The views module reads the settings that name this one.
    from rest_framework.views import exception_handler

    if isinstance(error, Refusal):
        detail = abridged(str(error))
        cause = {"fields": {error.field: [detail]}} if isinstance(error, FieldRefusal) else {}
        return Response({"detail": detail, **cause}, status=409 if isinstance(error, Conflict) else 400)
    if isinstance(error, RequestDataTooBig):
        return Response(
            {"detail": f"The request is over {settings.DATA_UPLOAD_MAX_MEMORY_SIZE:,} bytes."}, status=400
        )
    if isinstance(error, exceptions.ValidationError):
        fields = abridged(error.detail)
        return Response({"detail": " ".join(_sentences(fields)), "fields": fields}, status=400)
    return exception_handler(exceptions.NotFound() if isinstance(error, Http404) else error, context)


@login_not_required
@csrf_exempt
def no_such_route(request: HttpRequest) -> JsonResponse:
    """Also keeps Django from redirecting to the address with a slash, which would lose the body."""
    hint = "/api/schema/ lists them." if request.path.endswith("/") else "Every route ends with a slash."
    return JsonResponse({"detail": f"There is no such route. {hint}"}, status=404)


def _sentences(detail: Any, field: str = "") -> Iterator[str]:
    if isinstance(detail, dict):
        for name, inner in detail.items():
            yield from _sentences(inner, field if name == "non_field_errors" else f"{field} {name}".strip())
    elif isinstance(detail, list):
        for inner in detail:
            yield from _sentences(inner, field)
    else:
        yield f"{field.replace('_', ' ').capitalize()}: {detail}" if field else str(detail)
