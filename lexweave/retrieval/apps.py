from django.apps import AppConfig
from django.db.models.signals import post_delete


class RetrievalConfig(AppConfig):
    name = "lexweave.retrieval"

    def ready(self) -> None:
        from lexweave.retrieval.files import discard_file_of
        from lexweave.retrieval.models import StoredIndex

        post_delete.connect(discard_file_of, StoredIndex)
