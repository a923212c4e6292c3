from rest_framework import serializers

from lexweave.statutes.models import SavedSearch, SearchRun


class SearchRunSerializer(serializers.ModelSerializer):
    as_of = serializers.DateField(source="day", help_text="The day whose law it searched.")
    jurisdictions = serializers.ListField(child=serializers.CharField())
    editions = serializers.ListField(child=serializers.DictField())
    hits = serializers.IntegerField(source="count")
    is_complete = serializers.BooleanField(help_text="False if the hits were cut at a limit.")
    changes = serializers.DictField(child=serializers.IntegerField(), help_text="Since the run before.")

    class Meta:
        model = SearchRun
        fields = ["number", "run_by", "run_at", "as_of", "jurisdictions", "editions", "hits", "is_complete", "changes"]


class SavedSearchSerializer(serializers.ModelSerializer):
    pk = serializers.IntegerField()
    owner = serializers.CharField(source="owner.username")
    q = serializers.CharField(source="query")
    jurisdictions = serializers.ListField(child=serializers.CharField(), help_text="None stands for all.")
    runs = serializers.IntegerField(source="runs.count")

    class Meta:
        model = SavedSearch
        fields = ["pk", "name", "owner", "is_shared", "q", "jurisdictions", "narrowed_to", "as_of", "runs"]


class RecordedHitSerializer(serializers.Serializer):
    rank = serializers.IntegerField(allow_null=True, help_text="Null for one that is gone.")
    jurisdiction = serializers.CharField()
    id = serializers.CharField()
    citation = serializers.CharField()
    heading = serializers.CharField()
    edition = serializers.CharField()
    change = serializers.CharField(help_text="new, amended, renumbered, gone or empty")
