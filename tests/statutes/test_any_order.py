"""Editions give the same law on every day, whatever the order of their imports."""

import random
from datetime import date, timedelta
from itertools import count

import pytest

from lexweave.statutes.amendments import counts_of, editions_of
from lexweave.statutes.exporting import export_code
from lexweave.statutes.importing import import_code
from lexweave.statutes.importing.redating import correct_date
from lexweave.statutes.models import Edition, Jurisdiction, Provision
from lexweave.statutes.search.finding import search
from tests.samples import source

DAYS = [date(year, 7, 1) for year in (2010, 2014, 2018, 2022)]


def editions(seed, title=1):
    """Each inserts, drops, amends, respaces, moves and restores sections. Even seeds number them by their place."""
    chance, serials = random.Random(seed), count(1)

    def section():
        return {"serial": next(serials), "words": [f"w{chance.randrange(10**6)}" for _ in range(12)]}

    chapters, dropped = [[section() for _ in range(5)] for _ in range(3)], []
    for _ in DAYS:
        top = {"id": f"t{title}", "parent": None, "level": "title", "number": str(title), "heading": "", "text": ""}
        rows, places = [top], count(1)
        for index, sections in enumerate(chapters):
            chapter = {**top, "id": f"t{title}/c{index}", "parent": top["id"], "level": "chapter", "number": str(index)}
            rows.append(chapter)
            for held in sections:
                number = f"{title}-{held['serial'] if seed % 2 else next(places)}"
                named = {"id": f"s{number}", "parent": chapter["id"], "level": "section", "number": number}
                rows.append({**top, **named, "text": " ".join(held["words"])})
        yield rows
        for _ in range(5):
            sections, other = chance.choice(chapters), chance.choice(chapters)
            index = chance.randrange(len(sections))
            match chance.choice(["insert", "drop", "amend", "respace", "move", "restore"]):
                case "insert":
                    sections.insert(index, section())
                case "drop" if len(sections) > 2:
                    dropped.append(sections.pop(index))
                case "amend":
                    sections[index]["words"][chance.randrange(12)] = f"w{chance.randrange(10**6)}"
                case "respace":
                    sections[index]["words"][3] += " "
                case "move" if len(sections) > 2:
                    other.insert(chance.randrange(len(other)), sections.pop(index))
                case "restore" if dropped:
                    sections.insert(index, dropped.pop())


def exported(key, day=None):
    rows = export_code(Jurisdiction.objects.get(key=key), day)
    return [{name: value for name, value in row.items() if name != "jurisdiction"} for row in rows]


def amendment_counts(key):
    return {edition.starts: counts_of(edition) for edition in editions_of(Jurisdiction.objects.get(key=key))}


def assert_has_the_law(key, by_day):
    jurisdiction = Jurisdiction.objects.get(key=key)
    assert exported(key, min(by_day) - timedelta(1)) == []
    assert exported(key) == by_day[max(by_day)]
    words = {row["text"].split()[0] for rows in by_day.values() for row in rows if row["text"]}
    for day, rows in by_day.items():
        assert exported(key, day) == exported(key, day + timedelta(300)) == rows
        hits = search(" OR ".join(sorted(words)[:20]), [jurisdiction], as_of=day)[:100]
        wanted = {(row["id"], row["text"]) for row in rows if set(row["text"].split()) & set(sorted(words)[:20])}
        assert {(hit.provision.key, hit.provision.text) for hit in hits} == wanted
    for provision in jurisdiction.provisions.all():
        below = provision.subtree()[1:]
        assert provision.below == len(below)
        assert {node.pk for node in below if node.depth == provision.depth + 1} == {
            child.pk for child in provision.children.all()
        }
        assert provision.edition_id >= provision.since_id


@pytest.mark.parametrize("seed", range(16))
def test_editions_in_any_order(db, seed):
    by_day = dict(zip(DAYS, editions(seed), strict=True))
    for day, rows in by_day.items():
        import_code([source(rows)], "in order", replace=True, effective=str(day))
    latest = {}
    for day in random.Random(seed).sample(DAYS, len(DAYS)):
        import_code([source(by_day[day])], "shuffled", replace=True, effective=str(day))
        now = Provision.objects.in_force().filter(jurisdiction__key="shuffled")
        # Whatever people have tagged stays the same law when an older edition arrives.
        if latest and day < max(latest):
            assert set(now.values_list("pk", "key", "text")) == latest[max(latest)]
        latest[day] = set(now.values_list("pk", "key", "text"))
    assert_has_the_law("in order", by_day)
    assert_has_the_law("shuffled", by_day)
    assert amendment_counts("shuffled") == amendment_counts("in order")
    for day, rows in by_day.items():
        counts = import_code([source(rows)], "shuffled", replace=True, effective=str(day))
        assert counts.unchanged == len(rows)
    assert Edition.objects.imported().filter(code__jurisdiction__key="shuffled").count() == len(DAYS)


@pytest.mark.parametrize("seed", range(6))
def test_titles_one_at_a_time(db, seed):
    titles = {number: dict(zip(DAYS, editions(seed + number, number), strict=True)) for number in (2, 9, 10)}
    imports = [(number, day) for number in titles for day in DAYS]
    for number, day in random.Random(seed).sample(imports, len(imports)):
        import_code([source(titles[number][day])], "north", replace_parts=True, effective=str(day))
    assert_has_the_law("north", {day: [row for title in titles.values() for row in title[day]] for day in DAYS})


@pytest.mark.parametrize("seed", range(8))
def test_corrected_dates_give_what_the_right_ones_would_have(db, seed):
    by_day = dict(zip(DAYS, editions(seed), strict=True))
    for day, wrong in zip(DAYS, random.Random(seed).sample(DAYS, len(DAYS)), strict=True):
        import_code([source(by_day[day])], "north", edition=f"of {day:%y}", replace=True, effective=str(wrong))
    for day in DAYS:
        correct_date(Edition.objects.imported().get(label=f"of {day:%y}").pk, str(day))
    assert_has_the_law("north", by_day)


def test_books_without_numbers_take_the_order_of_their_articles(db):
    for name, level, article in (("Succession", "book", 900), ("Final", "schedule", 1200), ("General", "book", 1)):
        rows = [
            {"id": "code", "level": "code", "heading": "Civil Code", "text": ""},
            {"id": name, "parent": "code", "level": level, "heading": name, "text": ""},
            {"id": f"{name}/1", "parent": name, "level": "chapter", "number": "1", "text": ""},
            {"id": f"a{article}", "parent": f"{name}/1", "level": "article", "number": str(article), "text": name},
        ]
        import_code([source(rows)], "north", replace_parts=True)
    assert [row["text"] for row in exported("north") if row["text"]] == ["General", "Succession", "Final"]


def test_a_folder_of_several_codes_and_editions_can_be_imported_again(db):
    files = [
        source([{**row, "code": f"Code {title}", "edition": str(day)} for row in rows], f"{title} of {day:%y}.jsonl")
        for title in (1, 2)
        for day, rows in zip(DAYS, editions(title, title), strict=True)
    ]
    import_code(files, "north", replace_parts=True)
    first = [exported("north", day) for day in DAYS], Edition.objects.count()
    counts = import_code(files, "north", replace_parts=True)
    assert (counts.added, counts.changed, counts.repealed) == (0, 0, 0)
    assert ([exported("north", day) for day in DAYS], Edition.objects.count()) == first
