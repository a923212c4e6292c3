import re

import polib
import pytest
from django.conf import settings
from django.utils import translation

from lexweave.jobs.models import Job
from lexweave.pages.translating import translated

CATALOGS = sorted(settings.LOCALE_PATHS[0].glob("*/*/*.po"))
CHINESE = {"Accept-Language": "zh-CN"}


def slots(message):
    return sorted(re.findall(r"%\(\w+\)s|\{\w+[^{}]*\}|<[^<>]+>|\"", message))


@pytest.mark.parametrize("path", CATALOGS, ids=lambda path: path.name)
def test_every_text_is_translated_with_its_values_and_markup_and_compiled(path):
    catalog = polib.pofile(path)
    for entry in catalog:
        assert entry.translated(), entry.msgid
        wanted = slots(entry.msgid_plural or entry.msgid)
        # A straight quotation mark would end the attribute that a text may stand in.
        given = slots(entry.msgstr or entry.msgstr_plural[0])
        # What is stored is always escaped, and may show JSON.
        given = [slot for slot in given if slot != '"' or path.stem != "stored"]
        assert given == [slot for slot in wanted if slot != '"'], entry.msgid
    compiled = polib.mofile(str(path.with_suffix(".mo")))
    assert {entry.msgstr for entry in compiled} == {entry.msgstr for entry in catalog}, "run `make messages`"


def test_the_browsers_language_is_used_until_one_is_chosen(annotator):
    assert '<html lang="zh-hans"' in annotator.get("/", headers=CHINESE).text
    assert "仅限管理员" in annotator.get("/users/", headers=CHINESE).text
    assert annotator.post("/language/", {"language": "en", "next": "//example.org/"}).url == "/"
    assert '<html lang="en"' in annotator.get("/", headers=CHINESE).text


@pytest.mark.parametrize(
    ("message", "chinese"),
    [
        ("Import cases: {0}.csv", "导入案件: {0}.csv"),
        ('a.csv, line 3: "fact" is missing.', "a.csv, line 3: 缺少“fact”。"),
        (
            "Provisions with suggestions: 1,200. Provisions to which nothing applies: 3.",
            "有建议的条文：1,200。 没有标签适用的条文：3。",
        ),
        (
            "a.pdf: the PDF has 9 pages, and the limit is 5; import it in parts.",
            "a.pdf：PDF 有 9 页，上限为 5 页；请分批导入。",
        ),
        ("Leaving out Utah", "正在留出 Utah"),
        ("Nothing that the catalog has: at all.", "Nothing that the catalog has: at all."),
    ],
)
def test_a_stored_message_is_translated_with_its_values(message, chinese):
    assert translated(message) == message
    with translation.override("zh-hans"):
        assert translated(message) == chinese


def test_a_jobs_title_log_and_error_follow_the_reader(admin):
    job = Job.objects.create(title="Import code: <b>.pdf", status="failed", error="<b>.pdf: the PDF has no text.")
    job.log.create(text="Counting words")
    page = admin.get(job.get_absolute_url(), headers=CHINESE).text
    assert all(text in page for text in ("导入法典：&lt;b&gt;.pdf", "PDF 中没有文字", "正在统计词语"))
    assert "the PDF has no text" in admin.get(job.get_absolute_url()).text
