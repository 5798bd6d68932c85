"""What speaks for and against a match being a real mention of its code."""

from typing import NamedTuple

import numpy as np

from modeling.coding.blend.network import Signals
from modeling.coding.blend.phrases import Matches, Phrases
from modeling.coding.blend.tagger import INSIDE, OUTSIDE, Tags
from modeling.coding.blend.words import FAMILY, HYPOTHETICAL, NEGATED, Words
from modeling.highlighting.compiled import kernel

PRIOR = {
    "bias": 0.8,
    "missing": -6.0,
    "gaps": -0.5,
    "record": 0.8,
    "negated": -4.0,
    "family": -4.0,
    "hypothetical": -2.0,
    "outdone": -3.0,
    "ties": -1.0,
    "fragment": -2.5,
}


class PhraseCounts(NamedTuple):
    """For each phrase, counts over the training reports.

    It was `underlined` in so many, `denied` of them under a negation and `alone` as all the evidence nearby.
    It was affirmed whole in `said`, and `coded` of those had its code. Of its `matched` occurrences there,
    `marked` were right. So were `partly_marked` of the `partly` affirmed ones, which lacked some word.
    """

    underlined: np.ndarray
    denied: np.ndarray
    alone: np.ndarray
    said: np.ndarray
    coded: np.ndarray
    matched: np.ndarray
    marked: np.ndarray
    partly: np.ndarray
    partly_marked: np.ndarray


def is_whole(matches: Matches, phrases: Phrases) -> np.ndarray:
    return matches.found == phrases.length[matches.phrase]


def signals(
    words: Words, phrases: Phrases, phrase_counts: PhraseCounts, matches: Matches, tags: Tags
) -> Signals:
    own, whole = (
        PhraseCounts(*(counts[matches.phrase] for counts in phrase_counts)),
        is_whole(matches, phrases),
    )
    underlined, denied, alone, said, coded, matched, marked, partly, partly_marked = own
    weight = phrases.weight[matches.phrase]
    gaps = np.log1p(matches.last - matches.first + 1 - matches.found)
    context = np.maximum(words.context[matches.anchor], words.context[matches.last])
    # "No acute disease" may itself be what people underline.
    expected = denied / np.maximum(underlined, 1)
    precision = np.log((coded + 0.5) / (said - coded + 0.5))
    marking = np.log((marked + 0.5) / (matched - marked + 0.5))
    strength = weight * (2 * matches.coverage - 1) - gaps
    code = phrases.code[matches.phrase]
    exact = tags.exactly(matches.first, matches.last)
    longer, ties = competitors(matches, code, strength)
    better, _ = competitors(matches, code, marking - 6 * (1 - matches.coverage) - gaps)
    return {
        "missing": 1 - matches.coverage,
        "partial": ~whole,
        "partly": ~whole * np.log((partly_marked + 0.3) / (partly - partly_marked + 1)),
        "whole_marking": whole * marking,
        "gaps": gaps,
        "weight": weight / 10,
        "single": matches.found == 1,
        "described": phrases.described[matches.phrase],
        "underlined": np.log1p(underlined),
        "said": np.log1p(said) / 2,
        "record": precision,
        "marking": marking,
        # Scaled up, so that no phrase's precision outweighs them until reports show that they mislead.
        "negated": 3 * np.where(context == NEGATED, 1 - expected, expected),
        "family": 3 * (context == FAMILY) * (1 - expected),
        "hypothetical": context == HYPOTHETICAL,
        "outdone": np.tanh(np.maximum(longer, 0) / 2),
        "ties": np.log1p(ties),
        "fragment": (underlined - alone) / np.maximum(underlined, 1),
        "inside": 1 - tags.state[matches.anchor, OUTSIDE],
        "inside_log": np.log(1.001 - tags.state[matches.anchor, OUTSIDE]) / 3,
        "exact": np.exp(exact),
        "exact_log": exact.clip(-12) / 4,
        "runs_in": tags.state[matches.first, INSIDE],
        "runs_on": (tags.state[matches.last] * tags.onward[matches.last]).sum(1),
        "bettered": np.tanh(better / 3),
    }


def competitors(matches: Matches, code: np.ndarray, score: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """How far the best match of another code over each anchor is ahead, and how many are level."""
    best_first, words = np.argsort(-score, kind="stable"), int(matches.last.max(initial=0)) + 1
    return _best_competitors(matches.first, matches.last, matches.anchor, code, score, best_first, words)


@kernel
def _best_competitors(
    first: np.ndarray,
    last: np.ndarray,
    anchor: np.ndarray,
    code: np.ndarray,
    score: np.ndarray,
    best_first: np.ndarray,
    words: int,
) -> tuple[np.ndarray, np.ndarray]:
    leader, best, second = np.full(words, -1), np.full(words, -np.inf), np.full(words, -np.inf)
    level = np.zeros(words)
    for match in best_first:
        for word in range(first[match], last[match] + 1):
            if leader[word] < 0:
                leader[word], best[word] = code[match], score[match]
            elif leader[word] != code[match]:
                second[word] = max(second[word], score[match])
                level[word] += score[match] > best[word] - 1e-6
    ahead, ties = np.empty(len(score)), np.empty(len(score))
    for match, word in enumerate(anchor):
        ahead[match] = (second[word] if leader[word] == code[match] else best[word]) - score[match]
        ties[match] = level[word]
    return ahead, ties
