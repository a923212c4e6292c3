import pytest

from lexweave.annotation.exporting import export_gold, export_tags
from lexweave.annotation.importing import import_tags
from lexweave.annotation.models import Judgment
from lexweave.formats.counts import Counts
from lexweave.statutes.importing import import_code
from tests.samples import node, provision, source

PASSAGES = [{"tag": "a", "quote": "Adultery", "pinpoint": "(1)(a)"}, {"tag": "a", "quote": "a ground"}]


@pytest.fixture
def saved(put):
    text = "(1) (a) Adultery is a ground.\n(b) Desertion is a ground."
    import_code([source([node("s1", "c1", text)])])
    return put("s1", ["a"], passages=[{**passage, "pinpoint": "(9)"} for passage in PASSAGES]).json()


def test_a_passage_has_its_pinpoint_in_rows_and_before_the_adjudicator(saved, project, analyst):
    assert saved["passages"] == next(export_tags(project))["passages"] == PASSAGES
    assert [set(passage) for passage in Judgment.objects.get().passages] == [{"tag", "quote"}] * 2
    page = analyst.get(f"{project.get_absolute_url()}adjudication/{provision('s1').pk}/").text
    assert page.count('class="pinpoint"') == 1
    assert f'href="{provision("s1").get_absolute_url()}#p-1-a"' in page


def test_a_passage_of_the_gold_has_its_pinpoint(saved, project):
    import_tags(
        source([{"jurisdiction": "north", "id": "s1", "tags": ["a"], "passages": PASSAGES}]), project.name, gold=True
    )
    assert export_gold(project)[0]["passages"] == PASSAGES


@pytest.mark.parametrize("format", ["jsonl", "csv", "xlsx", "label-studio", "doccano"])
def test_an_export_with_pinpoints_imports_as_unchanged(saved, project, analyst, format):
    content = analyst.api("get", f"projects/{project.pk}/export/", {"format": format}).getvalue()
    counts = import_tags(source(content, "file"), project.name)
    assert counts == Counts(unchanged=1, skipped=counts.skipped)
