from django.urls import URLPattern, path

from lexweave.screening.api import listing

pages: list[URLPattern] = []

endpoints = [
    path("projects/<int:pk>/screen/", listing.RankedProvisions.as_view()),
]
