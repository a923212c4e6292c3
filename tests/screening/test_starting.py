import pytest

from lexweave.annotation.importing import import_tags
from lexweave.annotation.models import Project
from lexweave.screening.models import Screening
from lexweave.statutes.models import Jurisdiction
from tests.samples import provision, source, tagged
from tests.screening.conftest import BARS, Reviewer


@pytest.fixture
def guide(codes):
    south = [tagged("bar0", "licence"), tagged("bar1", "licence"), tagged("work0", "works"), tagged("work1")]
    rows = [{**row, "jurisdiction": "south"} for row in south]
    import_tags(source([*rows, tagged("bar2", "licence")]), "earlier", "amy")
    return Project.objects.get(name="earlier")


def test_the_form_takes_examples_and_makes_no_judgment(codes, worker, analyst, annotator):
    form = {"name": "bars", "texts": "A felony conviction.\r\n\r\nRevoke a licence.", "target_recall": "0.9"}
    response = analyst.post("/projects/screenings/new/", {**form, "jurisdictions": [provision("bar0").jurisdiction_id]})
    screening = Screening.objects.get()
    assert response.url == screening.get_absolute_url()
    assert (len(screening.examples), screening.target_recall) == (2, 0.9)
    assert set(Reviewer(annotator, screening).ids()[:6]) == BARS
    assert not screening.project.judgments.exists()


def test_a_cited_example_is_kept_with_its_words_and_still_served(start, worker, annotator):
    example = provision("bar3")
    example.number = "12-3"
    example.save()
    screening = start(citations=["§ 12-3"])
    assert screening.examples[0]["text"] == example.text
    assert "bar3" in Reviewer(annotator, screening).ids()[:6]


def test_a_guide_teaches_its_tags_on_other_codes(start, guide, worker, annotator):
    screening = start(guide="earlier", guide_tags=["Licence"])
    assert [tag.name for tag in screening.project.tags.all()] == ["licence"]
    assert set(Reviewer(annotator, screening).ids()[:6]) == BARS
    assert not screening.project.judgments.exists()


def test_a_blind_guides_private_tags_are_not_copied(start, guide):
    guide.tags.filter(name="licence").update(in_codebook=False)
    assert [tag.name for tag in start(guide="earlier").project.tags.all()] == ["bars", "works"]


@pytest.mark.parametrize(
    ("entered", "refusal"),
    [
        ({}, "Give a definition"),
        ({"citations": ["§ 99-99"]}, "does not name one"),
        ({"texts": ["words"] * 51}, "at most 50"),
        ({"guide": "earlier", "guide_tags": ["zoning"]}, "no tag 'zoning'"),
        ({"guide": "earlier", "jurisdictions": ["north", "south"]}, "nothing to learn"),
        ({"definition": "words", "name": "earlier"}, "exists already"),
    ],
)
def test_bad_input_opens_no_project(guide, analyst, entered, refusal):
    response = analyst.api("post", "screenings/", {"name": "bars", "jurisdictions": ["north"], **entered})
    assert refusal in response.json()["detail"]
    assert Project.objects.count() == 1


def test_an_admin_screens_an_existing_project_once(guide, admin, worker):
    url = f"projects/{guide.pk}/screening/"
    assert [admin.api("post", url, {}).status_code for _ in range(2)] == [201, 409]
    assert [pool.round for pool in guide.screening.pools.all()] == [1, 1]


def test_an_unread_screening_keeps_nothing_from_being_removed(ann, cli):
    ann.queue()
    cli("remove", "jurisdiction", "north")
    assert ann.person.get(Screening.objects.get().get_absolute_url()).status_code == 200
    cli("remove", "project", "bars")
    assert (Jurisdiction.objects.count(), Screening.objects.count()) == (1, 0)
