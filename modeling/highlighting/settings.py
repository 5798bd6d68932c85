"""The numbers that an admin may adjust, described well enough to build a form."""

from dataclasses import dataclass

from modeling.errors import Refusal


@dataclass(frozen=True)
class Setting:
    """A `default` of None means that training sets the value from the data."""

    name: str
    title: str
    help: str
    kind: type[int] | type[float]
    default: float | None
    minimum: float
    maximum: float

    def checked(self, value: object) -> float:
        """The value as this setting's kind. It may be given as text."""
        try:
            number = float(str(value))
        except ValueError:
            number = float("nan")
        if not self.minimum <= number <= self.maximum or self.kind(number) != number:
            kind = "a whole number" if self.kind is int else "a number"
            raise Refusal(
                f"{self.title} ({self.name}) must be {kind} from {self.minimum:.12g} to {self.maximum:.12g}, "
                f"not {str(value)[:40]!r}."
            )
        return self.kind(number)
