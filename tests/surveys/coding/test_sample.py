from lexweave.jobs.launching import run_here
from lexweave.ml.monitor import SILENT
from lexweave.platform.demo.loading import load_sample
from lexweave.platform.demo.removal import remove_sample
from lexweave.statutes.models import Jurisdiction
from lexweave.surveys.cells.citing import Cited
from lexweave.surveys.coding.assignments import deal_jurisdictions
from lexweave.surveys.coding.codings import save_coding
from lexweave.surveys.coding.reconciling import Ruling, reconcile
from lexweave.surveys.models import Cell, Survey
from tests.samples import read_jsonl


def test_the_sample_goes_and_what_people_coded_on_it_is_rescued(annotator, analyst):
    load_sample(lambda order: order.kind != "survey" or run_here(order, SILENT))
    deal_jurisdictions(Survey.objects.get(), [annotator.user], 0)
    target = Cell.objects.filter(question__parent=None).exclude(question__options=[]).first()
    answer, cited = target.question.options[:1], [Cited(target.jurisdiction.provisions.in_force().last())]
    coding = save_coding(target, annotator.user, "confirmed", answer, cited, note="My first try.")
    reconcile(target, analyst.user, Ruling(coding.pk, reason="It is right."))
    rows = [row for row in read_jsonl(remove_sample().read_text()) if "coding" in row]
    assert [(row["answer"], row["note"], row["reasons"]) for row in rows] == [
        (answer, "My first try.", ["It is right."])
    ]
    assert (Survey.objects.count(), Jurisdiction.objects.count()) == (0, 0)
