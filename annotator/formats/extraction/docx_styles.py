"""What a Word file's styles add to its text: the markers of lists, and hidden or struck-out runs."""

import re
from collections import defaultdict
from collections.abc import Iterator
from xml.etree.ElementTree import Element

_ROMAN = {100: "c", 90: "xc", 50: "l", 40: "xl", 10: "x", 9: "ix", 5: "v", 4: "iv", 1: "i"}
_DEEPEST_STYLE = 20


class Styles:
    def __init__(self, styles: Element, numbering: Element) -> None:
        self._styles = {style.get("styleId"): style for style in styles}
        self._lists = {each.get("numId"): each for each in numbering.iterfind("num")}
        self._schemes = {each.get("abstractNumId"): each for each in numbering.iterfind("abstractNum")}
        self._counts = defaultdict[str | None, dict[int, int]](dict)  # by scheme and level
        self._begun: set[tuple[str | None, int]] = set()

    def is_on(self, run: Element, name: str) -> bool:
        return is_on(next(self._properties(run, "rPr/rStyle", f"rPr/{name}"), None))

    def list_marker(self, paragraph: Element) -> str:
        """A paragraph's marker, such as "2. ". Call it for each paragraph in turn, since it counts them."""
        name, level = (
            next((each.get("val") for each in self._properties(paragraph, "pPr/pStyle", path)), None)
            for path in ("pPr/numPr/numId", "pPr/numPr/ilvl")
        )
        if name is None or name not in self._lists:
            return ""
        depth, scheme = int(level or 0), value(self._lists[name], "abstractNumId")
        overrides = {int(each.attrib["ilvl"]): each for each in self._lists[name].iterfind("lvlOverride")}
        levels = {int(each.attrib["ilvl"]): each for each in self._schemes[scheme].iterfind("lvl")}
        levels |= {at: each for at, override in overrides.items() for each in override.iterfind("lvl")}
        if depth not in levels or value(levels[depth], "numFmt") == "bullet":
            return "• "
        starts = {at: int(value(each, "start") or 0) for at, each in levels.items()}
        counts = {at: count for at, count in self._counts[scheme].items() if at <= depth}
        counts[depth] = counts.get(depth, starts[depth] - 1) + 1
        restart = value(overrides[depth], "startOverride") if depth in overrides else None
        if restart and (name, depth) not in self._begun:
            counts[depth] = int(restart)
        self._counts[scheme] = counts
        self._begun.add((name, depth))
        numbers = {
            at: _number(counts.get(at, starts[at]), value(each, "numFmt")) for at, each in levels.items()
        }
        pattern = value(levels[depth], "lvlText") or ""
        return pattern and re.sub(r"%(\d)", lambda at: numbers.get(int(at[1]) - 1, ""), pattern) + " "

    def _properties(self, element: Element, style_path: str, path: str) -> Iterator[Element]:
        """The element's own property, then that of its style and of those that it is based on."""
        yield from element.iterfind(path)
        name = value(element, style_path)
        for _ in range(_DEEPEST_STYLE):
            if name is None or name not in self._styles:
                return
            yield from self._styles[name].iterfind(path)
            name = value(self._styles[name], "basedOn")


def value(parent: Element, path: str, attribute: str = "val") -> str | None:
    found = parent.find(path)
    return None if found is None else found.get(attribute)


def is_on(switch: Element | None) -> bool:
    return switch is not None and switch.get("val") not in ("0", "false", "off")


def _number(count: int, style: str | None) -> str:
    if style in ("lowerLetter", "upperLetter"):
        text = chr(ord("a") + (count - 1) % 26)
    elif style in ("lowerRoman", "upperRoman") and count < 400:
        text = ""
        for size, letters in _ROMAN.items():
            times, count = divmod(count, size)
            text += letters * times
    else:
        return "" if style == "none" else str(count)
    return text.upper() if style.startswith("upper") else text
