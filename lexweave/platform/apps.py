from django.apps import AppConfig


class PlatformConfig(AppConfig):
    name = "lexweave.platform"

    def ready(self) -> None:
        from lexweave.platform import celery, lookups  # noqa: F401
        from lexweave.platform.models import sample_jurisdictions
        from lexweave.retrieval.states import KEPT_TO_WORDS

        # The sample downloads no encoder.
        KEPT_TO_WORDS.append(sample_jurisdictions)
