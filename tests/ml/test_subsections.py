import pytest

from lexweave.ml.text.pinpoints import pinpoint_at, pinpoint_of_quotation, pinpoint_of_span, span_of_pinpoint
from lexweave.ml.text.subsections import subsections

LICENCE = """(1) (a) The clerk shall issue a licence on proof:
(I) Of the age of each party; and
(II) That no law forbids it,
unless a court has ordered otherwise.
(b) A fee is due.
(2) A fee is due. It is ten dollars."""
ARTICLE = (
    "有下列情形之一的，应当减刑：\n（一）阻止犯罪的；\n（二）舍己救人的：\n1.在生产中；\n2.在生活中。\n\n减刑不得过半。"
)


def paths(text):
    return " ".join(subsection.path for subsection in subsections(text))


@pytest.mark.parametrize(
    ("markers", "expected"),
    [
        ("(a)(1) (A) (i) (ii) (2) (b)", "(a) (a)(1) (a)(1)(A) (a)(1)(A)(i) (a)(1)(A)(ii) (a)(2) (b)"),
        ("(h) (i) (j)", "(h) (i) (j)"),
        ("(h) (1) (i) (ii) (i) (j)", "(h) (h)(1) (h)(1)(i) (h)(1)(ii) (i) (j)"),
        ("(u) (i) (ii) (iii) (iv) (v) (v)", "(u) (u)(i) (u)(ii) (u)(iii) (u)(iv) (u)(v) (v)"),
        ("(1) (a) (a.5) (b) (1.5) (2)", "(1) (1)(a) (1)(a.5) (1)(b) (1.5) (2)"),
        ("(a) (1) (1a) (a-1) (b1) (c)", "(a) (a)(1) (a)(1a) (a-1) (b1) (c)"),
        ("(z) (aa) (bb)", "(z) (aa) (bb)"),
        ("(a) (I) (aa) (bb) (II)", "(a) (a)(I) (a)(I)(aa) (a)(I)(bb) (a)(II)"),
        ("(a)(1) (a)(2) (b)", "(a) (a)(1) (a)(2) (b)"),
        ("A. 1. 2. B.", "(A) (A)(1) (A)(2) (B)"),
        ("(1) (a) 1. 2. (4)", "(1) (1)(a) (1)(a)(1) (1)(a)(2) (4)"),
        ("(1) (1) (a) (2)", "(1) (2)"),
        ("(Repealed) (1993)", ""),
    ],
)
def test_markers_give_paths(markers, expected):
    assert paths("\n".join(f"{marker} Words." for marker in markers.split())) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("(a) Fees.—(1) One.\n(2) Two.\n(b) None.", "(a) (a)(1) (a)(2) (b)"),
        ("(a) It lapses. (1) and (2) do not.\n(b) None.", "(a) (b)"),
        ("(a) As in subsection\n(c) of this section.\n(b) None.", "(a) (b)"),
        ("(a) One.\n(b) Two. Article II:\n(a) Three.", "(a) (b)"),
        ("(1) Pay:\n(a) On:\n(1) One.\n(2) Two.", "(1) (1)(a) (1)(a)(1) (1)(a)(2)"),
        ("(1) Pay:\n(1) One.\n(2) Two.\n(2) None.", "(1) (1)(1) (1)(2) (2)"),
        ("(1) Pay:\n(a) If known;\n(1) One.\n(2) Two.\n(b) None.", "(1) (1)(a) (1)(a)(1) (1)(a)(2) (1)(b)"),
        ("(h) Fees.\n\t(i) One.\n(i) None.", "(h) (h)(i) (i)"),
        ("(1) Fees.\n\t(1) One.\n\t(2) Two.\n(2) None.", "(1) (1)(1) (1)(2) (2)"),
        (ARTICLE, "第一款 第一款第（一）项 第一款第（二）项 第一款第（二）项第1目 第一款第（二）项第2目 第二款"),
        ("包括：\n（一）甲；\n（二）乙。", "第（一）项 第（二）项"),
        ("只有一款。", ""),
        ("", ""),
    ],
)
def test_catchlines_tabs_and_chinese_paragraphs(text, expected):
    assert paths(text) == expected


@pytest.mark.parametrize(
    ("text", "quotation", "expected"),
    [
        (LICENCE, "the AGE of each", "(1)(a)(I)"),
        (LICENCE, "(1) (a) The clerk", "(1)(a)"),
        (LICENCE, "each party; and (II) That no", "(1)(a)"),
        (LICENCE, "unless a court", "(1)(a)"),
        (LICENCE, "A fee is due.", ""),
        (LICENCE, "is due. (2) A fee", ""),
        (LICENCE, "no such words", ""),
        (LICENCE, " ", ""),
        ("(a) Pay:\n\t(1) one.\nOr else.\n(b) None.", "Or else", "(a)"),
        ("(a) Pay:\n(1) One.\nIt is due.\n(2) Two.", "It is due", "(a)(1)"),
        (ARTICLE, "阻止犯罪", "第一款第（一）项"),
        (ARTICLE, "不得过半", "第二款"),
    ],
)
def test_a_quotation_has_the_pinpoint_of_the_one_subsection_that_holds_it(text, quotation, expected):
    assert pinpoint_of_quotation(text, quotation) == expected


def test_a_pinpoint_has_a_span():
    assert LICENCE[slice(*span_of_pinpoint(LICENCE, "(1)(b)"))] == "(b) A fee is due."
    assert pinpoint_of_span(LICENCE, span_of_pinpoint(LICENCE, "(1)")) == "(1)"
    for written in ("第一款第（一）项", "第1款第一项", "第(一)项"):
        assert ARTICLE[slice(*span_of_pinpoint(ARTICLE, written))] == "（一）阻止犯罪的；"
    assert [span_of_pinpoint(LICENCE, written) for written in ("(3)", "", "(1) x")] == [None] * 3
    assert span_of_pinpoint("甲：\n（一）乙。\n丙：\n（一）丁。", "第（一）项") is None


def test_the_pinpoint_after_a_number_is_read():
    assert pinpoint_at("106 (8)(b.5) (Supp)", 3) == (("8", "b.5"), 12)
    assert pinpoint_at("106 (1993)", 3) == ((), 3)
    assert pinpoint_at("条第十二款第（二）项的", 1) == (("12", "2"), 10)
