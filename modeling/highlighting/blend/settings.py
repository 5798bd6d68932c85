from modeling.methods import Setting

SETTINGS = (
    Setting(
        "sweeps",
        "Sweeps",
        "Of the trigger sampler. Raise it if the trace has not levelled off.",
        int,
        40,
        4,
        2000,
    ),
    Setting(
        "triggers",
        "Expected triggers",
        "About how many words and phrases are each enough to answer the question.",
        int,
        30,
        1,
        1000,
    ),
)
