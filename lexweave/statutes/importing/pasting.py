"""Adding one provision by pasting it. It becomes a row, which is imported like any other."""

import re
from dataclasses import asdict, dataclass
from typing import Any

from django.db.models import Exists, OuterRef
from django.utils.translation import gettext

from lexweave.accounts.models import User, name_key
from lexweave.errors import Conflict, InvalidInput
from lexweave.formats.codes.reading import Reading
from lexweave.formats.days import read_day
from lexweave.formats.law_names import codes_named, is_chinese
from lexweave.formats.provisions import ProvisionRow, provision_from
from lexweave.formats.record import Record, clean_name
from lexweave.formats.typed_citations import read_citations
from lexweave.jobs.kinds import Outcome
from lexweave.jobs.launching import JobSpec
from lexweave.jobs.models import Job
from lexweave.jobs.monitor import AfterCommit, JobMonitor
from lexweave.statutes.importing.pasted import PASTED
from lexweave.statutes.importing.preparing import plan_import
from lexweave.statutes.importing.running import store
from lexweave.statutes.indexing import index_pending
from lexweave.statutes.laws import Laws, citation_of
from lexweave.statutes.lookup import jurisdictions_by_name
from lexweave.statutes.models import Code, Jurisdiction, Provision, Replacing
from lexweave.statutes.numbered import spellings
from lexweave.statutes.referring import is_citable

KIND = "paste-provision"
MAX_PASTED_LENGTH = 500_000
_PLAIN_NUMBER = re.compile(r"\w{0,4}\d[\w.:/-]*")


class AlreadyLoaded(Conflict):
    def __init__(self, provision: Provision) -> None:
        self.provision = provision
        message = gettext("{citation} is loaded already. Say that the pasted text is to replace its wording.")
        super().__init__(message.format(citation=citation_of(provision)))


@dataclass(frozen=True)
class Paste:
    jurisdiction: str
    citation: str
    text: str
    # Where the text is from.
    origin: str
    code: str = ""
    heading: str = ""
    effective: str = ""
    # Whether it may become the new wording of a loaded provision.
    replace: bool = False


def paste_order(paste: Paste) -> JobSpec:
    """Whatever the job would refuse is refused here first, while the text is still in its form."""
    rows_of(paste)
    return JobSpec(KIND, f"Paste a provision: {paste.citation}", {"paste": asdict(paste)})


def run_job(job: Job, monitor: JobMonitor) -> Outcome:
    paste = Paste(**job.params["paste"])
    rows = rows_of(paste, job.created_by)
    prepared = plan_import(Reading(rows), Replacing.NOTHING, read_day(paste.effective) if paste.effective else None)
    (plan,) = prepared.plans
    for edition in plan.new_editions:
        edition.pasted_by = job.created_by
    provision = plan.provisions.get(rows[-1].id)
    counts, url = store(prepared, monitor)
    index_pending(AfterCommit(monitor, 0.5, 1))
    result: dict[str, Any] = counts.as_row() | {"provision": provision and provision.pk}
    if provision:
        url = Provision(pk=provision.pk).get_absolute_url()
    return Outcome(result, f"Provisions: {counts}.", url)


def rows_of(paste: Paste, user: User | None = None) -> list[ProvisionRow]:
    """The provision's, after that of its title if it is cited by one that is not loaded."""
    text = "\n".join(line.rstrip() for line in paste.text.splitlines() if line.strip())
    if not text or len(text) > MAX_PASTED_LENGTH:
        raise InvalidInput(
            gettext("The text must have between 1 and {most:,} characters.").format(most=MAX_PASTED_LENGTH)
        )
    name = clean_name(paste.jurisdiction, "jurisdiction")
    if jurisdiction := _jurisdiction_meant(name):
        name = jurisdiction.key
    law, title, level, number = _read_citation(paste.citation, jurisdiction)
    code = _code_meant(paste.code, law, jurisdiction)
    title_level = next((known.title_level for known in codes_named(law or code)), "title")
    loaded = Provision.objects.filter(jurisdiction=jurisdiction, code__name=code).opened(1)
    source = f"{clean_name(paste.origin, 'origin')} (pasted by {user})"

    def row(**values: str) -> ProvisionRow:
        return provision_from(Record(paste.citation, values), source, name, code, "")

    numbered = [provision for provision in loaded.filter(number__in=spellings(number)) if is_citable(provision)]
    if title:
        numbered = [provision for provision in numbered if _lies_in(provision, title_level, title)]
    if len(numbered) > 1:
        raise InvalidInput(gettext("Several loaded provisions have this number. Cite it with its title."))
    if numbered:
        amended = row(id=numbered[0].key, text=text, **({"heading": paste.heading} if paste.heading else {}))
        is_same = (numbered[0].text, numbered[0].heading) == (text, paste.heading or numbered[0].heading)
        # A job that lost its worker finds its own work stored.
        if not (paste.replace or (user and is_same and numbered[0].edition.pasted_by == user)):
            raise AlreadyLoaded(numbered[0])
        return [amended]
    rows, scope = [], code or name
    parent = next(iter(loaded.filter(level="code", depth=0).values_list("key", flat=True)[:1]), "")
    if title:
        scope += f"/{title_level}-{title}"
        if division := loaded.filter(level=title_level, number=title).order_by("depth").first():
            parent = division.key
        else:
            rows.append(row(id=scope + PASTED, parent=parent, level=title_level, number=title, heading="", text=""))
            parent = rows[0].id
    key = f"{scope}/{level}-{number}{PASTED}"
    return [*rows, row(id=key, parent=parent, level=level, number=number, heading=paste.heading, text=text)]


def _jurisdiction_meant(name: str) -> Jurisdiction | None:
    """By its key, or by the name that the pages show for it."""
    loaded = jurisdictions_by_name()
    if name_key(name) in loaded:
        return loaded[name_key(name)]
    named = [known for known in loaded.values() if name_key(name) in (name_key(known.name), name_key(str(known)))]
    if len(named) > 1:
        refusal = gettext("Several jurisdictions have this name. Give one of these: {keys}.")
        raise InvalidInput(refusal.format(keys=", ".join(known.key for known in named)))
    return named[0] if named else None


def _read_citation(citation: str, jurisdiction: Jurisdiction | None) -> tuple[str, str, str, str]:
    """The law's name, the title, the level and the number."""
    citation = clean_name(citation, "citation")
    if _PLAIN_NUMBER.fullmatch(citation) and not is_chinese(citation):
        return "", "", "section", citation
    laws = Laws([jurisdiction]) if jurisdiction else None
    written = read_citations(citation, lambda name: bool(laws and laws.named(name)))
    if len(written) != 1 or written[0].last or written[0].pinpoint:
        raise InvalidInput(gettext("Give the number or the citation of one whole section, such as 42 U.S.C. § 1983."))
    (cited,) = written
    return cited.law, cited.title, "条" if is_chinese(citation) else cited.level, cited.number


def _code_meant(given: str, cited: str, jurisdiction: Jurisdiction | None) -> str:
    """The loaded code that goes by that name, if there is one."""
    name = " ".join(given.split()) or cited
    # A code is left empty when its one pasted provision has gone over to the publisher's.
    codes = Code.objects.filter(Exists(Provision.objects.filter(code=OuterRef("pk"))), jurisdiction=jurisdiction)
    loaded = list(codes.values_list("name", flat=True))
    if not name:
        if len(loaded) > 1:
            raise InvalidInput(gettext("This jurisdiction has several codes. Name the one that is meant."))
        return loaded[0] if loaded else ""
    if name in loaded:
        return name
    named = {law.code.name for law in Laws([jurisdiction]).named(name)}.intersection(loaded) if jurisdiction else set()
    if len(named) == 1:
        return named.pop()
    known = [] if given else codes_named(name)
    return known[0].name if len(known) == 1 else name


def _lies_in(provision: Provision, level: str, number: str) -> bool:
    """A code that was loaded without its titles may hold that one."""
    titles = {above.number for above in provision.ancestors() if above.level == level}
    return not titles or number in titles
