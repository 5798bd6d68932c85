"""Codes from a standard system, from the project's own list, or from both."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, cached_property
from typing import Any

from modeling.coding import majority, systems
from modeling.errors import Refusal
from modeling.forms.answer_types.interface import AnswerType, Wording

MOST_CODES = 500


class Codes(AnswerType, frozen=True):
    """An empty list says that no code applies. `own` has the descriptions of codes beyond the system's."""

    name = "codes"
    title = "Codes"
    wording = Wording("with codes", "with no code")
    finding = "given a code"
    learner = "coder"
    has_label = True
    has_majority = True
    is_list = True

    system: str = "own"
    own: dict[str, str] = {}

    def check(self, value: object) -> list[str]:
        if (
            not isinstance(value, list)
            or len(value) > MOST_CODES
            or not all(isinstance(c, str) for c in value)
        ):
            raise Refusal(f"The answer is a list of up to {MOST_CODES} codes.")
        return sorted(set(map(self._listed, value)))

    def parse(self, text: str) -> list[str]:
        return self.check([code.strip() for code in text.replace(";", ",").split(",") if code.strip()])

    def from_label(self, label: bool | None, codes: Sequence[str]) -> list[str]:
        if label is not None and label != bool(codes):
            raise Refusal("“Yes” needs at least one code, and “no” says that none applies.")
        return list(codes)

    def display(self, value: list[str]) -> str:
        return ", ".join(value) or "No code"

    def vote(self, values: Sequence[list[str]]) -> list[str] | None:
        """The majority decides each code, or that none applies."""
        codes = majority(values)
        return codes if codes or 2 * values.count([]) > len(values) else None

    def is_positive(self, value: list[str]) -> bool:
        return bool(value)

    def raw(self, value: list[str]) -> list[str]:
        return value

    def check_mark(self, code: str) -> str:
        if not code:
            raise Refusal("The question asks for codes, so each mark must have one.")
        return self._listed(code)

    def check_rejected(self, codes: Sequence[str]) -> list[str]:
        # A rejected code may have left the list since it was suggested.
        return self.among(codes)

    @property
    def options(self) -> dict[str, Any]:
        """None: the list can be long, so a question keeps it and the system in columns of their own."""
        return {}

    @property
    def descriptions(self) -> Mapping[str, str]:
        return {**self._standard, **self.own} if self.own else self._standard

    def describe(self, code: str) -> str:
        return self.own.get(code) or self._standard.get(code, "")

    def search(self, text: str) -> list[str]:
        terms = systems.descriptions(self.system).inclusion_terms if self.system in systems.SYSTEMS else None
        return systems.search(self.descriptions, text, inclusion_terms=terms)

    def among(self, codes: Iterable[str]) -> list[str]:
        """The given codes that the list has, in its spelling and in order."""
        return sorted({code for typed in codes if (code := self.spelling(typed))})

    @cached_property
    def spelling(self) -> Callable[[str], str | None]:
        return cache(
            lambda typed: systems.normal_code(typed, self._standard) or systems.normal_code(typed, self.own)
        )

    @property
    def _standard(self) -> Mapping[str, str]:
        return systems.descriptions(self.system) if self.system in systems.SYSTEMS else {}

    def _listed(self, typed: str) -> str:
        if code := self.spelling(typed):
            return code
        raise Refusal(f"The question's list has no code “{typed[:100]}”.")
