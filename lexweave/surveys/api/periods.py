from django.http.response import HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request

from lexweave.accounts.access import Access, Endpoint
from lexweave.surveys.api.dates import DatesSerializer
from lexweave.surveys.dates.period_names import dates_row
from lexweave.surveys.dates.timeline import timeline_of
from lexweave.surveys.views.lookup import cell_or_404


class PeriodSerializer(DatesSerializer):
    day = serializers.DateField(help_text="Names the period, as a cell's `as_of` or a decision's `period`.")
    state = serializers.CharField(help_text="confirmed, silent, unanswered or not-applicable.")
    answer = serializers.ListField(child=serializers.CharField(), allow_null=True)
    note = serializers.CharField()


class Periods(Endpoint):
    access = {"GET": Access.RESULTS}
    serializer_class = PeriodSerializer

    @extend_schema(responses=PeriodSerializer(many=True))
    def get(self, request: Request, pk: int, cell_pk: int) -> HttpResponseBase:
        """The cell's periods and the gaps between them, the earliest first."""
        rows = [
            {
                **dates_row(stretch.dates),
                "day": stretch.day,
                "state": stretch.state,
                "answer": stretch.step.answer or None if stretch.step else None,
                "note": step.note if (step := stretch.decision) else "",
            }
            for stretch in timeline_of(cell_or_404(pk, cell_pk))
        ]
        return self.listed(rows)
