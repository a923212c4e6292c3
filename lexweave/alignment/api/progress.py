from rest_framework import serializers


class ProgressSerializer(serializers.Serializer):
    """Of the job behind a result, for analysts, who cannot open jobs."""

    status = serializers.CharField(source="job.status", default="done", help_text="Poll until it is done or failed.")
    progress = serializers.FloatField(source="job.progress", default=1)
    error = serializers.CharField(source="job.error", default="")
