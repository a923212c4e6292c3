from django.apps import AppConfig


class StatutesConfig(AppConfig):
    name = "lexweave.statutes"

    def ready(self) -> None:
        from lexweave.jobs.kinds import register
        from lexweave.statutes.importing import pasting, previewing, redating, running

        for module in (running, previewing, redating, pasting):
            register(module.KIND, module.run_job)
