"""A rich file as one note, put together from the pages that the child process sends."""

import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from itertools import accumulate

from annotator.formats import limits
from annotator.formats.cells import BadRow, storable
from annotator.formats.extraction import child
from annotator.formats.extraction.kinds import DOCX, RTF, Kind, kind_of
from annotator.formats.extraction.pages import PageText
from annotator.formats.originals import Original, Page

NOT_PREVIEWED = "(The text is read during the import.)"
_HOW_TO_INSTALL = (
    "which is not installed. Install Chartlight again with [ocr] after its file, folder or name."
)
_BETWEEN_PAGES = "\n\n"
_PREVIEW_SECONDS = 3
_preview_ends = ContextVar[float | None]("preview_ends", default=None)


@dataclass(frozen=True, slots=True)
class Extracted:
    text: str
    original: Original | None  # None for RTF
    remark: str = ""  # what the text may lack


def is_rich(start: bytes) -> bool:
    return kind_of(start) is not None


def extract(content: bytes, progress: Callable[[float], None] = lambda share: None) -> Extracted:
    """Raises BadRow. `progress` is told the share of the pages that is done, and may raise to stop."""
    if (kind := kind_of(content)) is None:
        raise BadRow("This is not a PDF, a Word file, an image or RTF.")
    check_size(len(content))
    pages = _pages(kind, content, progress)
    texts = [storable(page.text or "") for page in pages]
    text = _BETWEEN_PAGES.join(texts)
    if kind is RTF:
        return Extracted(text, None)
    if not text.strip():
        raise BadRow(f"No text was found in the {kind.name}.")
    starts = accumulate((len(each) + len(_BETWEEN_PAGES) for each in texts), initial=0)
    places = () if kind is DOCX else tuple(map(Page, starts, (page.is_ocr for page in pages)))
    return Extracted(text, Original(content, kind.content_type, places), _remark(kind, pages))


def rtf_text(source: str) -> str:
    """The text of RTF that has been decoded already. Raises BadRow."""
    return "".join(page.text or "" for page in _pages(RTF, source, lambda share: None))


def render_page(original: Original, number: int) -> bytes:
    """A PNG of a page of a PDF or image, counted from 1. Raises BadRow."""
    kind = kind_of(original.content)
    if kind is None or kind in (DOCX, RTF):
        raise BadRow("The file has no pages to show.")
    [image] = child.run(
        kind.name, f"{kind.module}.png", (original.content, number), limits.EXTRACTION_SECONDS
    )
    return image


@contextmanager
def previewing() -> Iterator[None]:
    """Within this, `extract` does no OCR, and reads for only a few seconds in all."""
    token = _preview_ends.set(time.monotonic() + _PREVIEW_SECONDS)
    try:
        yield
    finally:
        _preview_ends.reset(token)


def check_size(size: int) -> None:
    if size > limits.DOCUMENT_BYTES:
        raise BadRow(f"The file is over the limit of {limits.DOCUMENT_BYTES // 10**6} MB for one note.")


@cache
def has_ocr() -> bool:
    return all(map(find_spec, ["rapidocr", "onnxruntime"]))


def _pages(kind: Kind, content: bytes | str, progress: Callable[[float], None]) -> list[PageText]:
    if (ends := _preview_ends.get()) is not None:
        return _previewed(kind, content, ends)
    pages = list[PageText]()
    with closing(_checked(kind, content, has_ocr(), limits.EXTRACTION_SECONDS)) as found:
        for page in found:
            pages.append(page)
            progress(len(pages) / page.of)
    return pages


def _previewed(kind: Kind, content: bytes | str, ends: float) -> list[PageText]:
    pages = list[PageText]()
    if (seconds := ends - time.monotonic()) > 0:
        with suppress(child.OverLimit), closing(_checked(kind, content, False, seconds)) as found:
            for page in found:
                pages.append(page._replace(text=NOT_PREVIEWED) if page.text is None else page)
                if time.monotonic() > ends:
                    break
    is_whole = pages and len(pages) == pages[0].of
    return pages if is_whole else [*pages, PageText(NOT_PREVIEWED)]


def _checked(
    kind: Kind, content: bytes | str, with_ocr: bool, seconds: float
) -> Generator[PageText, None, None]:
    characters = -len(_BETWEEN_PAGES)
    with closing(child.run(kind.name, f"{kind.module}.pages", (content, with_ocr), seconds)) as pages:
        for number, page in enumerate(pages, 1):
            if page.of > limits.PAGES:
                raise BadRow(f"The {kind.name} is over the limit of {limits.PAGES:,} pages.")
            if page.text is None and not has_ocr():
                scan = f"Page {number} of the {kind.name}" if page.of > 1 else f"The {kind.name}"
                raise BadRow(f"{scan} can only be read by OCR, {_HOW_TO_INSTALL}")
            characters += len(_BETWEEN_PAGES) + len(page.text or "")
            if characters > limits.NOTE_CHARACTERS:
                raise BadRow(f"The {kind.name} is over the limit of {limits.NOTE_CHARACTERS:,} characters.")
            yield page


def _remark(kind: Kind, pages: list[PageText]) -> str:
    unread = " and ".join(dict.fromkeys(page.unread for page in pages if page.unread))
    return unread and f"The {kind.name} has {unread}, whose text, if any, is not part of the note."
