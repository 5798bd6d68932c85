"""Telling a record that someone has worked on from one that they only opened."""

from django.db.models import Exists, OuterRef, Q

from annotator.models import Rejection, Underlining

# A condition on assignments.
HAS_WORK = (
    Q(finished_at__isnull=False)
    | Q(draft__isnull=False)
    | Exists(Underlining.objects.filter(assignment=OuterRef("pk")))
    | Exists(Rejection.objects.filter(assignment=OuterRef("pk")))
)
