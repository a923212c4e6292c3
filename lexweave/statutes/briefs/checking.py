"""The statutes that a text cites, each once. The text is confidential, so nothing here stores or logs it."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import date
from typing import NamedTuple

from django.utils import timezone
from django.utils.translation import gettext

from lexweave.errors import InvalidInput
from lexweave.formats.brief_citations import brief_citations
from lexweave.formats.law_mentions import is_only_a_kind
from lexweave.formats.law_names import name_key
from lexweave.statutes.as_of import LawOnDay
from lexweave.statutes.briefs.history import add_history
from lexweave.statutes.briefs.statute import Candidate, CitedStatute
from lexweave.statutes.briefs.unresolved import Coverage, flag_unresolved
from lexweave.statutes.citing import Resolved, resolve
from lexweave.statutes.laws import Law, Laws, citation_of
from lexweave.statutes.lookup import chunks
from lexweave.statutes.models import Jurisdiction, Period, Provision
from lexweave.statutes.numbered import spellings
from lexweave.statutes.timeline import Version, versions_from

MAX_CHARACTERS, MAX_CITATIONS = 500_000, 3000
MOST_CANDIDATES = 12
LONGEST_FORM = 160


class Checked(NamedTuple):
    day: date
    # In the order in which they are first cited.
    statutes: list[CitedStatute]
    # What looks like a citation and was not taken for a statute's, as it is written.
    left_out: list[str]


def check_brief(text: str, as_of: date | None = None, home: Jurisdiction | None = None) -> Checked:
    """`home` has the law that a bare "§ 12" means."""
    # A browser sends each line break as two characters.
    text = text.replace("\r\n", "\n")
    if not text.strip():
        raise InvalidInput(gettext("There is no text to check."))
    if len(text) > MAX_CHARACTERS:
        message = gettext("The text has more than {limit:,} characters. Check it in parts.")
        raise InvalidInput(message.format(limit=MAX_CHARACTERS))
    today, laws = timezone.localdate(), Laws()
    day = as_of or today
    written, others = brief_citations(text, lambda name: bool(laws.named(name)))
    _check_count(written)
    kinds = {cited.start: cited.law for cited in written if is_only_a_kind(cited.law) and not laws.named(cited.law)}
    written = [cited._replace(law="") if cited.start in kinds else cited for cited in written]
    resolved = resolve(written, laws, LawOnDay(day), home)
    _check_count(resolved)

    at_home = [law for law in laws.all if law.code.jurisdiction == home]
    named = {law.code.pk for cited in resolved for law in cited.laws}
    versions = _versions({node.pk for cited in resolved for node in _candidates(cited)[:MOST_CANDIDATES]})
    coverage = Coverage(named | {law.code.pk for law in at_home})
    statutes: dict[object, CitedStatute] = {}
    counted = set()
    for cited in resolved:
        kind = kinds.get(cited.written.start, "")
        form = _as_written(text, cited.written.start, cited.written.end)
        candidates = _fitting(cited, versions, day)
        is_sure = len(candidates) == 1 and _is_law_certain(cited, candidates[0], kind, form, at_home, named)
        provision = candidates[0] if is_sure else None
        bare = cited._replace(written=cited.written._replace(pinpoint="", law=cited.written.law or kind))
        citation = citation_of(provision) if provision else bare._replace(provisions=(), repealed=()).citation
        identity = provision.pk if provision else (name_key(citation), cited.written.number, cited.written.title)
        if identity not in statutes:
            statutes[identity] = CitedStatute(citation, cited.jurisdiction if is_sure or not candidates else None)
            statutes[identity].provision = provision
            if not provision:
                offered = candidates or cited.of_other_days or cited.possible
                statutes[identity].candidates = [Candidate(citation_of(n), n) for n in offered[:MOST_CANDIDATES]]
                is_of_home = not (kind or cited.written.title or cited.written.level == "rule" or len(candidates) == 1)
                where = cited.laws or (at_home if is_of_home else [])
                flag_unresolved(statutes[identity], cited, len(candidates), where, coverage, day)
        statute = statutes[identity]
        if cited.written.pinpoint and cited.written.pinpoint not in statute.pinpoints:
            statute.pinpoints.append(cited.written.pinpoint)
        if (identity, cited.written.start) not in counted:
            counted.add((identity, cited.written.start))
            statute.cited[form] = statute.cited.get(form, 0) + 1
    for statute in statutes.values():
        if statute.provision:
            statute.jurisdiction = statute.provision.jurisdiction.key
            add_history(statute, statute.provision, versions[statute.provision.pk], day, today)
    left_out = dict.fromkeys(_as_written(text, cited.start, cited.end) for cited in others)
    return Checked(day, list(statutes.values()), list(left_out))


def _check_count(citations: Collection[object]) -> None:
    if len(citations) > MAX_CITATIONS:
        message = gettext(
            "The text has more than {limit:,} citations, counting each section of a range. Check it in parts."
        )
        raise InvalidInput(message.format(limit=MAX_CITATIONS))


def _as_written(text: str, start: int, end: int) -> str:
    return " ".join(text[start:end].split())[:LONGEST_FORM]


def _candidates(cited: Resolved) -> Sequence[Provision]:
    return cited.provisions or cited.repealed or cited.of_other_days


def _fitting(cited: Resolved, versions: dict[int, list[Version]], day: date) -> Sequence[Provision]:
    """Where no loaded edition has the number on that day, it means the provision that first appears with it."""
    if not cited.of_other_days:
        return _candidates(cited)
    numbers = spellings(cited.written.number)
    return [
        provision
        for provision in cited.of_other_days[:MOST_CANDIDATES]
        for first in versions[provision.pk][:1]
        if first.begun_by.starts > day and first.wording and first.wording.number in numbers
    ]


def _is_law_certain(
    cited: Resolved, provision: Provision, kind: str, form: str, at_home: Sequence[Law], named: set[int]
) -> bool:
    """That one loaded law happens to have a § 12 does not make it the law that a text means."""
    written = cited.written
    if written.law:
        return True
    # "The Convention" is the one law of a treaty body, whereas "the Act" may be any.
    if kind.lower().endswith(("convention", "treaty", "covenant")):
        return len(at_home) == 1 and provision.level == "article"
    if kind:
        return bool(at_home) and kind == "Code" and not written.number.isalnum()
    if at_home and not written.title:
        return "§" in form or {provision.level, written.level} != {"section", "article"}
    return bool(written.title) or (provision.code_id in named and not written.number.isalnum())


def _versions(pks: Collection[int]) -> dict[int, list[Version]]:
    periods = defaultdict(list)
    latest: dict[int, Provision] = {}
    for chunk in chunks(pks):
        latest |= Provision.objects.in_bulk(chunk)
        found = Period.objects.filter(provision__in=chunk).select_related("wording").order_by("pk")
        for period in found.prefetch_related("begun_by", "ended_by"):
            periods[period.provision_id].append(period)
    return {pk: versions_from(provision, periods[pk]) for pk, provision in latest.items()}
