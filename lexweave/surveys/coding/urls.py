from django.urls import path

from lexweave.surveys.coding.api import assignments as assignments_api
from lexweave.surveys.coding.api import codings as codings_api
from lexweave.surveys.coding.api import reconciling as reconciling_api
from lexweave.surveys.coding.views import assignments, codings, reconciling

SURVEY = "surveys/<int:pk>/"
CODERS = f"{SURVEY}coders/"

pages = [
    path("coding/", assignments.work_list, name="coding-work"),
    path(CODERS, assignments.coders, name="coders"),
    path(f"{CODERS}by-hand/", assignments.assign_by_hand, name="assign-coders"),
    path(f"{CODERS}agreement/", codings.agreement, name="coder-agreement"),
    path(f"{CODERS}import/", codings.import_file, name="import-codings"),
    path(f"{CODERS}export/", codings.export, name="export-codings"),
    path(f"{CODERS}reconcile/", reconciling.queue, name="reconciling"),
    path(f"{CODERS}reconcile/accept/", reconciling.accept, name="accept-codings"),
    path(f"{CODERS}reconcile/<int:cell_pk>/", reconciling.side_by_side, name="reconcile"),
]

endpoints = [
    path("coding/", assignments_api.WorkList.as_view()),
    path(f"{SURVEY}assignments/", assignments_api.Assignments.as_view()),
    path(f"{SURVEY}agreement/", codings_api.Agreement.as_view()),
    path(f"{SURVEY}codings/", codings_api.Codings.as_view()),
    path(f"{SURVEY}codings/import/", codings_api.CodingFile.as_view()),
    path(f"{SURVEY}reconciliation/", reconciling_api.Stretches.as_view()),
    path(f"{SURVEY}reconciliation/<int:cell_pk>/", reconciling_api.CellStretches.as_view()),
]
