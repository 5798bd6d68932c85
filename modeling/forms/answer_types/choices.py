"""One choice from a list, or several."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from typing import Annotated, Self

from msgspec import Meta

from modeling.errors import Refusal
from modeling.forms.answer_types.interface import AnswerType, Choice, Rated, Value
from modeling.statistics.agreement import agreement
from modeling.statistics.comparison import Measure, estimated

MOST_CHOICES = 1000
_CODE = re.compile(r"-?[A-Za-z0-9_.]{1,50}")


class _FromChoices(AnswerType, frozen=True):
    choices: Annotated[tuple[Choice, ...], Meta(max_length=MOST_CHOICES)] = ()

    def __post_init__(self) -> None:
        if all(choice.retired for choice in self.choices):
            raise Refusal("The question needs at least one choice.")
        for choice in self.choices:
            if not _CODE.fullmatch(choice.code):
                raise Refusal(
                    f"A choice's code has letters, digits, _ and . only, unlike “{choice.code[:60]}”."
                )
            if not 0 < len(choice.label.strip()) <= 300:
                raise Refusal(f"The choice with the code {choice.code} needs a label of 1 to 300 characters.")
        [(code, count)] = Counter(_column_suffix(choice.code) for choice in self.choices).most_common(1)
        if count > 1:
            raise Refusal(f"Two choices have the code {code}.")

    @property
    def categories(self) -> Sequence[Choice]:
        return self.choices

    def check_change(self, before: Self, given: Collection[Value]) -> None:
        used = {code for value in given for code in (value if self.is_list else [value])}
        now, then = self._labels(), before._labels()
        # Not named, as a blind answer may hold it.
        if any(_folded(now.get(code, "")) != _folded(then[code]) for code in used):
            raise Refusal(
                "People have chosen a choice that you reworded or took out. Retire it, and add a new one."
            )

    def _labels(self) -> dict[str, str]:
        return {choice.code: choice.label for choice in self.choices}

    def _known(self, code: object) -> str:
        if not isinstance(code, str) or code not in self._labels():
            raise Refusal(f"The answer is not among the choices' codes: {', '.join(self._labels())[:200]}.")
        return code

    def _named(self, text: str) -> str:
        """The choice with that code, also as a spreadsheet respells a number, or else with that label."""
        wanted = _folded(text)
        by_code = [c.code for c in self.choices if wanted in (c.code.casefold(), f"{c.code}.0")]
        by_label = [c.code for c in self.choices if _folded(c.label) == wanted]
        found = by_code or by_label
        return self._known(found[0] if len(found) == 1 else None)


class OneChoice(_FromChoices, frozen=True):
    name = "choice"
    title = "One choice"

    def check(self, value: object) -> str:
        return self._known(value)

    def parse(self, text: str) -> str:
        return self._named(text)

    def display(self, value: str) -> str:
        return self._labels()[value]


class SeveralChoices(_FromChoices, frozen=True):
    """An empty list says that none of them applies."""

    name = "choices"
    title = "Several choices"
    is_list = True

    def check(self, value: object) -> list[str]:
        if not isinstance(value, list) or len(value) > len(self.choices):
            raise Refusal("The answer is a list of the choices' codes.")
        return sorted(set(map(self._known, value)))

    def parse(self, text: str) -> list[str]:
        return self.check([self._named(part) for part in re.split(r"[;|]", text) if part.strip()])

    def display(self, value: list[str]) -> str:
        return "; ".join(c.label for c in self.choices if c.code in value) or "None of these"

    def is_positive(self, value: list[str]) -> bool:
        return bool(value)

    def raw(self, value: list[str]) -> list[str]:
        return value

    def columns(self, variable: str) -> list[str]:
        return [f"{variable}___{_column_suffix(choice.code)}" for choice in self.choices]

    def measures(self, records: Rated) -> list[Measure]:
        """Also kappa for each choice that anyone ticked, among the reviewers who gave a value."""
        lists = [{rater: g.value or [] for rater, g in record.items() if not g.missing} for record in records]
        ticked = {code for record in lists if len(record) > 1 for codes in record.values() for code in codes}
        measures = super().measures(records)
        for choice in (choice for choice in self.choices if choice.code in ticked):
            decisions = [{rater: choice.code in codes for rater, codes in each.items()} for each in lists]
            if found := agreement(decisions):
                measures.append(
                    estimated("kappa", found.name, found.records, found.kappa, choice=choice.label)
                )
        return measures


def _column_suffix(code: str) -> str:
    """A choice's code as REDCap spells it in a check box's column name."""
    return re.sub(r"[-.]", "_", code.lower())


def _folded(text: str) -> str:
    return " ".join(text.casefold().split())
