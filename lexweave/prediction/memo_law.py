"""What a memo, a page or an answer may say of a statute's text on the day of the case."""

from dataclasses import dataclass
from datetime import date

from django.utils.translation import gettext

from lexweave.statutes.labels import Cited


@dataclass(frozen=True)
class LawOnTheDay:
    statement: str
    # The loaded editions show that `text` was law at the time of the case.
    is_certain: bool = False
    # Empty where it is known to be the wrong law, or there is none.
    text: str = ""


def law_on_the_day(cited: Cited | None, is_absent: bool, year: int | None, day: date | None) -> LawOnTheDay:
    if cited is None and is_absent:
        return LawOnTheDay(gettext("No loaded edition of this law has this number, so no text is given."))
    if cited is None:
        return LawOnTheDay(gettext("This law is not loaded, so no text is given. Check that it was in force."))
    if not cited.was_in_force:
        return LawOnTheDay(_why_not_in_force(cited, str(day or year or "")))
    if not (text := cited.wording.text):
        return LawOnTheDay(gettext("The loaded edition has a heading under this number, and no text of its own."))
    if year is None:
        told = gettext("No date was given for the case. This is the current text as loaded; another may have applied.")
        return LawOnTheDay(told, text=text)
    if doubt := doubt_about_text(cited, year, day):
        return LawOnTheDay(doubt, text=text)
    if day:
        told = gettext("Text in force on {time}, according to the loaded editions:")
    else:
        told = gettext("Text in force throughout {time}, according to the loaded editions:")
    return LawOnTheDay(told.format(time=day or year), True, text)


def doubt_about_text(cited: Cited | None, year: int | None, day: date | None) -> str:
    """Why the text may not be that of the case's time. Empty also without a time, or if it was no law then."""
    year = day.year if day else year
    if not (cited and cited.was_in_force and year and date.min.year <= year <= date.max.year):
        return ""
    return _doubt(cited, year, day).format(time=day or year, since=cited.edition.since)


def _why_not_in_force(cited: Cited, time: str) -> str:
    if cited.came_later:
        reason = gettext("It became law only later, from {since}.").format(since=cited.edition.since)
    elif cited.provision.repealed and cited.repealed_in:
        reason = gettext("It was repealed, with effect from {since}.").format(since=cited.repealed_in.since)
    elif cited.provision.repealed:
        reason = gettext("It was repealed.")
    else:
        reason = gettext("The provision that once had this number had another.")
    if time:
        return gettext("Not in force at the time of the case ({time}), so no text is given. {reason}").format(
            time=time, reason=reason
        )
    return gettext("Not in force today, and no date was given for the case, so no text is given. {reason}").format(
        reason=reason
    )


def _doubt(cited: Cited, year: int, day: date | None) -> str:
    """Why this text may not be that of the case's time, with blanks for `time` and `since`. Empty if it is."""
    edition, repeal = cited.edition, cited.repealed_in
    first_day = day or date(year, 1, 1)
    if cited.is_before_editions:
        return gettext(
            "The text in force at the time of the case ({time}) is not loaded. What follows is a later text, "
            "from {since}. The words may have been different then, or the number may have meant another provision."
        )
    if not edition.is_dated:
        return gettext("The loaded edition has no date, so it is not known whether this text was in force ({time}).")
    if cited.editions_differ:
        return gettext(
            "The loaded editions differ here, and the time of the case ({time}) does not decide between them."
        )
    if edition.is_uncertain_on(first_day) or edition.starts > first_day:
        return gettext("This text took effect in the year of the case, from {since}, and so perhaps after the case.")
    if repeal and (repeal.is_uncertain_on(first_day) or (not day and repeal.starts.year == year)):
        return gettext("This text may have been repealed before the case ({time}); the known dates do not decide it.")
    return ""
