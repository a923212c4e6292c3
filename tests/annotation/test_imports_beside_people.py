"""An import does not overwrite what a person does after it was launched."""

import pytest
from django.utils import timezone

from lexweave.annotation.gold.results import Finished
from lexweave.annotation.gold.settling import settle
from lexweave.annotation.importing import import_codebook, import_links, import_tags
from lexweave.annotation.links import link_rows, live_links, set_link
from lexweave.annotation.models import Project, Tag
from lexweave.annotation.tags import retagging
from lexweave.annotation.tags.codebook import add_tag, describe_tag
from lexweave.errors import InvalidInput
from lexweave.formats.counts import Counts
from lexweave.jobs import batches
from lexweave.jobs.models import Job, LogLine
from tests.annotation.conftest import tag
from tests.annotation.test_links import linked
from tests.samples import provision, source, tagged, upload


def test_a_judgment_changed_since_the_launch_is_left_alone_and_an_earlier_one_is_reported(put, stored):
    import_tags(source([tagged("c1", "old")]), "family", "ann")
    put("s1", ["before"])
    launched = timezone.now()
    put("s2", ["after"])
    rows = source([tagged(id, "file") for id in ("c1", "s1", "s2")])
    result = import_tags(rows, "family", "ann", launched=launched).as_row()
    assert stored() == {"c1": ["file"], "s1": ["file"], "s2": ["after"]}
    assert result == Counts(changed=2, skipped=1).as_row() | {
        "superseded": [{"jurisdiction": "north", "id": "s1", "user": "ann"}],
        "left_alone": [{"jurisdiction": "north", "id": "s2", "user": "ann"}],
    }
    again = import_tags(rows, "family", "ann", launched=launched)
    assert (again.unchanged, again.skipped) == (2, 1)


def test_the_job_names_what_it_superseded(put, admin, worker):
    put("s1", ["before"])
    admin.api("post", "imports/tags/", {"file": upload([tagged("s1", "file", user="ann")]), "project": "family"})
    assert "1 made on this site superseded" in Job.objects.get().message
    assert "  north s1, ann" in LogLine.objects.values_list("text", flat=True)


def test_gold_settled_again_since_the_launch_stands(project):
    import_tags(source([tagged("s1", "a")]), "family", gold=True)
    launched = timezone.now()
    settle(project, provision("s1"), ["a"], None)
    import_tags(source([tagged("s1", "b")]), "family", gold=True, launched=launched)
    assert Finished(project).adjudicated == {provision("s1").pk: ["a"]}


def test_later_batches_follow_what_happened_to_their_tags(project, stored, monkeypatch):
    class ChangingTags:
        def progress(self, fraction, message):
            if fraction and not project.tag_changes.exists():
                retagging.rename_tag(tag("a"), "z", None)
                retagging.delete_tag(tag("b"), None)

        def log(self, line):
            pass

    monkeypatch.setattr(batches, "FIRST_BATCH", 1)
    rows = [tagged("c1", "a", "b"), tagged("s1", "a"), tagged("s2", "b")]
    assert import_tags(source(rows), "family", "ann", ChangingTags()).skipped == 1
    assert (stored(), Tag.objects.count()) == ({"c1": ["z"], "s1": ["z"]}, 2)


def test_links_that_were_withdrawn_or_denied_since_are_left_alone(project, annotator):
    south = provision("s1", "south")
    set_link(project, annotator.user, provision("s1"), south, True)
    launched = timezone.now()
    set_link(project, annotator.user, provision("s1"), south, False)
    set_link(project, annotator.user, provision("s2"), south.jurisdiction, True)
    set_link(project, annotator.user, provision("c1"), south, True)
    rows = [linked("s1", "s1", "ann", "south", "north"), linked("s2", "s2", "ann"), linked("c1", None, "ann")]
    assert import_links(source(rows), "family", launched=launched) == Counts(skipped=3)
    kept = [{name: row[name] for name in rows[0]} for row in link_rows(live_links(project))]
    assert kept == [linked("s2", None, "ann"), linked("c1", "s1", "ann")]


def test_a_definition_written_since_is_left_alone(project):
    add_tag(project, "a")
    add_tag(project, "b")
    launched = timezone.now()
    describe_tag(tag("a"), definition="Mine.")
    retagging.rename_tag(tag("b"), "z", None)
    rows = [{"tag": name, "definition": "The file's."} for name in "abc"]
    assert import_codebook(source(rows), "family", launched=launched) == Counts(added=1, skipped=2)
    assert [(tag.name, tag.definition) for tag in Tag.objects.all()] == [
        ("a", "Mine."),
        ("c", "The file's."),
        ("z", ""),
    ]


def test_a_codebook_may_turn_its_nesting_upside_down(project, monkeypatch):
    monkeypatch.setattr(batches, "FIRST_BATCH", 1)
    for child, parent in ("ab", "ba"):
        rows = [{"tag": child, "definition": "", "parent": parent}, {"tag": parent, "definition": "", "parent": ""}]
        assert import_codebook(source(rows), "family").skipped == 0
        assert (tag(child).parent, tag(parent).parent) == (tag(parent), None)


@pytest.mark.parametrize(
    ("load", "good", "bad"),
    [
        (import_tags, tagged("s1", "a", user="u"), tagged("s2", "a")),
        (import_links, linked("s1", "s1", "u"), linked("s1", None, "u")),
        (import_links, linked("s1", "s1", "u"), linked("s1", "s2", "u", other="north")),
        (import_codebook, {"tag": "a", "definition": ""}, {"tag": "b", "definition": "", "parent": "b"}),
        (import_codebook, {"tag": "a", "definition": ""}, {"tag": "b", "definition": "", "parent": "c"}),
        (import_codebook, {"tag": "a", "definition": ""}, {"tag": "b", "definition": "x" * 10_001}),
    ],
)
def test_a_bad_row_in_a_late_batch_changes_nothing(law, monkeypatch, load, good, bad):
    monkeypatch.setattr(batches, "FIRST_BATCH", 1)
    with pytest.raises(InvalidInput):
        load(source([good, bad]), "new")
    assert not Project.objects.exists()
