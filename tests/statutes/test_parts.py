"""Editions that arrive one title at a time, out of order, or only typeset anew."""

import json

import pytest

from lexweave.annotation.judging.judgments import save_judgment
from lexweave.annotation.judging.rereading import outdated
from lexweave.prediction.importing import import_cases
from lexweave.prediction.models import Case
from lexweave.statutes.amendments import counts_of
from lexweave.statutes.changes import Fate, changes_since, law_as_of
from lexweave.statutes.importing import import_code
from lexweave.statutes.importing.preparing import prepare
from lexweave.statutes.labels import resolve_labels
from lexweave.statutes.models import Amendment, Edition, Provision
from lexweave.statutes.timeline import versions_of
from tests.samples import LAW, jsonl, node, provision, source, upload

SUBJECTS = {1: "bees", 2: "ferries", 3: "wells", 4: "fences"}


def title(number, *sections, parent=None, level="title"):
    rows = [node(f"t{number}", parent, level=level, number=str(number))]
    return rows + [node(f"{number}-{n}", f"t{number}", f"On {SUBJECTS[n]} {number}.") for n in sections]


def in_force():
    return list(Provision.objects.in_force().exclude(text="").order_by("position").values_list("key", flat=True))


@pytest.mark.parametrize("above", [None, "code", "division"])
def test_replacing_parts_repeals_only_within_the_titles_held(cli, tmp_path, above):
    top = [node("top", level=above)] if above else []
    parent = above and "top"
    import_code([source([*top, *title(1, 1, 2, parent=parent), *title(9, 1, 2, parent=parent)])], edition="2020")
    (tmp_path / "nine.jsonl").write_bytes(jsonl([*top, *title(9, 1, 3, parent=parent)]))
    (counts,) = cli("import", "code", tmp_path / "nine.jsonl", "--edition", "2024", "--replace-parts")
    assert (counts["added"], counts["repealed"], in_force()) == (1, 1, ["1-1", "1-2", "9-1", "9-3"])


def test_sections_under_no_heading_belong_to_the_title_in_their_number(db):
    sections = [{**row, "parent": None} for row in [*title(1, 1, 2), *title(9, 1, 2)] if row["text"]]
    import_code([source(sections)])
    import_code([source(sections[2:3])], replace_parts=True)
    assert in_force() == ["1-1", "1-2", "9-1"]


def test_replacing_a_code_warns_of_a_whole_title_that_goes(db):
    import_code([source([*title(1, 1), *title(9, 1, 2)])])
    (note,) = prepare([source(title(9, 1))], replace=True).notes
    assert "the files lack all of Title 1," in note
    assert prepare([source([*title(1, 1), *title(9, 1)])], replace=True).notes == []


def test_both_ways_of_replacing_at_once_are_refused(admin, cli, tmp_path):
    both = {"replace": True, "replace_parts": True}
    assert "Choose one" in admin.post("/codes/import/", {"file": upload(LAW), **both}).text
    assert admin.api("post", "imports/codes/", {"file": upload(LAW), **both}).status_code == 400
    (tmp_path / "law.jsonl").write_bytes(jsonl(LAW))
    assert "Choose one" in cli("import", "code", tmp_path / "law.jsonl", "--replace", "--replace-parts", fails=True)


def test_a_further_title_is_new_law_for_a_result_but_no_amendment(db):
    import_code([source(title(1, 1))], edition="2020")
    before = law_as_of()
    import_code([source(title(9, 1, 2))], edition="2020")
    assert not Amendment.objects.exists()
    assert [changed.fate for changed in changes_since(before, Provision.objects.all()).values()] == [Fate.NEW] * 3
    import_code([source([*title(1, 1), *title(2, 3)])], edition="2024")
    assert list(Amendment.objects.values_list("provision__key", flat=True)) == ["t2", "2-3"]


@pytest.mark.parametrize("replace_parts", [False, True])
def test_an_older_edition_puts_nothing_into_force_that_the_later_one_dropped(db, replace_parts):
    import_code([source(title(1, 1, 2, 4))], edition="2024")
    for _ in range(2):
        import_code([source([*title(1, 1, 2, 3), *title(9, 1)])], edition="2020", replace_parts=replace_parts)
        assert in_force() == ["1-1", "1-2", "1-4", "9-1"]
        assert counts_of(Edition.objects.get(label="2024")) == {
            "added": 1,
            "changed": 0,
            "renumbered": 0,
            "repealed": 1,
        }
        assert not Amendment.objects.exists()


def test_a_chapter_that_the_later_edition_lacks_is_repealed_whole(db):
    import_code([source(title(1, 1, 2, level="chapter"))], edition="2024")
    import_code([source([*title(1, 1, 2, level="chapter"), *title(2, 3, level="chapter")])], edition="2020")
    assert (in_force(), provision("t2").repealed) == (["1-1", "1-2"], True)


def test_a_later_file_of_one_amendment_repeals_nothing_of_an_older_edition(db):
    import_code([source(title(1, 2))], edition="2024")
    import_code([source(title(1, 1, 2, 3, 4))], edition="2020")
    assert sorted(in_force()) == ["1-1", "1-2", "1-3", "1-4"]


@pytest.mark.parametrize("edition", ["1990", "2024"])
def test_spacing_and_invisible_characters_are_no_amendment(project, annotator, edition):
    save_judgment(project, annotator.user, provision("s1"), ["grounds"])
    retyped = LAW[1]["text"].replace(" are ", "\u200b\nare\u00a0")
    counts = import_code([source(json.dumps({**LAW[1], "text": retyped}))], edition=edition)
    assert (counts.changed, counts.unchanged) == (0, 1)
    assert (Amendment.objects.count(), len(versions_of(provision("s1"))), outdated(project).count()) == (0, 1, 0)
    assert provision("s1").text == (retyped if edition == "2024" else LAW[1]["text"])


def test_a_cases_statute_is_marked_if_it_has_been_repealed(analyst):
    import_code([source(title(1, 1, 2))], edition="1990")
    import_code([source(title(1, 1))], edition="2000", replace=True)
    standing = {year: resolve_labels(["north:1-2"], year)["north:1-2"].was_in_force for year in (1995, 2020, None)}
    assert standing == {1995: True, 2020: False, None: False}
    import_cases([source([{"id": "a", "fact": "A ferry sank.", "statutes": ["north:1-2"], "year": 2020}])], "cases")
    assert "repealed by 2000" in analyst.get(Case.objects.get().get_absolute_url()).text
    assert analyst.api("get", "label/", {"label": "north:1-2"}).json()["repealed_in"]["year"] == 2000


def test_a_heading_in_other_letter_case_is_no_amendment(law):
    counts = import_code([source([{**LAW[0], "heading": "DIVORCE"}])], edition="2024")
    assert (counts.unchanged, Amendment.objects.count(), provision("c1").heading) == (1, 0, "DIVORCE")
