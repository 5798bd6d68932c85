"""Which of a person's answers counts. A change adds a `Review`, and the assignment's last one is current."""

from collections.abc import Iterable
from operator import attrgetter

from django.db.models import Exists, OuterRef, QuerySet

from annotator.models import Review

# A condition on reviews.
IS_CURRENT = ~Exists(Review.objects.filter(assignment=OuterRef("assignment"), pk__gt=OuterRef("pk")))


def current_reviews() -> QuerySet[Review]:
    return Review.objects.filter(IS_CURRENT)


def current_among(reviews: Iterable[Review]) -> list[Review]:
    """Each assignment's current review, oldest first, for reviews that are loaded already."""
    last = {review.assignment_id: review for review in sorted(reviews, key=attrgetter("pk"))}
    return sorted(last.values(), key=attrgetter("pk"))
