from django.apps import AppConfig
from django.utils.translation import gettext_lazy


class AnnotationConfig(AppConfig):
    name = "lexweave.annotation"

    def ready(self) -> None:
        from lexweave.annotation import importing
        from lexweave.annotation.judging.searching import tag_choices, tagged_with
        from lexweave.annotation.views.finding import hits_form
        from lexweave.annotation.views.searching import bulk_form
        from lexweave.jobs.kinds import register
        from lexweave.retrieval.views import ACTIONS as FIND_ACTIONS
        from lexweave.statutes.search.finding import FILTERS, Filter
        from lexweave.statutes.views.searching import ACTIONS

        for kind in importing.Kind:
            register(kind, importing.run_job)
        FILTERS["tag"] = Filter(gettext_lazy("Tag"), tag_choices, tagged_with)
        ACTIONS.append(bulk_form)
        FIND_ACTIONS.append(hits_form)
