"""A C4.5 decision tree for each code."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from modeling.coding.interface import Parameters, TrainingSet
from modeling.coding.paper.features import Features
from modeling.coding.paper.growing import LEAF, Cells, Tree, grow
from modeling.coding.paper.pruning import compact, descend, prune_by_reduced_error, prune_pessimistically
from modeling.coding.paper.suggester import PaperSuggester, Problem, restored, trained
from modeling.coding.settings import PRUNINGS, WEIGHTINGS
from modeling.model_file import Arrays

HELD_OUT_PARTS = 3
"""Reduced-error pruning holds out one of so many parts of each class."""


@dataclass(frozen=True)
class Trees:
    trees: list[Tree]

    def probabilities(self, matrix: sparse.csr_array) -> np.ndarray:
        columns, everyone = matrix.tocsc(), np.arange(matrix.shape[0])
        shares = np.zeros((len(everyone), len(self.trees)))
        for code, tree in enumerate(self.trees):
            # Children overwrite their parents, except those that no training report reached.
            for node, rows in descend(tree, columns, everyone):
                if total := tree.counts[node].sum():
                    shares[rows, code] = tree.counts[node, 1] / total
        return shares

    def reasons(self, code: int, values: Mapping[int, float]) -> list[int]:
        """The tests that the report passed on its way, where that made the code likelier."""
        tree, node, found = self.trees[code], 0, []
        shares = tree.counts[:, 1] / np.maximum(tree.counts.sum(1), 1)
        while (feature := int(tree.feature[node])) != LEAF:
            is_high = values.get(feature, 0) > tree.threshold[node]
            child = tree.high[node] if is_high else tree.low[node]
            if is_high and shares[child] > shares[node]:
                found.append(feature)
            node = child
        return found

    def rules(self, code: int, features: Features) -> list[str]:
        """The rules that assign the code come first, and the widest first among them."""
        tree, leaves = self.trees[code], []
        paths: dict[int, list[str]] = {0: []}
        for node, feature in enumerate(tree.feature):
            path = paths.pop(node)
            if feature == LEAF:
                without, having = tree.counts[node]
                verdict = "assign" if having > without else "do not assign"
                opening = f"If {' and '.join(path)}" if path else "Always"
                rule = f"{opening}: {verdict} ({having:,} of {without + having:,} reports had the code)."
                leaves.append((having <= without, -without - having, rule))
            else:
                name, threshold = features.names[feature], tree.threshold[node]
                low, high = (
                    (f"≤ {threshold:.4g}", f"> {threshold:.4g}") if threshold else ("is absent", "is present")
                )
                paths[tree.low[node]] = [*path, f'"{name}" {low}']
                paths[tree.high[node]] = [*path, f'"{name}" {high}']
        return [rule for _, _, rule in sorted(leaves)]

    def arrays(self) -> Arrays:
        parts = zip(Tree._fields, map(np.concatenate, zip(*self.trees, strict=True)), strict=True)
        return dict(parts) | {"sizes": np.array([len(tree.feature) for tree in self.trees])}


def fit(problem: Problem) -> Trees:
    settings = problem.settings
    pruning, generator = PRUNINGS[int(settings["pruning"])], np.random.default_rng(problem.seed)
    cells, columns = Cells.of(problem.matrix), problem.matrix.tocsc()
    numeric = WEIGHTINGS[int(settings["weighting"])] != "binary"
    trees = []
    for labels in problem.labels():
        rows = np.arange(len(labels))
        if pruning == "reduced-error":
            held_out = np.lexsort((generator.random(len(rows)), labels))[HELD_OUT_PARTS - 1 :: HELD_OUT_PARTS]
            rows = np.setdiff1d(rows, held_out)
        tree = grow(cells, labels, rows, int(settings["smallest_leaf"]), numeric)
        if pruning == "reduced-error":
            prune_by_reduced_error(tree, columns, labels, held_out)
        elif pruning == "pessimistic":
            prune_pessimistically(tree, columns, labels, settings["confidence"], bool(settings["raising"]))
        trees.append(compact(tree))
    return Trees(trees)


def train(training_set: TrainingSet) -> PaperSuggester:
    return trained(training_set, fit)


def restore(parameters: Parameters) -> PaperSuggester:
    cuts = np.cumsum(parameters.arrays["sizes"])[:-1]
    parts = (np.split(parameters.arrays[name], cuts) for name in Tree._fields)
    trees = [Tree(*one) for one in zip(*parts, strict=True)]
    for tree in trees:
        tests = np.flatnonzero(tree.feature != LEAF)
        children = np.stack([tree.low[tests], tree.high[tests]], axis=1)
        in_order = np.array_equal(children.ravel(), np.arange(1, len(tree.feature)))
        if not in_order or not LEAF <= tree.feature.min() <= tree.feature.max() < len(
            parameters.values["names"]
        ):
            raise ValueError("not a tree")
    return restored(parameters, Trees(trees))
