"""A whole study of a corpus through the product's own actions. Set Django up before importing this.

The reviewer follows the queue and answers from the corpus's labels, with no quotes. The admin sees no label.
"""

import io
import tempfile
from dataclasses import dataclass
from pathlib import Path

from django.core.management import call_command

from annotator.actions import delegations, readings
from annotator.actions.relearning.scheduler import catch_up
from annotator.actions.reviews import Answer, give_answers
from annotator.actions.suggestions import give_suggestions
from annotator.models import Delegation, Form, Question, Status, Task, User
from annotator.queries.delegating.audits import unread_in_audit
from annotator.queries.delegating.offers import is_right, offers_of
from annotator.queries.delegating.recall import positives_of
from annotator.queries.scope import notes_in_scope
from annotator.queries.suggester_state import state_of
from benchmarks.report import say
from benchmarks.study_automatic_corpora import Corpus
from benchmarks.study_automatic_policy import LOOK_EVERY, Policy

# Records between two of the worker's rounds, in which it learns if a version is due.
_ROUND_EVERY = 25


@dataclass(frozen=True)
class Result:
    """Of one question. `positives` and `missed` count a yes/no question's true yeses."""

    variable: str
    answers: int
    left: int
    wrong: int
    positives: int
    missed: int
    least_recall: float | None
    audited: int
    tries: int
    failures: int


class Review:
    def __init__(self, name: str, corpus: Corpus, error: float, seed: int) -> None:
        with tempfile.TemporaryDirectory() as folder:
            call_command("import", f"{name} {seed}", *corpus.write(Path(folder)), stdout=io.StringIO())
        self.form = Form.objects.latest("pk")
        self.user = User.objects.create(username=f"{name}{seed}")
        self.answers, self.error, self.seed, self.read = corpus.answers, error, seed, 0

    def run(self) -> list[Result]:
        policy = Policy()
        while True:
            if not self.read % _ROUND_EVERY and self._open_questions():
                self._learn()
                if self.read and not self.read % LOOK_EVERY:
                    self._look(policy)
            if not self._read_next():
                return [self._result(question) for question in self.form.questions.all()]
            self.read += 1

    def _open_questions(self) -> list[Question]:
        return list(self.form.questions.exclude(delegations__state=Delegation.State.CERTIFIED))

    def _learn(self) -> None:
        while not catch_up(self.form):
            pass
        if problem := state_of(self.form).problem:
            raise RuntimeError(problem)

    def _look(self, policy: Policy) -> None:
        questions = self._open_questions()
        offers = [each for each in offers_of(self.form, error=self.error) if each.question in questions]
        shown = [(each.left, each.audit) for each in offers]
        say(f"  After {self.read} records, on offer (audit): " + ", ".join(f"{a} ({b})" for a, b in shown))
        if policy.draws(self.read, shown):
            sources = {each.question.variable: each.source.key for each in offers if each.groups}
            drawn = delegations.delegate(
                self.user, self.form, sources=sources, error=self.error, seed=self.seed
            )
            for _ in {entry for each in drawn for entry in unread_in_audit(each).values_list("case__entry")}:
                self._read_next()
            delegations.conclude_audits()

    def _read_next(self) -> bool:
        reading = readings.hand_out(self.user, self.form, Task.REVIEW)
        if reading is None:
            return False
        sheet, truth = readings.open_reading(reading), self.answers[reading.entry.document.key]
        give_suggestions(sheet, sheet.lines, notes_in_scope(reading.entry))
        asked = [line.question.variable for line in sheet.unanswered()]
        give_answers(reading, {variable: Answer(truth[variable]) for variable in asked})
        return True

    def _result(self, question: Question) -> Result:
        kind, name = question.answer_type, question.variable
        truth = {record: own[name] for record, own in self.answers.items() if name in own}
        automatic = question.cases.filter(status=Status.AUTOMATIC)
        left = dict(automatic.values_list("document__key", "automatic_value"))
        if len(left) + question.cases.filter(status=Status.FINAL).count() != len(truth):
            raise RuntimeError(f"The queue ended before every record had an answer to {name}.")
        wrong = [record for record, value in left.items() if not is_right(kind, value, truth[record])]
        tries = list(question.delegations.all())
        return Result(
            variable=name,
            answers=len(truth),
            left=len(left),
            wrong=len(wrong),
            positives=sum(value is True for value in truth.values()),
            missed=sum(truth[record] is True for record in wrong),
            least_recall=positives_of(question).least_recall,
            audited=sum(group["audit"] for each in tries for group in each.groups),
            tries=len(tries),
            failures=sum(each.state == Delegation.State.FAILED for each in tries),
        )
