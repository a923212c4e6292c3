"""What an Akoma Ntoso document says of its own date and of its provisions' past."""

import re
from collections import defaultdict

from lexweave.formats.codes.markup import Element, name_of, plain_words, words_at
from lexweave.formats.source_credits import is_credit

# Publishers name their dates freely. These names are for the day from which one version applies.
_VERSION = re.compile(r"(?<!end)applicab|consolidat|version|valid_?from", re.IGNORECASE)
_MODIFICATIONS = {"insertion": "Inserted", "repeal": "Repealed", "renumbering": "Renumbered"}


def expression_date(act: Element) -> str:
    """An expression may also repeat the dates of the work, such as its first entry into force."""
    dates = _dates(act, "FRBRExpression")
    addresses = (uri.get("value", "") for uri in act.iterfind("{*}meta/{*}identification/{*}FRBRExpression/{*}FRBRuri"))
    in_address = re.findall(r"@(\d{4}-\d\d-\d\d)", " ".join(addresses))
    of_version = [day for name, day in dates if _VERSION.search(name)]
    return next(iter([*of_version, *in_address, *(day for _, day in dates)]), "")


def is_day_of_conversion(act: Element, day: str) -> bool:
    """A converter that does not know the version's date gives the expression the day on which it ran."""
    stated = [other for name, other in _dates(act, "FRBRExpression") if _VERSION.search(name)]
    stated += [other for _, other in _dates(act, "FRBRWork")]
    generated = [other for name, other in _dates(act, "FRBRManifestation") if name.lower() == "generation"]
    return day in generated and day not in stated


def _dates(act: Element, level: str) -> list[tuple[str, str]]:
    dates = act.iterfind(f"{{*}}meta/{{*}}identification/{{*}}{level}/{{*}}FRBRdate")
    return [(date.get("name", ""), date.get("date", "")[:10]) for date in dates]


def local_id(element: Element) -> str:
    return element.get("eId") or element.get("id", "")


class Notes:
    def __init__(self, act: Element) -> None:
        self._endnotes = {local_id(note): note for note in act.iterfind("{*}meta/{*}notes/{*}note")}
        self._modifications = _modifications(act)

    def history(self, element: Element) -> list[str]:
        """The history that an element is, points to, or is the subject of."""
        name = name_of(element)
        if element.get("name") == "sourceCredit" or (name == "note" and element.get("type") == "history"):
            return [plain_words(element)]
        if name not in ("note", "authorialNote", "remark", "noteRef"):
            return [_in_subsection(element, note) for note in self._modifications.get(local_id(element), [])]
        note = self._endnotes.get(element.get("href", "").lstrip("#"), element)
        words = plain_words(note)
        return [_in_subsection(element, words)] if is_credit(words) else []


def _in_subsection(element: Element, note: str) -> str:
    """Apart from the text, "Repealed by…" would seem to be said of the whole section."""
    for holder in (element, *element.iterancestors()):
        if name_of(holder) in ("section", "article", "rule"):
            break
        if name_of(holder) in ("subsection", "paragraph", "subparagraph", "point", "item", "clause", "alinea"):
            number = re.search(r"\w{1,5}", holder.findtext("{*}num") or words_at(holder, "num"))
            return f"({number[0]}) {note}" if number else f"Paragraph: {note}"
    return note


def _modifications(act: Element) -> dict[str, list[str]]:
    """By the id of the element that another act changed."""
    names = {f"#{local_id(ref)}": ref.get("showAs", "") for ref in act.iterfind("{*}meta/{*}references/{*}passiveRef")}
    days = {event.get("source"): event.get("date") for event in act.iterfind("{*}meta/{*}lifecycle/{*}eventRef")}
    notes = defaultdict(list)
    for change in act.iterfind("{*}meta/{*}analysis/{*}passiveModifications/{*}textualMod"):
        verb = _MODIFICATIONS.get(change.get("type", ""), "Amended")
        for source in (element.get("href", "") for element in change.iterfind("{*}source")):
            law = ", ".join(filter(None, [names.get(source) or source, days.get(source)]))
            for destination in change.iterfind("{*}destination"):
                notes[re.split("[#~]", destination.get("href", ""))[-1]].append(f"{verb} by {law}")
    notes.pop("", None)
    return notes
