"""What an admin may adjust in each coding method."""

from dataclasses import dataclass

from modeling.errors import Refusal
from modeling.methods import Setting

_SYNONYMS = {"true": "on", "yes": "on", "false": "off", "no": "off"}


@dataclass(frozen=True)
class Choice(Setting):
    """A setting whose value is a position in `choices`. It may be given by name."""

    choices: tuple[str, ...]

    def checked(self, value: object) -> float:
        typed = str(value).strip().lower().removesuffix(".0").replace("_", "-")
        for position, name in enumerate(self.choices):
            if _SYNONYMS.get(typed, typed) in (name, str(position)):
                return position
        raise Refusal(
            f"{self.title} ({self.name}) must be one of {', '.join(self.choices)}, not {str(value)[:40]!r}."
        )


def _choice(name: str, title: str, help: str, choices: tuple[str, ...], default: str) -> Choice:
    return Choice(name, title, help, int, choices.index(default), 0, len(choices) - 1, choices)


def _switch(name: str, title: str, help: str, default: str = "on") -> Choice:
    return _choice(name, title, help, ("off", "on"), default)


WEIGHTINGS = ("frequency", "log", "binary")
PRUNINGS = ("pessimistic", "reduced-error", "none")

# In the order in which the paper adds them. The defaults are its best set.
STEPS = (
    _switch("tokeniser", "Tokeniser", "Lower-case words without stop words. Off, text is split at spaces."),
    _switch("stems", "Stemming", "Reduce each word to its Porter stem."),
    _switch("medical_terms", "Medical terms", "Count each medical term twice."),
    _switch("sections", "Separate sections", "Count a word separately in each section."),
    _switch("bigrams", "Bigrams", "Add the pairs of words that pass a t-test at 99.5%.", "off"),
)
FEATURES = (
    _choice(
        "weighting", "Weighting", "A word's relative frequency, its log, or presence.", WEIGHTINGS, "binary"
    ),
    *STEPS,
)
C45 = (
    *FEATURES,
    _choice("pruning", "Pruning", "How a grown tree is cut back.", PRUNINGS, "pessimistic"),
    Setting("confidence", "Confidence level", "Lower prunes more, if pessimistic.", float, 0.25, 0.001, 0.5),
    _switch("raising", "Subtree raising", "Pessimistic pruning may replace a test by its larger branch."),
    Setting("smallest_leaf", "Smallest leaf", "The fewest reports on each side of a test.", int, 2, 1, 1000),
)
BLEND = (
    Setting(
        "threshold",
        "Threshold",
        "The probability from which a code is chosen. Left empty, it is set for the best F.",
        float,
        None,
        0.01,
        0.99,
    ),
)
