from django.urls import include, path

from lexweave.screening.api import listing, reading
from lexweave.screening.api import screenings as screenings_api
from lexweave.screening.views import screenings, workbench

_screening_pages = [
    path("", screenings.progress, name="screening"),
    path("new/", screenings.start_on_project, name="screen-project"),
    path("samples/", screenings.sample, name="draw-sample"),
    path("export/", screenings.export, name="export-screening"),
    path("read/", workbench.resume, name="resume-screening"),
    path("read/<int:provision_pk>/", workbench.screen, name="screen"),
    path("read/<int:provision_pk>/queue/", workbench.queue),
    path("read/<int:provision_pk>/ahead/", workbench.ahead),
]

pages = [
    path("projects/screenings/new/", screenings.start, name="new-screening"),
    path("projects/<int:pk>/screening/", include(_screening_pages)),
]

_screening_endpoints = [
    path("", screenings_api.OneScreening.as_view()),
    path("progress/", screenings_api.Estimates.as_view()),
    path("queue/", reading.OwnQueue.as_view()),
    path("judgments/<int:provision_pk>/", reading.OwnReading.as_view(), name="screening-judgment"),
    path("samples/", screenings_api.Samples.as_view()),
    path("finds/", screenings_api.Finds.as_view()),
    path("export/", screenings_api.Log.as_view()),
]

endpoints = [
    path("screenings/", screenings_api.Screenings.as_view()),
    path("projects/<int:pk>/screen/", listing.RankedProvisions.as_view()),
    path("projects/<int:pk>/screening/", include(_screening_endpoints)),
]
