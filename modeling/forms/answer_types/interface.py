"""What every type of answer can do. Nothing outside this package asks which type a question has."""

import json
from collections.abc import Collection, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple, Self

import msgspec

from modeling.errors import Refusal
from modeling.statistics.agreement import Agreement, agreement, code_agreement
from modeling.statistics.comparison import Comparison, Measure, estimated

# As JSON holds it: true or false, a choice's code, a list of codes, a number, an ISO date, or text.
Value = Any


class Choice(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A retired choice is no longer offered, and answers that hold it keep their meaning."""

    code: str
    label: str
    keywords: str = ""
    retired: bool = False


class Given(NamedTuple):
    """One person's answer: a value, or the reason why there is none."""

    value: Value | None
    missing: str = ""


# Each record maps its reviewers to their answers.
Rated = Sequence[Mapping[int, Given]]


class Wording(NamedTuple):
    """What screens call the records that have a positive finding, and the others."""

    positive: str
    negative: str


class AnswerType(msgspec.Struct, frozen=True, forbid_unknown_fields=True, dict=True):
    """Its fields are a question's options. Messages never quote a value, which may come from a note."""

    name: ClassVar[str]
    title: ClassVar[str]
    wording: ClassVar[Wording] = Wording("with a value", "without one")
    finding: ClassVar[str] = "given a value"
    """What a report says that such a record was."""
    learner: ClassVar[str | None] = None
    """The kind of model that learns it, if any does."""
    is_screening: ClassVar[bool] = False
    """Whether the work is a search for positives, with weak labels, samples and a rule for stopping."""
    has_label: ClassVar[bool] = False
    """Whether a value comes down to yes or no, so that a key can give it and move on."""
    has_majority: ClassVar[bool] = False
    """Whether three people can settle it by a vote."""
    is_list: ClassVar[bool] = False
    may_identify: ClassVar[bool] = False
    """Whether a value is free text, which exports without text leave out."""

    def check(self, value: object) -> Value:
        """The value in its one spelling. Raises Refusal if the question cannot have it."""
        raise NotImplementedError

    def parse(self, text: str) -> Value:
        """The value that a table's cell gives."""
        return self.check(text)

    def from_label(self, label: bool | None, codes: Sequence[str]) -> Value | None:
        """The value that "yes", "no" or neither stands for, where the type `has_label`."""
        raise Refusal("The question is not answered yes or no. Use the routes of readings.")

    def display(self, value: Value) -> str:
        return str(value)

    def settle(self, values: Sequence[Value]) -> Value | None:
        """The final value, from the reviewers' in the order given; None if they disagree."""
        return values[0] if all(self.agree(a, b) for a in values for b in values) else None

    def vote(self, values: Sequence[Value]) -> Value | None:
        """The final value, where three people answered and the type `has_majority`."""
        return self.settle(values)

    def agree(self, first: Value, second: Value) -> bool:
        return bool(first == second)

    @property
    def is_compared(self) -> bool:
        """If not, reviewers cannot disagree: what each wrote is kept."""
        return True

    def is_positive(self, value: Value) -> bool:
        return True

    @property
    def categories(self) -> Sequence[Choice]:
        """The choices, by the codes that conditions and tables use; empty if values are not chosen."""
        return ()

    def raw(self, value: Value) -> str | list[str]:
        """The value as conditions see it."""
        return str(value)

    def operand_fault(self, text: str) -> str | None:
        """Why a condition cannot compare a value with this text, in words that follow the variable's name."""
        return None

    def columns(self, variable: str) -> list[str]:
        return [variable]

    def check_mark(self, code: str) -> str:
        """The code that an underlining says it supports, in its one spelling."""
        if code and code not in (choice.code for choice in self.categories):
            raise Refusal("A mark's code is one of the question's choices, or a code in a coding question.")
        return code

    def check_rejected(self, codes: Sequence[str]) -> list[str]:
        """The suggested codes that a person turned down, in their one spelling."""
        if codes:
            raise Refusal("The question is answered without codes.")
        return []

    def check_change(self, before: Self, given: Collection[Value]) -> None:
        """Refuse options under which values that were given under `before` would mean something else."""
        for value in given:
            try:
                self.check(value)
            except Refusal:
                # Not named, as a blind answer may hold it.
                raise Refusal("An answer that has been given would no longer fit the question.") from None

    @property
    def leeway(self) -> str:
        """Which unequal values agree, in words that follow "answers agreed"; empty if none do."""
        return ""

    def compare(self, records: Rated) -> Comparison | None:
        """How far reviewers agree, by the statistics that suit the type. None if there are no records."""
        presence = agreement([{rater: g.missing for rater, g in record.items()} for record in records])
        return Comparison(presence.records, presence, self.measures(records)) if presence else None

    def measures(self, records: Rated) -> list[Measure]:
        """By default values are categories, and the measures are those of `agreement`."""
        if not (found := self.agreement(records)):
            return []
        return [
            estimated("same", "The same answer", found.records, found.raw, unit="%"),
            estimated("kappa", found.name, found.records, found.kappa),
        ]

    def agreement(self, records: Rated) -> Agreement | None:
        """Kappa, for values that are categories. Having no value is a category of its own."""
        if not self.is_list:
            return agreement(records)
        # No code starts with a space.
        return code_agreement(
            [
                {rater: frozenset(g.value or [f" {g.missing}"] * bool(g.missing)) for rater, g in r.items()}
                for r in records
            ]
        )

    @property
    def options(self) -> dict[str, Any]:
        return json.loads(msgspec.json.encode(self))


def values_to_compare(records: Rated) -> list[list[Value]]:
    """The values of each record that has more than one."""
    given = ([answer.value for answer in record.values() if not answer.missing] for record in records)
    return [values for values in given if len(values) > 1]
