"""Speed and memory of training and highlighting, each beside its peer: ./run bench modeling [FOLDER]"""

import csv
import gzip
import resource
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.newsgroups import corpus_folder, records
from benchmarks.plain_viterbi import plain_table
from benchmarks.report import Figure, in_turns, report, say, seconds
from modeling import highlighting
from modeling.highlighting import Example
from modeling.highlighting.compiled import Workers
from modeling.highlighting.corpus import encode
from modeling.highlighting.layout import Layout
from modeling.highlighting.viterbi import Chain, best_of_length
from modeling.highlighting.wlr.priors import priors_for, settings_from_data
from modeling.highlighting.wlr.sampler import Sampler
from modeling.text.sentences import sentence_spans
from modeling.text.vocabulary import lowered_words, word_offsets
from modeling.text.words import count_words

SWEEPS = 5
CLINICAL_NOTES = "mtsamples-cohort.csv.gz"


def main() -> None:
    folder = corpus_folder("newsgroups")
    if not (folder / CLINICAL_NOTES).exists():
        sys.exit(f"This needs {CLINICAL_NOTES}, which is not in {folder}. See docs/benchmarks.md.")
    # A child's peak memory starts from its parent's, so these go while this process is small.
    cohort = in_child(train_large_cohort, folder)
    wlr_file = in_child(train_wlr, folder)
    long_record = in_child(highlight_long_record, folder, wlr_file)
    examples = list(records(folder, 1000, 3600))
    unseen = list(records(folder, 100, 3600, seed=1))
    wlr = highlighting.loads(wlr_file)
    figures = [*sampler(examples), *viterbi(wlr, unseen), long_record, *training(examples)]
    clinical = list(clinical_records(folder, 3600))
    figures += [
        highlight_beside_sklearn("highlight_vs_sklearn", examples, unseen),
        highlight_beside_sklearn("highlight_clinical_vs_sklearn", clinical[:-100], clinical[-100:]),
    ]
    report([*figures, cohort])


def sampler(examples: list[Example]) -> Iterator[Figure]:
    import tomotopy

    say("The sampler and supervised LDA…")
    corpus = encode(examples, lambda *_: None)
    priors = priors_for(corpus, settings_from_data(corpus) | highlighting.check_settings("wlr", {}))
    lda = tomotopy.SLDAModel(k=len(priors.m_mean), vars=["b"], min_df=2, seed=0)
    for example in examples:
        lda.add_doc(lowered_words(example.text), y=[float(bool(example.label))])
    with Workers(1) as one, Workers(1) as other, Workers(2) as two:
        alone, shared, *pair = (
            partial(sweep, Sampler(corpus, priors, np.random.Generator(np.random.SFC64(0)), workers))
            for workers in (one, two, one, other)
        )
        # Two separate chains show how much of a second core the machine really gives.
        *times, peer_time = in_turns(
            alone, shared, lambda: two.run(pair), lambda: lda.train(SWEEPS, workers=1), rounds=10
        )
        if not np.array_equal(alone(), shared()):
            sys.exit("Two threads gave another result than one.")
    speeds = [SWEEPS * len(corpus.words) / each for each in times]
    peer = SWEEPS * lda.num_words / peer_time
    detail = f"{speeds[0] / 1e6:.1f} million words a second; tomotopy's sLDA {peer / 1e6:.1f}"
    yield Figure("sampler_vs_slda", speeds[0] / peer, ">= 2", detail)
    detail = f"the same result; two separate chains give {2 * speeds[2] / speeds[0]:.2f}"
    yield Figure("two_threads", speeds[1] / speeds[0], ">= 1.7", detail)


def sweep(chain: Sampler) -> np.ndarray:
    """Several at a time, since tomotopy pays for setting up at each call."""
    for _ in range(SWEEPS):
        chain.sweep()
    return chain.theta


def viterbi(wlr: highlighting.Model, unseen: list[Example]) -> Iterator[Figure]:
    say("Viterbi and the plain table…")
    for warming in (best_of_length, plain_table):
        warming(chain_of(wlr, unseen, 2000), 100)
    ours = table = 0.0
    for first in (0, 20, 40):
        chain, scores = chain_of(wlr, unseen[first:], 20_000), []
        ours += seconds(lambda: scores.append(best_of_length(chain, 1000).score), 1)  # noqa: B023
        table += seconds(lambda: scores.append(plain_table(chain, 1000)[0]), 1)  # noqa: B023
        if np.ptp(scores) > 1e-5:
            sys.exit(f"Viterbi and the plain table disagree: {scores}")
    detail = f"1,000 of 20,000 words in {ours / 3:.3f} s; the table {table / 3:.1f} s; the same scores"
    yield Figure("viterbi_vs_table", table / ours, ">= 25", detail)


def training(examples: list[Example]) -> Iterator[Figure]:
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression

    say("The default method and scikit-learn…")
    sentences = [(e.text[a:b], e.label) for e in examples for a, b in sentence_spans(e.text)]
    texts, labels = zip(*sentences, strict=True)
    ours, tenth, peer = in_turns(
        lambda: highlighting.train(examples),
        lambda: highlighting.train(examples[::20] + examples[1::20]),
        lambda: LogisticRegression(max_iter=1000).fit(TfidfVectorizer().fit_transform(texts), labels),
        rounds=3,
    )
    words = sum(count_words(example.text) for example in examples)
    detail = f"{words / 1e6:.1f} million words in {ours:.1f} s; scikit-learn {peer:.1f} s"
    yield Figure("train_vs_sklearn", ours / peer, "<= 10", detail)
    yield Figure("tenfold_cost", ours / tenth, "<= 12", f"a tenth of the records in {tenth:.2f} s")


def highlight_beside_sklearn(key: str, examples: list[Example], unseen: list[Example]) -> Figure:
    from sklearn.feature_extraction.text import TfidfVectorizer

    say("Highlighting and vectorising…")
    model, vectoriser = highlighting.train(examples), TfidfVectorizer().fit([each.text for each in examples])
    new = [example.text for example in unseen]
    # The first round leaves their scopes in them, as a form's first question does for its others.
    layouts = list(map(Layout, new))
    ours, further, peer = in_turns(
        lambda: list(map(model.highlight, new)),
        lambda: list(map(model.highlight, layouts)),
        lambda: vectoriser.transform(new),
        rounds=15,
    )
    detail = f"{len(new)} records in {ours:.2f} s, or {further:.2f} s once read; vectorising {peer:.2f} s"
    return Figure(key, ours / peer, "<= 1.5", detail)


def clinical_records(folder: Path, words: int) -> Iterator[Example]:
    """Sample transcriptions, joined in their file's order and weakly labelled by a keyword."""
    notes, count = [], 0
    with gzip.open(folder / CLINICAL_NOTES, "rt", encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            notes.append(row["transcription"])
            if (count := count + len(notes[-1].split())) >= words:
                text = "\n\n".join(notes)
                yield Example(text, "diabetes" in text.lower())
                notes, count = [], 0


def train_large_cohort(folder: Path) -> Figure:
    say("Training on 50,000 records…")
    examples = list(records(folder, 50_000, 3000, positive_every=100))
    taken = seconds(lambda: highlighting.train(examples), 1)
    detail = f"50,000 records of 3,000 words, their text included, in {taken:.0f} s"
    return Figure("train_50k_mb", peak_megabytes(), "<= 4096", detail)


def train_wlr(folder: Path) -> bytes:
    return highlighting.dumps(highlighting.train(list(records(folder, 1000, 3600)), method="wlr"))


def highlight_long_record(folder: Path, wlr_file: bytes) -> Figure:
    chain = chain_of(highlighting.loads(wlr_file), list(records(folder, 60, 3600, seed=1)), 200_000)
    shortfall = best_of_length(chain, 5000).shortfall
    detail = f"5,000 of 200,000 words, the whole process; at most {shortfall:.3g} below the best score"
    return Figure("viterbi_200k_mb", peak_megabytes(), "<= 500", detail)


def chain_of(wlr: Any, examples: list[Example], words: int) -> Chain:
    text = "".join(example.text for example in examples)
    text = text[: word_offsets(text)[1][words - 1]]
    return wlr.highlighter.chain(wlr.highlighter.vocabulary.encode(text), Layout(text))


def in_child(function: Callable[..., Any], *arguments: object) -> Any:
    with ProcessPoolExecutor(1, get_context("spawn")) as child:
        return child.submit(function, *arguments).result()


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


if __name__ == "__main__":
    main()
