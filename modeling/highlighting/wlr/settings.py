"""What an admin may adjust in word-label regression."""

from modeling.highlighting.settings import Setting

SETTINGS = (
    Setting("labels", "Word labels", "Hidden labels, K. One of them means underlined.", int, 20, 2, 64),
    Setting(
        "highlighted_labels",
        "Highlighted labels",
        "Without underlinings, this many labels with the largest regression weights are highlighted.",
        int, 1, 1, 63,
    ),
    Setting("burn_in", "Burn-in sweeps", "Sweeps of the sampler that are thrown away.", int, 10, 0, 10_000),
    Setting("averaged", "Averaged sweeps", "Later sweeps, whose parameters are averaged.", int, 20, 1, 10_000),
    Setting(
        "evidence_share",
        "Share of evidence",
        "The part of a positive record's words that is expected to be evidence.",
        float, None, 0.0001, 0.9,
    ),
    Setting(
        "passage_words",
        "Passage length",
        "The words in a typical passage. Longer passages make labels stickier.",
        float, None, 1, 10_000,
    ),
    Setting(
        "transition_strength",
        "Strength of the prior on transitions",
        "Sum of the Gamma shapes in a row of M. When it is small, stickiness explains away the words.",
        float, None, 0.1, 1e12,
    ),
    Setting(
        "word_strength",
        "Strength of the prior on words",
        "Gamma shape of θ. The larger, the closer words stay to their log-odds.",
        float, None, 0.1, 1e9,
    ),
    Setting(
        "regression_scale",
        "Scale of the regression weights",
        "Scale of the Laplace prior on φ.",
        float, None, 0.01, 1e6,
    ),
)  # fmt: skip
