"""What a project's judgments add up to: everyone's tags, and the gold."""

from collections import Counter, defaultdict
from functools import cached_property
from itertools import pairwise

import numpy as np
from django.utils.translation import gettext
from scipy import sparse

from lexweave.accounts.models import User
from lexweave.annotation.models import Project, Vocabulary
from lexweave.errors import InvalidInput
from lexweave.ml.metrics.reliability import Given

TagsByProvision = dict[int, list[str]]


class Finished:
    """Every finished judgment of a project."""

    def __init__(self, project: Project) -> None:
        self.project = project
        # One statement, so that it is one moment's state. It joins no names: that would triple its time.
        rows = project.judgments.filter(finished=True).values_list("annotator", "provision", "taggings__tag")
        annotator, provision, tag = np.nan_to_num(np.array(list(rows), float)).astype(int).reshape(-1, 3).T
        names = dict(project.tags.values_list("pk", "name"))
        users = dict(User.objects.filter(pk__in=np.unique(annotator).tolist()).values_list("pk", "username"))
        _, firsts, judgment = np.unique(annotator << 32 | provision, return_index=True, return_inverse=True)
        tags, columns = _ranked(names, tag[tag > 0])
        sets = sparse.csr_array((np.ones(len(columns)), (judgment[tag > 0], columns)), (len(firsts), len(tags))).sign()
        annotator, provision = annotator[firsts], provision[firsts]
        by_people = annotator > 0
        annotators, readers = _ranked(users, annotator[by_people])
        self.given = Given(annotators, tags, readers, provision[by_people], sets[by_people])
        self.adjudicated = self._by_provision(provision[~by_people], sets[~by_people])

    @cached_property
    def tags(self) -> dict[str, TagsByProvision]:
        """By the annotator's name."""
        given = self.given
        whose = {name: given.annotator == index for index, name in enumerate(given.annotators)}
        return {name: self._by_provision(given.unit[judged], given.sets[judged]) for name, judged in whose.items()}

    def _by_provision(self, provisions: np.ndarray, sets: sparse.csr_array) -> TagsByProvision:
        names = [self.given.tags[column] for column in sets.indices.tolist()]
        spans = zip(provisions.tolist(), pairwise(sets.indptr.tolist()), strict=True)
        return {provision: names[start:end] for provision, (start, end) in spans}

    def gold(self) -> TagsByProvision:
        return self._without_adjudication() | self.adjudicated

    def _without_adjudication(self) -> TagsByProvision:
        """The tags of at least half of those who finished the provision or, in a free vocabulary, one annotator's."""
        project = self.project
        if project.vocabulary == Vocabulary.FREE and project.gold_annotator:
            return self.tags.get(project.gold_annotator.username, {})
        if project.vocabulary == Vocabulary.FREE and len(self.tags) > 1:
            if not self.adjudicated:
                raise InvalidInput(
                    gettext("{project} has free vocabularies; choose in its settings whose tags are the gold.").format(
                        project=project
                    )
                )
            return {}
        votes: dict[int, Counter[str]] = defaultdict(Counter)
        readers: Counter[int] = Counter()
        for judgments in self.tags.values():
            readers.update(judgments.keys())
            for provision, tags in judgments.items():
                votes[provision].update(tags)
        return {
            provision: [tag for tag, count in tags.items() if 2 * count >= readers[provision]]
            for provision, tags in votes.items()
        }


def _ranked(names: dict[int, str], pks: np.ndarray) -> tuple[list[str], np.ndarray]:
    """The different names in order, and the place among them of each of `pks`."""
    numbers = {name: index for index, name in enumerate(sorted(set(names.values())))}
    met, which = np.unique(pks, return_inverse=True)
    return list(numbers), np.array([numbers[names[pk]] for pk in met.tolist()], int)[which]


def gold_tags(project: Project) -> TagsByProvision:
    return Finished(project).gold()
