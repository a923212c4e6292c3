"""The searches that the answer server asks for. They stay within the parts of the codes that the survey covers."""

from lexweave.ml.evidence.base import Found, Section
from lexweave.ml.evidence.corpus import content_words
from lexweave.ml.text.passages import Span, sentence_spans
from lexweave.ml.text.terms import spaced_terms
from lexweave.statutes.models import Jurisdiction, Provision, ProvisionQuerySet
from lexweave.statutes.search.finding import search
from lexweave.statutes.search.jumping import look_up
from lexweave.statutes.search.query import MAX_TERMS, Query
from lexweave.surveys.models import Survey

FOUND_AT_MOST = 3
CHARACTERS_AROUND = 900


class FurtherSearch:
    def __init__(self, survey: Survey) -> None:
        self.selection = survey.selection
        self._sizes: dict[int, int] = {}

    def sections(self, jurisdiction: Jurisdiction) -> int:
        if jurisdiction.pk not in self._sizes:
            self._sizes[jurisdiction.pk] = self._covered(jurisdiction).count()
        return self._sizes[jurisdiction.pk]

    def find(self, jurisdiction: Jurisdiction, words: str) -> list[Found]:
        covered = self._covered(jurisdiction)
        looked_up = look_up(words, [jurisdiction])
        pks = [provision.pk for provision in looked_up.provisions[:FOUND_AT_MOST]]
        phrases = [phrase for word in content_words(words)[:MAX_TERMS] if (phrase := tuple(spaced_terms(word).split()))]
        # The words of a citation that leads nowhere would find another law in its place.
        if phrases and not (pks or looked_up.missing or looked_up.absent):
            all_words = Query([[phrase] for phrase in phrases], [])
            for query in (all_words, Query([phrases], [])):
                pks = pks or search(query, [jurisdiction], among=[covered.values("pk")]).ids[:FOUND_AT_MOST]
        provisions = covered.in_bulk(pks)
        return [found_in(provisions[pk], _best_sentence(provisions[pk].text, words)) for pk in pks if pk in provisions]

    def _covered(self, jurisdiction: Jurisdiction) -> ProvisionQuerySet:
        return self.selection.within(jurisdiction.key).provisions().in_force().exclude(text="")


def found_in(provision: Provision, deciding: Span) -> Found:
    passage = (max(0, deciding[0] - CHARACTERS_AROUND), deciding[1] + CHARACTERS_AROUND)
    return Found(Section(provision.pk, provision.jurisdiction_id, provision.heading, provision.text), passage, deciding)


def _best_sentence(text: str, words: str) -> Span:
    terms = set(spaced_terms(words).split())

    def shared_terms(span: Span) -> int:
        return len(terms.intersection(spaced_terms(text[slice(*span)]).split()))

    return max(sentence_spans(text), key=shared_terms, default=(0, len(text)))
