"""The steps by which `auto` finds its subjects and names them."""

from dataclasses import replace

import numpy as np
import pytest

from lexweave.ml.aligners import naming
from lexweave.ml.aligners.auto import AutoSettings
from lexweave.ml.aligners.base import Cluster, Hint, Member, Unit
from lexweave.ml.aligners.centres import _centre_across_codes
from lexweave.ml.aligners.context import with_like_neighbours
from lexweave.ml.aligners.features import extract
from lexweave.ml.aligners.hints import follow_hints
from lexweave.ml.aligners.latent import unit_rows
from lexweave.ml.aligners.linkage import agreed_labels, distances_of, linked_labels
from lexweave.ml.aligners.paragraphs import Paragraphs
from lexweave.ml.aligners.registry import ALIGNERS
from lexweave.ml.aligners.styles import without_styles
from lexweave.ml.monitor import SILENT
from lexweave.ml.text.encoder import NO_CACHE, Embedded
from lexweave.ml.text.pinpoints import pinpoint_or_range
from tests.ml.test_paragraphs import ALIMONY, CUSTODY


def features_of(units):
    return extract(units, AutoSettings(), 0, SILENT, NO_CACHE)


def styled(jurisdictions):
    """Thirty subjects in each jurisdiction, each jurisdiction with a direction of its own."""
    units = [Unit(str(code), "", ALIMONY if row % 2 else CUSTODY) for code in range(jurisdictions) for row in range(30)]
    subjects, styles = np.tile(np.eye(30), (jurisdictions, 1)), np.eye(jurisdictions).repeat(30, axis=0)
    vectors = unit_rows(np.hstack([subjects, styles]).astype(np.float32))
    return units, replace(features_of(units), vectors=vectors, paragraph_vectors=vectors)


def test_without_styles_a_section_is_nearer_to_its_subject_elsewhere_than_to_its_own_code():
    units, features = styled(6)
    assert features.vectors[0] @ features.vectors[30] == pytest.approx(features.vectors[0] @ features.vectors[1])
    damped = without_styles(features, units, 1, 0)
    for vectors in (damped.vectors, damped.paragraph_vectors):
        assert vectors[0] @ vectors[30] > 2 * vectors[0] @ vectors[1]


def test_two_codes_show_no_style():
    units, features = styled(2)
    assert without_styles(features, units, 1, 0) is features


def test_a_section_follows_only_the_neighbours_that_are_like_it():
    vectors = np.array([[1, 0, 0], [0, 0, 1], [0.6, 0.8, 0], [0.6, 0.8, 0]], np.float32)
    units = [Unit("a", "", "", parent=parent, position=row) for row, parent in enumerate([1, 1, 1, 2])]
    moved = with_like_neighbours(vectors, units, 0.3)
    assert moved[0] @ moved[2] > 0.7
    assert moved[[1, 3]] == pytest.approx(vectors[[1, 3]])


def test_agreed_groups_are_truer_than_those_of_one_linkage():
    random, subjects = np.random.default_rng(0), np.arange(200) % 8

    def purity(labels):
        return sum(np.bincount(subjects[labels == label]).max() for label in set(labels)) / len(labels)

    draws = [unit_rows(np.eye(8, 40)[subjects] + random.normal(0, 0.3, (200, 40))) for _ in range(5)]
    alone = np.mean([purity(linked_labels(distances_of(vectors), 8)) for vectors in draws])
    assert np.mean([purity(agreed_labels(vectors, 8, 0)) for vectors in draws]) > alone + 0.05


@pytest.mark.parametrize(("count", "k"), [(1, None), (1, 5), (2, None), (2, 5), (3, 1), (3, 3)])
def test_the_smallest_runs_place_every_provision(count, k):
    units = [Unit(code, "", text) for code, text in zip("abc", [ALIMONY, ALIMONY, f"{ALIMONY} {CUSTODY}"], strict=True)]
    clusters = ALIGNERS.create("auto").fit(units[:count], k).clusters
    assert {member.unit for cluster in clusters for member in cluster.members} == set(range(count))


@pytest.mark.parametrize(
    ("on_subject", "passage"),
    [("..x.X.x.", (20, 70)), ("x..Xx..x", (30, 50)), ("Xx......", (0, 20)), ("x.x.x.xX", None)],
)
def test_a_passage_goes_on_over_one_paragraph_that_digresses(on_subject, passage):
    paragraphs = Paragraphs(np.array([0, 8]), np.array([(start, start + 10) for start in range(0, 80, 10)]))
    marks = np.array(list(on_subject))
    assert paragraphs.passage(0, marks == "X", marks != ".") == passage


def test_a_name_is_no_sentence():
    units = [Unit(code, "Alimony may be paid monthly", ALIMONY) for code in "ab"]
    clusters = ALIGNERS.create("auto").fit([*units, *(Unit(code, "Custody", CUSTODY) for code in "ab")], 2).clusters
    assert {cluster.name for cluster in clusters} in ({"Custody", "Alimony"}, {"Custody", "Paid monthly"})


@pytest.mark.parametrize("meant", ["Alimony", "Income"])
def test_of_two_phrases_that_the_members_share_the_name_is_the_one_that_means_what_they_say(meant, monkeypatch):
    units = [Unit(code, "Alimony; income", ALIMONY) for code in "ab"] + [Unit(code, "", CUSTODY) for code in "ab"]
    features = features_of(units)
    features = replace(
        features,
        encoder="stand-in",
        paragraph_meaning=np.ones((4, 1), np.float32),
        space=features.space._replace(text_mean=np.zeros(1, np.float32)),
    )

    def embed(name, phrases, monitor, cache):
        return Embedded(name, np.array([[phrase.lower() == meant.lower()] for phrase in phrases]))

    monkeypatch.setattr(naming, "embed", embed)
    assert naming.names_of([Cluster([], [Member(0, 1), Member(1, 1)])], units, features) == [meant]


def test_a_run_whose_vectors_were_kept_is_named_although_the_encoder_cannot_be_loaded():
    units = [Unit(code, "Alimony", ALIMONY) for code in "ab"] + [Unit(code, "", CUSTODY) for code in "ab"]
    features = replace(features_of(units), encoder="/no/such/encoder")
    assert naming.names_of([Cluster([], [Member(0, 1), Member(1, 1)])], units, features) == ["Alimony"]


def test_copies_of_one_code_give_no_subject_twice():
    texts = [ALIMONY, f"{ALIMONY} It is monthly.", CUSTODY]
    clusters = ALIGNERS.create("auto").fit([Unit(code, "", text) for code in "abc" for text in texts], 3).clusters
    assert sorted(len(cluster.members) for cluster in clusters) == [3, 6]


def holding(*units):
    return Cluster(["word"], [Member(unit, 0.5) for unit in units])


@pytest.mark.parametrize(
    ("found", "kept", "others"),
    [
        pytest.param([holding(0, 1, 2, 3, 4)], {0, 1, 2, 3, 4}, 0, id="grown"),
        pytest.param([holding(*range(20))], {0, 1}, 1, id="lost in a large one"),
        pytest.param([holding(0, 2, 3), holding(1, 4, 5)], {0, 1}, 2, id="scattered"),
    ],
)
def test_a_renamed_subject_keeps_its_provisions_whatever_the_method_finds(found, kept, others):
    clusters = follow_hints(found, [Hint(frozenset([0, 1]), True, scores={0: 0.9, 1: 0.8}, passages={1: (5, 9)})])
    (renamed,) = (cluster for cluster in clusters if cluster.hint == 0)
    assert (set(dict(renamed.members)), len(clusters) - 1) == (kept, others)
    assert renamed.passages == ({1: (5, 9)} if others else {})


@pytest.mark.parametrize(
    ("text", "first", "last", "pinpoint"),
    [
        ("(1) One.\n(2) Two.\n(a) Inner.\n(3) Three.", "Inner", "Three", "(2)–(3)"),
        ("(1) One.\n(2) Two.\n(a) Inner.\n(3) Three.", "Inner", "Inner", "(2)(a)"),
        ("Opening words.\n(1) One.\n(2) Two.", "Opening", "Two", ""),
        ("夫妻平等。\n父母抚养子女。\n子女赡养父母。", "抚养", "赡养", "第二款至第三款"),
    ],
)
def test_a_passage_over_several_subsections_is_cited_by_their_range(text, first, last, pinpoint):
    assert pinpoint_or_range(text, (text.index(first), text.index(last) + len(last))) == pinpoint


def test_a_hidden_subject_reaches_a_code_that_has_another_word_for_it():
    # Columns: the subject itself, the word of the code that says most on it, and two subjects that have sections.
    rows = [[1, 1, 0, 0]] * 6 + [[1, 0.3, 0, 0], [1, 0, 0.6, 0], [0, 0, 1, 0], [0, 0, 0, 1]]
    vectors = unit_rows(np.array(rows, np.float32))
    centre = _centre_across_codes(vectors, np.array([*"aaaaaab", *"ccc"]), np.arange(7))
    other_word = vectors[7]
    assert unit_rows(vectors[:7].sum(axis=0, keepdims=True))[0] @ other_word < 0.7
    assert unit_rows(centre[None])[0] @ other_word > 0.85


@pytest.mark.parametrize(("overlap", "subjects"), [(0.7, 3), (0.99, 2)])
def test_a_paragraph_that_is_nearly_as_near_to_two_subjects_brings_its_section_under_both(overlap, subjects):
    fees = "Attorney fees and court costs are awarded against the losing party, with witness expenses and filing. " * 2
    units = [Unit(code, "", text) for code in "abdef" for text in (ALIMONY, CUSTODY, fees)]
    omnibus = Unit("c", "", "\n".join([*(f"({n}) {fees}" for n in range(1, 9)), f"(9) {ALIMONY} {CUSTODY}"]))
    aligner = ALIGNERS.create("auto", settings={"overlap": overlap, "paragraph_bar": 0.5}).fit([*units, omnibus], 3)
    assert sum(len(units) in dict(cluster.members) for cluster in aligner.clusters) == subjects
