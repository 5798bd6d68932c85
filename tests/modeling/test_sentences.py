import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from modeling.text.sentences import LONGEST_SENTENCE, sentence_spans
from modeling.text.words import WORD


def sentences(text):
    return [text[start:end] for start, end in sentence_spans(text)]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "marked",
    [
        "Seen by Dr. Quill today. |No pain. |Any fever? |None!",
        "Referred by Dr. J. Quill.",
        "Metformin 500 mg b.i.d. with meals. |Aspirin q.d. |Return in May.",
        "A 1.5 cm mass, i.e. T1c. |Culture grew E. coli. |Takes vitamin D. |She is well.",
        "Pt. reports pneumonia vs. CHF. |History of MS. |Walks daily.",
        "Pain score: 5. |She declined medication.",
        'She said "no more." |We stopped.',
        "No effusion.|Heart is normal.",
        "IMPRESSION: 1. No pneumonia. |2. Small effusion.",
        "PLAN:\n|1. Start tamoxifen\n|2. Aspirin q.d.\n|10. Return",
        "DIAGNOSIS:\n|A. Breast, left: benign.\n|B. Node: benign.",
        "MEDICATIONS\n\n|lisinopril 10 mg\n|metformin 500 mg",
        "# Chief Complaint\n|- Nasal congestion\n|• Cough",
        "The core biopsy of the left breast shows an invasive\nductal carcinoma. |Margins are clear.",
        "The core biopsy of the left breast shows a tumor of 1.2\ncm. |Margins are clear.",
        "There is no evidence of\nHodgkin lymphoma.",
        "THE LUNGS ARE CLEAR AND THERE IS NO SIZEABLE PLEURAL\nEFFUSION.",
        "Tobacco: no\n|Hepatitis A\n|Asthma",
        "Hypertension, well controlled on the present dose of lisinopril\n|Diabetes",
        "A long line that would have reached any margin, and then some\n\n|new paragraph",
        "this is bad . |so is mr . smith . |is it ? |yes",
        "this is bad. |so is this.",
        "Varón de 29 años. |¿Dolor? |Él lo niega.",
        "Боли нет. |Жалоб нет.",
        "दर्द नहीं है। |बुखार है।",
    ],
)
def test_splits_where_marked(marked, newline):
    marked = marked.replace("\n", newline)
    assert sentences(marked.replace("|", "")) == [part.strip() for part in marked.split("|")]


@pytest.mark.parametrize("text", ["", " \n ", "...", "-----\n\n* * *"])
def test_no_words_no_sentences(text):
    assert sentence_spans(text) == []


def test_long_runs_are_cut_at_a_pause():
    pieces = sentences("some pain in the knee, " * 200)
    assert all(piece.endswith(",") and 100 < len(piece) <= LONGEST_SENTENCE for piece in pieces)


def test_a_word_is_never_cut():
    assert sentences("a" * 2000 + " b") == ["a" * 2000, "b"]


@pytest.mark.parametrize("unit", [".", ". ", " ", "\n", "\r\n ", "a", "a,", "of\n", '."', "1. ", "\t"])
def test_a_long_repetition_keeps_its_words(unit):
    text = "start. " + unit * 100_000 + " end"
    assert [word for piece in sentences(text) for word in WORD.findall(piece)] == WORD.findall(text)


PIECES = [*".!?。\n\r\f\t\u2028\x85 ,:-\"')_", "Dr", "of", "1", "No", "é", "😀", "word " * 12, "x" * 300]


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join) | st.text())
def test_sentences_are_trimmed_ordered_and_hold_every_word(text):
    spans = sentence_spans(text)
    offsets = [offset for span in spans for offset in span]
    assert offsets == sorted(offsets)
    assert all(piece == piece.strip() and WORD.search(piece) for piece in sentences(text))
    assert [word for piece in sentences(text) for word in WORD.findall(piece)] == WORD.findall(text)
