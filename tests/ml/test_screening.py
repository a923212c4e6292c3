import random
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from lexweave.errors import InvalidInput
from lexweave.ml.retrieval.documents import Document
from lexweave.ml.retrieval.index import build_index
from lexweave.ml.screening.ranking import rank

WORDS = "board fee report county notice hearing permit fund tax road school water court record officer year"
FILLER = WORDS.split()
CLAUSES = {"dogs": "A dog must wear a leash and a muzzle.", "bees": "A hive of bees must have an apiary inspection."}


class Law:
    """Made-up codes. Of every ten provisions, the first is about dogs and the second about bees."""

    def __init__(self):
        self.documents = {}
        self.tags = {}
        self.keys_read = 0

    def read(self, keys):
        self.keys_read += len(keys)
        return {key: self.documents[key] for key in keys if key in self.documents}

    def add(self, texts, contexts=None):
        keys = range(len(self.documents), len(self.documents) + len(texts))
        contexts = contexts or [""] * len(texts)
        documents = [Document(key, "", *words) for key, *words in zip(keys, texts, contexts, strict=True)]
        self.documents |= {document.key: document for document in documents}
        return build_index(documents, with_meaning=False)

    def code(self, size=100, clauses=CLAUSES):
        draw = random.Random(len(self.documents))
        subjects = ([*clauses, *[""] * (10 - len(clauses))] * size)[:size]
        index = self.add([" ".join([*draw.choices(FILLER, k=12), clauses.get(subject, "")]) for subject in subjects])
        self.tags |= {key: [subject] for key, subject in zip(index.keys.tolist(), subjects, strict=True) if subject}
        return index

    def gold(self, *indexes):
        return {key: self.tags[key] for index in indexes for key in index.keys.tolist() if key in self.tags}


@pytest.fixture
def law():
    return Law()


def keys_of(ranking):
    return [entry.key for entry in ranking]


def test_another_codes_positives_find_and_tag_the_same_law_in_several_codes(law):
    guide, *pool = law.code(), law.code(), law.code()
    ranking = rank(pool, law.gold(guide), {}, [guide], law.read, 1000)
    assert len(ranking) == 200
    assert {entry.key: entry.tags for entry in ranking[:40]} == law.gold(*pool)
    assert not any(entry.tags for entry in ranking[40:])
    scores = [entry.score for entry in ranking]
    assert scores == sorted(scores, reverse=True)
    assert 0 < scores[-1] < scores[0] < 1


def test_nothing_gets_a_tag_in_a_code_without_the_subject(law):
    guide, unrelated = law.code(), law.code(clauses={})
    assert not any(entry.tags for entry in rank([unrelated], law.gold(guide), {}, [guide], law.read, 100))


@pytest.mark.parametrize(
    ("judged", "definitions", "examples", "tags"),
    [
        ({}, {"dogs": ""}, [], ["dogs"]),
        ({}, {"pets": "Rules on leashes."}, [], ["pets"]),
        ({}, {}, ["Every dog shall be muzzled."], []),
        ({0: ["dogs"]}, {}, [], ["dogs"]),
    ],
    ids=["a name", "a definition", "an example", "one find"],
)
def test_very_little_is_enough_to_start_from(law, judged, definitions, examples, tags):
    code = law.code()
    ranking = rank([code], judged, definitions, [code], law.read, 10 - len(judged), examples)
    assert set(keys_of(ranking)) == set(range(0, 100, 10)) - judged.keys()
    assert ranking[0].tags == tags


def test_definitions_alone_tell_the_tags_apart(law):
    code = law.code()
    ranking = rank([code], {}, {"dogs": "Leashes and muzzles.", "bees": "Hives, apiaries."}, [], law.read, 20)
    assert {entry.key: entry.tags for entry in ranking} == law.gold(code)


def test_a_provision_gets_each_tag_that_applies(law):
    guide = law.code()
    code = law.add([" ".join(CLAUSES.values()), *FILLER])
    (first,) = rank([code], law.gold(guide), {}, [guide], law.read, 1)
    assert sorted(first.tags) == ["bees", "dogs"]


def test_judgments_overrule_the_definitions_words(law):
    code = law.code(clauses={"dogs": CLAUSES["dogs"], "food": "A hot dog, or a corn dog, is dog shaped food."})
    judged = {key: ["dogs"] for key in range(0, 50, 10)} | {key: [] for key in range(1, 50, 10)}
    assert set(keys_of(rank([code], judged, {"dogs": ""}, [code], law.read, 5))) == set(range(50, 100, 10))


def test_a_chapters_heading_finds_provisions_that_never_name_its_subject(law):
    code = law.add(FILLER, ["Roads"] * 12 + ["Divorce"] * 4)
    assert set(keys_of(rank([code], {}, {"divorce": ""}, [], law.read, 4))) == {12, 13, 14, 15}


def test_chinese_needs_no_spaces(law):
    texts = ["饲养动物造成他人损害的，饲养人应当承担责任。", "公司应当设立董事会。", "纳税人应当按期申报。"]
    code = law.add([*texts, "遗弃的动物造成损害的，由原饲养人承担责任。", "合同自成立时生效。"])
    assert set(keys_of(rank([code], {}, {"动物致害": ""}, [], law.read, 2))) == {0, 3}
    assert keys_of(rank([code], {0: ["动物"]}, {}, [code], law.read, 1)) == [3]


def test_words_that_match_nothing_give_no_tags(law):
    ranking = rank([law.code()], {}, {"zeppelins": ""}, [], law.read, 100)
    assert len(ranking) == 100
    assert not any(entry.tags for entry in ranking)


def test_provisions_without_words_are_ranked_too(law):
    code = law.add(["…"] * 14)
    assert keys_of(rank([code], {key: ["a"] for key in range(12)}, {"b": ""}, [code], law.read, 5)) == [12, 13]


def test_the_ranking_depends_on_neither_the_order_of_the_arguments_nor_the_limit(law):
    first, second, code = law.code(), law.code(), law.code()
    judged = law.gold(first, second)
    ranking = rank([code], judged, {}, [first, second], law.read, 100)
    again = rank([code, code], dict(reversed(judged.items())), {}, [second, code, first], law.read, 30)
    assert again == ranking[:30]


def test_a_code_is_read_only_once(law):
    code = law.code()
    for judged in ({}, {0: ["dogs"]}):
        rank([code], judged, {"dogs": ""}, [code], law.read, 5)
    assert law.keys_read == 100


def test_a_provision_that_was_removed_since_it_was_indexed_does_no_harm(law):
    code = law.code()
    del law.documents[3]
    assert set(keys_of(rank([code], {}, {"dogs": ""}, [], law.read, 10))) == set(range(0, 100, 10))


def test_nothing_is_returned_when_nothing_is_unread(law):
    code = law.code(10)
    assert rank([code], {key: law.tags.get(key, []) for key in range(10)}, {}, [code], law.read, 5) == []
    assert rank([law.add([])], {}, {"dogs": ""}, [], law.read, 5) == []
    assert rank([], {}, {"dogs": ""}, [], law.read, 5) == []


@pytest.mark.parametrize("judged", [{}, {3: []}, {999: ["repealed"]}])
def test_it_refuses_when_nothing_says_what_is_wanted(law, judged):
    code = law.code()
    with pytest.raises(InvalidInput, match="to start from"):
        rank([code], judged, {}, [code], law.read, 5)


@pytest.fixture
def near_words(monkeypatch):
    """Gives an index vectors in which dogs and puppies are alike, without loading an encoder."""

    def vectors(texts):
        return np.eye(3, dtype="f4")[[1 if "dog" in text or "pupp" in text else 2 * ("bee" in text) for text in texts]]

    def with_meaning(law, index):
        texts = [law.documents[key].text for key in index.keys]
        return replace(index, encoder="invented", meaning=SimpleNamespace(vectors=vectors(texts)))

    def vectors_like(index, texts):
        return vectors(texts) if index.encoder else None

    monkeypatch.setattr("lexweave.ml.screening.ranking.vectors_like", vectors_like)
    return with_meaning


def test_vectors_find_and_tag_what_shares_no_word_with_the_definitions(law, near_words):
    code = near_words(law, law.code())
    assert set(keys_of(rank([code], {}, {"puppies": ""}, [], law.read, 10))) == set(range(0, 100, 10))
    ranking = rank([code], {}, {"bees": "", "puppies": ""}, [], law.read, 100)
    assert {tag for entry in ranking if entry.key % 10 == 0 for tag in entry.tags} == {"puppies"}


def test_codes_that_do_not_all_have_vectors_are_ranked_on_words(law, near_words):
    guide, code = law.code(), law.code()
    on_words = rank([code], law.gold(guide), {"puppies": ""}, [guide], law.read, 100)
    assert rank([near_words(law, code)], law.gold(guide), {"puppies": ""}, [guide], law.read, 100) == on_words
