"""Reading and changing a survey's protocol."""

from collections.abc import Iterable
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext, gettext_lazy

from lexweave.accounts.models import User
from lexweave.errors import InvalidInput
from lexweave.pages.forms import is_storable
from lexweave.pages.revisions import Shown, require_unchanged
from lexweave.publishing.licences import LICENCES
from lexweave.publishing.models import Protocol
from lexweave.screening.models import Screening
from lexweave.statutes.models import SavedSearch
from lexweave.surveys.cells.history import changing
from lexweave.surveys.editing import current_survey
from lexweave.surveys.models import Survey

MAX_LINE = 300
MAX_PROSE = 50_000
MAX_AUTHORS = 100
LABELS = {
    "title": gettext_lazy("Title of the study"),
    "authors": gettext_lazy("Authors"),
    "publisher": gettext_lazy("Publisher"),
    "abstract": gettext_lazy("Abstract"),
    "scope": gettext_lazy("Scope of the study"),
    "inclusion": gettext_lazy("Inclusion criteria"),
    "exclusion": gettext_lazy("Exclusion criteria"),
    "coding_rules": gettext_lazy("Coding rules"),
    "licence": gettext_lazy("Licence"),
    "valid_through": gettext_lazy("Valid through"),
    "names_coders": gettext_lazy("Publish the coders' login names"),
}
PROSE = ("abstract", "scope", "inclusion", "exclusion", "coding_rules")


def protocol_of(survey: Survey) -> Protocol:
    """An unsaved one if nobody has written any."""
    return Protocol.objects.filter(survey=survey).first() or Protocol(survey_id=survey.pk, title=survey.name)


def protocol_fields(protocol: Protocol) -> dict[str, Any]:
    return {name: getattr(protocol, name) for name in LABELS}


def searches_offered(user: User | None) -> QuerySet[SavedSearch]:
    return SavedSearch.objects.visible_to(user) if user else SavedSearch.objects.filter(is_shared=True)


def searches_of(protocol: Protocol, user: User | None) -> list[SavedSearch]:
    """Those of its search log that this user may see."""
    return list(searches_offered(user).filter(pk__in=protocol.searches.all())) if protocol.pk else []


def hidden_searches(protocol: Protocol, user: User | None) -> list[SavedSearch]:
    return list(protocol.searches.exclude(pk__in=searches_offered(user))) if protocol.pk else []


def screenings_of(protocol: Protocol) -> list[Screening]:
    return list(protocol.screenings.select_related("project")) if protocol.pk else []


def protocol_shown(protocol: Protocol, user: User | None) -> Shown:
    return {
        **{LABELS[name]: value for name, value in protocol_fields(protocol).items()},
        gettext("Saved searches"): [search.name for search in searches_of(protocol, user)],
        gettext("Screenings"): [str(screening) for screening in screenings_of(protocol)],
    }


def save_protocol(
    survey: Survey,
    user: User | None,
    seen: str | None = None,
    searches: Iterable[SavedSearch] | None = None,
    screenings: Iterable[Screening] | None = None,
    **fields: Any,
) -> Protocol:
    """What is not given stays, and so do the private searches that colleagues chose."""
    with changing(survey.pk):
        protocol = protocol_of(current_survey(survey.pk))
        require_unchanged(seen, protocol_shown(protocol, user))
        for name, value in fields.items():
            setattr(protocol, name, value)
        _tidy(protocol)
        _check(protocol)
        protocol.save()
        if searches is not None:
            chosen = searches_offered(user).filter(pk__in=[search.pk for search in searches])
            protocol.searches.set([*chosen, *hidden_searches(protocol, user)])
        if screenings is not None:
            protocol.screenings.set(screenings)
    return protocol


def require_complete(protocol: Protocol) -> None:
    if missing := [str(LABELS[name]) for name in ("authors", "valid_through") if not getattr(protocol, name)]:
        message = gettext("A release needs these in the survey's protocol: {missing}.")
        raise InvalidInput(message.format(missing=", ".join(missing)))


def _tidy(protocol: Protocol) -> None:
    protocol.title = " ".join(protocol.title.split())
    protocol.publisher = " ".join(protocol.publisher.split())
    names = (" ".join(author.split()) for author in protocol.authors)
    protocol.authors = list(dict.fromkeys(name for name in names if name))
    for name in PROSE:
        setattr(protocol, name, getattr(protocol, name).replace("\r\n", "\n").strip())


def _check(protocol: Protocol) -> None:
    if not is_storable(protocol_fields(protocol)):
        raise InvalidInput(gettext("The protocol holds a null character or a broken one."))
    if not protocol.title:
        raise InvalidInput(gettext("Give the study a title."))
    if len(protocol.authors) > MAX_AUTHORS:
        raise InvalidInput(gettext("Name at most {limit} authors.").format(limit=MAX_AUTHORS))
    texts = [("title", protocol.title), ("publisher", protocol.publisher)]
    texts += [("authors", author) for author in protocol.authors]
    texts += [(name, getattr(protocol, name)) for name in PROSE]
    for name, text in texts:
        if len(text) > (limit := MAX_PROSE if name in PROSE else MAX_LINE):
            message = gettext("{field}: at most {limit:,} characters.")
            raise InvalidInput(message.format(field=LABELS[name], limit=limit))
    if protocol.licence and protocol.licence not in LICENCES:
        raise InvalidInput(gettext("The licence is one of {licences}.").format(licences=", ".join(LICENCES)))
    if protocol.valid_through and protocol.valid_through > timezone.localdate():
        raise InvalidInput(gettext("A study cannot be valid through a day that has not come."))
