"""The contract that every aligner keeps."""

import random

import pytest

from lexweave.errors import InvalidInput
from lexweave.ml.aligners import centres
from lexweave.ml.aligners.base import Unit
from lexweave.ml.aligners.registry import ALIGNERS, PAIRWISE

ENGLISH = ["custody child parent visit", "alimony spouse income payment", "licence ceremony witness clerk"]
CHINESE = ["子女 抚养 父母 探望", "财产 分割 债务 房屋", "结婚 登记 年龄 自愿"]
PLANTED = {frozenset(range(subject, 27, 3)) for subject in range(3)}
every_method = pytest.mark.parametrize("name", [entry.name for entry in ALIGNERS if entry.name != PAIRWISE])


def planted(subjects):
    draw = random.Random(0)
    return [
        Unit(jurisdiction, " ".join(subject.split()[:2]), " ".join(draw.choices(subject.split(), k=30)))
        for jurisdiction in "abc"
        for subject in subjects * 3
    ]


def unstructured():
    draw = random.Random(0)
    words = " ".join(ENGLISH).split()
    return [Unit(key, " ".join(draw.sample(words, 2)), " ".join(draw.choices(words, k=8))) for key in "abc" * 12]


def create(name, seed=0, **settings):
    """A topic model gets as many topics as were planted."""
    return ALIGNERS.create(name, seed, settings={"topics": 3, **settings} if ALIGNERS.entry(name).presets else settings)


def groups(aligner):
    return {frozenset(member.unit for member in cluster.members) for cluster in aligner.clusters}


@every_method
@pytest.mark.parametrize("subjects", [ENGLISH, CHINESE], ids=["English", "Chinese"])
@pytest.mark.parametrize("k", [3, None])
def test_recovers_planted_subjects_and_names_them(name, subjects, k):
    aligner = create(name).fit(planted(subjects), k)
    assert groups(aligner) == PLANTED
    assert all(cluster.words[0] in subjects[cluster.members[0].unit % 3] for cluster in aligner.clusters)


@every_method
def test_the_seed_decides_the_result(name, monkeypatch):
    # More clusters than subjects, and for `auto` more units than it links, leave much to chance.
    monkeypatch.setattr(centres, "MAX_LINKED", 15)
    first, again, *others = (create(name, seed=seed).fit(unstructured(), 7).clusters for seed in (5, 5, 6, 7))
    assert first == again
    assert any(other != first for other in others)


@pytest.mark.parametrize(("name", "reads_headings"), [("ctm", False), ("ctm-titles", True)])
def test_only_ctm_titles_has_the_words_of_headings_in_its_topics(name, reads_headings):
    headings = ["guardianship", "maintenance", "wedding"]
    units = [Unit(unit.jurisdiction, headings[index % 3], unit.text) for index, unit in enumerate(planted(ENGLISH))]
    words = {word for topic in create(name).fit(units, 3).topics for word in topic.words[:5]}
    assert words.intersection(headings) == (set(headings) if reads_headings else set())


@every_method
def test_a_provision_without_words_is_in_no_cluster(name):
    assert groups(create(name).fit([*planted(ENGLISH), Unit("a", "", "12")], 3)) == PLANTED


@every_method
def test_nothing_in_common_is_said_plainly(name):
    with pytest.raises(InvalidInput, match="no words in common"):
        create(name).fit([Unit("a", "apples", "apples"), Unit("b", "pears", "pears")], 2)


def test_units_beyond_the_linked_sample_join_the_nearest_cluster(monkeypatch):
    monkeypatch.setattr(centres, "MAX_LINKED", 15)
    assert groups(ALIGNERS.create("auto").fit(planted(ENGLISH), 3)) == PLANTED


@pytest.mark.parametrize("name", ["lda-body", "ctm", "ctm-titles"])
def test_topics_gather_the_words_of_a_subject(name):
    topics = create(name).fit(planted(ENGLISH), 3).topics
    assert {frozenset(topic.words[:4]) for topic in topics} == {frozenset(subject.split()) for subject in ENGLISH}


def test_online_lda_recovers_the_subjects():
    aligner = create("lda-body", inference="online")
    assert groups(aligner.fit([*planted(ENGLISH), Unit("a", "", "12")], 3)) == PLANTED


def test_auto_puts_a_provision_on_two_subjects_in_both_and_names_clusters_by_a_heading():
    aligner = create("auto", recurrence_weight=0, overlap=0.6)
    aligner.fit([*planted(ENGLISH), Unit("a", "", f"{ENGLISH[0]} {ENGLISH[1]}")], 3)
    assert {cluster.name for cluster in aligner.clusters if 27 in dict(cluster.members)} == {
        "Custody child",
        "Alimony spouse",
    }


def test_greedy_matching_takes_the_closest_pair_first_and_each_provision_once():
    texts = {"a": ["custody child", "custody child visit", "alimony income"], "b": ["custody child visit", "alimony"]}
    units = [Unit(jurisdiction, "", text) for jurisdiction in texts for text in texts[jurisdiction]]
    aligner = create(PAIRWISE)
    assert groups(aligner.fit(units)) == {frozenset([1, 3]), frozenset([2, 4])}
    with pytest.raises(InvalidInput, match="between two jurisdictions"):
        aligner.fit(planted(ENGLISH))
