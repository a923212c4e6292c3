"""Labels for provisions that no case cites, spelt as the data set spells its own."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from itertools import islice

from lexweave.formats.case_labels import read_labels
from lexweave.statutes.labels import Cited, resolve_labels
from lexweave.statutes.models import Provision
from lexweave.statutes.proper_citations import citations_of

# So many of the commonest labels show which style the data set has.
SAMPLE = 200
PATTERNS_PER_CODE = 2
# After the number, these belong to one citation, such as its "(b)", and not to all of that code.
_PINPOINT = re.compile(r"[\d(（款项]|^\w$")


class Spelling:
    def __init__(self, cited: Mapping[str, Cited]) -> None:
        """`cited` has the data set's labels, the commonest first."""
        # By code: what stands before and after the number.
        self._patterns: dict[int, Counter[tuple[str, str]]] = defaultdict(Counter)
        for label, found in cited.items():
            if number := found.wording.number:
                before, is_there, after = label.rpartition(number)
                if is_there and not _PINPOINT.search(after):
                    self._patterns[found.provision.code_id][before, after] += 1
        sample = dict(islice(cited.items(), SAMPLE))
        styles = _in_each_style(_in_force({found.provision.pk for found in sample.values()}))
        self._votes = Counter(
            style
            for label, found in sample.items()
            for style, spelt in styles.get(found.provision.pk, {}).items()
            if spelt == label
        )

    def labels_of(self, pks: Collection[int]) -> dict[int, str]:
        """The likeliest spelling that resolves to exactly that provision. One that has none is left out."""
        provisions = _in_force(pks)
        styles = _in_each_style(provisions)
        untried = {provision.pk: self._spellings(provision, styles[provision.pk]) for provision in provisions}
        labels: dict[int, str] = {}
        while untried:
            tried = {pk: spellings.pop(0) for pk, spellings in untried.items()}
            meant = provisions_meant(tried.values())
            labels |= {pk: label for pk, label in tried.items() if meant.get(label) == pk}
            untried = {pk: spellings for pk, spellings in untried.items() if spellings and pk not in labels}
        return labels

    def _spellings(self, provision: Provision, styles: Mapping[str, str]) -> list[str]:
        patterns = self._patterns.get(provision.code_id, Counter()).most_common(PATTERNS_PER_CODE)
        like_its_code = [before + provision.number + after for (before, after), _ in patterns]
        like_others = [styles[style] for style in sorted(styles, key=lambda style: -self._votes[style])]
        return list(dict.fromkeys(like_its_code + like_others))


def provisions_meant(labels: Iterable[str]) -> dict[str, int]:
    """The primary key of each label's provision, if that is law today under this number."""
    return {label: found.provision.pk for label, found in resolve_labels(labels).items() if found.was_in_force}


def _in_force(pks: Collection[int]) -> list[Provision]:
    provisions = Provision.objects.in_force().exclude(number="").select_related("code", "jurisdiction").defer("text")
    return list(provisions.in_bulk(pks).values())


def _in_each_style(provisions: Collection[Provision]) -> dict[int, dict[str, str]]:
    """By primary key and style. Where no label decides, the first style is taken."""
    citations = citations_of(provisions)
    styles = {}
    for provision in provisions:
        citation = str(citations[provision.pk])
        coded = {"coded": f"{provision.code}:{provision.number}"}
        # An import of cases rewrites a citation, so that is how most data sets have it.
        cited = {"imported": next(iter(read_labels(citation).labels), citation), "citation": citation}
        styles[provision.pk] = coded | cited if provision.code.name else cited | coded
        # Two jurisdictions may each have a "Civil Code".
        styles[provision.pk]["qualified"] = f"{provision.jurisdiction.key} {provision.code.name}:{provision.number}"
    return styles
