"""Making and discarding the stored highlights of records."""

from collections.abc import Callable, Iterator, Sequence

from annotator.models import Form, Highlight, TrainedModel
from annotator.queries.highlighters import Json, highlighter_of
from annotator.queries.highlights import cases_to_highlight
from annotator.queries.joined import JoinedNotes
from annotator.queries.scope import entries_with_notes


class Highlighters:
    """Highlights a form's records, reading each once for all of the models. Each model is loaded once."""

    def __init__(self, form: Form) -> None:
        self._form = form
        self._loaded: dict[int, Callable[[JoinedNotes], Json]] = {}

    def highlight(self, models: Sequence[TrainedModel], entry_ids: Sequence[int]) -> Iterator[None]:
        """Store the highlights that these records lack. Yields after each record."""
        cases = {
            each: dict(cases_to_highlight(each).filter(entry__in=entry_ids).values_list("entry", "pk"))
            for each in models
        }
        lacking = [pk for pk in entry_ids if any(pk in by_entry for by_entry in cases.values())]
        for batch in entries_with_notes(self._form, lacking):
            rows = []
            for entry, notes in batch:
                joined, note_count = JoinedNotes(notes), entry.document.note_count
                for trained, by_entry in cases.items():
                    if case := by_entry.get(entry.pk):
                        fields = self._highlighter(trained)(joined)
                        rows.append(Highlight(model=trained, case_id=case, note_count=note_count, **fields))
                yield
            Highlight.objects.bulk_create(rows, ignore_conflicts=True)

    def _highlighter(self, trained: TrainedModel) -> Callable[[JoinedNotes], Json]:
        if trained.pk not in self._loaded:
            self._loaded[trained.pk] = highlighter_of(trained)
        return self._loaded[trained.pk]


def drop_unseen(versions: Sequence[TrainedModel]) -> None:
    """The highlights of versions that are not in use are kept only where someone was shown them."""
    unseen = Highlight.objects.filter(model__in=versions, assignments=None)
    while ids := list(unseen.values_list("pk", flat=True)[:2000]):
        Highlight.objects.filter(pk__in=ids).only("pk").delete()
