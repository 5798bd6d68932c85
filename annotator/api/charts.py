"""A record as the reading screen gets it."""

from datetime import date

from rest_framework import serializers

from annotator.api.parsing import Count, Number
from annotator.models import Guideline, Note, Review


class PlaceSerializer(serializers.Serializer):
    note = Count(max_value=2**63 - 1)
    start = Count()
    end = Count()


class QuotedPlaceSerializer(PlaceSerializer):
    quote = serializers.CharField(trim_whitespace=False, help_text="Must equal the note's text there.")


class UnderliningSerializer(PlaceSerializer):
    note = Count(source="note_id")


class PassageSerializer(PlaceSerializer):
    weight = serializers.FloatField()
    tags = serializers.ListField(child=serializers.CharField())


class NoteSerializer(serializers.ModelSerializer):
    class Meta:
        model = Note
        fields = ["id", "key", "date", "note_type", "text"]


class ReviewSerializer(serializers.ModelSerializer):
    author = serializers.CharField(source="assignment.user.name", read_only=True)
    active_seconds = Number(min_value=0, max_value=86_400, required=False)

    class Meta:
        model = Review
        fields = ["id", "author", "answer", "event_date", "comment", "active_seconds", "saw_full_text"]
        extra_kwargs = {"comment": {"max_length": 10_000}}

    def validate_event_date(self, value: date | None) -> date | None:
        if value and value.year < 1900:
            raise serializers.ValidationError(f"The year {value.year} is before 1900. Give all four digits.")
        return value


class GuidelineSerializer(serializers.ModelSerializer):
    class Meta:
        model = Guideline
        fields = ["version", "wording", "text"]


class ChartSerializer(serializers.Serializer):
    record = serializers.CharField(source="case.document.key", help_text="The record's own id.")
    index_date = serializers.DateField(source="case.document.index_date", allow_null=True)
    note_count = serializers.IntegerField(source="case.document.note_count", help_text="In scope or not.")
    notes = NoteSerializer(many=True, help_text="By date, within the question's scope.")
    passages = PassageSerializer(many=True, help_text="The model's highlights, best first.")
    hits = PlaceSerializer(many=True, help_text="Where the keyword query matched.")
    underlinings = UnderliningSerializer(many=True)
    answers = ReviewSerializer(many=True, help_text="Other people's; for adjudicators and admins only.")
