"""A release's content, with dated and undated answers, made without a database."""

from lexweave.publishing.content import Content

HOSTILE = "<script>alert(1)</script>"


def confirmed(*answer, **fields):
    return {"state": "confirmed", "answer": answer, **fields}


def row(jurisdiction, effective, until, allowed, age):
    answers = {"allowed": allowed, "age": age, "../grounds": confirmed(HOSTILE, note=HOSTILE)}
    return {"jurisdiction": jurisdiction, "effective": effective, "until": until, "answers": answers}


def small_release():
    cited = {"citation": "Utah Code § 2(a)", "quote": "may marry", "law": 0}
    outside = [
        {"citation": "A rule", "url": "https://example.org/rule", "is_outside": True},
        {"citation": HOSTILE, "url": "javascript:alert(1)", "quote": HOSTILE, "is_outside": True},
    ]
    no = confirmed("No", effective="2015-01-01", until="2017-06-30")
    yes = confirmed("Yes", effective="2017-07-01", until="2021-12-31", citations=[cited])
    return Content(
        number=1,
        made_at="2023-03-01T12:00:00Z",
        made_with="Lexweave",
        citation="Doe, J. (2023). Marriage of minors.",
        protocol={
            "title": "Marriage of minors",
            "abstract": HOSTILE,
            "licence": "CC-BY-4.0",
            "valid_through": "2021-12-31",
        },
        jurisdictions=[
            {"key": "us-ut", "name": "Utah", "place": "US-UT"},
            {"key": "us-vt", "name": "Vermont", "place": "US-VT"},
            {"key": "../北", "name": HOSTILE},
        ],
        questions=[
            {"key": "allowed", "text": "May a minor marry?", "kind": "single", "options": ["Yes", "No"]},
            {"key": "age", "text": "From what age?", "kind": "number", "unit": "years", "parent": "allowed"},
            {"key": "../grounds", "text": HOSTILE, "kind": "multi", "options": [HOSTILE, "Consent"]},
        ],
        rows=[
            row("us-ut", "2015-01-01", "2017-06-30", no, {"state": "not-applicable"}),
            row("us-ut", "2017-07-01", "2019-12-31", yes, confirmed("15", effective="2017-07-01", until="2019-12-31")),
            row("us-ut", "2020-01-01", "2021-12-31", yes, confirmed("16", effective="2020-01-01", until="2021-12-31")),
            row("us-vt", None, None, confirmed("Yes", citations=outside), {"state": "silent"}),
        ],
        laws=[{"jurisdiction": "us-ut", "id": "2", "citation": "Utah Code § 2", "text": "A minor may marry."}],
    )
