"""The way in to the paper's experiment, which loads numba and scikit-learn only when it runs."""

from collections.abc import Mapping, Sequence

from modeling.coding.interface import CodedReport, Progress, Table, silent


def run_experiment(
    reports: Sequence[CodedReport],
    *,
    seed: int = 0,
    descriptions: Mapping[str, str] | None = None,
    terms: Sequence[str] | None = None,
    progress: Progress = silent,
) -> list[Table]:
    """The paper's three tables. Only the blend, shown beside its classifiers, reads `descriptions`."""
    from modeling.coding.paper import experiment

    return experiment.run(reports, seed, descriptions or {}, terms, progress)
