"""Keyword queries over the notes of a record. The syntax is in docs/weak-labels.md."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from modeling.errors import Refusal
from modeling.text import query_syntax
from modeling.text.folding import fold
from modeling.text.mentions import Mentions
from modeling.text.query_syntax import Leaf, Limit, Node
from modeling.text.term_finder import TermFinder
from modeling.text.terms import Term


class Hit(NamedTuple):
    note: int
    start: int
    end: int


@dataclass(frozen=True)
class Match:
    """Both lists are in reading order and without overlaps, whether or not the record matched."""

    matched: bool
    hits: list[Hit]
    ignored: list[Hit]


class Bounds(NamedTuple):
    """For each of many records, whether it is sure to match, and whether it may."""

    certain: NDArray[np.bool_]
    possible: NDArray[np.bool_]


class Query:
    def __init__(self, tree: Node) -> None:
        self._tree = tree
        self._leaves: dict[str, dict[tuple[Limit, ...], bool]] = defaultdict(dict)
        leaves = list(_leaves(tree))
        for leaf, is_wanted in leaves:
            known = self._leaves[leaf.term.text]
            known[leaf.limits] = is_wanted or known.get(leaf.limits, False)
        self._finder = TermFinder({leaf.term.text: leaf.term for leaf, _ in leaves}.values())
        self.terms = tuple(dict.fromkeys(leaf.term.text for leaf, is_wanted in leaves if is_wanted))
        """The terms that are not under NOT, in lower case, with their wildcards."""

    def search(
        self, texts: Sequence[str], *, ignore_context: bool = False, ignore_hypothetical: bool = False
    ) -> Match:
        """Search one record's notes. AND and NOT hold over them all, a phrase within one.

        With `ignore_context`, negated and family mentions count for nothing, under NOT as well.
        """
        tags = ("negated", "family") * ignore_context + ("hypothetical",) * ignore_hypothetical
        present, hits, ignored = set(), [], []
        for note, text in enumerate(texts):
            found = list(self._finder.find(fold(text)))
            mentions = Mentions(text, {span for _, span in found})
            for name, span in found:
                counts = not mentions.has_any(span, tags)
                for limits, is_wanted in self._leaves[name].items():
                    if not (counts and all(mentions.is_within(span, limit) for limit in limits)):
                        ignored.append(Hit(note, *span))
                        continue
                    present.add((name, limits))
                    if is_wanted:
                        hits.append(Hit(note, *span))
        return Match(_holds(self._tree, present), _merged(hits), _merged(list({*ignored} - {*hits})))

    def bounds(
        self,
        of_term: Callable[[Term], Bounds],
        *,
        ignore_context: bool = False,
        ignore_hypothetical: bool = False,
    ) -> Bounds:
        """What `search` would say of many records, judging only by which of them have each term."""
        known: dict[str, Bounds] = {}

        def of_leaf(leaf: Leaf) -> Bounds:
            if leaf.term.text not in known:
                known[leaf.term.text] = of_term(leaf.term)
            certain, possible = known[leaf.term.text]
            every_mention_counts = not (leaf.limits or ignore_context or ignore_hypothetical)
            return Bounds(certain & every_mention_counts, possible)

        return _bounds(self._tree, of_leaf)

    def mentions_any(self, text: str) -> bool:
        """Whether any of its terms stands in the text, those under NOT included."""
        return any(self._finder.find(fold(text)))


def parse(source: str) -> Query:
    query = Query(query_syntax.read(source))
    if not query.terms:
        raise Refusal("The query only says what to leave out. Add what to find, as in cancer NOT skin.")
    return query


def as_phrase(text: str) -> Query | None:
    """The words as they stand, operators included. None if there are none, or too many."""
    text = text.strip(' "“”')
    is_term = len(text) <= query_syntax.MAX_TERM_LENGTH and any(character.isalnum() for character in text)
    return Query(Leaf(Term(text))) if is_term else None


def _leaves(node: Node, *, is_wanted: bool = True) -> Iterator[tuple[Leaf, bool]]:
    if isinstance(node, Leaf):
        yield node, is_wanted
    else:
        for operand in node.operands:
            yield from _leaves(operand, is_wanted=is_wanted != (node.operator == "NOT"))


def _holds(node: Node, present: set[tuple[str, tuple[Limit, ...]]]) -> bool:
    if isinstance(node, Leaf):
        return (node.term.text, node.limits) in present
    results = (_holds(operand, present) for operand in node.operands)
    if node.operator == "NOT":
        return not next(results)
    return all(results) if node.operator == "AND" else any(results)


def _bounds(node: Node, of_leaf: Callable[[Leaf], Bounds]) -> Bounds:
    if isinstance(node, Leaf):
        return of_leaf(node)
    certain, possible = zip(*(_bounds(operand, of_leaf) for operand in node.operands), strict=True)
    if node.operator == "NOT":
        return Bounds(~possible[0], ~certain[0])
    combine = np.logical_and if node.operator == "AND" else np.logical_or
    return Bounds(combine.reduce(certain), combine.reduce(possible))


def _merged(hits: list[Hit]) -> list[Hit]:
    merged: list[Hit] = []
    for hit in sorted(hits):
        if merged and merged[-1].note == hit.note and hit.start < merged[-1].end:
            merged[-1] = merged[-1]._replace(end=max(hit.end, merged[-1].end))
        else:
            merged.append(hit)
    return merged
