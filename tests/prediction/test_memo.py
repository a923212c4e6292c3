"""An answer as a Word memo."""

from datetime import date

import pytest

from lexweave.prediction.in_force import marked_answers
from lexweave.prediction.models import Case, Query, Version
from tests.formats.test_word_writing import lines_of, part_of
from tests.prediction.test_asking import NO_ANSWER, TWO_ISSUES, word_upload
from tests.prediction.test_labels import load
from tests.prediction.test_stale import FACT, GROUNDS


def text_of(response):
    return "\n".join(line.text for line in lines_of(response.getvalue()))


def memo(person, answer, **time):
    query = person.user.queries.create(fact=FACT, answer=answer, **time)
    return person.get(f"{query.get_absolute_url()}memo/")


def answering(label):
    return NO_ANSWER | {"statutes": [{"label": label, "score": 0.5}]}


@pytest.fixture
def editions(db):
    load("a", "Act", {"1": "Old words.", "2": "Dropped words."}, edition="2015-03-01")
    load("a", "Act", {"1": "New words.", "3": "Added words."}, edition="2021-07-01", replace=True)
    load("b", "Undated", {"1": "Timeless words."})
    load("c", "Yearly", {"1": "Yearly words."}, edition="2018")


LAW_BY_TIME = [
    ("Act:1", date(2021, 6, 30), "Text in force on 2021-06-30", "Old"),
    ("Act:1", date(2021, 7, 1), "Text in force on 2021-07-01", "New"),
    ("Act:1", 2019, "Text in force throughout 2019", "Old"),
    ("Act:1", 2021, "does not decide between them", "New"),
    ("Act:1", 2015, "perhaps after the case", "Old"),
    ("Act:1", 2010, "(2010) is not loaded. What follows is a later text", "New"),
    ("Act:1", None, "No date was given", "New"),
    ("Act:2", date(2021, 6, 30), "It was repealed, with effect from 2021-07-01", "Dropped"),
    ("Act:2", 2021, "may have been repealed before the case", "Dropped"),
    ("Act:2", 2022, "Not in force at the time of the case (2022)", None),
    ("Act:2", None, "Not in force today", None),
    ("Act:3", 2019, "only later, from 2021-07-01", None),
    ("Act:4", 2019, "No loaded edition of this law has this number", None),
    ("Undated:1", 2019, "has no date", "Timeless"),
    ("Yearly:1", date(2018, 12, 1), "perhaps after the case", "Yearly"),
    ("侵权责任法:6", 2019, "《侵权责任法》第六条\nThis law is not loaded", None),
]


def test_a_text_is_called_the_law_of_the_day_only_if_it_was(editions, analyst):
    for label, time, statement, quoted in LAW_BY_TIME:
        when = {"year": time.year, "date": time} if isinstance(time, date) else {"year": time}
        text = text_of(memo(analyst, answering(label), **when))
        assert statement in text, (label, time)
        assert [line for line in text.split("\n") if line.endswith(" words.")] == (
            [f"{quoted} words."] if quoted else []
        )
        is_certain = statement.startswith(("Text in force", "It was repealed"))
        assert ("Text in force" in text) == is_certain, (label, time)


def test_pages_and_answers_have_the_same_doubts_as_the_memo(editions, dataset, analyst):
    for label, day, doubt in [
        ("Act:1", date(2019, 1, 1), ""),
        ("Act:1", date(2010, 1, 1), "What follows is a later text"),
        ("Undated:1", date(2019, 1, 1), "has no date"),
        ("Yearly:1", date(2018, 12, 1), "perhaps after the case"),
    ]:
        query = analyst.user.queries.create(fact=FACT, answer=answering(label), year=day.year, date=day)
        case = dataset.cases.first()
        Case.objects.filter(pk=case.pk).update(statutes=[label], year=day.year, date=day)
        for page in (analyst.get(shown.get_absolute_url()).text for shown in (query, case)):
            assert doubt in page
            assert ("perhaps not the text of that time" in page) == (not label.startswith("Act"))
        explained = NO_ANSWER | {"date": str(day), "statutes": [{"label": label, "words": []}]}
        (statute,) = next(marked_answers([explained]))["statutes"]
        assert doubt in statute["text_doubt"] if doubt else "text_doubt" not in statute


def test_issues_are_headings_and_a_statute_is_set_out_once(analyst):
    again = {"start": 25, "end": 38, "statutes": [GROUNDS]}
    response = memo(analyst, TWO_ISSUES | {"issues": [*TWO_ISSUES["issues"], again], "warnings": ["Take care."]})
    lines = lines_of(response.getvalue())
    assert [line.text for line in lines if line.rank > 1] == [
        *("Issue 1", GROUNDS, "Issue 2", "a:2", "Issue 3", GROUNDS, "The facts as a whole", "a:1")
    ]
    said = {"See Issue 1.", "Take care.", "No training case cites it. The model found it in the code's text.", FACT}
    assert said <= {line.text for line in lines}


def test_a_refusal_is_not_the_answer_that_no_statute_applies(analyst):
    assert "no statute applies" in text_of(memo(analyst, NO_ANSWER | {"none_applies": True}))
    assert "no statute applies" not in text_of(memo(analyst, NO_ANSWER))


def test_a_memo_is_its_owners_and_names_its_version_and_no_withdrawn_case(train, dataset, analyst, admin, paste):
    train()
    known = dataset.cases.filter(split="train").first()
    Case.objects.filter(pk=known.pk).update(name="Low v. Low", link="https://example.org/low", outcome="Granted.")
    url = paste(analyst, known.fact) + "memo/"
    content = analyst.get(url).getvalue()
    for link in ("https://example.org/low", f"http://testserver/cases/{known.pk}/?passage="):
        assert link in part_of(content, "word/_rels/document.xml.rels")
    assert "<dc:creator>Lexweave<" in part_of(content, "docProps/core.xml")
    text = text_of(analyst.get(url))
    assert "Supporting cases" in text
    assert text.count(f"Low v. Low · {known.key}") > text.count("Outcome: Granted.") == 1
    assert admin.get(url).status_code == 404
    admin.post(f"/cases/{known.pk}/withdraw/")
    assert "Low v. Low" not in text_of(analyst.get(url))
    Version.objects.all().delete()
    assert "m, version 1 (se)" in text_of(analyst.get(url))


def test_the_api_gives_a_memo_and_keeps_nothing(train, analyst, worker):
    train()
    response = analyst.post("/api/v1/predictions/memo/", {"model": "m", "file": word_upload(), "date": "2020-01-02"})
    assert response["Content-Disposition"] == 'attachment; filename="memo.docx"'
    text = text_of(response)
    assert all(words in text for words in (FACT, GROUNDS, "2020-01-02", "m, version 1", "As read from client.docx"))
    assert not Query.objects.exists()
