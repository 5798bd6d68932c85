import re
from itertools import pairwise
from random import Random

from modeling.text.phrases import HashedWords, Phrases

PHRASES = ["no", "no change", "not", "r/o", "can't rule out", "rule out", "sí", "in the family"]
PIECES = [*" ".join(PHRASES).split(), "r", "o", "nose", "_no", "éno", "𝒳", "2"]
GAPS = [" ", " ", " ", "-", "\n  ", "/", "'", ". ", "", " " * 21]


def test_finds_what_a_plain_scan_finds():
    rng, phrases, count = Random(0), Phrases(PHRASES), 0
    longest_first = sorted(PHRASES, key=len, reverse=True)
    plain = re.compile(rf"\b(?:{'|'.join(longest_first)})\b".replace(" ", r"[\s-]{1,20}"))
    for _ in range(1000):
        text = "".join(rng.choice(PIECES + PHRASES) + rng.choice(GAPS) for _ in range(rng.randrange(12)))
        edges = [0, *(gap.end() for gap in re.finditer(r"\W", text) if rng.random() < 0.2), len(text)]
        stretches = [span for span in pairwise(edges) if rng.random() < 0.8]
        expected = [(span, [match.span() for match in plain.finditer(text, *span)]) for span in stretches]
        found = list(phrases.within(text, HashedWords(text), stretches))
        assert found == [(span, places) for span, places in expected if places]
        count += len(found)
    assert count > 1000
