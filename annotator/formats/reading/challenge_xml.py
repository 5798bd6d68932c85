"""The XML of the 2007 medical NLP challenge, as rows: a report's sections, and its coders' majority."""

import json
import re
from collections import defaultdict
from xml.etree.ElementTree import Element, ParseError, XMLPullParser

from annotator.errors import Refusal
from annotator.formats import limits
from annotator.formats.cells import text_of
from annotator.formats.reading.decoding import read_text, row_too_long
from annotator.formats.reading.files import File
from annotator.formats.reading.options import Options
from annotator.formats.reading.rows import Format, Row, Rows, row_of
from modeling.coding import majority


def is_xml(start: str) -> bool:
    return bool(re.match(r"\s*<(\?xml|docs?\b)", start, re.IGNORECASE))


def _read(file: File, options: Options) -> Rows:
    parser: XMLPullParser[Element] = XMLPullParser(["start", "end"])
    line, first_line, depth, held = 1, 1, 0, 0
    try:
        for piece in (piece for block in read_text(file) for piece in block.splitlines(keepends=True)):
            if held or depth or not piece.isspace():
                parser.feed(piece)
                held += len(piece)
            if held > limits.ROW_CHARACTERS:
                raise row_too_long(first_line)
            for event, node in parser.read_events():  # type: ignore[misc]
                assert isinstance(node, Element)
                depth += 1 if event == "start" else -1
                if depth > limits.NESTING:
                    raise Refusal(
                        f"Line {line}: the XML is nested over the limit of {limits.NESTING} levels."
                    )
                if _name(node) == "doc" and event == "start":
                    first_line = line
                elif _name(node) == "doc":
                    yield _row(first_line, node)
                    node.clear()
                    held = 1
            line += piece.endswith("\n")
        parser.close()
    except (ParseError, ValueError):
        raise Refusal(f"Line {line}: the XML is broken or cut short.") from None


def _row(line: int, report: Element) -> Row:
    by_coder, sections = defaultdict[str, list[str]](list), dict[str, str]()
    for node in report.iter():
        content = "".join(node.itertext()).strip()
        if _name(node) == "code":
            by_coder[node.get("origin", "")] += [content] if content else []
        elif _name(node) == "text" and content:
            name = node.get("type", "text").replace("_", " ").upper()
            sections[name] = f"{sections.get(name, '')} {content}".strip()
    stated = [codes for coder, codes in by_coder.items() if "MAJORITY" in coder.upper()]
    cells = {
        "id": report.get("id"),
        "type": report.get("type"),
        "text": text_of(sections),
        "sections": sections,
        "codes": stated[0] if stated else majority(list(by_coder.values())),
    } | {f"coded by {coder}": json.dumps(codes) for coder, codes in by_coder.items() if coder}
    return row_of(line, cells)


def _name(node: Element) -> str:
    return node.tag.rpartition("}")[2].lower()


CHALLENGE_XML = Format("2007 challenge XML", _read, tabular=False)
