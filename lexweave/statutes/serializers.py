from typing import Any

from rest_framework import serializers

from lexweave.pages import serializers as fields
from lexweave.statutes.models import Edition, Jurisdiction, Provision
from lexweave.statutes.selection import Selection


class JurisdictionSerializer(serializers.Serializer):
    pk = serializers.IntegerField()
    jurisdiction = serializers.CharField(source="key")
    name = serializers.CharField()
    place = serializers.CharField(help_text="Its code in ISO 3166, such as US-CO.")
    provisions = serializers.IntegerField(source="size")
    revision = serializers.IntegerField(help_text="It counts the imports that changed something.")


class RevisionFilter(serializers.Serializer):
    revision = serializers.CharField(required=False, help_text="If it has changed, nothing is deleted.")


class DayFilter(serializers.Serializer):
    as_of = fields.Day(required=False, help_text="The law of that day, such as 2021-07-01.")


class EditionSerializer(serializers.ModelSerializer):
    effective = serializers.DateField(allow_null=True, help_text="The day from which it is law, if that is known.")

    class Meta:
        model = Edition
        fields = ["label", "year", "source", "imported_at", "effective"]


class OutlineSerializer(serializers.ModelSerializer):
    pk = serializers.IntegerField()
    id = serializers.CharField(source="key")
    jurisdiction = serializers.CharField(source="jurisdiction.key")
    has_children = serializers.BooleanField()

    class Meta:
        model = Provision
        fields = ["pk", "jurisdiction", "id", "level", "number", "heading", "repealed", "has_children"]


class ProvisionSerializer(OutlineSerializer):
    code = serializers.CharField(source="code.name")
    edition = EditionSerializer()

    class Meta(OutlineSerializer.Meta):
        fields = [*OutlineSerializer.Meta.fields, "code", "depth", "text", "edition"]


class SourcePageSerializer(serializers.Serializer):
    file = serializers.IntegerField(source="file_id", help_text="Fetch it from `sources/FILE/`.")
    name = serializers.CharField(source="file.name")
    page = serializers.IntegerField(help_text="The first is 1.")
    url = serializers.CharField(source="get_absolute_url", help_text="For a browser.")


class ReadingSerializer(serializers.Serializer):
    provision = ProvisionSerializer()
    source_page = SourcePageSerializer(allow_null=True)
    ancestors = OutlineSerializer(many=True)
    previous = OutlineSerializer(allow_null=True)
    next = OutlineSerializer(allow_null=True)


class ProvisionFilter(DayFilter):
    jurisdiction = serializers.CharField()
    id = serializers.CharField(required=False, help_text="Only the provision with this id. Without it, the top level.")


class LabelFilter(DayFilter):
    label = fields.name(help_text="Such as 刑法:133-1.")  # type: ignore[assignment]
    year = serializers.IntegerField(required=False, help_text="The case's year, to choose between editions.")


class CitedSerializer(serializers.Serializer):
    provision = OutlineSerializer()
    heading = serializers.CharField(source="wording.heading")
    text = serializers.CharField(source="wording.text")
    edition = EditionSerializer()
    editions_differ = serializers.BooleanField()
    repealed_in = EditionSerializer(allow_null=True, help_text="The first loaded edition that lacks it.")
    was_in_force = serializers.BooleanField(help_text="Under that number at the time given, or else now.")
    url = serializers.CharField()


class LevelSerializer(serializers.Serializer):
    level = serializers.CharField()
    count = serializers.IntegerField()
    depths = serializers.ListField(child=serializers.IntegerField(), help_text="The least and the greatest.")


class ShapeSerializer(serializers.Serializer):
    depth = serializers.IntegerField()
    levels = LevelSerializer(many=True)


class ReferencesSerializer(serializers.Serializer):
    cites = OutlineSerializer(many=True)
    cited_by = OutlineSerializer(many=True)


class HeadingSerializer(serializers.Serializer):
    heading = fields.name(allow_blank=True)
    corrected_by = serializers.CharField(read_only=True, allow_null=True, help_text="Null for a suggestion.")
    revision = serializers.CharField(required=False, help_text="If it has changed, nothing is saved.")


class PieceSerializer(serializers.Serializer):
    text = serializers.CharField()
    is_hit = serializers.BooleanField()


class HitSerializer(serializers.Serializer):
    provision = OutlineSerializer()
    snippet = PieceSerializer(many=True)


class ListedEditionSerializer(EditionSerializer):
    code = serializers.CharField(source="code.name")
    amendments = serializers.IntegerField(source="amended")

    class Meta(EditionSerializer.Meta):
        fields = ["pk", "code", *EditionSerializer.Meta.fields, "amendments"]


class EditSerializer(serializers.Serializer):
    kind = serializers.CharField(help_text="kept, removed or added")
    text = serializers.CharField()


class AmendmentSerializer(serializers.Serializer):
    change = serializers.CharField()
    provision = OutlineSerializer()
    former_id = serializers.CharField(source="former_key", help_text="Empty unless its id changed.")
    redline = EditSerializer(source="edits", many=True)


class DateSerializer(serializers.Serializer):
    effective = serializers.CharField(max_length=40, help_text="A day, or a year where the day is not known.")


class ProvisionVersionSerializer(serializers.Serializer):
    change = serializers.CharField(help_text="Empty for the earliest that is loaded.")
    id = serializers.CharField(source="key")
    number = serializers.CharField(source="wording.number", allow_null=True)
    heading = serializers.CharField(source="wording.heading", allow_null=True)
    text = serializers.CharField(source="wording.text", allow_null=True, help_text="Null while it was repealed.")
    begun_by = EditionSerializer()
    ended_by = EditionSerializer(allow_null=True)


class DaysFilter(serializers.Serializer):
    start = fields.Day(required=False, help_text="With `end`, the two days to compare.")
    end = fields.Day(required=False)


class TimelineSerializer(serializers.Serializer):
    versions = ProvisionVersionSerializer(many=True)
    history = serializers.ListField(child=serializers.CharField(), help_text="The publisher's notes.")
    history_years = serializers.DictField(
        child=serializers.ListField(child=serializers.IntegerField()),
        help_text="The years that the notes give, under enacted, reenacted, amended, renumbered and repealed.",
    )
    history_summary = serializers.CharField(help_text="Those years in words.")
    redline = EditSerializer(many=True, help_text="Empty if either day lies before the loaded editions.")


class SelectionSerializer(serializers.Serializer):
    jurisdictions = serializers.SlugRelatedField(
        slug_field="key",
        queryset=Jurisdiction.objects.all(),
        many=True,
        required=False,
        help_text="Whole ones, by name.",
    )
    subtrees = serializers.PrimaryKeyRelatedField(
        queryset=Provision.objects.published(), many=True, required=False, help_text="The `pk` of each subtree's top."
    )


def pop_selection(data: dict[str, Any]) -> Selection:
    return Selection.of(data.pop("jurisdictions", []), data.pop("subtrees", []))
