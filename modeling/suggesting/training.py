"""Training a form's models."""

from collections.abc import Sequence

from modeling.suggesting import values
from modeling.suggesting.choices import ChoiceModel
from modeling.suggesting.embeddings import CachedEncoder, Encoder
from modeling.suggesting.interface import Progress, Quality, QuestionSpec, Record
from modeling.suggesting.suggester import Model, Suggester, can_suggest


def train(
    questions: Sequence[QuestionSpec],
    records: Sequence[Record],
    *,
    encoder: Encoder | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> Suggester:
    """Records without answers are the rest of the cohort. Questions that it cannot suggest for are left out.

    With no records it returns at once, and so does without the terminologies, which take seconds to load.
    """
    questions = [question for question in questions if can_suggest(question.answer_type)]
    models: dict[str, Model] = {
        question.variable: ChoiceModel.untrained(question, with_terminologies=bool(records))
        if question.answer_type.categories
        else values.learn(question, [], seed)
        for question in questions
    }
    untrained = Suggester(
        questions,
        models,
        CachedEncoder(encoder) if encoder else None,
        dict.fromkeys(models, Quality(0, None, None, None)),
    )
    if not records:
        return untrained
    # Only now is it worth the wait for SciPy and numba.
    from modeling.suggesting.learning.form import learn

    return learn(untrained, records, seed, progress or (lambda stage, done, total: None))
