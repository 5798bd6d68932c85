"""Bringing a file in: upload, check the preview, import."""

from typing import Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.core.files.uploadedfile import UploadedFile
from django.http import StreamingHttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotator import access
from annotator.actions.audit import audit
from annotator.actions.importing import undoing, uploads
from annotator.actions.importing.imports import describe
from annotator.api.downloads import Download, csv_attachment
from annotator.api.jobs import JobSerializer, started
from annotator.api.parsing import BoundedJSONParser, Count, valid
from annotator.errors import Refusal
from annotator.formats import notes
from annotator.models import Import, Project, Upload


class UploadSerializer(serializers.Serializer):
    id = serializers.IntegerField(read_only=True)
    name = serializers.CharField(read_only=True)
    file = serializers.FileField(write_only=True)


class MemberSerializer(serializers.Serializer):
    name = serializers.CharField(max_length=255, trim_whitespace=False)
    size = Count()


class MembersSerializer(serializers.Serializer):
    """Private to the import page, which sends several files as one, and this list of them beside it.

    With a part for each, the server would hold thousands of temporary files open at once.
    """

    files = serializers.ListField(child=MemberSerializer(), max_length=uploads.MAX_FILES)


class ImportOptionsSerializer(serializers.Serializer):
    columns = serializers.DictField(
        child=serializers.CharField(allow_null=True, allow_blank=True, trim_whitespace=False),
        default=dict,
        help_text=f"Corrects the guess: a column's name, or null, for any of {', '.join(notes.FIELDS)}.",
    )
    question = Count(allow_null=True, default=None, help_text="Whose labels and underlinings the file holds.")

    def get_fields(self) -> dict[str, Any]:
        optional: dict[str, Any] = {"allow_null": True, "default": None}
        return super().get_fields() | {
            choice.name: serializers.ChoiceField(
                list(choice.options.items()), help_text=choice.title, **optional
            )
            if choice.options
            else serializers.CharField(trim_whitespace=False, help_text=choice.title, **optional)
            for choice in notes.CHOICES
        }

    def validate_columns(self, columns: dict[str, Any]) -> dict[str, Any]:
        if not columns.keys() <= notes.FIELDS.keys():
            raise serializers.ValidationError(f"The fields are {', '.join(notes.FIELDS)}.")
        return columns


class ChoiceSerializer(serializers.Serializer):
    name = serializers.CharField(help_text="The option that answers it.")
    title = serializers.CharField()
    options = serializers.DictField(child=serializers.CharField())


class QuestionPreviewSerializer(serializers.Serializer):
    variable = serializers.CharField()
    section = serializers.CharField()
    text = serializers.CharField()
    answer = serializers.CharField(help_text="Its type and options, in words.")
    condition = serializers.CharField()
    outcome = serializers.CharField(help_text="What the import would do to it, in words.")


class FormPreviewSerializer(serializers.Serializer):
    title = serializers.CharField()
    is_new = serializers.BooleanField()
    questions = QuestionPreviewSerializer(many=True)


class FilePreviewSerializer(serializers.Serializer):
    format = serializers.CharField()
    warnings = serializers.ListField(child=serializers.CharField())
    choices = ChoiceSerializer(many=True)
    header = serializers.ListField(child=serializers.CharField())
    columns = serializers.DictField(child=serializers.CharField(allow_null=True))
    rows = serializers.ListField(child=serializers.ListField(child=serializers.CharField()))
    forms = FormPreviewSerializer(many=True, help_text="Those of a REDCap data dictionary.")
    remarks = serializers.ListField(
        child=serializers.CharField(), help_text="What of the dictionary is not followed."
    )
    problem = serializers.CharField(allow_null=True, help_text="What must be settled before importing.")


class ImportSerializer(serializers.ModelSerializer):
    class Meta:
        model = Import
        exclude = ["project", "complete", "replaced", "retractions"]


def _options(upload: Upload, given: dict[str, Any]) -> notes.Options:
    unit: Any = upload.project.unit
    return notes.Options(unit=unit, **{name: value for name, value in given.items() if name != "question"})


def _members(listing: UploadedFile) -> list[tuple[str, int]]:
    if (listing.size or 0) > settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
        raise RequestDataTooBig
    files = valid(MembersSerializer, BoundedJSONParser().parse(listing))["files"]
    return [(each["name"], each["size"]) for each in files]


class Uploads(APIView):
    parser_classes = [MultiPartParser]

    @extend_schema(request=UploadSerializer, responses={201: UploadSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Send notes, forms, answers or suggestions. A file is kept for a day, or until imported. Admins."""
        project = access.as_admin(request, Project, pk)
        if int(request.META.get("CONTENT_LENGTH") or 0) > uploads.MAX_BYTES:
            raise Refusal(
                "The file is over 2 GiB. Compress it with gzip, split it, or use `chartlight import`."
            )
        user, file = access.signed_in(request), valid(UploadSerializer, request.data)["file"]
        if listing := request.FILES.get("members"):
            upload = uploads.store_as_zip(user, project, name=file.name, file=file, members=_members(listing))
        else:
            upload = uploads.store_upload(user, project, name=file.name, file=file)
        return Response(UploadSerializer(upload).data, status=201)


class UploadPreview(APIView):
    @extend_schema(request=ImportOptionsSerializer, responses=FilePreviewSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """How the start of the file would be read. Admins."""
        upload = access.as_admin(request, Upload, pk)
        options = _options(upload, valid(ImportOptionsSerializer, request.data))
        preview = uploads.preview_upload(access.signed_in(request), upload, options)
        return Response(FilePreviewSerializer(preview).data)


class UploadImport(APIView):
    @extend_schema(request=ImportOptionsSerializer, responses={202: JobSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Import the file, as a job. Admins."""
        upload = access.as_admin(request, Upload, pk)
        given = valid(ImportOptionsSerializer, request.data)
        question = upload.project.questions.filter(pk=given["question"]).first()
        if given["question"] is not None and question is None:
            raise Refusal("The project has no such question.")
        return started(
            uploads.start_import(access.signed_in(request), upload, _options(upload, given), question)
        )


class Imports(APIView):
    @extend_schema(responses=ImportSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """What each file added. Admins."""
        imports = access.as_admin(request, Project, pk).imports.filter(complete=True).order_by("pk")
        return Response(ImportSerializer(imports, many=True).data)


class Problems(Download):
    @extend_schema(responses={(200, "text/csv"): OpenApiTypes.BINARY})
    def get(self, request: Request, pk: int) -> StreamingHttpResponse:
        """The import's counts, then each row that was skipped or has a warning, as CSV. Admins."""
        record = access.as_admin(request, Import, pk)
        audit(access.signed_in(request), record.project_id, "import.read", **{"import": pk})
        header = ["file", "line", "record_id", "outcome", "message"]
        rows = (
            [p.file or record.name, p.line or "", p.record, "skipped" if p.skipped else "kept", p.message]
            for p in record.problems.iterator()
        )
        summary = [record.name, "", "", "summary", describe(record)]
        return csv_attachment("import-summary.csv", [header, summary], rows)


class Undo(APIView):
    @extend_schema(request=None, responses={202: JobSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Take back an import, as a job, unless work or a later import is on its records. Admins."""
        return started(undoing.start_undoing(access.signed_in(request), access.as_admin(request, Import, pk)))
