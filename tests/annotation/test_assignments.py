from collections import Counter

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from lexweave.accounts.users import user_for_import
from lexweave.annotation.importing import import_tags
from lexweave.annotation.models import Project, Tag
from lexweave.annotation.team.assignments import assign, share_of
from lexweave.annotation.team.progress import next_unread
from lexweave.annotation.team.projects import save_project
from lexweave.statutes.importing import import_code
from lexweave.statutes.models import Jurisdiction
from lexweave.statutes.selection import Selection
from tests.samples import node, provision, source, tagged

CHAPTERS = [
    node(
        f"{chapter}.{section}" if section else f"{chapter}", f"{chapter}" if section else None, "Words." * bool(section)
    )
    for chapter in range(18)
    for section in range(4 + chapter % 3)
]


@pytest.fixture
def large(db):
    import_code([source(CHAPTERS)])
    return save_project(Project(), Selection.of(Jurisdiction.objects.all(), []), name="large", open_to_all=True)


def shares(project, users):
    return [[provision.key for provision in share_of(project, user).provisions().in_order()] for user in users]


@pytest.mark.parametrize(("count", "overlap"), [(3, 1), (3, 2), (4, 2), (4, 3), (2, 2)])
def test_each_provision_goes_to_so_many_in_even_shares_of_whole_chapters(large, count, overlap):
    users = [user_for_import(f"user {number}") for number in range(count)]
    assign(large, None, users, overlap)
    dealt = shares(large, users)
    assert Counter(key for share in dealt for key in share) == {row["id"]: overlap for row in CHAPTERS}
    assert max(map(len, dealt)) < 1.35 * min(map(len, dealt))
    assert all(key.split(".")[0] in share for share in dealt for key in share)


def test_a_provision_imported_later_falls_to_someone(large):
    users = [user_for_import(name) for name in "ab"]
    assign(large, None, users, 1)
    import_code([source([node("new", CHAPTERS[0]["id"], "Words."), node("last")])])
    assert sum(map(len, shares(large, users))) == len(CHAPTERS) + 2


def test_next_unread_and_progress_follow_the_share(large, cli, annotator):
    cli("project", "assign", "large", "--user", "ann", "--subtree", "north:3")
    import_tags(source([tagged("3", "x"), tagged("0", "outside")]), "large", "ann")
    assert next_unread(large, annotator.user).key == "3.1"
    assert [(row["finished"], row["of"]) for row in cli("project", "progress", "large")] == [(1, 4)]


def test_only_the_projects_provisions_are_assigned_to_enough_people(project, cli):
    assert "not wholly part" in cli("project", "assign", "family", "--user", "ann", "--subtree", "north:c2", fails=True)
    assert "overlap" in cli("project", "assign", "family", "--user", "ann", "--overlap", 2, fails=True)


def test_query_counts_do_not_grow_with_the_rows_of_a_page(large, admin):
    def queries(people, rows):
        work = [tagged(row["id"], f"t{row['id']}", person, user=person, note="n") for row in rows for person in people]
        import_tags(source(work), "large")
        # Looking for the next unread takes a query for each stretch, so the reader's share is kept the same.
        assign(large, None, [user_for_import(person) for person in people[1:]], 1)
        first, tag = provision("0").pk, Tag.objects.get(name="ada").pk
        pages = ["", "tags/", f"tags/{tag}/", "agreement/", "adjudication/", f"adjudication/{first}/", "assign/"]
        pages += [f"tag/{first}/ahead/?count=1", f"tag/{first}/children/"]
        endpoints = ["tags/", "assignments/", "progress/", "adjudication/", f"provisions/{first}/judgments/"]
        counts = {}
        for url in [f"/projects/{large.pk}/{page}" for page in pages] + [
            f"/api/v1/projects/{large.pk}/{e}" for e in endpoints
        ]:
            with CaptureQueriesContext(connection) as captured:
                assert admin.get(url).status_code == 200
            counts[url] = len(captured)
        return counts

    assert queries(["ada", "b"], CHAPTERS[:2]) == queries(["ada", "b", "c", "d", "e"], CHAPTERS[:-1])
