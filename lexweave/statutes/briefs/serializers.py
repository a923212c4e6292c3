from rest_framework import serializers

from lexweave.statutes.briefs.statute import CitedStatute, Kind


class StatuteFlagSerializer(serializers.Serializer):
    flag = serializers.CharField(source="kind.value", help_text=f"One of {', '.join(Kind)}.")
    message = serializers.CharField()


class StatuteCandidateSerializer(serializers.Serializer):
    jurisdiction = serializers.CharField(source="provision.jurisdiction.key")
    id = serializers.CharField(source="provision.key")
    citation = serializers.CharField()


class CitedStatuteSerializer(serializers.Serializer):
    citation = serializers.CharField()
    jurisdiction = serializers.CharField(allow_null=True)
    id = serializers.CharField(source="provision.key", allow_null=True)
    count = serializers.IntegerField()
    cited = serializers.DictField(child=serializers.IntegerField(), help_text="Each form as written, and how often.")
    pinpoints = serializers.ListField(child=serializers.CharField())
    flags = StatuteFlagSerializer(many=True)
    changed = serializers.ListField(child=serializers.CharField(), help_text="The cited subsections that changed.")
    number_today = serializers.CharField(help_text="Empty unless it was renumbered.")
    candidates = StatuteCandidateSerializer(many=True)
    heading = serializers.CharField()
    subsections = serializers.SerializerMethodField()
    text = serializers.CharField(allow_null=True, help_text="Null unless it is known to have been law on that day.")
    url = serializers.CharField()
    redline_url = serializers.CharField()

    def get_subsections(self, statute: CitedStatute) -> dict[str, str]:
        return dict(statute.passages)


class CheckedBriefSerializer(serializers.Serializer):
    as_of = serializers.DateField(source="day")
    statutes = CitedStatuteSerializer(many=True)
    left_out = serializers.ListField(child=serializers.CharField(), help_text="What was not taken for a statute.")
