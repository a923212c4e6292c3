import pytest

from lexweave.formats.codes.pdf.hyphens import Vocabulary
from tests.formats.pdfs import BOLD, HEIGHT, SONG, Sheets, bold, raised, read, texts, wrapped

DUTIES = [
    f"The keeper of {animal} shall keep it within a fence at all times, and shall pay the owner of any land for the "
    f"harm that the {animal.split()[-1]} does there, unless the owner of the land left the gate open."
    for animal in ("a dog", "a goat", "a horse", "an ox", "a swan", "a mule", "a ram", "a hen")
]
DEVOIRS = [
    f"Le gardien {animal} doit le tenir dans un enclos en tout temps et payer au propriétaire du terrain les dommages "
    "que la bête y cause, sauf si le propriétaire a laissé la barrière ouverte."
    for animal in ("du chien", "du bouc", "du cheval", "du taureau")
]


@pytest.mark.parametrize(
    "setting", [{"after": 8}, {"after": 0, "indent": 20}, {"after": 0, "leading": 24, "indent": 20}]
)
def test_paragraphs_are_told_by_space_or_by_indent(setting):
    sheets = Sheets()
    for duty in DUTIES[:4]:
        sheets.paragraph(duty, **setting)
    assert texts(sheets) == DUTIES[:4]


def test_a_line_keeps_its_page_and_how_it_is_set():
    sheets = Sheets()
    sheets.paragraph(DUTIES[0])
    sheets.turn()
    sheets.centred("PART II", size=14, font=BOLD)
    sheets.line(bold("4. Fences."), "—A fence shall be sound.", leading=21)
    sheets.paragraph(DUTIES[1])
    _, part, section, _ = read(sheets)[0]
    assert (part.text, part.page, part.style, part.is_centred) == ("PART II", 2, "14pt bold", True)
    assert (section.bold, section.style, section.is_centred) == ("4. Fences.", "", False)


def test_a_paragraph_runs_over_the_page_past_heads_and_feet():
    sheets, lines = Sheets(), wrapped(" ".join(DUTIES), 412)
    for page in range(4):
        sheets.put(100, 50, "Animals Act 1990" if page % 2 else f"Part {page} Fences", size=9)
        sheets.put(490, 50, str(page + 31), size=9)
        sheets.put(280, 760, f"Page {page + 1} of 4")
        for line in lines[4 * page : 4 * page + 4 if page < 3 else None]:
            sheets.line(line)
        sheets.turn()
    found, findings = read(sheets)
    assert [line.text for line in found] == [" ".join(DUTIES)]
    assert findings.left_out == {"running heads and page numbers": 8}


def test_one_article_to_a_page_is_no_running_head():
    sheets = Sheets()
    for number, duty in enumerate(DUTIES[:5], 1):
        sheets.centred(f"Article {number}")
        sheets.paragraph(duty)
        sheets.turn()
    assert texts(sheets) == [text for n, duty in enumerate(DUTIES[:5], 1) for text in (f"Article {n}", duty)]


@pytest.mark.parametrize(
    ("elsewhere", "lines", "expected"),
    [
        ("an action", ["the ac-", "tion"], "the action"),
        ("", ["the ac-", "tion"], "the action"),
        ("in self-defense", ["in self-", "defense"], "in self-defense"),
        ("twenty-one or five", ["twenty-", "five"], "twenty-five"),
        ("", ["non-", "Indian"], "non-Indian"),
        ("", ["POSSES-", "SION"], "POSSESSION"),
        ("", ["section 32-", "705"], "section 32-705"),
        ("", ["Geld-", "und Währungspolitik"], "Geld- und Währungspolitik"),
        ("the grantor", ["grant-", "or"], "grantor"),
        ("", ["pro\xad", "vision"], "provision"),
        ("", ["人民", "法院"], "人民法院"),
    ],
)
def test_a_hyphen_is_judged_by_the_files_own_words(elsewhere, lines, expected):
    assert Vocabulary([elsewhere, *lines]).joined(lines) == expected


def test_a_file_that_never_hyphenates_keeps_its_hyphens():
    pairs = [["cross-", "context"], ["opt-", "out"], ["long-", "term"], ["by-", "law"], ["third-", "party"]]
    assert Vocabulary(line for pair in pairs for line in pair).joined(pairs[0]) == "cross-context"


def test_a_broken_word_and_a_ligature_are_whole_words():
    sheets = Sheets()
    sheets.line("The ofﬁcer shall ﬁle, within ten days of the day on which the animal was taken, an ac-", font="Vera")
    sheets.line("count of it.", font="Vera")
    assert texts(sheets) == [
        "The officer shall file, within ten days of the day on which the animal was taken, an account of it."
    ]


@pytest.mark.parametrize(("edges", "width"), [((60, 316), 236), ((40, 222, 404), 168)])
def test_columns_are_read_downward_between_headings_that_span_them(edges, width):
    sheets, expected = Sheets(), []
    for heading in ("AN ACT TO PROVIDE FOR THE KEEPING OF ANIMALS", "SCHEDULE OF THE DUTIES OF KEEPERS OF BIRDS"):
        sheets.centred(heading, font=BOLD)
        top = sheets.y
        for index, x in enumerate(edges):
            sheets.y = top + 3 * index
            for duty in DUTIES[2 * index : 2 * index + 2]:
                sheets.paragraph(duty, x=x, width=width)
        sheets.y += 40
        expected += [heading, *DUTIES[: 2 * len(edges)]]
    assert texts(sheets) == expected


def test_columns_that_are_drawn_line_by_line_are_columns_too():
    sheets, lines = Sheets(), wrapped(" ".join(DUTIES[:4]), 236)
    half = (len(lines) + 1) // 2
    for index in sorted(range(len(lines)), key=lambda index: index % half):
        sheets.put(60 + 256 * (index // half), 100 + 13 * (index % half), lines[index])
    assert texts(sheets) == [" ".join(DUTIES[:4])]


def test_a_table_is_read_across():
    sheets, fees = (
        Sheets(),
        [(animal, f"{n} dollars a day") for n, animal in enumerate(["Dog", "Goat", "Horse", "Ox", "Swan"])],
    )
    sheets.paragraph(DUTIES[0])
    for animal, fee in fees:
        sheets.put(100, sheets.y, animal)
        sheets.line(fee, x=320)
    assert texts(sheets)[1:] == [f"{animal} {fee}" for animal, fee in fees]


def test_wide_spaces_above_each_other_are_no_gutter():
    sheets = Sheets()
    sheets.paragraph(DUTIES[0])
    sheets.put(100, sheets.y, "Parliament shall enact, in each year of its term,")
    sheets.line("such laws as will protect the animals of", x=330)
    for line in ("keepers who are—", "(a) poor;", "(b) sick; or", "(c) absent."):
        sheets.line(line)
    assert texts(sheets)[1].endswith("term, such laws as will protect the animals of keepers who are—")


def test_of_two_languages_side_by_side_the_left_is_read_with_a_warning():
    sheets = Sheets()
    for duty, devoir in zip(DUTIES, DEVOIRS, strict=False):
        top = sheets.y
        sheets.paragraph(duty, x=60, width=236)
        sheets.y = top
        sheets.paragraph(devoir, x=316, width=236, after=24)
    lines, findings = read(sheets)
    assert [line.text for line in lines] == DUTIES[:4]
    assert "different languages" in findings.warnings[0]


def test_a_footnote_follows_the_paragraph_that_has_its_mark():
    sheets = Sheets()
    sheets.line(bold("Art. 5"), raised("12"), " Fences", leading=21)
    sheets.line(raised("1"), " A fence shall enclose 10 m", raised("2"), " at least.", leading=21)
    sheets.line(raised("2"), " A gate shall be ", raised("13"), "[shut].", leading=21)
    sheets.paragraph(DUTIES[0])
    sheets.paragraph("Illustration in small print.", size=9)
    sheets.y = 700
    sheets.line(raised("12"), " Inserted by Act", size=8, leading=10)
    sheets.line("13 of 1951.", size=8, leading=10)
    note = f"Substituted for “open”. {DUTIES[1]}"
    first, *rest = wrapped(f"13. {note}", 412, 8)
    sheets.line(first, size=8)
    sheets.turn()
    sheets.paragraph(DUTIES[2])
    sheets.y = 700
    sheets.paragraph(" ".join(rest), size=8, leading=10)
    assert [(line.text, line.is_note) for line in read(sheets)[0]] == [
        ("Art. 5 Fences", False),
        ("Inserted by Act 13 of 1951.", True),
        ("(1) A fence shall enclose 10 m² at least.", False),
        ("(2) A gate shall be [shut].", False),
        (note, True),
        (DUTIES[0], False),
        ("Illustration in small print.", False),
        (DUTIES[2], False),
    ]


def test_small_print_without_a_mark_is_law():
    sheets = Sheets()
    sheets.paragraph(DUTIES[0], after=30)
    sheets.paragraph("1. Dogs are animals.", size=8)
    assert not any(line.is_note for line in read(sheets)[0])


@pytest.mark.parametrize(("margin", "text"), [(60, 150), (470, 80)])
def test_marginal_headings_become_captions(margin, text):
    sheets, captions = Sheets(), ["Keeping of dogs in towns.", "Goats.", "Liability for harm done by horses."]
    for number, (caption, duty) in enumerate(zip(captions, DUTIES, strict=False), 1):
        for index, line in enumerate(wrapped(caption, 75, 8)):
            sheets.put(margin, sheets.y + 9 * index, line, size=8)
        sheets.paragraph(f"{number}. {duty}", x=text, width=375, indent=15)
    assert [(line.caption, line.text) for line in read(sheets)[0]] == [
        (caption, f"{number}. {duty}") for number, (caption, duty) in enumerate(zip(captions, DUTIES, strict=False), 1)
    ]


def test_numbers_that_hang_in_the_margin_open_their_lines():
    sheets = Sheets()
    for number, duty in enumerate(DUTIES[:6], 1):
        sheets.put(50, sheets.y, bold(f"Art. {number}"))
        sheets.paragraph(duty)
    assert texts(sheets) == [f"Art. {number} {duty}" for number, duty in enumerate(DUTIES[:6], 1)]


@pytest.mark.parametrize(("x", "every", "form"), [(60, 1, "{}"), (60, 1, "1.{}"), (540, 5, "{}")])
def test_line_numbers_are_left_out(x, every, form):
    sheets = Sheets()
    for duty in DUTIES:
        sheets.paragraph(duty, indent=20, after=0, leading=22)
    for number in range(every, (sheets.y - 100) // 22 + 1, every):
        sheets.put(x, 78 + 22 * number, form.format(number))
    assert texts(sheets) == DUTIES


def test_the_numbers_of_a_list_are_no_line_numbers():
    sheets, items = Sheets(), ["Dogs", "Goats", "Horses", "Oxen", "Swans", "Mules"]
    for number, item in enumerate(items, 1):
        sheets.put(70, sheets.y, str(number))
        sheets.line(item, leading=20)
    assert texts(sheets) == [f"{number} {item}" for number, item in enumerate(items, 1)]


@pytest.mark.parametrize(("degrees", "size", "grey"), [(45, 60, 0), (90, 9, 0), (0, 60, 0.85)])
def test_watermarks_are_left_out(degrees, size, grey):
    sheets = Sheets()
    sheets.paragraph(DUTIES[0])
    sheets.canvas.translate(150, HEIGHT - 125)
    sheets.canvas.rotate(degrees)
    sheets.canvas.setFillGray(grey)
    sheets.put(0, HEIGHT, "DRAFT COPY", size=size)
    assert texts(sheets) == DUTIES[:1]


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_a_page_that_lies_on_its_side_is_read(degrees):
    sheets = Sheets()
    sheets.canvas.translate(306, 396)
    sheets.canvas.rotate(degrees)
    sheets.canvas.translate(-306, -550)
    for duty in DUTIES[:2]:
        sheets.paragraph(duty)
    assert texts(sheets) == DUTIES[:2]


def test_struck_words_are_left_out_and_underlined_ones_kept():
    sheets = Sheets()
    for x, word in ((100, "The fine is"), (152, "fifty"), (174, "ninety"), (205, "dollars.")):
        sheets.put(x, 100, word)
    sheets.canvas.setLineWidth(0.5)
    sheets.canvas.line(152, HEIGHT - 97, 171, HEIGHT - 97)
    sheets.canvas.line(174, HEIGHT - 101.5, 202, HEIGHT - 101.5)
    lines, findings = read(sheets)
    assert [line.text for line in lines] == ["The fine is ninety dollars."]
    assert findings.warnings == ["act.pdf: words that are struck out were left out: page 1."]


def test_chinese_lines_are_joined_without_spaces():
    sheets = Sheets()
    paragraphs = [
        "第一条 为了规范动物的饲养，保护土地所有人的合法权益，维护社会秩序，根据宪法和有关法律的规定，制定本法。",
        "第二条 饲养人应当将动物圈养在围栏之内，动物造成他人损害的，饲养人应当承担责任。",
        "土地所有人未关闭围栏的，可以减轻饲养人的责任，但是法律另有规定的除外。",
    ]
    for page, paragraph in enumerate(paragraphs, 1):
        sheets.line(paragraph[:22], x=128, font=SONG, size=14, leading=24)
        for start in range(22, len(paragraph), 24):
            sheets.line(paragraph[start : start + 24], font=SONG, size=14, leading=24)
        sheets.put(280, 760, f"— {page} —", font=SONG)
        sheets.turn()
    assert texts(sheets) == paragraphs


@pytest.mark.parametrize("leader", [" " + "." * 40, ""])
def test_a_table_of_contents_is_left_out_and_a_table_of_fees_kept(leader):
    sheets, headings = Sheets(), ["1. Keeping of dogs", "2. Keeping of goats", "3. Harm by horses"]
    for entries in (["Contents", *headings], ["Fees", "Yearly licence", "Lost collar", "Night in pound"]):
        sheets.centred(entries[0])
        for number, entry in enumerate(entries[1:], 2):
            sheets.put(500, sheets.y, str(number))
            sheets.line(entry + leader, leading=21)
        for heading, duty in zip(headings, DUTIES, strict=False) if entries[0] == "Contents" else ():
            sheets.line(bold(heading), leading=21)
            sheets.paragraph(duty)
    found = texts(sheets)
    assert found[:7] == [headings[0], DUTIES[0], headings[1], DUTIES[1], headings[2], DUTIES[2], "Fees"]
    assert found[7] == f"Yearly licence{leader} 2"


def test_an_index_at_the_back_is_left_out():
    sheets = Sheets()
    for duty in DUTIES:
        sheets.paragraph(duty, width=200)
    sheets.turn()
    sheets.centred("Index")
    for number in range(25):
        sheets.line(f"Animals, {number}")
    assert texts(sheets) == DUTIES


@pytest.mark.parametrize(
    ("paragraph", "is_note"),
    [
        ("[4-1, added 1972, ch. 336, sec. 1, p. 911.]", True),
        ("(Ord. No. 12, § 3, 4-5-1999)", True),
        ("History: 1963 c. 12 s. 3.", True),
        ("[Explanation.—In this section, “dog” has the meaning given in Act No. 21 of 2000.]", False),
        ("[Repealed, 1990, c. 3, s. 1]", False),
        ("(a) ss. 10, 12 and 14 (2)", False),
    ],
)
def test_a_source_credit_is_a_note(paragraph, is_note):
    sheets = Sheets()
    sheets.paragraph(DUTIES[0])
    sheets.paragraph(paragraph)
    assert [line.is_note for line in read(sheets)[0]] == [False, is_note]


def test_a_quoted_section_has_its_heading_inside_the_margins():
    sheets = Sheets()
    sheets.put(450, sheets.y, "New section 6A.", size=7)
    sheets.paragraph(f"5. {DUTIES[0]}", width=330)
    sheets.put(100, sheets.y - 2, "Keeping of", size=7)
    sheets.put(100, sheets.y + 6, "goats.", size=7)
    sheets.paragraph(f"6A. {DUTIES[1]}", x=170, width=260)
    assert [(line.caption, line.text) for line in read(sheets)[0]] == [
        ("New section 6A.", f"5. {DUTIES[0]}"),
        ("Keeping of goats.", f"6A. {DUTIES[1]}"),
    ]


def test_a_large_initial_begins_its_word():
    sheets = Sheets()
    sheets.put(100, 113, "B", size=30)
    sheets.line("E IT ENACTED by the King, by and with the advice and consent of the Lords and", x=121)
    sheets.line("Commons, as follows:", x=121)
    (text,) = texts(sheets)
    assert text.startswith("BE IT ENACTED")
    assert text.endswith("Lords and Commons, as follows:")


def test_a_head_that_drifts_as_on_a_scan_is_left_out():
    sheets = Sheets()
    for page, duty in enumerate(DUTIES):
        sheets.put(250, 40 + 4 * page, "Animals (Amendment) Act")
        sheets.paragraph(duty, indent=20)
        sheets.turn()
    assert texts(sheets) == DUTIES


def test_a_heading_that_wraps_early_hangs_below_its_words():
    sheets = Sheets()
    sheets.put(100, sheets.y, bold("Art. 196"))
    sheets.line("Übergang gemäss Beschluss vom", x=160)
    sheets.line("18. Dezember 1998", x=160, leading=21)
    sheets.paragraph(DUTIES[0])
    assert texts(sheets) == ["Art. 196 Übergang gemäss Beschluss vom 18. Dezember 1998", DUTIES[0]]


def test_a_head_of_several_rows_may_name_each_pages_section():
    sheets = Sheets()
    for duty, section in zip(DUTIES, (1, 4, 7, 7, 9, 15, 18, 20), strict=True):
        sheets.put(100, 40, "Part I Dogs" if section < 9 else "Part II Cattle", size=10)
        sheets.put(100, 68, f"Section {section}", size=12)
        sheets.paragraph(duty, indent=20)
        sheets.turn()
    assert texts(sheets) == DUTIES


def test_a_mark_in_brackets_goes_with_them_and_an_exponent_stays():
    sheets = Sheets()
    sheets.line("A pen under Directive 98/58/EC (", raised("2"), "), has 10 m", raised("2"), " at least.", leading=21)
    sheets.paragraph(DUTIES[0])
    sheets.put(100, 700, "(", raised("2"), ") OJ L 221, 8.8.1998, p. 23.", size=8)
    assert texts(sheets)[:2] == ["A pen under Directive 98/58/EC, has 10 m² at least.", "OJ L 221, 8.8.1998, p. 23."]


def test_a_citation_in_the_margin_is_a_note():
    sheets = Sheets()
    sheets.put(450, sheets.y, "7 USC 2131 note.", size=7)
    sheets.paragraph(DUTIES[0], width=330)
    assert [(line.text, line.is_note) for line in read(sheets)[0]] == [(DUTIES[0], False), ("7 USC 2131 note.", True)]


def test_paragraphs_of_one_line_stay_apart():
    lines = ["Convention on Bees", "The States Parties,", "Considering bees,", "Have agreed", "Article 1", "Scope"]
    sheets = Sheets()
    for line in lines:
        sheets.line(line, leading=21)
    assert texts(sheets) == lines


def test_a_heading_at_the_top_of_a_page_is_not_the_rest_of_the_one_before():
    headings = ["Chapitre II : Des distances entre les ruches et les habitations voisines", "Section 1 : Des ruches"]
    sheets = Sheets()
    sheets.paragraph(DEVOIRS[0])
    sheets.line(bold(headings[0]))
    sheets.turn()
    sheets.line(bold(headings[1]), leading=21)
    sheets.paragraph(DEVOIRS[1])
    assert texts(sheets) == [DEVOIRS[0], *headings, DEVOIRS[1]]
