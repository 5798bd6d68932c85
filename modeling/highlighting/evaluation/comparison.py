"""Whether a new model measures clearly worse than the one in use, on the very same records."""

from collections.abc import Mapping, Sequence

import numpy as np

from modeling.highlighting.evaluation.figures import can_rank
from modeling.highlighting.evaluation.holdout import Outcome, Trial

SMALLEST_DROP = 0.05
FEWEST_UNDERLINED = 5
CONFIDENCE = 0.95


def setbacks(trials: Sequence[Trial], new: Mapping[int, Outcome], old: Mapping[int, Outcome]) -> list[str]:
    """A sentence for each figure that fell by a margin that matters and that chance does not explain."""
    found = []
    pairs = np.array([(old[i].f1, new[i].f1) for i in new if old[i].f1 is not None and new[i].f1 is not None])
    if len(pairs) >= FEWEST_UNDERLINED and _clear(pairs[:, 0] - pairs[:, 1]):
        before, after = pairs.mean(axis=0)
        found.append(f"Word F1 fell from {before:.2f} to {after:.2f} on {len(pairs):,} underlined records.")

    # Reviewers' labels decide where there are enough: a bad weak label would flatter its own model.
    for name, indices in (
        ("final labels", [i for i in new if trials[i].example.final]),
        ("labelled records", [i for i in new if trials[i].example.label is not None]),
    ):
        labels = np.array([trials[i].example.label for i in indices], bool)
        if can_rank(labels):
            was, now = (
                _placements(np.array([each[i].score for i in indices]), labels) for each in (old, new)
            )
            if _clear(was[0] - now[0], was[1] - now[1]):
                found.append(
                    f"AUC fell from {was[0].mean():.2f} to {now[0].mean():.2f} on {len(labels):,} {name}."
                )
            break
    return found


def _placements(scores: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """DeLong's terms: for each record, the share of the other class that it is rightly ordered against."""

    def share_below(values: np.ndarray, others: np.ndarray) -> np.ndarray:
        others = np.sort(others)
        return (others.searchsorted(values, "left") + others.searchsorted(values, "right")) / (
            2 * len(others)
        )

    positives, negatives = scores[labels], scores[~labels]
    return share_below(positives, negatives), 1 - share_below(negatives, positives)


def _clear(*drops: np.ndarray) -> bool:
    """A one-sided paired test. Each sample has the same mean, and adds its own part of the variance."""
    from scipy.stats import t

    error = np.sqrt(sum(drop.var(ddof=1) / len(drop) for drop in drops))
    return bool(drops[0].mean() > max(SMALLEST_DROP, t.ppf(CONFIDENCE, min(map(len, drops)) - 1) * error))
