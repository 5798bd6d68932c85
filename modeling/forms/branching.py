"""Following a form from top to bottom: which questions are asked, given the answers above them."""

from collections.abc import Mapping

from modeling.forms import conditions


class Branching:
    def __init__(self, facts: conditions.Facts) -> None:
        """`facts` are the record's imported columns, and its answers on other forms."""
        self._facts = dict(facts)
        self._may_be_excluded = False
        self.exclusion = ""
        """The reason, once an answer has excluded the record."""

    def asks(self, condition: str) -> bool | None:
        """Whether a question is asked; None while that depends on an answer which is not known yet."""
        holds = not self.exclusion and conditions.holds(conditions.parse(condition), self._facts)
        return None if holds and self._may_be_excluded else holds

    def record(self, variable: str, raw: str | list[str] | None, exclusions: Mapping[str, str]) -> None:
        """`raw` is as in `Facts`, and `exclusions` gives a reason for each code that excludes the record."""
        self._facts[variable] = raw
        if raw is None:
            self._may_be_excluded |= bool(exclusions)
            return
        reasons = [
            exclusions[code] for code in (raw if isinstance(raw, list) else [raw]) if code in exclusions
        ]
        self.exclusion = self.exclusion or next(iter(reasons), "")
