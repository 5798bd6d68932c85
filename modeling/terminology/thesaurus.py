"""Groups of names for the same thing."""

from bisect import bisect
from collections.abc import Iterable, Iterator
from itertools import accumulate

from modeling.text.folding import fold


class Thesaurus:
    """All names lie in one string of bytes, far smaller than a dictionary and quick enough to search."""

    def __init__(self, groups: Iterable[Iterable[str]]) -> None:
        lines = ["\t".join(["", *names, ""]).encode() for names in groups]
        self._starts = [0, *accumulate(map(len, lines))]
        self._text = b"".join(lines)
        self._keys = self._text.lower().replace(b"-", b" ")

    def groups_with(self, phrase: str) -> list[int]:
        """The groups that have the phrase, or failing that its singular or plural."""
        for form in singular_and_plural(key(phrase)):
            if found := list(dict.fromkeys(self._find(form))):
                return found
        return []

    def names(self, group: int) -> list[str]:
        return self._text[self._starts[group] + 1 : self._starts[group + 1] - 1].decode().split("\t")

    def _find(self, name: str) -> Iterator[int]:
        field, place = f"\t{name}\t".encode(errors="replace"), -1
        while name and (place := self._keys.find(field, place + 1)) >= 0:
            yield bisect(self._starts, place) - 1


def key(name: str) -> str:
    """A key that is the same for names which a keyword query does not tell apart."""
    return " ".join(fold(name).replace("-", " ").split())


def singular_and_plural(name: str) -> list[str]:
    """The name, then its regular singular or plural. Short words are left alone: AS is not many As."""
    if len(name.rpartition(" ")[2].removesuffix("s")) < 4:
        return [name]
    if name.endswith("ies"):
        return [name, name[:-3] + "y"]
    if name.endswith("y"):
        return [name, name[:-1] + "ies"]
    return [name, name[:-1] if name.endswith("s") else name + "s"]
