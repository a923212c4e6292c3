"""What an Akoma Ntoso document is called."""

import re
from collections.abc import Iterator

from lexweave.formats.codes.documents import Findings
from lexweave.formats.codes.markup import Dialect, Element, line_of, name_of

_IDENTIFIER = re.compile(r"\w+://|/|urn:|eli/|ecli:", re.IGNORECASE)
_KINDS_OF_IDENTIFIER = ("eli", "urn", "uri", "url", "celex", "ecli", "uuid")
# A title in one of these is a signer's, or another document's.
_NOT_ITS_TITLE = {"conclusions", "signature", "attachments", "components", "component", "quotedStructure", "mod"}


def act_name(act: Element, dialect: Dialect) -> str:
    return next(filter(None, _names(act, dialect)), "")


def _names(act: Element, dialect: Dialect) -> Iterator[str]:
    """The best first."""
    for alias in act.iterfind("{*}meta/{*}identification/{*}FRBRWork/{*}FRBRalias"):
        value, kind = alias.get("value", ""), alias.get("name", "").lower()
        if not _IDENTIFIER.match(value) and kind.partition(":")[0] not in _KINDS_OF_IDENTIFIER:
            yield value
    for path in (".//{*}shortTitle", ".//{*}docTitle", "{*}meta/{*}proprietary/{*}title", "{*}preface//{*}longTitle"):
        for title in act.iterfind(path):
            if _NOT_ITS_TITLE.isdisjoint(map(name_of, title.iterancestors())):
                yield line_of(title, dialect, Findings())
    # Luxembourg's own metadata.
    for fact in act.iterfind("{*}meta//{*}jolux"):
        if "title" in fact.attrib.values():
            yield line_of(fact, dialect, Findings())
