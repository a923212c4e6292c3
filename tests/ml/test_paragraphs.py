import numpy as np
import pytest

from lexweave.ml.aligners.base import Cluster, Hint, Member, Unit
from lexweave.ml.aligners.context import cycle_agreement
from lexweave.ml.aligners.hints import follow_hints
from lexweave.ml.aligners.paragraphs import paragraph_spans
from lexweave.ml.aligners.registry import ALIGNERS
from lexweave.ml.text.redline import redline

ALIMONY = (
    "Alimony is paid monthly to a spouse in need, by the income and earning capacity of each spouse and the standard "
    "of living, and alimony ends on remarriage or cohabitation."
)
CUSTODY = (
    "Custody of a child goes to the parent who serves its best interest, by the wishes of the child, its school and "
    "its health, and the other parent has visitation despite custody."
)
OMNIBUS = f"(1) {CUSTODY}\n(2) {ALIMONY}"
TWO_CODES = [
    Unit(code, heading, text) for code in "ab" for heading, text in (("Alimony", ALIMONY), ("Custody", CUSTODY))
]


@pytest.mark.parametrize(
    ("text", "openings"),
    [
        (OMNIBUS, ["(1) C", "(2) A"]),
        (f"(1) Short.\n(2) {CUSTODY}\n(a) {ALIMONY}\n(3) {ALIMONY}\n(4) Short.", ["(1) S", "(3) A"]),
        (f"{CUSTODY} " * 4 + f"{ALIMONY} " * 2, ["Custo", "Alimo"]),
        (ALIMONY, ["Alimo"]),
        (" ", []),
    ],
)
def test_paragraphs_follow_subsections_and_leave_no_word_out(text, openings):
    paragraphs = [text[start:end] for start, end in paragraph_spans(text)]
    assert [paragraph[:5] for paragraph in paragraphs] == openings
    assert " ".join(paragraphs).split() == text.split()


def test_a_section_is_under_each_subject_that_a_paragraph_of_it_treats():
    clusters = ALIGNERS.create("auto").fit([*TWO_CODES, Unit("c", "Orders", OMNIBUS)], 2).clusters
    assert {cluster.name: OMNIBUS[slice(*cluster.passages[4])][:3] for cluster in clusters} == {
        "Custody": "(1)",
        "Alimony": "(2)",
    }


def test_a_name_is_what_the_headings_share_and_never_a_note_of_repeal():
    headings = ["Award of alimony; modification", "Alimony — temporary orders", "ALIMONY AND COSTS"]
    units = [Unit(code, heading, ALIMONY) for code, heading in zip("abc", headings, strict=True)]
    units += [Unit(code, "Custody", CUSTODY) for code in "abc"] + [
        Unit(code, "OLD] REPEALED", "Repealed.") for code in "abc"
    ]
    assert {cluster.name for cluster in ALIGNERS.create("auto").fit(units, 2).clusters} == {"Alimony", "Custody"}


def test_a_provision_that_a_person_split_off_draws_its_like_along():
    units = [
        *TWO_CODES,
        *(Unit(code, "Lump sum", f"{ALIMONY} A lump sum may replace it by agreement.") for code in "ab"),
    ]
    aligner = ALIGNERS.create("auto")
    aligner.hints = [
        Hint(frozenset([4]), True, placed=frozenset([4])),
        Hint(frozenset([0, 2, 5]), True, removed=frozenset([4])),
    ]
    clusters = follow_hints(aligner.fit(units, 2).clusters, aligner.hints)
    assert [set(dict(cluster.members)) for cluster in clusters if cluster.hint == 0] == [{4, 5}]


def test_a_narrow_subject_does_not_vanish_into_a_corrected_one_that_overlaps_it():
    broad, narrow = (Cluster([], [Member(unit, 0.5) for unit in range(size)]) for size in (6, 2))
    hints = [Hint(frozenset(range(6)), True), Hint(frozenset(range(2)))]
    assert [(cluster.hint, len(cluster.members)) for cluster in follow_hints([broad, narrow], hints)] == [
        (0, 6),
        (None, 2),
    ]


def test_a_match_that_a_third_jurisdiction_leads_to_as_well_is_agreed_on():
    # Units 0, 1 and 2 all match each other. Unit 3 is in the third jurisdiction, and goes to 0 and to 4.
    best = np.array([[0, 1, 2], [0, 1, 2], [0, 1, 2], [0, 4, 3], [5, 4, 3], [5, 4, 3]])
    assert cycle_agreement(best)[[0, 3], :2].tolist() == [[1, 1], [0, 0]]


def test_curly_and_straight_quotation_marks_are_no_difference_in_a_redline():
    assert [edit.kind for edit in redline('The "child\'s home" is kept.', "The “child’s home” is kept.")] == ["kept"]
