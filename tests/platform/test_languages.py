import re

import polib
import pytest
from django.conf import settings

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
        assert slots(entry.msgstr or entry.msgstr_plural[0]) == [slot for slot in wanted if slot != '"'], entry.msgid
    compiled = polib.mofile(str(path.with_suffix(".mo")))
    assert {own.msgstr for own in compiled} == {own.msgstr for own in catalog}, "run `make messages`"


def test_the_browsers_language_is_used_until_one_is_chosen(annotator):
    assert '<html lang="zh-hans"' in annotator.get("/", headers=CHINESE).text
    assert "仅限管理员" in annotator.get("/users/", headers=CHINESE).text
    assert annotator.post("/language/", {"language": "en", "next": "//example.org/"}).url == "/"
    assert '<html lang="en"' in annotator.get("/", headers=CHINESE).text
