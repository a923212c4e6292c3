from collections.abc import Sequence
from typing import Any

from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from lexweave.accounts.access import Access, Endpoint, user_of
from lexweave.accounts.models import User
from lexweave.formats.surveys import MAX_OPTIONS
from lexweave.pages import serializers as fields
from lexweave.surveys.api.cells import option_ids, texts
from lexweave.surveys.cells.citing import MAX_CITED
from lexweave.surveys.coding.accepting import accept_in_bulk
from lexweave.surveys.coding.api.codings import CodingRowSerializer
from lexweave.surveys.coding.borrowing import offers_of
from lexweave.surveys.coding.exporting import rows_of
from lexweave.surveys.coding.reconciling import Ruling, reconcile, reconciling_version, stretches_shown
from lexweave.surveys.coding.stretches import State, Stretch, stretches_of
from lexweave.surveys.coding.work import Work, open_to
from lexweave.surveys.dates.period_names import dates_row
from lexweave.surveys.models import Action, Cell, Survey
from lexweave.surveys.views.lookup import cell_or_404


class OfferedCodingSerializer(CodingRowSerializer):
    evidence_keys = texts(help_text="One for each of `evidence`, then of `sources`, then one for `searched`.")


class ReconciledSerializer(serializers.Serializer):
    user = serializers.CharField()
    answer = texts()
    basis = serializers.CharField(help_text="agreed, once or differed.")
    reason = serializers.CharField()
    in_bulk = serializers.BooleanField()
    codings = serializers.ListField(child=serializers.IntegerField(), help_text="Those that it rests on.")


class CodedStretchSerializer(serializers.Serializer):
    cell = serializers.IntegerField()
    question = serializers.CharField()
    jurisdiction = serializers.CharField()
    day = serializers.CharField(help_text="A day that names it.")
    effective = serializers.CharField(allow_null=True)
    until = serializers.CharField(allow_null=True)
    dates_note = serializers.CharField()
    state = serializers.CharField(help_text=", ".join(State))
    codings = OfferedCodingSerializer(many=True)
    reconciliation = ReconciledSerializer(allow_null=True)


class CellStretchesSerializer(serializers.Serializer):
    version = serializers.CharField()
    stretches = CodedStretchSerializer(many=True)


class StretchFilter(serializers.Serializer):
    state = serializers.ChoiceField(list(map(str, State)), required=False)


class CodingsAcceptedSerializer(fields.OrderSerializer):
    accept = serializers.ChoiceField([State.AGREED.value, State.ONCE.value], write_only=True)
    accepted = serializers.IntegerField(read_only=True)


class RulingSerializer(fields.OrderSerializer):
    day = fields.Day(default=None, help_text="Any day of the stretch. Without it, the cell's last.")
    coding = serializers.IntegerField(default=None, help_text="The one whose answer and dates are taken.")
    answer = texts(default=list, max_length=MAX_OPTIONS, help_text="In place of `coding`.")
    answer_ids = option_ids(default=list)
    silent = serializers.BooleanField(default=False, help_text="In place of `coding`: the code is silent.")
    evidence_keys = texts(default=list, max_length=MAX_CITED, help_text="Without any, those of the same answer.")
    effective = fields.Day(default=None)
    until = fields.Day(default=None)
    reason = serializers.CharField(default="", allow_blank=True)
    note = serializers.CharField(default="", allow_blank=True)
    version = serializers.CharField(default=None, help_text="It is refused with 409 if that has changed.")

    def validate(self, data: dict[str, Any]) -> dict[str, Any]:
        if (data["coding"] is not None) + bool(data["answer"] or data["answer_ids"]) + data["silent"] != 1:
            raise serializers.ValidationError("Give one of `coding`, an answer and `silent`.")
        return super().validate(data)


class Stretches(Endpoint):
    access = dict.fromkeys(["GET", "POST"], Access.RESULTS)
    serializer_class = CodedStretchSerializer

    @extend_schema(
        operation_id="surveys_reconciliation_all",
        parameters=[StretchFilter],
        responses=CodedStretchSerializer(many=True),
    )
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        """The codings side by side, for each stretch of days in each cell."""
        survey = get_object_or_404(Survey, pk=pk)
        state = fields.validated(StretchFilter, request.query_params).get("state")
        stretches = stretches_of(Work(survey, jurisdictions=open_to(user_of(request), survey)))
        listed = self.paginate_queryset([stretch for stretch in stretches if state in (None, stretch.state)])
        return self.get_paginated_response(_rows(listed or []))

    @extend_schema(
        operation_id="surveys_reconciliation_accept",
        request=CodingsAcceptedSerializer,
        responses=CodingsAcceptedSerializer,
    )
    def post(self, request: Request, pk: int) -> Response:
        """Settle all that is agreed, or coded once, in the caller's name."""
        survey = get_object_or_404(Survey, pk=pk)
        state = fields.validated(CodingsAcceptedSerializer, request.data)["accept"]
        return Response({"accepted": accept_in_bulk(survey, user_of(request), state)})


class CellStretches(Endpoint):
    access = dict.fromkeys(["GET", "POST"], Access.RESULTS)
    serializer_class = CellStretchesSerializer

    def get(self, request: Request, pk: int, cell_pk: int) -> Response:
        return _shown(cell_or_404(pk, cell_pk), user_of(request))

    @extend_schema(request=RulingSerializer, responses={201: CellStretchesSerializer})
    def post(self, request: Request, pk: int, cell_pk: int) -> Response:
        """Add a settled decision in the caller's name. It needs a reason where the coders differ."""
        cell = cell_or_404(pk, cell_pk)
        data = fields.validated(RulingSerializer, request.data)
        ruling = Ruling(
            action=Action.SILENT if data["silent"] else Action.CONFIRMED,
            answer=[*data["answer"], *data["answer_ids"]],
            evidence=data["evidence_keys"],
            **{name: data[name] for name in ("coding", "effective", "until", "reason", "note")},
        )
        reconcile(cell, user_of(request), ruling, data["day"], data["version"])
        return _shown(cell_or_404(pk, cell_pk), user_of(request), status=201)


def _shown(cell: Cell, user: User, status: int = 200) -> Response:
    version = reconciling_version(cell)
    return Response({"version": version, "stretches": _rows(stretches_shown(cell, user))}, status=status)


def _rows(stretches: Sequence[Stretch]) -> list[dict[str, Any]]:
    codings = iter(rows_of([(stretch.cell, period) for stretch in stretches for period in stretch.answered]))
    return [
        {
            "cell": stretch.cell.pk,
            "question": stretch.cell.question.key,
            "jurisdiction": stretch.cell.jurisdiction.key,
            "day": stretch.key,
            **dates_row(stretch.days),
            "state": stretch.state.value,
            "codings": [
                {**next(codings), "evidence_keys": [offer.key for offer in offers_of(period.step)]}
                for period in stretch.answered
            ],
            "reconciliation": _reconciled(stretch),
        }
        for stretch in stretches
    ]


def _reconciled(stretch: Stretch) -> dict[str, Any] | None:
    if (made := stretch.reconciliation) is None:
        return None
    return {
        "user": str(made.decision.made_by),
        "answer": made.decision.answer,
        "basis": made.basis,
        "reason": made.reason,
        "in_bulk": made.in_bulk,
        "codings": list(made.codings.values_list("pk", flat=True)),
    }
