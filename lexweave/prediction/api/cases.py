from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from lexweave.accounts.access import Access, Endpoint, user_of
from lexweave.formats.case_details import DETAILS
from lexweave.formats.record import MAX_TEXT_LENGTH
from lexweave.pages import serializers as fields
from lexweave.pages.revisions import revision_of
from lexweave.prediction import withdrawing
from lexweave.prediction.api.versions import RevisionSerializer, VersionNameSerializer
from lexweave.prediction.cases import shown_of
from lexweave.prediction.feedback import add_training_case, correct_case
from lexweave.prediction.models import Case, Dataset
from lexweave.prediction.writing import require_whole


class CaseSerializer(serializers.ModelSerializer):
    id = serializers.CharField(source="key")
    dataset: serializers.Field = serializers.StringRelatedField()
    revision = serializers.SerializerMethodField()

    class Meta:
        model = Case
        fields = ["pk", "id", "split", "fact", "statutes", "charges", "year", "date", "dataset", "revision", *DETAILS]

    def get_revision(self, case: Case) -> str:
        return revision_of(shown_of(case))


class NewCaseSerializer(RevisionSerializer):
    fact = serializers.CharField(max_length=MAX_TEXT_LENGTH)
    statutes = serializers.ListField(child=fields.name())
    charges = serializers.ListField(child=fields.name(), default=list)
    year = serializers.IntegerField(default=None, allow_null=True)
    date = fields.Day(default=None, allow_null=True)
    none_applies = serializers.BooleanField(default=False, help_text="Allows `statutes` to be empty, and requires it.")


class CorrectionSerializer(fields.OrderSerializer, RevisionSerializer):
    dataset = serializers.SlugRelatedField(slug_field="name", queryset=Dataset.objects.all(), required=False)
    statutes = serializers.ListField(child=fields.name(), required=False)
    charges = serializers.ListField(child=fields.name(), required=False)
    year = serializers.IntegerField(required=False, allow_null=True)
    date = fields.Day(required=False, allow_null=True)
    none_applies = serializers.BooleanField(required=False, help_text="True takes out all its statutes.")


class CaseNameSerializer(serializers.Serializer):
    dataset = serializers.CharField()
    id = serializers.CharField()


class ConsequencesSerializer(serializers.Serializer):
    cases = CaseNameSerializer(many=True, help_text="The case, and the copies of it that go too.")
    same_facts_kept = CaseNameSerializer(many=True, help_text="Other cases with the same facts, which stay.")
    learnt_by = VersionNameSerializer(many=True)
    unfinished_jobs = serializers.IntegerField(help_text="Trainings and trials that start again without it.")
    advice = serializers.CharField()


class WithdrawalSerializer(CaseNameSerializer):
    withdrawn_at = serializers.DateTimeField()
    withdrawn_by = serializers.CharField(allow_null=True, help_text="Null for a command.")
    learnt_by = VersionNameSerializer(many=True, help_text="Those that are still stored.")


class Cases(Endpoint):
    access = {"GET": Access.RESULTS, "POST": Access.RESULTS}
    serializer_class = CaseSerializer

    @extend_schema(responses=CaseSerializer(many=True))
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        dataset = get_object_or_404(Dataset, pk=pk)
        require_whole(dataset)
        return self.listed(dataset.cases.order_by("pk"))

    @extend_schema(request=NewCaseSerializer, responses={201: CaseSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Add an accepted or corrected prediction to the train split."""
        dataset, asked = get_object_or_404(Dataset, pk=pk), fields.validated(NewCaseSerializer, request.data)
        case = add_training_case(dataset, user_of(request), seen=asked.pop("revision"), **asked)
        return Response(CaseSerializer(case).data, status=201)


class OneCase(Endpoint):
    access = {"GET": Access.RESULTS, "PATCH": Access.RESULTS}
    serializer_class = CaseSerializer

    def get(self, request: Request, pk: int) -> Response:
        return Response(CaseSerializer(get_object_or_404(Case, pk=pk)).data)

    @extend_schema(request=CorrectionSerializer)
    def patch(self, request: Request, pk: int) -> Response:
        """Correct a case that you shared, or move it to another data set."""
        case, changes = get_object_or_404(Case, pk=pk), fields.validated(CorrectionSerializer, request.data)
        return Response(CaseSerializer(correct_case(case, user_of(request), changes.pop("revision"), **changes)).data)


class CaseWithdrawal(Endpoint):
    access = {"GET": Access.RESULTS, "POST": Access.RESULTS}
    serializer_class = ConsequencesSerializer

    def get(self, request: Request, pk: int) -> Response:
        """What withdrawing the case would do."""
        case = get_object_or_404(Case, pk=pk)
        withdrawing.require_right_to_withdraw(user_of(request), case)
        return Response(withdrawing.consequences_of_withdrawing(case).as_row())

    @extend_schema(request=RevisionSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Delete the case. This is for admins, and for the analyst who shared it."""
        case, asked = get_object_or_404(Case, pk=pk), fields.validated(RevisionSerializer, request.data)
        return Response(withdrawing.withdraw_case(case, user_of(request), asked["revision"]).as_row())


class Withdrawals(Endpoint):
    access = {"GET": Access.RESULTS}
    serializer_class = WithdrawalSerializer

    @extend_schema(responses=WithdrawalSerializer(many=True))
    def get(self, request: Request) -> HttpResponseBase:
        return self.listed([withdrawing.withdrawal_row(withdrawal) for withdrawal in withdrawing.withdrawals()])
