from django.urls import path

from lexweave.publishing import api, views

SURVEY = "surveys/<int:pk>/"
RELEASE = "releases/<int:pk>/"

pages = [
    path(f"{SURVEY}releases/", views.survey_releases, name="survey-releases"),
    path(f"{SURVEY}releases/protocol/", views.protocol, name="survey-protocol"),
    path("releases/", views.release_list, name="releases"),
    path(RELEASE, views.release, name="release"),
    path(f"{RELEASE}export/", views.export, name="export-release"),
]

endpoints = [
    path(f"{SURVEY}protocol/", api.SurveyProtocol.as_view()),
    path(f"{SURVEY}gaps/", api.SurveyGaps.as_view()),
    path(f"{SURVEY}releases/", api.SurveyReleases.as_view()),
    path(f"{SURVEY}releases/job/", api.ReleaseJob.as_view()),
    path("releases/", api.Releases.as_view()),
    path(RELEASE, api.OneRelease.as_view()),
    path(f"{RELEASE}withdraw/", api.ReleaseWithdrawal.as_view()),
    path(f"{RELEASE}export/", api.ReleaseExport.as_view()),
]
