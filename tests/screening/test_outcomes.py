"""Readers who disagree, or who each have their own tags."""

import pytest

from lexweave.annotation.importing import import_tags
from lexweave.annotation.models import Project, Vocabulary
from lexweave.annotation.team.projects import save_project
from lexweave.screening.pools import finds_of
from lexweave.screening.starting import screen_project
from lexweave.statutes.selection import Selection
from tests.samples import provision, source, tagged
from tests.screening.conftest import BARS


@pytest.fixture
def free(codes):
    project = Project(name="bars", vocabulary=Vocabulary.FREE)
    save_project(project, Selection.of([provision("bar0").jurisdiction], []))
    import_tags(source([tagged("bar0", "felons"), tagged("work0")]), "bars", "amy")
    import_tags(source([tagged("bar1", "licences"), tagged("work0", "roads"), tagged("work1")]), "bars", "bob")
    return project


def test_free_vocabularies_teach_the_ranking_before_a_gold_is_chosen(free, cli):
    ids = [row["id"] for row in cli("screen", "bars", "--jurisdiction", "north")]
    assert len(ids) == 42
    assert BARS - {"bar0", "bar1"} <= set(ids[:10])


def test_a_screening_of_free_vocabularies_shows_its_progress(free, admin):
    screening = screen_project(admin.user, free)
    assert admin.get(screening.get_absolute_url()).context["cards"][0]["progress"].found == 3


def test_a_find_counts_unless_the_gold_annotator_has_read_it_otherwise(free, admin):
    free.gold_annotator = free.judgments.get(provision=provision("bar0")).annotator
    free.save()
    finds = finds_of(screen_project(admin.user, free))
    assert finds == {provision("bar0").pk: ["felons"], provision("bar1").pk: ["licences"]}


def test_readers_who_agree_on_no_tag_may_still_agree_on_a_find(screening):
    for user, tag in [("amy", "a"), ("bob", "b"), ("cat", "c")]:
        import_tags(source([tagged("bar0", tag), tagged("work0", *["a"] * (user == "amy"))]), "bars", user)
    assert finds_of(screening) == {provision("bar0").pk: ["a", "b", "c"]}
