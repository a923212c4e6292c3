"""Evidence that is given as lawyers cite it, within the jurisdiction of its answer."""

import re
from collections.abc import Iterator

from django.utils.translation import gettext

from lexweave.errors import InvalidInput
from lexweave.statutes.citing import Resolved, citations_in_text
from lexweave.statutes.models import Jurisdiction

# All that may stand around citations. Anything else may be a citation that was not understood.
_FILLER = re.compile(r"(?:[\W_]|see|also|and|依照|根据|以?及|和|[之的]规定)*", re.IGNORECASE)


def ids_cited(text: str, jurisdiction: Jurisdiction) -> list[str]:
    """Every citation in it must mean one provision in force there."""
    resolved = citations_in_text(text, [jurisdiction])
    if not resolved or not all(map(_FILLER.fullmatch, _around(text, resolved))):
        refusal = gettext("{jurisdiction} has no provision {missing!r}.")
        raise InvalidInput(refusal.format(jurisdiction=jurisdiction, missing=text))
    return list(dict.fromkeys(_id(cited, text, jurisdiction) for cited in resolved))


def id_and_pinpoint(text: str, jurisdiction: Jurisdiction) -> tuple[str, str]:
    """For an id, or for the citation of one provision, such as "AS 25.24.150(c)(2)"."""
    if not text or jurisdiction.provisions.filter(key=text).exists():
        return text, ""
    ids, resolved = ids_cited(text, jurisdiction), citations_in_text(text, [jurisdiction])
    if len(resolved) > 1:
        raise InvalidInput(gettext("{text!r} has several citations. Give each by itself.").format(text=text))
    return ids[0], resolved[0].written.pinpoint.strip()


def law_not_loaded(law: str, jurisdiction: Jurisdiction) -> str:
    return gettext("{law} is not loaded in {jurisdiction}.").format(law=law, jurisdiction=jurisdiction)


def _around(text: str, resolved: list[Resolved]) -> Iterator[str]:
    done = 0
    for cited in resolved:
        yield text[done : cited.written.start]
        done = cited.written.end
    yield text[done:]


def _id(cited: Resolved, text: str, jurisdiction: Jurisdiction) -> str:
    if cited.provision:
        return cited.provision.key
    if cited.missing:
        refusal = gettext("{jurisdiction} has no provision {missing!r}.")
        cause = law_not_loaded(cited.missing, jurisdiction)
        raise InvalidInput(f"{refusal.format(jurisdiction=jurisdiction, missing=text)} {cause}")
    if cited.provisions:
        refusal = gettext("{citation} is ambiguous in {jurisdiction}. Name its law, or give one of the ids {ids}.")
        ids = ", ".join(provision.key for provision in cited.provisions[:5])
        raise InvalidInput(refusal.format(citation=cited.citation, jurisdiction=jurisdiction, ids=ids))
    refusal = gettext("{title} is not a provision in force in {jurisdiction}.")
    raise InvalidInput(refusal.format(title=cited.citation, jurisdiction=jurisdiction))
