"""A cited provision's text on the day, and what has become of it since."""

import re
from collections.abc import Sequence
from datetime import date

from django.urls import reverse
from django.utils.translation import gettext

from lexweave.ml.text.spacing import reads_alike
from lexweave.statutes.briefs.statute import CitedStatute, Kind
from lexweave.statutes.cited_subsections import Outline, fragment_of
from lexweave.statutes.models import Change, Provision, Wording
from lexweave.statutes.timeline import Version, version_on

# Many publishers keep the number of a repealed section, with a word in place of its text.
_REPEAL_IN_HEADING = re.compile(r"[(\[]repealed\b[^()]*[)\]]\.?$|^repealed\b", re.IGNORECASE)
_REPEAL_AS_TEXT = re.compile(r"\W*(?:repealed\b|(?:删去|已?删除|已?废止)\W*$)", re.IGNORECASE)
LONGEST_REPEAL_NOTE = 300


def add_history(
    statute: CitedStatute, provision: Provision, versions: Sequence[Version], day: date, today: date
) -> None:
    then, now = version_on(versions, day), version_on(versions, max(day, today))
    statute.url = reverse("provision", args=[provision.pk])
    if then is None:
        _flag_unknown(statute, versions, now)
        return
    statute.url = provision.get_absolute_url() + fragment_of(next(iter(statute.pinpoints), ""))
    old = _law_of(then)
    later = [version for version in versions if day < version.begun_by.starts <= today]
    if old is None:
        # The first loaded edition may already print it as repealed.
        message = gettext("It was no longer law on that day. The loaded editions show it as repealed from {since}.")
        statute.flag(Kind.REPEALED_THEN, message, since=then.begun_by.since)
    else:
        _add_text(statute, old)
        if now and later:
            _flag_changes(statute, old, now, later)
            if statute.flags:
                statute.redline_url = reverse("timeline", args=[provision.pk], query={"start": day, "end": today})
    _flag_doubt(statute, then, day)


def _law_of(version: Version) -> Wording | None:
    wording = version.wording
    if wording and len(wording.text) <= LONGEST_REPEAL_NOTE:
        return None if _REPEAL_IN_HEADING.search(wording.heading) or _REPEAL_AS_TEXT.match(wording.text) else wording
    return wording


def _flag_unknown(statute: CitedStatute, versions: Sequence[Version], now: Version | None) -> None:
    since = versions[0].begun_by.since
    if versions[0].change == Change.ADDED:
        message = gettext("The loaded edition of that day does not have it. It is in force from {since}.")
        statute.flag(Kind.NOT_YET_IN_FORCE, message, since=since)
    else:
        message = gettext("No loaded edition is as old as that day. The earliest that has it is from {since}.")
        statute.flag(Kind.TEXT_UNKNOWN, message, since=since)
    if now and _law_of(now) is None:
        statute.flag(Kind.REPEALED_SINCE, gettext("It is repealed from {since}."), since=now.begun_by.since)


def _add_text(statute: CitedStatute, wording: Wording) -> None:
    statute.text, statute.heading = wording.text, wording.heading
    if not statute.pinpoints:
        return
    outline = Outline(wording.text)
    statute.subsections = list(dict.fromkeys(found for cited in statute.pinpoints for found in outline.cited(cited)))
    if lacking := [path for path, span in statute.subsections if span is None]:
        statute.flag(Kind.NO_SUCH_PINPOINT, gettext("Its text of that day has no {paths}."), paths=", ".join(lacking))


def _flag_changes(statute: CitedStatute, old: Wording, now: Version, later: Sequence[Version]) -> None:
    if (new := _law_of(now)) is None:
        statute.flag(Kind.REPEALED_SINCE, gettext("It is repealed from {since}."), since=now.begun_by.since)
        return
    if new.number != old.number:
        statute.number_today = new.number
        statute.flag(Kind.RENUMBERED_SINCE, gettext("Today it is {designation}."), designation=new.designation)
    amending = [version for version in later if not (version.wording and _says_the_same(old, version.wording))]
    if not amending:
        return
    if _says_the_same(old, new):
        message = gettext("It was changed from {since}, and has its earlier words again.")
        statute.flag(Kind.AMENDED_SINCE, message, since=amending[0].begun_by.since)
        return
    message = gettext("It is amended from {since}.")
    if passages := statute.passages:
        outline = Outline(new.text)
        spans = dict(found for cited in statute.pinpoints for found in outline.cited(cited))
        words_today = {path: new.text[slice(*span)] for path, span in spans.items() if span}
        statute.changed = [path for path, words in passages if not reads_alike(words, words_today.get(path, ""))]
        if statute.changed:
            message = gettext("It is amended from {since}, and the cited {paths} changed.")
        else:
            message = gettext("It is amended from {since}, but not in the cited {paths}.")
    paths = ", ".join(statute.changed or [path for path, _ in passages])
    statute.flag(Kind.AMENDED_SINCE, message, since=amending[0].begun_by.since, paths=paths)


def _says_the_same(old: Wording, new: Wording) -> bool:
    return reads_alike(old.text, new.text) and reads_alike(old.heading, new.heading)


def _flag_doubt(statute: CitedStatute, then: Version, day: date) -> None:
    if not then.begun_by.is_dated:
        statute.flag(Kind.DATE_APPROXIMATE, gettext("This edition has no date, so it may not be the law of that day."))
    elif then.begun_by.is_uncertain_on(day):
        message = gettext("This edition is from {since}, so it may not have been in force yet on that day.")
        statute.flag(Kind.DATE_APPROXIMATE, message, since=then.begun_by.since)
    elif then.ended_by and not then.ended_by.is_dated:
        message = gettext("The next edition has no date, so it may have been in force already on that day.")
        statute.flag(Kind.DATE_APPROXIMATE, message)
