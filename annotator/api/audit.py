"""The audit log: a project's for its admins, and the whole for site admins. No route changes it."""

import json

from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.request import Request

from annotator import access
from annotator.actions.audit import audit
from annotator.api.downloads import Download, csv_attachment
from annotator.api.parsing import Count, valid
from annotator.api.records import Pages
from annotator.models import AuditEvent
from annotator.queries.audit import events_of, filtered


class AuditFilterSerializer(serializers.Serializer):
    user = Count(required=False)
    action = serializers.CharField(required=False, allow_blank=True)
    record = Count(required=False)
    since = serializers.DateField(required=False)
    until = serializers.DateField(required=False)


class AuditEventSerializer(serializers.ModelSerializer):
    objects = serializers.DictField(source="objects_named", help_text="Internal ids by kind; never text.")

    class Meta:
        model = AuditEvent
        fields = ["id", "at", "user", "project", "action", "objects"]


def _events(request: Request, pk: int | None) -> QuerySet[AuditEvent]:
    return filtered(
        events_of(access.audited(request, pk)), **valid(AuditFilterSerializer, request.query_params)
    )


@extend_schema(parameters=[AuditFilterSerializer])
class AuditLog(ListAPIView):
    """Events, newest first."""

    serializer_class = AuditEventSerializer
    pagination_class = Pages

    def get_queryset(self) -> QuerySet[AuditEvent]:
        return _events(self.request, self.kwargs.get("pk"))


class AuditFile(Download):
    @extend_schema(parameters=[AuditFilterSerializer], responses={(200, "text/csv"): OpenApiTypes.BINARY})
    def get(self, request: Request, pk: int | None = None) -> StreamingHttpResponse:
        """The same events, as CSV."""
        events = _events(request, pk)
        audit(access.signed_in(request), pk, "audit.export")
        rows = (
            [
                e.pk,
                e.at.isoformat(),
                e.user and e.user.username,
                e.project_id,
                e.action,
                json.dumps(e.objects_named),
            ]
            for e in events.iterator()
        )
        return csv_attachment(
            "audit-log.csv", [["event", "at", "user", "project", "action", "objects"]], rows
        )
