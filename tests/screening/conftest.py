import pytest

from lexweave.jobs import launching
from lexweave.jobs.models import Job, Status
from lexweave.jobs.running import run_job
from lexweave.screening.models import Screening
from lexweave.statutes.importing import import_code
from tests.samples import node, provision, source

TRADES = ["barber", "nurse", "broker", "pilot", "teacher", "plumber"]
THINGS = ["roads", "bridges", "harbours", "forests", "libraries", "parks", "rivers", "markets", "museums", "canals"]
DUTIES = ["surveyed each spring", "listed in the annual budget", "kept open on holidays", "mapped by the county"]
DEFINITION = "A licence is refused or revoked because of a felony conviction."
BARS = {f"bar{number}" for number in range(len(TRADES))}


def made_up_code(jurisdiction):
    """Six relevant sections, whose ids begin with "bar", after forty that are not."""
    works = [f"Public {thing} shall be {duty}." for thing in THINGS for duty in DUTIES]
    bars = [f"The board shall revoke the licence of a {trade} upon a felony conviction." for trade in TRADES]
    return [
        node("works", jurisdiction=jurisdiction, heading="Public works"),
        *(node(f"work{number}", "works", text, jurisdiction) for number, text in enumerate(works)),
        node("trades", jurisdiction=jurisdiction, heading="Trades"),
        *(node(f"bar{number}", "trades", text, jurisdiction) for number, text in enumerate(bars)),
    ]


@pytest.fixture
def codes(db):
    import_code([source(made_up_code("north") + made_up_code("south"))], edition="2020")


def run_waiting_jobs():
    for job in Job.objects.filter(status=Status.QUEUED):
        run_job(job.pk, "test")


class Reviewer:
    """Reads through the API, and tags whatever has an id that begins with "bar"."""

    def __init__(self, person, screening):
        self.person = person
        self.prefix = f"projects/{screening.project_id}/screening/"

    def queue(self, jurisdiction="north"):
        run_waiting_jobs()
        return self.person.api("post", f"{self.prefix}queue/", {"jurisdiction": jurisdiction}).json()

    def ids(self, jurisdiction="north"):
        return [row["id"] for row in self.queue(jurisdiction)]

    def judge(self, id, **body):
        body = {"tags": ["bars"] if id.startswith("bar") else [], **body}
        response = self.person.api("put", f"{self.prefix}judgments/{provision(id).pk}/", body)
        assert response.status_code == 200, response.text

    def read(self, count):
        ids = self.ids()[:count]
        for id in ids:
            self.judge(id)
        return ids


@pytest.fixture
def start(codes, analyst):
    def start(**settings):
        response = analyst.api("post", "screenings/", {"name": "bars", "jurisdictions": ["north"], **settings})
        assert response.status_code == 201, response.text
        return Screening.objects.get(project=response.json()["project"])

    return start


@pytest.fixture
def screening(start, worker, monkeypatch):
    # Rankings wait until a reviewer asks for a queue, since one after each judgment would make the tests slow.
    monkeypatch.setattr(launching, "send", lambda job: None)
    return start(definition=DEFINITION)


@pytest.fixture
def ann(screening, annotator):
    return Reviewer(annotator, screening)


@pytest.fixture
def otto(screening, outsider):
    return Reviewer(outsider, screening)


@pytest.fixture
def estimate(screening, analyst):
    return lambda: analyst.api("get", f"projects/{screening.project_id}/screening/progress/").json()["results"][0]
