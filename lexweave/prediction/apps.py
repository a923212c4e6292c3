from django.apps import AppConfig
from django.db.models.signals import post_save


class PredictionConfig(AppConfig):
    name = "lexweave.prediction"

    def ready(self) -> None:
        from lexweave.jobs.kinds import CONFIDENTIAL, register
        from lexweave.prediction import batches, comparing, importing, profiling, serving, training, transfer
        from lexweave.prediction.indexing import index_saved_case
        from lexweave.prediction.views.citing import panel
        from lexweave.statutes.reading import PANELS

        for module in (importing, profiling, training, comparing, transfer, serving, batches):
            register(module.KIND, module.run_job)
        CONFIDENTIAL.add(batches.KIND)
        PANELS.append(panel)
        post_save.connect(index_saved_case, sender=self.get_model("Case"))
