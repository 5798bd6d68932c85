"""How many of a question's positives have been found, and how many its automatic answers can hide."""

from typing import NamedTuple

from annotator.models import Delegation, Question


class Positives(NamedTuple):
    """At least `found` are known. At most `missed` lie among the automatic negatives, if it has any."""

    found: int
    missed: int | None

    @property
    def least_recall(self) -> float | None:
        """Among the records that are answered or left."""
        if self.missed is None:
            return None
        return self.found / (self.found + self.missed) if self.missed else 1.0


def positives_of(question: Question) -> Positives:
    found, missed = question.cases.filter(label=True).count(), []
    for delegation in question.delegations.filter(state=Delegation.State.CERTIFIED):
        active = delegation.answers.filter(case__delegation=delegation)
        for index, (group, result) in enumerate(zip(delegation.groups, delegation.results, strict=True)):
            if group["is_negative"]:
                missed.append(result["missed_at_most"])
            else:
                found += max(0, active.filter(group=index).count() - result["wrong_at_most"])
    return Positives(found, sum(missed) if missed else None)
