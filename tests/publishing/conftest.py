import io
import zipfile
from datetime import date

import pytest

from lexweave.accounts.models import User
from lexweave.accounts.users import add_user
from lexweave.formats.surveys import read_questions
from lexweave.jobs.launching import run_here
from lexweave.ml.monitor import SILENT
from lexweave.publishing.files import Part, read_part
from lexweave.publishing.models import Release
from lexweave.publishing.protocols import save_protocol
from lexweave.publishing.releasing import release_order
from lexweave.statutes.importing import import_code
from lexweave.statutes.models import Jurisdiction
from lexweave.statutes.selection import Selection
from lexweave.surveys.cells.citing import Cited, Outside
from lexweave.surveys.cells.deciding import decide
from lexweave.surveys.editing import save_survey
from lexweave.surveys.models import Cell, Survey
from lexweave.surveys.questions import import_questions
from tests.platform.conftest import restorable  # noqa: F401
from tests.samples import node, provision, source

QUESTIONS = [
    {"id": "minors", "question": "May a minor marry?", "kind": "single", "options": ["Yes", "No"]},
    {"id": "age", "question": "From what age?", "kind": "number", "unit": "years"}
    | {"parent": "minors", "applies_after": ["Yes"]},
]
SIXTEEN = "A minor may marry from the age of sixteen."
SEVENTEEN = "A minor may marry from the age of seventeen."
LAW = [
    node("1", None, SIXTEEN, "us-ut", heading="Age"),
    node("1", None, "No minor may marry.", "us-vt", heading="Age"),
]
REGULATION = Outside("Vt. Rules 4", "https://example.org/4", "=No licence issues to a minor.")


@pytest.fixture
def study(analyst):
    """Every cell that applies is settled, and the protocol is complete."""
    import_code([source(LAW)], edition="2020", effective="2020-01-01")
    survey = save_survey(Survey(name="marriage"), Selection.of(Jurisdiction.objects.all(), []))
    import_questions(survey, read_questions(source(QUESTIONS)), None, SILENT)
    settle(analyst.user, "minors", "us-ut", "Yes", "A minor may marry", effective=date(2020, 1, 1))
    settle(analyst.user, "age", "us-ut", "16", "sixteen", effective=date(2020, 1, 1))
    settle(analyst.user, "minors", "us-vt", "No", "", effective=date(2021, 7, 1), sources=[REGULATION])
    save_protocol(
        survey,
        analyst.user,
        title="Marriage of minors",
        authors=["Roe, Rita", "Law Lab"],
        licence="CC-BY-4.0",
        valid_through=date(2024, 12, 31),
    )
    return survey


def cell(question, jurisdiction):
    return Cell.objects.get(question__key=question, jurisdiction__key=jurisdiction)


def settle(user, question, jurisdiction, answer, quote, **fields):
    cited = [Cited(provision("1", jurisdiction), quote)]
    decide(cell(question, jurisdiction), user, "confirmed", [answer], cited, **fields)


def amend_utah():
    rows = [node("1", None, SEVENTEEN, "us-ut", heading="Age")]
    import_code([source(rows)], edition="2023", effective="2023-05-03")


def new_user(name, role="annotator"):
    add_user(name, role)
    return User.objects.get(username=name)


def release(survey, user=None, accept_gaps=False):
    return Release.objects.get(pk=run_here(release_order(survey, user, accept_gaps), SILENT)["pk"])


def unzipped(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def package_of(made):
    return unzipped(read_part(made, Part.PACKAGE))
