from django.urls import path

from lexweave.surveys.proposers import api, views

PROPOSERS = "surveys/<int:pk>/proposers/"

pages = [path(PROPOSERS, views.proposers, name="survey-proposers")]
endpoints = [
    path(PROPOSERS, api.Proposers.as_view()),
    path(f"{PROPOSERS}score/", api.ProposerScores.as_view()),
]
