from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from lexweave.accounts.access import Access, Endpoint, user_of
from lexweave.jobs import launching
from lexweave.jobs.models import Job, Worker


class JobSerializer(serializers.ModelSerializer):
    class Meta:
        model = Job
        fields = [
            "pk",
            "kind",
            "title",
            "queue",
            "status",
            "progress",
            "message",
            "result",
            "error",
            "created_at",
            "started_at",
            "finished_at",
        ]


class JobDetailSerializer(JobSerializer):
    stranded = serializers.BooleanField(help_text="No live worker listens to this job's queue.")
    log: serializers.Field = serializers.StringRelatedField(many=True)
    curves = serializers.JSONField(help_text="For each curve, its [step, value] pairs.")

    class Meta(JobSerializer.Meta):
        fields = [*JobSerializer.Meta.fields, "worker", "stranded", "log", "curves"]


class WorkerSerializer(serializers.ModelSerializer):
    class Meta:
        model = Worker
        fields = ["name", "queues", "gpus", "seen_at"]


JOB_ACCEPTED = {202: JobDetailSerializer}


def accept(request: Request, order: launching.JobSpec) -> Response:
    """The answer of every endpoint that launches a job."""
    return accepted(launching.launch(order, user_of(request)))


def accepted(job: Job) -> Response:
    return Response(JobDetailSerializer(job).data, status=202, headers={"Location": f"/api/v1/jobs/{job.pk}/"})


class Jobs(Endpoint):
    access = {"GET": Access.ADMIN}
    serializer_class = JobSerializer

    @extend_schema(responses=JobSerializer(many=True))
    def get(self, request: Request) -> HttpResponseBase:
        return self.listed(Job.objects.listed().defer("params"))


class OneJob(Endpoint):
    access = {"GET": Access.ADMIN}
    serializer_class = JobDetailSerializer

    def get(self, request: Request, pk: int) -> Response:
        """Poll this until `status` is done, failed or cancelled."""
        return Response(JobDetailSerializer(get_object_or_404(Job.objects.listed(), pk=pk)).data)


class JobCancel(Endpoint):
    access = {"POST": Access.ADMIN}

    @extend_schema(request=None, responses=JobDetailSerializer)
    def post(self, request: Request, pk: int) -> Response:
        job = get_object_or_404(Job.objects.listed(), pk=pk)
        launching.cancel(job)
        job.refresh_from_db()
        return Response(JobDetailSerializer(job).data)


class Workers(Endpoint):
    access = {"GET": Access.ADMIN}
    serializer_class = WorkerSerializer

    @extend_schema(responses=WorkerSerializer(many=True))
    def get(self, request: Request) -> HttpResponseBase:
        """The workers that are alive."""
        return self.listed(Worker.objects.alive())
