"""Writers of one project in several threads, made to meet at the worst moment."""

from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest
from django.db import connection

from lexweave.accounts.users import user_for_import
from lexweave.annotation.importing import import_links, import_tags
from lexweave.annotation.judging.judgments import save_judgment
from lexweave.annotation.models import Link, Project, Tag, Tagging
from lexweave.annotation.tags import retagging
from lexweave.annotation.team.projects import save_project
from lexweave.errors import Conflict
from tests.samples import provision, source, tagged

# SQLite has one writer at a time, and its test database in memory refuses a second instead of letting it wait.
__test__ = connection.vendor == "postgresql"
pytestmark = pytest.mark.django_db(transaction=True)

# Under the right locks the second writer cannot finish while the first waits for it, so the first has to give up.
PATIENCE = 1


def interleaved(first, second, after):
    """Holds `first` once it has run a statement with the words `after`, while `second` runs. Returns both outcomes."""
    reached, overtaken = Event(), Event()

    def hold(execute, sql, *arguments):
        result = execute(sql, *arguments)
        if after in sql.replace('"', "") and not reached.is_set():
            reached.set()
            overtaken.wait(PATIENCE)
        return result

    def run_first():
        with connection.execute_wrapper(hold):
            return first()

    def run_second():
        assert reached.wait(30)
        try:
            return second()
        finally:
            overtaken.set()

    def outcome(act):
        try:
            return act()
        except Conflict as refusal:
            return refusal
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as threads:
        return list(threads.map(outcome, [run_first, run_second]))


@pytest.fixture
def tags(project, annotator):
    save_judgment(project, annotator.user, provision("s1"), ["a"])
    save_judgment(project, annotator.user, provision("s2"), ["b"])
    return Tag.objects.order_by("name")


def save(user, id, *names):
    return save_judgment(Project.objects.get(), user_for_import(user), provision(id), names)


def test_a_first_save_during_a_merge_keeps_no_retired_tag(project, tags):
    a, b = tags
    user_for_import("newcomer")
    save_project(project, blind=False)
    interleaved(
        lambda: save("newcomer", "s1", "a"),
        lambda: retagging.merge_tags([a], b, None),
        after="INSERT INTO annotation_tagging",
    )
    assert list(Tagging.objects.values_list("tag", flat=True)) == [b.pk] * 3


def test_of_two_merges_into_each_other_one_is_refused(tags):
    (a, b), (same_a, same_b) = tags.all(), tags.all()
    _, second = interleaved(
        lambda: retagging.merge_tags([a], b, None),
        lambda: retagging.merge_tags([same_b], same_a, None),
        after="UPDATE annotation_tag ",
    )
    assert isinstance(second, Conflict)
    assert list(Tag.objects.live()) == [b]
    assert {tagging.tag for tagging in Tagging.objects.all()} == {b}


def test_a_rename_during_an_import_of_six_users_deadlocks_nobody(tags):
    users = [f"user {number}" for number in range(6)]
    for user in users:
        save(user, "c1", "a")
    rows = source([tagged(id, "a", user=user) for user in reversed(users) for id in ("s1", "s2")])
    a = tags.first()
    interleaved(
        lambda: import_tags(rows, "family"),
        lambda: retagging.rename_tag(a, "z", None),
        after="INSERT INTO annotation_revision",
    )
    assert [tag.name for tag in tags.all()] == ["b", "z"]
    assert a.taggings.count() == 1 + 6 * 3


@pytest.mark.parametrize("kind", ["tags", "links"])
def test_two_imports_with_rows_in_opposite_order_deadlock_nobody(project, kind):
    users = [user_for_import(name) for name in ("kim", "lee")]
    project.members.add(*users)
    link = {"other": "south", "counterpart": "s1"}
    rows = [tagged("s1", user.username, user=user.username, **link) for user in users]
    load, table = (import_tags, "annotation_revision") if kind == "tags" else (import_links, "annotation_link")
    first, second = interleaved(
        lambda: load(source(rows), "family"), lambda: load(source(rows[::-1]), "family"), after=f"INSERT INTO {table}"
    )
    assert (first.added, second.unchanged) == (2, 2)
    assert Tagging.objects.count() + Link.objects.count() == 2


def test_the_vocabulary_does_not_change_under_a_first_save(project):
    _, change = interleaved(
        lambda: save("ann", "s1", "a"),
        lambda: save_project(Project.objects.get(), vocabulary="free"),
        after="INSERT INTO annotation_tagging",
    )
    assert isinstance(change, Conflict)
