"""Offering related terms, which shows words from the notes and so is audited as a search."""

from annotator.actions.audit import audit
from annotator.errors import Refusal, concerning
from annotator.models import Form, Project, User
from annotator.queries.related_terms import RelatedTerms, related_terms
from modeling.text import query
from modeling.text.query_editing import quoted


def find_related_terms(
    user: User, project: Project, *, term: str, keywords: str, form: Form | None, **ignored: bool
) -> RelatedTerms:
    """The terms related to `term`, or else to every term in the keywords."""
    if not (term or keywords):
        raise Refusal('Give a "term", or the "keywords" that are written so far.')
    with concerning("keywords"):
        terms = query.parse(keywords).terms if keywords else ()
    if term:
        with concerning("term"):
            terms = query.parse(phrase := quoted(term)).terms
        keywords = keywords or phrase
    result = related_terms(project, form, terms, keywords, ignored)
    examples = [each.example for each in result.terms if each.example]
    shown = {
        "records": sorted({each.case for each in examples if each.case}),
        # The log knows a record by its case, and a project without questions has none.
        "notes": sorted({each.note for each in examples if not each.case}),
    }
    audit(user, project.pk, "records.search", **{kind: ids for kind, ids in shown.items() if ids})
    return result
