"""What an admin may adjust in word-label regression."""

from modeling.methods import Setting

MOST_LABELS = 64

SETTINGS = (
    Setting("labels", "Word labels", "Hidden labels, K. One means underlined.", int, 20, 2, MOST_LABELS),
    Setting(
        "highlighted_labels", "Highlighted labels",
        "Without underlinings, this many labels with the largest regression weights are highlighted.",
        int, 1, 1, MOST_LABELS - 1,
    ),
    Setting("burn_in", "Burn-in sweeps", "Sweeps of the sampler that are thrown away.", int, 10, 0, 10_000),
    Setting("averaged", "Averaged sweeps", "Later sweeps, which are averaged.", int, 20, 1, 10_000),
    Setting(
        "evidence_share", "Share of evidence",
        "The part of a positive record's words that is expected to be evidence.",
        float, None, 0.001, 0.5,
    ),
    Setting(
        "passage_words", "Passage length",
        "The words in a typical passage. A larger value gives fewer and longer highlights.",
        float, None, 1, 10_000,
    ),
    Setting(
        "stickiness", "Stickiness",
        "The prior chance that an ordinary word is underlined when the one before it is.",
        float, 0.6, 0.1, 0.999,
    ),
    Setting(
        "transition_strength", "Strength of the prior on transitions",
        "Sum of the Gamma shapes in a row of M. When it is small, stickiness explains the words away.",
        float, None, 0.1, 1e12,
    ),
    Setting(
        "word_strength", "Strength of the prior on words",
        "Gamma shape of θ for a rare word. The larger, the closer words stay to their log-odds.",
        float, 20.0, 0.1, 1e6,
    ),
    Setting(
        "regression_scale", "Scale of the regression weights",
        "Scale of the Laplace prior on φ.",
        float, None, 0.01, 1e6,
    ),
)  # fmt: skip
