from django.apps import AppConfig


class SurveysConfig(AppConfig):
    name = "lexweave.surveys"

    def ready(self) -> None:
        from lexweave.jobs.kinds import register
        from lexweave.statutes.signals import provisions_changed
        from lexweave.surveys.dates import amendments
        from lexweave.surveys.evidence import orders
        from lexweave.surveys.importing import workbooks
        from lexweave.surveys.proposers import orders as scoring

        register(orders.KIND, orders.run_job)
        register(orders.SERVER_KIND, orders.run_server_job)
        register(scoring.KIND, scoring.run_job)
        register(workbooks.KIND, workbooks.run_job)
        provisions_changed.connect(amendments.follow_amendments)
