import random

from modeling.text.repeats import find_repeats, with_copies
from modeling.text.sentences import sentence_spans

HISTORY = "She had a left mastectomy in the spring of 2013. Radiation followed and was well tolerated."
PLAN = "She will continue letrozole for five years in all. A bone density scan is due in the autumn."
CLEAR = "Today's scan shows no evidence of recurrent or metastatic disease in the chest, abdomen or pelvis."


def repeats_of(*texts):
    return find_repeats(texts, [sentence_spans(text) for text in texts])


def copied(*texts):
    return [(n, texts[n][a:b], original[0]) for (n, a, b), original in repeats_of(*texts)]


def test_a_copy_points_to_its_first_appearance_however_it_is_wrapped():
    wrapped = HISTORY.replace("spring of ", "spring of\r\n")
    texts = "Hello.", f"New visit. {HISTORY}", f"{HISTORY} Feels well.", f"Seen again. {wrapped}"
    assert copied(*texts) == [(2, HISTORY, 1), (3, wrapped, 1)]


def test_a_changed_word_stays_out_even_when_it_is_changed_back():
    clear, changed = f"{HISTORY} {CLEAR} {PLAN}", f"{HISTORY} {CLEAR.replace('no ', '')} {PLAN}"
    assert [text for _, text, _ in copied(clear, changed, clear)] == [HISTORY, PLAN] * 2


def test_a_changed_answer_keeps_its_question():
    form = f"{HISTORY}\nRecurrence?\n%s"
    assert copied(form % "None seen", form % "Yes") == [(1, HISTORY, 0)]


def test_marks_follow_their_words_into_copies():
    texts = [HISTORY, "Other.", "Seen. " + HISTORY.replace(" ", "  ")]
    start = HISTORY.index("left mastectomy")
    places = with_copies(texts, repeats_of(*texts), [(0, start, start + 15)])
    assert sorted(texts[n][a:b] for n, a, b in places) == ["left  mastectomy", "left mastectomy"]


def test_after_random_edits_every_repeat_is_an_earlier_notes_very_words():
    rng, found = random.Random(0), 0
    for _ in range(200):
        texts = [f"{HISTORY}\n{CLEAR}\n- {PLAN}"]
        for _ in range(5):
            words = rng.choice(texts).split(" ")
            at = rng.randrange(len(words))
            words[at : at + rng.randrange(2)] = rng.choice([[], ["no"], ["\n\n+\n\n"], ["Stable."], ["\n"]])
            texts.append(" ".join(words))
        for (note, a, b), (earlier, c, d) in repeats_of(*texts):
            assert earlier < note and texts[note][a:b].split() == texts[earlier][c:d].split()
            found += 1
    assert found > 1000
