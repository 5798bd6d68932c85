import numpy as np
import pytest
from scipy import sparse
from scipy.stats import entropy

from benchmarks import weka
from modeling.coding import CodedReport, check_settings, train
from modeling.coding.interface import silent
from modeling.coding.paper import c45
from modeling.coding.paper.growing import LEAF, Cells, grow
from modeling.coding.paper.pruning import compact, prune_by_reduced_error
from modeling.coding.paper.suggester import Problem


def noisy(seed, weighting, reports=400):
    generator = np.random.default_rng(seed)
    values = generator.integers(1, 9, (reports, 14)) / 8 * (generator.random((reports, 14)) < 0.4)
    score = values[:, :5] @ [3, 2, -2, 1, 1] + generator.normal(0, 0.9, reports)
    return sparse.csr_array(np.ceil(values) if weighting == "binary" else values), score > 1.2


def fitted(matrix, labels, **settings):
    problem = Problem(matrix, {"code": np.flatnonzero(labels)}, check_settings("c45", settings), 0, silent)
    return c45.fit(problem).trees[0]


def as_weka_prints(tree, binary, node=0, depth=0):
    tests = ("= 0", "= 1") if binary else (f"<= {tree.threshold[node]:g}", f"> {tree.threshold[node]:g}")
    for test, child in zip(tests, (tree.low[node], tree.high[node]), strict=True):
        line, (no, yes) = "|   " * depth + f"f{tree.feature[node]} {test}", tree.counts[child]
        if tree.feature[child] == LEAF:
            errors = f"/{min(no, yes):.1f}" if min(no, yes) else ""
            yield f"{line}: {'yes' if yes > no else 'no'} ({no + yes:.1f}{errors})"
        else:
            yield line
            yield from as_weka_prints(tree, binary, child, depth + 1)


@pytest.mark.skipif(bool(weka.ABSENT), reason=str(weka.ABSENT))
@pytest.mark.parametrize("weighting", ["binary", "frequency"])
def test_trees_are_those_of_j48(weighting):
    matrix, labels = noisy(3, weighting)
    options = {
        "": {},
        "-U": {"pruning": "none"},
        "-S": {"raising": "off"},
        "-C 0.05": {"confidence": 0.05},
        "-M 7": {"smallest_leaf": 7},
    }
    trees = set()
    for flags, settings in options.items():
        ours = list(
            as_weka_prints(fitted(matrix, labels, weighting=weighting, **settings), weighting == "binary")
        )
        assert ours == weka.j48_tree(matrix, labels, flags.split())
        trees.add(tuple(ours))
    assert len(trees) == len(options), "the data must tell the options apart"


@pytest.mark.parametrize("seed", range(8))
def test_the_first_test_has_the_best_gain_ratio_of_those_with_average_gain(seed):
    matrix, labels = noisy(seed, "frequency", reports=200)

    def bits(flags):
        return entropy(np.bincount(flags), base=2)

    tests = []
    for feature, values in enumerate(matrix.toarray().T):
        gains = {
            cut: bits(labels)
            - sum(side.mean() * bits(labels[side]) for side in (values > cut, values <= cut))
            for cut in np.unique(values)
            if 10 <= np.sum(values > cut) <= 190
        }
        cut = max(gains, key=gains.get)
        if (gain := gains[cut] - np.log2(len(gains)) / 200) > 0:
            tests.append((gain / bits(values > cut), gain, feature, cut))
    average = np.mean([test[1] for test in tests])
    tree = fitted(matrix, labels, weighting="frequency", pruning="none")
    assert (tree.feature[0], tree.threshold[0]) == max(test for test in tests if test[1] >= average - 1e-3)[
        2:
    ]


@pytest.mark.parametrize("seed", range(4))
def test_reduced_error_pruning_gives_the_smallest_of_the_best_subtrees(seed):
    matrix, labels = noisy(seed, "binary", reports=150)
    values, held_out = matrix.toarray(), np.arange(100, 150)
    tree = compact(grow(Cells.of(matrix), labels, np.arange(100), 2, False))

    def prunings(node, rows):
        """The errors and the size of every subtree."""
        found = {(np.sum(labels[rows] != tree.counts[node].argmax()), 1)}
        if tree.feature[node] != LEAF:
            high = values[rows, tree.feature[node]] > 0
            lows, highs = prunings(tree.low[node], rows[~high]), prunings(tree.high[node], rows[high])
            found |= {(one[0] + other[0], one[1] + other[1] + 1) for one in lows for other in highs}
        return found

    best, size = min(prunings(0, held_out)), len(tree.feature)
    prune_by_reduced_error(tree, matrix.tocsc(), labels, held_out)
    pruned = compact(tree)
    guesses = c45.Trees([pruned]).probabilities(matrix[held_out])[:, 0] > 0.5
    assert (np.sum(guesses != labels[held_out]), len(pruned.feature)) == best
    assert best[1] < size


def test_reduced_error_pruning_grows_on_two_thirds():
    matrix, labels = noisy(0, "binary", reports=300)
    counts = fitted(matrix, labels, pruning="reduced-error").counts[0]
    assert counts == pytest.approx(np.bincount(labels) * 2 / 3, abs=1)


def test_a_tree_reads_as_rules():
    coded = [("Cough", "786.2")] * 5 + [("Cough, pneumonia", "486")] * 3 + [("Fever", "780.6")] * 4
    coder = train([CodedReport(f"History: {text}", [code]) for text, code in coded], method="c45")
    assert coder.rules("786.2") == [
        'If "history: cough" is present and "history: pneumonia" is absent: '
        "assign (5 of 5 reports had the code).",
        'If "history: cough" is absent: do not assign (0 of 4 reports had the code).',
        'If "history: cough" is present and "history: pneumonia" is present: '
        "do not assign (0 of 3 reports had the code).",
    ]
    assert coder.rules("591") is None
