from django.apps import AppConfig


class ScreeningConfig(AppConfig):
    name = "lexweave.screening"

    def ready(self) -> None:
        from lexweave.jobs.kinds import register
        from lexweave.screening import listing, reranking

        register(listing.KIND, listing.run_job)
        register(reranking.KIND, reranking.run_job)
