"""A method and the numbers that an admin may adjust, described well enough to build a form."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import Generic, TypeVar, cast

from modeling.errors import Refusal

Module = TypeVar("Module")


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


@dataclass(frozen=True)
class Method(Generic[Module]):
    title: str
    summary: str
    settings: Sequence[Setting]
    module: str
    reads_descriptions: bool = False

    def implementation(self) -> Module:
        """Imported late, so that listing the methods does not load numba."""
        return cast(Module, import_module(self.module))


def settings_for(
    methods: Mapping[str, Method], method: str, given: Mapping[str, object] | None
) -> dict[str, float]:
    """The given settings as numbers, with the defaults. Those left to the data are absent."""
    if method not in methods:
        raise Refusal(f"There is no method {method!r}. Choose from: {', '.join(methods)}.")
    known = {setting.name: setting for setting in methods[method].settings}
    checked = {name: setting.default for name, setting in known.items() if setting.default is not None}
    for name, value in (given or {}).items():
        if name not in known:
            names = ", ".join(known) or "none"
            raise Refusal(f"The method {method} has no setting {name!r}. It has: {names}.")
        if value is not None and value != "":
            checked[name] = known[name].checked(value)
    return checked
