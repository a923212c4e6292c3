"""The short names that a text defines: Federal Arbitration Act ("FAA"), 《…的规定》（以下简称《证据规定》）."""

import re
from collections import defaultdict

from lexweave.formats.citations import TITLE
from lexweave.formats.law_mentions import is_only_a_kind, name_before
from lexweave.formats.law_names import name_key
from lexweave.formats.written_citation import IsName

_ENGLISH = re.compile(r"""\s\((?:hereinafter,?\s)?(?:the\s)?["“](?:the\s)?(?P<short>[A-Z][^"“”()]{1,40})["”]\)""")
_CHINESE = re.compile(
    rf"{TITLE}\s?[（(](?:以下|下)?[简统]?称为?[：:]?[《“]?(?P<short>[^《》“”（）()]{{2,30}})[》”]?[）)]"
)


def short_names(text: str, is_name: IsName) -> dict[str, str]:
    """The full names, by the `name_key` of the short ones. One that is defined in two ways is left out."""
    defined = defaultdict(set)
    for found in _CHINESE.finditer(text):
        defined[name_key(found["short"])].add(found["title"])
    for found in _ENGLISH.finditer(text):
        full = name_before(text, 0, found.start(), is_name)
        # "The Convention" may be loaded under another name than the text gives it.
        if full.law and (full.is_known or not is_only_a_kind(found["short"])):
            defined[name_key(found["short"])].add(full.law)
    return {short: names.pop() for short, names in defined.items() if short and len(names) == 1}
