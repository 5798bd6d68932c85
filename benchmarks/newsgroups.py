"""The paper's synthetic records, made of real newsgroup posts (Lang, 1995). A few are on the target topic."""

import gzip
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from random import Random

from modeling.highlighting import Example

TARGET = "soc.religion.christian"
TARGET_SHARE = 0.25
UNDERLINED = 45


def corpus_folder(*corpora: str) -> Path:
    """The folder named on the command line, or the usual one, if it has these public corpora."""
    folder = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).resolve().parents[2] / "shared" / "data"
    for corpus in corpora:
        if not (folder / f"{corpus}.jsonl.gz").exists():
            sys.exit(f"This needs {corpus}.jsonl.gz, which is not in {folder}. See docs/corpora.md.")
    return folder


def records(
    folder: Path, count: int, words: int, positive_every: int = 2, seed: int = 0
) -> Iterator[Example]:
    with gzip.open(folder / "newsgroups.jsonl.gz", "rt", encoding="utf-8") as lines:
        posts = [
            (post["labels"][0], post["text"], len(post["text"].split())) for post in map(json.loads, lines)
        ]
    posts = [post for post in posts if 0 < post[2] < words / 3]
    on_topic = [post for post in posts if post[0] == TARGET]
    others = [post for post in posts if post[0].startswith("talk.")]
    rng = Random(seed)
    for number in range(count):
        positive = number % positive_every == 0
        chosen: list[tuple[str, str, int]] = []
        length = 0
        while length < words:
            wanted = positive and (not chosen or rng.random() < TARGET_SHARE)
            chosen.append(rng.choice(on_topic if wanted else others))
            length += chosen[-1][2]
        rng.shuffle(chosen)
        text, spans = "", []
        for topic, post, _ in chosen:
            if topic == TARGET:
                spans.append((len(text), len(text) + len(post)))
            text += post + "\n\n"
        underlined = positive and number < UNDERLINED * positive_every
        yield Example(text, positive, spans if underlined else (), finished=underlined)
