import pytest

from lexweave.annotation.judging.judgments import save_judgment
from lexweave.statutes.importing import import_code, running
from lexweave.statutes.search import finding
from tests.samples import LAW, node, one_line, provision, source


@pytest.fixture
def found(law, annotator):
    def found(q, person=annotator, **filters):
        rows = person.api("get", "search/", {"q": q, **filters}).json()["results"]
        return [f"{row['provision']['jurisdiction'][0]}{row['provision']['id']}" for row in rows]

    return found


@pytest.mark.parametrize(
    ("q", "expected"),
    [
        ("DIVORCES ground", {"ns1", "ss1"}),
        ('"paid alimony"', {"ss2"}),
        ("“alimony is paid”", {"ns2"}),
        ("custody OR alimony -interests", {"ns2", "ss2"}),
        ("custody of a child", {"ns3", "ss3"}),
        ("交通肇事", {"c1"}),
        ("肇事 fiancé", {"c2"}),
        ("fiance", {"c2"}),
        ("NEAR(a b) heading: * ' \\ & | ) --", set()),
    ],
)
def test_words_phrases_and_chinese(found, q, expected):
    import_code(
        [
            source(
                [
                    node("1", text="犯交通肇事罪的。", jurisdiction="cn"),
                    node("2", text="交通事故，肇事者 Fiancé", jurisdiction="cn"),
                ]
            )
        ]
    )
    assert set(found(q)) == expected


def test_a_heading_ranks_first_even_among_too_many_matches(found, monkeypatch):
    import_code([source([node("s9", "c2", "Other words.", heading="Spouses")])])
    assert found("spouse")[0] == "ns9"
    monkeypatch.setattr(finding, "MAX_RANKED", 1)
    assert found("spouse") == ["ns9"]


def test_filters_by_jurisdiction_and_subtree(found):
    assert found("custody", jurisdiction="south") == ["ss3"]
    assert found("custody OR alimony", within=provision("c1").pk) == ["ns2"]


def test_a_blind_annotator_finds_only_their_own_tags(found, project, annotator, admin, analyst, outsider):
    save_judgment(project, annotator.user, provision("s1"), ["grounds"])
    save_judgment(project, admin.user, provision("s1", "south"), ["grounds", "secret"])
    grounds, secret = (project.tags.get(name=name).pk for name in ("grounds", "secret"))
    assert (found("adultery", tag=grounds), len(found("adultery", analyst, tag=grounds))) == (["ns1"], 2)
    for person, tag in [(annotator, secret), (outsider, grounds)]:
        assert person.api("get", "search/", {"q": "adultery", "tag": tag}).status_code == 404
    assert "secret" not in annotator.get("/search/", {"q": "adultery"}).text


def test_only_the_words_in_force_are_found(found):
    import_code([source([LAW[0], {**LAW[1], "text": "Breakdown."}])], replace=True)
    assert (found("breakdown"), found("adultery"), found("alimony")) == (["ns1"], ["ss1"], ["ss2"])


def test_an_import_that_stops_before_its_index_says_so_and_can_be_finished(found, monkeypatch, cli, annotator):
    monkeypatch.setattr(running, "index_pending", lambda monitor: 0)
    import_code([source([node("s9", "c2", "Adoption.")])])
    assert "Not all of north" in annotator.get("/search/").text
    assert (cli("index"), found("adoption")) == ([{"indexed": 1}], ["ns9"])
    assert (cli("index", "--rebuild"), found("adoption")) == ([{"indexed": 9}], ["ns9"])


def test_a_snippet_marks_the_hit_and_escapes_the_rest(db, annotator):
    import_code([source([node("s", text="filler " * 500 + "<b>the grounds</b> " + "filler " * 500)])])
    page = annotator.get("/search/", {"q": "ground"}).text
    assert '&lt;b&gt;the <mark class="strength-2">grounds</mark>&lt;/b&gt;' in one_line(page)
    assert page.count("filler") < 60


@pytest.mark.parametrize(("q", "cause"), [("-only", "at least one word"), ("法" * 61, "at most 60")])
def test_a_search_past_its_limits_is_refused(law, cli, q, cause):
    assert cause in cli("search", "--", q, fails=True)


@pytest.mark.parametrize(
    ("typed", "key"),
    [
        ("AS 25.05.171", "a"),
        ("Section 25.05.171(b)", "a"),
        ("9 U.S.C. § 10", "t9s"),
        ("刑法第一百三十三条之一", "x"),
        ("刑法:133-1", "x"),
        ("§ 10", None),
        ("age 10", None),
    ],
)
def test_a_citation_jumps_where_it_can_mean_only_one_provision(db, annotator, typed, key):
    rows = [
        node("a", text="Words.", number="25.05.171"),
        node("x", text="文。", number="133-1", code="刑法"),
        node("y", text="文。", number="133-1", code="公司法"),
    ]
    for title in "19":
        rows += [node(f"t{title}", level="title", number=title), node(f"t{title}s", f"t{title}", "Words.", number="10")]
    import_code([source(rows)])
    opened = annotator.get("/search/", {"q": typed}).get("Location")
    assert (opened and opened.partition("#")[0]) == (key and provision(key).get_absolute_url())


def test_results_are_tagged_in_bulk_within_the_project_and_taken_back(project, annotator):
    save_judgment(project, annotator.user, provision("s2"), ["money"])

    def tags():
        return sorted(project.judgments.given().values_list("provision__key", "taggings__tag__name"))

    form = {"project": project.pk, "tag": "found"}
    page = annotator.post("/search/tag/?q=alimony+OR+custody", {**form, "all": ""}, follow=True)
    assert "does not cover 1 others" in page.text
    assert tags() == [("s2", "found"), ("s2", "found"), ("s2", "money"), ("s3", "found")]
    annotator.post("/search/tag/undo/?q=alimony")
    annotator.post("/search/tag/?q=adultery", {**form, "provisions": [provision("s1").pk]})
    assert tags() == [("s1", "found"), ("s2", "money")]
