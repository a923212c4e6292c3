"""From a citation that someone typed to the provisions that it may mean."""

import re
from collections.abc import Mapping, Sequence
from datetime import date
from typing import NamedTuple

from lexweave.statutes.as_of import day_in_force, law_on
from lexweave.statutes.cited_subsections import fragment_of
from lexweave.statutes.citing import Resolved, citations_in_text
from lexweave.statutes.labels import resolve_labels
from lexweave.statutes.models import Jurisdiction, Provision
from lexweave.statutes.search.tokens import has_connector

MOST_MEANT = 200


class Found(NamedTuple):
    provisions: Sequence[Provision] = ()
    # The laws named that are not loaded, and the citations of loaded laws that have no such provision.
    missing: Sequence[str] = ()
    absent: Sequence[str] = ()
    # With the number, in laws that may be a missing one under another name. They are offered, and never opened.
    possible: Sequence[Provision] = ()
    # Cited by a number that no provision in force has.
    repealed: Sequence[Provision] = ()
    # As written, by the primary key of the provision.
    pinpoints: Mapping[int, str] = {}

    def address_of(self, provision: Provision) -> str:
        return provision.get_absolute_url() + fragment_of(self.pinpoints.get(provision.pk, ""))


def look_up(typed: str, jurisdictions: Sequence[Jurisdiction] = (), as_of: date | None = None) -> Found:
    typed, law = typed.strip(), law_on(day_in_force(as_of, jurisdictions))
    labels = resolve_labels([typed.replace("：", ":")], day=law.day if law else None, exact=True).values()
    labelled = [cited.provision for cited in labels if cited.was_in_force or not law]
    labelled = law.reword(labelled) if law else labelled
    if labelled := [found for found in labelled if not jurisdictions or found.jurisdiction in jurisdictions]:
        in_force = [provision for provision in labelled if not provision.repealed]
        return Found(in_force, repealed=() if in_force else labelled)
    # Quotation marks ask for a search, and so does a connector.
    resolved = [] if re.search('["“”]', typed) or has_connector(typed) else citations_in_text(typed, jurisdictions, law)
    if not resolved or not _is_citation(typed, resolved):
        return Found()
    absent = [cited for cited in resolved if cited.written.law and not (cited.provisions or cited.repealed)]
    return Found(
        list(dict.fromkeys(provision for cited in resolved for provision in cited.provisions))[:MOST_MEANT],
        list(dict.fromkeys(cited.missing for cited in resolved if cited.missing and _is_surely_law(cited))),
        [cited.citation for cited in absent if not cited.missing],
        list(dict.fromkeys(provision for cited in resolved for provision in cited.possible))[:MOST_MEANT],
        list(dict.fromkeys(provision for cited in resolved for provision in cited.repealed))[:MOST_MEANT],
        {node.pk: cited.written.pinpoint for cited in resolved[::-1] for node in cited.provisions or cited.repealed},
    )


def _is_citation(typed: str, resolved: Sequence[Resolved]) -> bool:
    """Words after a bare number are a search. After a citation that names its law, they are its heading."""
    first, last = resolved[0].written, resolved[-1].written
    if re.search(r"\bOR\b(?! [RS])| -[^\W\d]", typed):
        return False
    return bool(first.law) or not re.search(r"\w", typed[last.end :])


def _is_surely_law(cited: Resolved) -> bool:
    """In "blood alcohol 0.08", no law is missing."""
    return not cited.written.law.islower() or cited.jurisdiction is not None
