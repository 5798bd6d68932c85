"""A project's coloured lists of terms."""

from django.db import transaction

from annotator.actions.audit import audit
from annotator.actions.locks import lock
from annotator.errors import Refusal
from annotator.models import TermList, User
from modeling.text.query import parse

MOST_LISTS = 12


@transaction.atomic
def save(user: User, terms: TermList, *, name: str, colour: str, query: str) -> None:
    parse(query)
    lock(terms.project)
    others = terms.project.term_lists.exclude(pk=terms.pk)
    if others.count() >= MOST_LISTS:
        raise Refusal(f"A project can have {MOST_LISTS} term lists. Join two, or remove one.")
    if name.casefold() in (other.name.casefold() for other in others):
        raise Refusal(f"There is already a list called “{name}”.")
    terms.name, terms.colour, terms.query = name, colour, query
    terms.save()
    audit(user, terms.project_id, "terms.change", term_list=terms.pk)


@transaction.atomic
def remove(user: User, terms: TermList) -> None:
    audit(user, terms.project_id, "terms.remove", term_list=terms.pk)
    terms.delete()
