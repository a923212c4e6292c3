from django.apps import AppConfig
from django.db.models.signals import post_delete


class RetrievalConfig(AppConfig):
    name = "lexweave.retrieval"

    def ready(self) -> None:
        from lexweave.jobs.kinds import register
        from lexweave.jobs.sweep import WHEN_IDLE
        from lexweave.retrieval import answering, upkeep, warming
        from lexweave.retrieval.files import discard_file_of
        from lexweave.retrieval.models import StoredIndex

        for module in (answering, upkeep, warming):
            register(module.KIND, module.run_job)
        WHEN_IDLE.extend([upkeep.launch_what_is_due, warming.launch_if_cold])
        post_delete.connect(discard_file_of, StoredIndex)
