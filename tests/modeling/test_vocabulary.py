import sys

from modeling.text.vocabulary import UNKNOWN, Vocabulary, lowered_words, word_offsets, words_touched
from modeling.text.words import WORD


def test_words_and_offsets_agree_with_the_pattern_for_every_character():
    text = " ".join(f"a{chr(point)}b" for point in range(0x20000)) + chr(sys.maxunicode)
    expected = [match.span() for match in WORD.finditer(text)]
    assert list(zip(*word_offsets(text), strict=True)) == expected
    assert len(lowered_words(text)) == len(expected)


def test_encoding_ignores_case():
    assert Vocabulary(["ductal", "él"]).encode("DUCTAL, Él\r\nother").tolist() == [1, 2, UNKNOWN]


def test_a_span_takes_every_word_that_it_touches():
    assert words_touched("one two three four", [(3, 4), (6, 9), (16, 16)]).tolist() == [
        False,
        True,
        True,
        False,
    ]
