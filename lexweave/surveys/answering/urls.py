from functools import partial

from django.urls import URLPattern, path
from django.views.decorators.cache import never_cache

from lexweave.accounts.access import Access, View, page
from lexweave.surveys.answering import views
from lexweave.surveys.answering.api import OwnCoding
from lexweave.surveys.answering.desks import Coder, Desk, Reviewer
from lexweave.surveys.api.drafts import CodersDraft


def _pages(prefix: str, access: Access, desk_class: type[Desk], find_route: str) -> list[URLPattern]:
    def guarded(view: View, *methods: str) -> View:
        return page(access, *methods)(never_cache(partial(view, desk_class=desk_class)))

    cell, jurisdiction = f"{prefix}cells/<int:cell_pk>/", f"{prefix}jurisdictions/<int:jurisdiction_pk>/"
    return [
        path(cell, guarded(views.by_question, "GET", "POST"), name=desk_class.cell_route),
        path(f"{cell}find/", guarded(views.find), name=find_route),
        path(jurisdiction, guarded(views.by_jurisdiction, "GET", "POST"), name=desk_class.jurisdiction_route),
        path(f"{jurisdiction}law/", guarded(views.law_pane)),
    ]


pages = [
    *_pages("surveys/<int:pk>/", Access.RESULTS, Reviewer, "find-evidence"),
    # A coder's desk has only the jurisdictions that are assigned to them.
    *_pages("surveys/<int:pk>/code/", Access.EVERY_ROLE, Coder, "find-evidence-to-code"),
]

endpoints = [
    path("surveys/<int:pk>/code/cells/<int:cell_pk>/", OwnCoding.as_view()),
    path("surveys/<int:pk>/code/cells/<int:cell_pk>/draft/", CodersDraft.as_view()),
]
