from lexweave.statutes.history_notes import history_of
from lexweave.statutes.importing import import_code
from lexweave.statutes.models import Edition, HistoryNote, Provision
from tests.samples import jsonl, node, source

CREDIT = "L. 73: p. 5, § 8. L. 93: (2) amended. L. 2004: <b>Entire</b> section amended. L. 2019: (3) added."
SUMMARY = "Enacted 1973. Amended 1993, 2004 and 2019."


def load(text="A hive shall bear a mark.", **fields):
    import_code([source(jsonl([node("1", text=text, edition="2020", **fields)]))])
    return Provision.objects.get()


def test_importing_again_adds_the_notes_and_amends_nothing(db):
    assert history_of(load()) is None
    load(history=CREDIT)
    assert history_of(load(history=CREDIT)).summary == SUMMARY
    assert (Edition.objects.count(), HistoryNote.objects.count()) == (1, 1)


def test_the_years_are_on_the_pages_and_in_the_command(annotator, cli):
    provision = load(history=CREDIT)
    for address in (provision.get_absolute_url(), f"/provisions/{provision.pk}/timeline/"):
        page = annotator.get(address).text
        assert SUMMARY in page
        assert "&lt;b&gt;Entire" in page
    (shown,) = cli("show", "timeline", "north", "1")
    assert (shown["history"], shown["history_summary"]) == ([CREDIT], SUMMARY)
    assert shown["history_years"] == {"enacted": [1973], "amended": [1993, 2004, 2019]}


def test_a_credit_in_the_text_gives_its_years_and_is_not_printed_twice(annotator):
    provision = load("A hive shall bear a mark. [L 1972, c 9, pt of an act]")
    page = annotator.get(provision.get_absolute_url()).text
    assert "Enacted 1972." in page
    assert "<p>[L 1972" not in page
