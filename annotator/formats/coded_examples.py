"""The JSON Lines that `chartlight codes` reads."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from annotator.errors import Refusal
from annotator.formats import limits
from annotator.formats.examples import Row, read_lines, request_in, spans_in, text_in
from modeling.coding import CodedReport, Report, majority
from modeling.coding.systems import normal_code

MOST_SECTIONS = 200


def read_coded(path: Path, descriptions: Mapping[str, str]) -> list[CodedReport]:
    """The coded reports, with one spelling for each code: the list's, or else the commonest."""
    reports = [report for report in read_lines(path, _coded) if report]
    typed = Counter(
        code for report in reports for code in (*report.codes, *(span[2] for span in report.spans))
    )
    commonest = {code.casefold(): code for code, _ in reversed(typed.most_common())}
    spelling = {code: normal_code(code, descriptions) or commonest[code.casefold()] for code in typed}
    return [
        replace(
            report,
            codes=sorted({spelling[code] for code in report.codes}),
            spans=[(start, end, spelling[code]) for start, end, code in report.spans],
        )
        for report in reports
    ]


def read_reports(path: Path) -> Iterator[tuple[str | int, Report]]:
    """Each report to be coded, after its id."""
    return read_lines(path, _uncoded)


def _uncoded(row: Row) -> tuple[str | int, Report]:
    request = request_in(row | {"words": None})
    return request.id, Report(request.text, _sections(row.get("sections")))


def _coded(row: Row) -> CodedReport | None:
    text, codings = text_in(row), row.get("codings")
    if row.get("codes") is not None:
        codes = _codes(row["codes"])
    elif codings:
        if not isinstance(codings, list) or not all(isinstance(coding, list) for coding in codings):
            raise Refusal('"codings" must hold a list of codes for each coder.')
        spelling = {code.casefold(): code for coding in codings for code in _codes(coding)}
        codes = majority([[spelling[code.casefold()] for code in _codes(coding)] for coding in codings])
    elif "codes" in row:
        return None
    else:
        raise Refusal(
            '"codes" is missing. Give a list, [] if no code applies, or null for a report not yet coded.'
        )
    return CodedReport(text, codes, _sections(row.get("sections")), _coded_spans(row.get("spans"), text))


def _codes(value: object) -> list[str]:
    if not isinstance(value, list):
        raise Refusal('"codes" must be a list, such as ["786.2", "486"].')
    return [code for code in map(_code, value) if code]


def _code(value: object) -> str:
    if isinstance(value, float):
        raise Refusal("a code must be in quotes: as numbers, 593.7 and 593.70 are the same.")
    if type(value) not in (str, int) or len(code := str(value).strip()) > limits.ID_CHARACTERS:
        raise Refusal(f"a code must be text of at most {limits.ID_CHARACTERS} characters.")
    return code


def _sections(value: object) -> dict[str, str]:
    if not value:
        return {}
    if not isinstance(value, dict) or not all(isinstance(text, str | None) for text in value.values()):
        raise Refusal('"sections" must give the text of each by name, such as {"impression": "..."}.')
    if len(value) > MOST_SECTIONS:
        raise Refusal(f"a report may have at most {MOST_SECTIONS} sections.")
    return {name: text for name, text in value.items() if text}


def _coded_spans(value: object, text: str) -> list[tuple[int, int, str]]:
    if value is None:
        return []
    if not isinstance(value, list) or not all(
        isinstance(span, list) and len(span) == 3 and _code(span[2]) for span in value
    ):
        raise Refusal('"spans" must be a list of [start, end, code].')
    places = spans_in([span[:2] for span in value], text)
    return [(*place, _code(span[2])) for place, span in zip(places, value, strict=True)]
