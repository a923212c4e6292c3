from django.apps import AppConfig
from django.utils.translation import gettext_lazy


class AlignmentConfig(AppConfig):
    name = "lexweave.alignment"

    def ready(self) -> None:
        from lexweave.alignment import aligning, counterparts, guiding, nearest
        from lexweave.alignment.borrowing import searching
        from lexweave.alignment.correspondence import making
        from lexweave.alignment.views import subjects
        from lexweave.alignment.views.counterparts import panel
        from lexweave.annotation.views.projects import ADMIN_ACTIONS
        from lexweave.jobs.kinds import register
        from lexweave.statutes.reading import PANELS
        from lexweave.statutes.signals import provisions_changed

        for module in (aligning, guiding, counterparts, nearest, searching, making):
            register(module.KIND, module.run_job)
        ADMIN_ACTIONS.extend(
            [
                (gettext_lazy("Suggest tags"), "suggest"),
                (gettext_lazy("Align"), "new-alignment"),
                (gettext_lazy("Compare methods"), "new-contest"),
            ]
        )
        PANELS.extend([subjects.panel, panel])
        provisions_changed.connect(counterparts.forget_amended)
        provisions_changed.connect(guiding.forget_suggestions)
