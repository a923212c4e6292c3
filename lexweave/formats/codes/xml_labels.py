"""The level and the number in a label that XML gives apart from its heading, such as "PART II" or "Erster Teil"."""

import re

_LEVELS = {
    **{name: name for name in ("part", "subpart", "title", "chapter", "division", "subdivision", "article", "rule")},
    **{name: name for name in ("schedule", "annex", "appendix", "form", "section", "regulation")},
    # German divisions keep their names, since a Titel lies far below the titles by which American law is cited.
    **{name: name for name in ("buch", "teil", "kapitel", "abschnitt", "unterabschnitt", "titel", "untertitel")},
    **{"partie": "part", "titre": "title", "chapitre": "chapter", "sous-section": "subdivision", "annexe": "schedule"},
    **{
        "formule": "form",
        "formulaire": "form",
        "art": "article",
        "artikel": "article",
        "§": "section",
        "§§": "section",
    },
    **{"anlage": "annex", "anhang": "annex", "rhan": "part", "pennod": "chapter", "atodlen": "schedule"},
}
_GERMAN_ORDINALS = (
    *("erst", "zweit", "dritt", "viert", "fünft", "sechst", "siebt", "acht", "neunt", "zehnt", "elft", "zwölft"),
    *("dreizehnt", "vierzehnt", "fünfzehnt", "sechzehnt", "siebzehnt", "achtzehnt", "neunzehnt", "zwanzigst"),
)


def designation(label: str, default_level: str) -> tuple[str, str]:
    """The level's name may come first or last. A label without one is all number."""
    words = re.sub(r"^(§+)", r"\1 ", label.strip("[]“” ")).split()
    for index in (0, -1):
        if words and (level := _LEVELS.get(words[index].lower().rstrip(".:"))):
            del words[index]
            return level, _number(" ".join(words))
    return default_level, _number(" ".join(words))


def _number(written: str) -> str:
    stem = re.sub("e[rs]?$", "", written.lower()).replace("siebent", "siebt")
    if stem in _GERMAN_ORDINALS:
        return str(_GERMAN_ORDINALS.index(stem) + 1)
    return "" if written.lower() == "the" else written.rstrip(" .:—–-")
