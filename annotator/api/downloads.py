"""Answering with a file."""

from collections.abc import Iterable
from itertools import chain
from typing import Any

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header
from rest_framework.request import Request
from rest_framework.views import APIView

from annotator.formats.writing.streams import BYTE_ORDER_MARK, csv_line


class Download(APIView):
    def perform_content_negotiation(self, request: Request, force: bool = False) -> tuple:
        # The format is in the address, so a client may accept only that.
        return super().perform_content_negotiation(request, force=True)


def attachment(blocks: Iterable[bytes], name: str, content_type: str) -> StreamingHttpResponse:
    is_text = content_type in ("text/csv", "application/jsonl")
    response = StreamingHttpResponse(blocks, content_type=content_type + "; charset=utf-8" * is_text)
    response["Content-Disposition"] = content_disposition_header(True, name) or ""
    return response


def csv_attachment(name: str, *parts: Iterable[Iterable[Any]]) -> StreamingHttpResponse:
    return attachment(chain([BYTE_ORDER_MARK], map(csv_line, chain(*parts))), name, "text/csv")
