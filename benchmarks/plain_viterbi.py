"""The paper's table over words, lengths and labels, compiled but with nothing skipped."""

import numpy as np

from modeling.highlighting.compiled import kernel
from modeling.highlighting.viterbi import Chain


@kernel
def plain_table(chain: Chain, length: int) -> tuple[float, np.ndarray]:
    """The best score with `length` highlighted words, and the back-pointers that would give its path."""
    steps, arrive, leave, rows, kinds, highlighted, edge = chain
    n_labels = arrive.shape[1]
    parents = np.zeros((len(rows), length + 1, n_labels), np.uint8)
    best = np.full((length + 1, n_labels), -np.inf)
    best[1, :highlighted] = arrive[rows[0], :highlighted] - edge
    best[0, highlighted:] = arrive[rows[0], highlighted:]
    for t in range(1, len(rows)):
        step = (steps[kinds[t]].T + leave[rows[t]]).copy()
        following = np.full_like(best, -np.inf)
        for count in range(length + 1):
            for j in range(highlighted if count == 0 else 0, n_labels):
                before, top, parent = count - int(j < highlighted), -np.inf, 0
                for i in range(n_labels):
                    through = best[before, i] + step[j, i]
                    if through > top:
                        top, parent = through, i
                following[count, j] = top + arrive[rows[t], j]
                parents[t, count, j] = parent
        best = following
    best[length, :highlighted] -= edge
    return best[length].max(), parents
