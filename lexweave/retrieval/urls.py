from django.urls import path

from lexweave.retrieval import api, views

pages = [
    path("find/", views.find_page, name="find"),
    path("find/beside-search/", views.beside_search, name="find-beside-search"),
]

endpoints = [path("find/", api.Find.as_view())]
