"""The text of a Word file, as it reads with its tracked changes accepted.

The libraries for DOCX leave out insertions, text boxes or form fields, so its XML is walked here.
"""

import email
import email.policy
import io
import posixpath
import re
import zipfile
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from defusedxml.ElementTree import fromstring

from annotator.formats.cells import BadRow
from annotator.formats.extraction import rtf
from annotator.formats.extraction.docx_styles import Styles, is_on, value
from annotator.formats.extraction.kinds import DOCX, RTF, kind_of
from annotator.formats.extraction.pages import PageText
from annotator.formats.extraction.symbols import box, symbol
from annotator.formats.reading.decoding import decoded
from annotator.formats.reading.markup import html_text, is_html

_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_NOT_SHOWN = {"del", "moveFrom", "pPr", "rPr", "sdtPr"}
_STRUCK_RUNS = re.compile(r"(?:\[struck out: [^\]]*\]){2,}")
_RAISED = {str(half_points) for half_points in range(5, 20)}
# A tenth of a page, in Word's units of 1/914,400 inch.
_LARGE_PICTURE = 9 * 914_400**2


def pages(content: bytes, with_ocr: bool) -> Iterator[PageText]:
    document = _Document(content)
    text = document.text()
    yield PageText(text, unread="a large picture" if document.has_large_picture else "")


class _Document:
    def __init__(self, content: bytes) -> None:
        self._archive = zipfile.ZipFile(io.BytesIO(content))
        self._names = {name.replace("\\", "/").lower(): name for name in self._archive.namelist()}
        main = next(path for kind, path in self._related("").values() if kind == "officeDocument")
        self._body, self._parts = self._xml(main), self._related(main)
        if self._body.tag != "document":
            raise BadRow("This is an office document but no Word file.")
        self._styles = Styles(self._part("styles"), self._part("numbering"))
        self._notes: list[tuple[str, str]] = []  # the footnotes and endnotes referred to so far
        self._in_instruction: list[bool] = []  # of each field that is open
        self._boxes: list[str] = []  # text boxes, which follow their paragraph
        self.has_large_picture = False

    def text(self) -> str:
        body = self._text(self._body)
        parts = [*self._margins("header"), body, *self._footnotes(), *self._margins("footer")]
        return "\n\n".join(part.strip("\n") for part in parts if part.strip())

    def _margins(self, kind: str) -> Iterator[str]:
        """Each header or footer that is in use, once."""
        texts = dict[str, None]()
        for section in self._body.iterfind(".//sectPr"):
            used = {"default": True, "first": is_on(section.find("titlePg"))}
            used["even"] = is_on(self._part("settings").find("evenAndOddHeaders"))
            for reference in section.iterfind(f"{kind}Reference"):
                if used.get(reference.get("type", "default")):
                    texts[self._text(self._xml(self._parts[reference.attrib["id"]][1]))] = None
        return iter(texts)

    def _footnotes(self) -> Iterator[str]:
        notes = {
            (note.tag, note.get("id")): note
            for kind in ("footnotes", "endnotes")
            for note in self._part(kind)
        }
        for number, key in enumerate(tuple(self._notes), 1):
            yield f"[{number}] {self._text(notes[key]).strip()}"

    def _text(self, parent: Element) -> str:
        return "".join(map(self._element, parent))

    def _element(self, element: Element) -> str:
        match element.tag:
            case "p":
                return self._paragraph(element)
            case "r":
                return self._run(element)
            case "tr":
                return self._row(element)
            case "sdt":
                return self._control(element)
            case "fldChar":
                return self._field(element)
            case "txbxContent":
                self._boxes.append(self._text(element))
                return ""
            case "footnoteReference" | "endnoteReference":
                self._notes.append((element.tag.removesuffix("Reference"), element.attrib["id"]))
                return f"[{len(self._notes)}]"
            case "altChunk":
                return _embedded_text(self._read(self._parts[element.attrib["id"]][1])) + "\n"
            case "AlternateContent":
                # Its children are the same thing, for different versions of Word.
                return self._text(element[0]) if len(element) else ""
            case "inline" | "anchor" if element.find(".//blip") is not None:
                area = int(value(element, "extent", "cx") or 0) * int(value(element, "extent", "cy") or 0)
                self.has_large_picture |= area >= _LARGE_PICTURE
            case "t":
                return element.text or ""
            case "sym":
                return symbol(element.get("font", ""), chr(int(element.get("char", "20"), 16)))
        return "" if element.tag in _NOT_SHOWN else _CHARACTERS.get(element.tag) or self._text(element)

    def _paragraph(self, paragraph: Element) -> str:
        outer_boxes, self._boxes = self._boxes, []
        # Word cuts a phrase into runs wherever it was edited.
        text = _STRUCK_RUNS.sub(lambda runs: runs[0].replace("][struck out: ", ""), self._text(paragraph))
        boxes, self._boxes = "".join(self._boxes), outer_boxes
        # Where its end was deleted, a paragraph runs on into the next.
        if any(paragraph.find(f"pPr/rPr/{change}") is not None for change in ("del", "moveFrom")):
            return text + boxes
        text = self._styles.list_marker(paragraph) + text
        return boxes if boxes and not text else f"{text}\n{boxes}"

    def _run(self, run: Element) -> str:
        text = self._text(run)
        if self._styles.is_on(run, "vanish") or (any(self._in_instruction) and run.find("fldChar") is None):
            return ""
        if font := value(run, "rPr/rFonts", "ascii"):
            text = "".join(symbol(font, character) for character in text)
        if text.strip() and (self._styles.is_on(run, "strike") or self._styles.is_on(run, "dstrike")):
            return f"[struck out: {text}]"
        # Without the sign, 10 to the 9th would read 109.
        is_raised = value(run, "rPr/vertAlign") == "superscript" or value(run, "rPr/position") in _RAISED
        return f"^{text}" if is_raised and text.strip().lstrip("-−").isdigit() else text

    def _row(self, row: Element) -> str:
        if row.find("trPr/del") is not None:
            return ""
        cells = [self._text(cell).strip() for cell in _cells(row)]
        skipped = [""] * min(int(value(row, "trPr/gridBefore") or 0), 63)
        # A table that only lays out the page keeps its paragraphs.
        if (sum(map(bool, cells)) == 1 and "\n" in "".join(cells)) or any(c.count("\n") > 3 for c in cells):
            return "".join(f"{cell}\n" for cell in cells if cell)
        return "\t".join(skipped + [_one_line(cell) for cell in cells]).rstrip("\t") + "\n"

    def _control(self, control: Element) -> str:
        text = self._text(control)
        if control.find("sdtPr/checkbox") is not None:
            return box(is_on(control.find("sdtPr/checkbox/checked"))) + "\n" * text.endswith("\n")
        is_prompt = is_on(control.find("sdtPr/showingPlcHdr"))  # such as "Click here to enter text."
        return "\n" * text.endswith("\n") if is_prompt else text

    def _field(self, mark: Element) -> str:
        """A field's result is ordinary text, except that of a check box or a drop-down list."""
        stage = mark.get("fldCharType")
        if stage == "begin":
            self._in_instruction.append(True)
        elif self._in_instruction:
            self._in_instruction[-1:] = [False] if stage == "separate" else []
        if (tick := mark.find("ffData/checkBox")) is not None:
            checked = tick.find("checked")
            return box(is_on(tick.find("default") if checked is None else checked))
        if entries := mark.findall("ffData/ddList/listEntry"):
            chosen = value(mark, "ffData/ddList/result") or value(mark, "ffData/ddList/default") or 0
            return entries[int(chosen)].get("val", "")
        return ""

    def _related(self, path: str) -> dict[str, tuple[str, str]]:
        """The kind and path of each part that a part refers to, by id."""
        folder, name = posixpath.split(path)
        listing = posixpath.join(folder, "_rels", f"{name}.rels")
        return {
            link.attrib["Id"]: (
                posixpath.basename(link.attrib["Type"]),
                posixpath.normpath(posixpath.join(folder, link.attrib["Target"])).lstrip("/"),
            )
            for link in (self._xml(listing) if listing.lower() in self._names else ())
        }

    def _part(self, kind: str) -> Element:
        paths = (path for its, path in self._parts.values() if its == kind and path.lower() in self._names)
        return next(map(self._xml, paths), Element(kind))

    def _xml(self, path: str) -> Element:
        """The part's XML without namespaces, which differ between Word's strict and usual formats."""
        root = fromstring(self._read(path))
        for element in root.iter():
            element.tag = element.tag.rpartition("}")[2]
            element.attrib = {name.rpartition("}")[2]: given for name, given in element.items()}
        return root

    def _read(self, path: str) -> bytes:
        return self._archive.read(self._names[path.lower()])


def _cells(parent: Element) -> Iterator[Element]:
    for child in parent:
        if child.tag != "tc":
            yield from _cells(child)
        elif child.find("tcPr/cellDel") is None:
            yield child


def _one_line(cell: str) -> str:
    """A cell's paragraphs stay apart, so that "No fever" does not negate a "Cough" beneath it."""
    *lines, last = [line.strip() for line in cell.split("\n") if line.strip()] or [""]
    return "".join(line + (" " if line[-1] in ".,:;!?" else "; ") for line in lines) + last


def _embedded_text(content: bytes) -> str:
    """Programs that write letters embed whole files, which Word converts on opening."""
    if (kind := kind_of(content)) is DOCX:
        return _Document(content).text()
    if kind is RTF:
        return rtf.text_of(content)
    if content.lstrip().lower().startswith(b"mime-version"):
        page = email.message_from_bytes(content, policy=email.policy.default).get_body(("html",))
        return html_text(page.get_content()) if page else ""
    text = decoded(content)
    return html_text(text) if is_html(text) or text.lstrip().startswith("<") else text
