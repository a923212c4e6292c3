from django.http.response import HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from lexweave.accounts.access import Access, Endpoint, user_of
from lexweave.pages import serializers as fields
from lexweave.surveys.answering.desks import Coder
from lexweave.surveys.api.cells import DecisionSerializer, NewDecisionSerializer
from lexweave.surveys.api.sources import evidence_sent
from lexweave.surveys.cells.citing import Outside
from lexweave.surveys.models import Cell, Chooser


class CodingStepSerializer(DecisionSerializer):
    user = serializers.CharField(source="coder")


class CodedCellSerializer(serializers.Serializer):
    question = serializers.CharField()
    jurisdiction = serializers.CharField()
    version = serializers.CharField(help_text="It changes with the caller's own steps, the question and the law.")
    steps = CodingStepSerializer(many=True, help_text="The caller's own, the latest first.")


class OwnCoding(Endpoint):
    """The caller's independent coding of a cell, in a jurisdiction that is assigned to them."""

    access = dict.fromkeys(["GET", "POST"], Access.EVERY_ROLE)
    serializer_class = CodedCellSerializer

    def get(self, request: Request, pk: int, cell_pk: int) -> HttpResponseBase:
        desk = Coder(pk, user_of(request))
        return _shown(desk, desk.cell_or_404(cell_pk))

    @extend_schema(request=NewDecisionSerializer, responses={201: CodedCellSerializer})
    def post(self, request: Request, pk: int, cell_pk: int) -> Response:
        """It takes what a decision takes, and settles nothing."""
        desk = Coder(pk, user_of(request))
        cell = desk.cell_or_404(cell_pk)
        data = fields.validated(NewDecisionSerializer, request.data)
        evidence = [
            cited._replace(cited_by=cited.cited_by or Chooser.REVIEWER, quoted_by=cited.quoted_by or Chooser.REVIEWER)
            for cited in evidence_sent(cell, data)
        ]
        desk.save(
            cell,
            data["action"],
            answer=[*data["answer"], *data["answer_ids"]],
            evidence=evidence,
            sources=[Outside(**source) for source in data["sources"]],
            seen=data["version"],
            **{name: data[name] for name in ("note", "searched", "effective", "until", "period")},
        )
        return _shown(desk, cell, status=201)


def _shown(desk: Coder, cell: Cell, status: int = 200) -> Response:
    row = {
        "question": cell.question.key,
        "jurisdiction": cell.jurisdiction.key,
        "version": desk.version(cell),
        "steps": desk.history(cell),
    }
    return Response(CodedCellSerializer(row).data, status=status)
