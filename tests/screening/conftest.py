import pytest

from lexweave.statutes.importing import import_code
from tests.samples import node, source

TRADES = ["barber", "nurse", "broker", "pilot", "teacher", "plumber"]
THINGS = ["roads", "bridges", "harbours", "forests", "libraries", "parks", "rivers", "markets", "museums", "canals"]
DUTIES = ["surveyed each spring", "listed in the annual budget", "kept open on holidays", "mapped by the county"]
DEFINITION = "A licence is refused or revoked because of a felony conviction."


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
