from django.http.response import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request

from lexweave.accounts.access import Access, Endpoint
from lexweave.surveys.maps.data import Colours, Style
from lexweave.surveys.maps.live import Chart, FileType
from lexweave.surveys.maps.views import figure_download
from lexweave.surveys.views.questions import question_or_404


class Figure(Endpoint):
    access = {"GET": Access.RESULTS}

    @extend_schema(
        parameters=[
            OpenApiParameter("option", description="Of a multiple choice: show only where it applies."),
            OpenApiParameter("as_of", OpenApiTypes.DATE, description="Without it, a map has the latest answers."),
            OpenApiParameter("chart", enum=[chart.value for chart in Chart], default="map"),
            OpenApiParameter("style", enum=[style.value for style in Style], default="tiles"),
            OpenApiParameter("colours", enum=[colours.value for colours in Colours], default="automatic"),
            OpenApiParameter("file_type", enum=[suffix.value for suffix in FileType], default="svg"),
        ],
        responses={(200, "image/svg+xml"): OpenApiTypes.STR, (200, "image/png"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, pk: int, question_pk: int) -> HttpResponseBase:
        return figure_download(question_or_404(pk, question_pk), request.query_params)
