"""Terms related to those that an admin is writing."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotator import access
from annotator.actions.related_terms import find_related_terms
from annotator.api.parsing import Count, valid
from annotator.api.weak_labels import ExcerptSerializer
from annotator.errors import Refusal
from annotator.models import Project
from modeling.related_terms import Relation
from modeling.text.query_syntax import MAX_TERM_LENGTH


class KeywordsSerializer(serializers.Serializer):
    term = serializers.CharField(
        default="", max_length=MAX_TERM_LENGTH, help_text="A word or a phrase. Without it, every keyword."
    )
    keywords = serializers.CharField(
        default="", allow_blank=True, max_length=100_000, help_text="The query that is written so far."
    )
    form = Count(required=False, help_text="Read only the notes that this form is about.")
    ignore_context = serializers.BooleanField(default=False)
    ignore_hypothetical = serializers.BooleanField(default=False)


class TermExampleSerializer(ExcerptSerializer):
    id = serializers.IntegerField(source="case", allow_null=True, help_text="Null without a question.")


class RelatedTermSerializer(serializers.Serializer):
    term = serializers.CharField(source="offer.term")
    records = serializers.IntegerField(help_text="How many it would add.")
    related_to = serializers.CharField(source="offer.related_to")
    relation = serializers.ChoiceField([each.value for each in Relation], source="offer.relation")
    meanings = serializers.ListField(
        child=serializers.CharField(), source="offer.meanings", help_text="Of an ambiguous abbreviation."
    )
    example = TermExampleSerializer(allow_null=True, help_text="Null if no note that was read has the term.")
    keywords = serializers.CharField(source="offer.keywords", help_text="The query with the term added.")


class RelatedTermsSerializer(serializers.Serializer):
    terms = RelatedTermSerializer(many=True, help_text="Best first.")
    records = serializers.IntegerField()
    sampled = serializers.IntegerField(help_text="If fewer than all were read, the counts are estimates.")
    skipped = serializers.IntegerField(help_text="How many of the first keywords were not looked up.")


class RelatedTerms(APIView):
    @extend_schema(request=KeywordsSerializer, responses=RelatedTermsSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Synonyms, abbreviations and spellings, with the records that each would add. Admins."""
        project, fields = access.as_admin(request, Project, pk), valid(KeywordsSerializer, request.data)
        form = None
        if "form" in fields and not (form := project.forms.filter(pk=fields.pop("form")).first()):
            raise Refusal("The project has no such form.")
        result = find_related_terms(access.signed_in(request), project, form=form, **fields)
        return Response(RelatedTermsSerializer(result).data)
