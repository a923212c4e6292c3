from django.apps import AppConfig


class PublishingConfig(AppConfig):
    name = "lexweave.publishing"

    def ready(self) -> None:
        from lexweave.jobs.kinds import register
        from lexweave.publishing import releasing

        register(releasing.KIND, releasing.run_job)
