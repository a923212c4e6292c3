"""Laws in the manners of many publishers, each with the outline that it should give."""

LAWS = {
    "a code's prefix, with numbered paragraphs and a table of contents": """
        CHAPTER 9A - BEES
        RSX 9A.010 Terms.
        RSX 9A.020 Hives.
        RSX 9A.010 Terms.
        1. A hive is a box.
        2. A bee is an insect.
        RSX 9A.020 Hives.
        1. A hive shall be marked.
        =>
        chapter 9A|BEES|
         section 9A.010|Terms.|1. A hive is a box. / 2. A bee is an insect.
         section 9A.020|Hives.|1. A hive shall be marked.
    """,
    "capitals that wrap, and a reference at the start of a line": """
        32-701. HIVES THAT STAND NEAR A STREET OR A SCHOOL -- NO LICENSE AFTER
        JANUARY 1, 1996. A keeper shall hold the license that is named in section
        32-702. No other is valid.
        32-702. LICENSE. (1) The clerk issues it.
        =>
        section 32-701|HIVES THAT STAND NEAR A STREET OR A SCHOOL -- NO LICENSE AFTER JANUARY 1, 1996.|A keeper
          + shall hold the license that is named in section 32-702. No other is valid.
        section 32-702|LICENSE.|(1) The clerk issues it.
    """,
    "a section's citation above it": """
        (35 ILCS 155/2) (from Ch. 120, par. 1702)
        Sec. 2. Terms. As used in this Act:
        "Hive" means a box.
        (35 ILCS 155/3)
        Sec. 3. Tax. A tax is imposed.
        =>
        section 2|Terms.|As used in this Act: / "Hive" means a box.
        section 3|Tax.|A tax is imposed.
    """,
    "a charter before the chapters": """
        PART I - CHARTER
        ARTICLE I. - POWERS
        Section 1.10. - Name.
        The town is Exampleton.
        Chapter 6 - BEES
        ARTICLE I. - IN GENERAL
        Sec. 6-1. - Hives.
        A hive shall stand alone.
        =>
        part I|CHARTER|
         article I|POWERS|
          section 1.10|Name.|The town is Exampleton.
        chapter 6|BEES|
         article I|IN GENERAL|
          section 6-1|Hives.|A hive shall stand alone.
    """,
    "contents before each chapter": """
        TITLE 1
        ANIMALS
        Chapters:
        1.05 Bees
        1.10 Goats
        Chapter 1.05 -- Bees
        Sections:
        1.05.010 Hives.
        1.05.020 Marks.
        1.05.010 Hives.
        A hive shall stand alone.
        1.05.020 Marks.
        A hive shall bear a mark.
        Chapter 1.10 -- Goats
        Sections:
        1.10.010 Tethers.
        1.10.010 Tethers.
        A goat shall be tethered.
        =>
        title 1|ANIMALS|
         chapter 1.05|Bees|
          section 1.05.010|Hives.|A hive shall stand alone.
          section 1.05.020|Marks.|A hive shall bear a mark.
         chapter 1.10|Goats|
          section 1.10.010|Tethers.|A goat shall be tethered.
    """,
    "headings above the numbers": """
        PART I
        PRELIMINARY
        Short title
        1. This Act may be cited as the Bees Act.
        Hives
        2. (1) A hive shall stand alone.
        Swarms
        3.—(1) A swarm belongs to its keeper.
        =>
        part I|PRELIMINARY|
         section 1|Short title|This Act may be cited as the Bees Act.
         section 2|Hives|(1) A hive shall stand alone.
         section 3|Swarms|(1) A swarm belongs to its keeper.
    """,
    "cross-headings, a list and a schedule": """
        Bees Act 2001
        Contents
        1 Hives ........ 1
        2 Marks ........ 1
        3 Short title ........ 2
        Be it enacted as follows:—
        Keeping
        1 Hives
        A hive must have:
        1 A roof
        2 A floor.
        2 Marks
        A hive must bear a mark.
        General
        3 Short title
        This is the Bees Act.
        SCHEDULES
        SCHEDULE 1 Section 2
        Forms
        1 A keeper who applies for a mark must use the form that the registrar has published for the year in which
        the hive is first set up.
        2 A keeper who gives up a mark must return it to the registrar within thirty days after the hive was last used.
        =>
        code |Bees Act 2001|Be it enacted as follows:—
         division |Keeping|
          section 1|Hives|A hive must have: / 1 A roof / 2 A floor.
          section 2|Marks|A hive must bear a mark.
         division |General|
          section 3|Short title|This is the Bees Act.
         schedule 1|Forms|Section 2
          paragraph 1||A keeper who applies for a mark must use the form that the registrar has published for the year
          + in which the hive is first set up.
          paragraph 2||A keeper who gives up a mark must return it to the registrar within thirty days after the hive
          + was last used.
    """,
    "a dash after the heading, insertions and repeals": """
        1. Title.—This Act is the Bees Act.
        2. Acts that are no offence.—Nothing done by a bee is an offence.
        1[2A. Swarms.—Whoever takes a swarm shall be fined.]
        3. to 5. [Repealed.]
        6. Honey.—Honey is food.
        =>
        section 1|Title.|This Act is the Bees Act.
        section 2|Acts that are no offence.|Nothing done by a bee is an offence.
        section 2A|Swarms.|Whoever takes a swarm shall be fined.]
        section 3 to 5|[Repealed.]|
        section 6|Honey.|Honey is food.
    """,
    "an amending act": """
        1. This Act may be cited as the Bees (Amendment) Act.
        2. The Bees Act is amended by inserting the following new sections—
        6A. A hive shall be painted.
        6B. The paint shall be white.
        3. Section 9 is repealed.
        =>
        section 1||This Act may be cited as the Bees (Amendment) Act.
        section 2||The Bees Act is amended by inserting the following new sections— / 6A. A hive shall be painted. /
          + 6B. The paint shall be white.
        section 3||Section 9 is repealed.
    """,
    "a session law": """
        SECTION 1. Chapter 5 is amended to read:
        Sec. 5-1. A hive shall be painted.
        Sec. 5-2. The paint shall be white.
        SECTION 2. This Act is in force at once.
        =>
        section 1||Chapter 5 is amended to read: / Sec. 5-1. A hive shall be painted. / Sec. 5-2. The paint shall be
          + white.
        section 2||This Act is in force at once.
    """,
    "a section with a schedule and a compact": """
        § 4-1. Drugs
        These are controlled:
        SCHEDULE I
        Opium.
        § 4-2. Compact
        It is joined.
        Section 1. The states agree.
        § 4-3. Fees
        None is due.
        § 4-4. Fines
        None is due.
        =>
        section 4-1|Drugs|These are controlled: / SCHEDULE I / Opium.
        section 4-2|Compact|It is joined. / Section 1. The states agree.
        section 4-3|Fees|None is due.
        section 4-4|Fines|None is due.
    """,
    "a treaty": """
        PREAMBLE
        The Parties,
        1. Recalling the bee,
        2. Noting the wasp,
        Have agreed as follows:
        Article I
        1. Bees are free.
        2. Wasps are not.
        Article II
        1. It is in force.
        ANNEX A
        Article 1
        Disputes are arbitrated.
        =>
        preamble |PREAMBLE|The Parties, / 1. Recalling the bee, / 2. Noting the wasp, / Have agreed as follows:
        article I||1. Bees are free. / 2. Wasps are not.
        article II||1. It is in force.
        annex A||
         article 1||Disputes are arbitrated.
    """,
    "French": """
        LIVRE PREMIER : Des abeilles
        TITRE Ier : Des ruches
        Chapitre unique
        Article premier
        Toute ruche est déclarée.
        Article 1-1
        Le maire tient un registre.
        TITRE II : Du miel
        Art. 2. - Le miel est pur.
        Table des matières
        LIVRE PREMIER : Des abeilles
        TITRE Ier : Des ruches
        =>
        book 1|Des abeilles|
         title I|Des ruches|
          chapter 1||
           article 1||Toute ruche est déclarée.
           article 1-1||Le maire tient un registre.
         title II|Du miel|
          article 2||Le miel est pur.
    """,
    "German": """
        Bienengesetz
        Inhaltsübersicht
        Erster Abschnitt
        Allgemeines
        § 1 Zweck
        § 1a Begriffe
        Zweiter Abschnitt
        Schluss
        § 2 Inkrafttreten
        Erster Abschnitt
        Allgemeines
        § 1 Zweck
        (1) Bienen stehen unter Schutz.
        § 1a Begriffe
        Es bedeuten:
        1. Stock: ein Kasten,
        2. Volk: seine Bienen.
        Zweiter Abschnitt
        Schluss
        § 2 Inkrafttreten
        § 1 Abs. 1 gilt sofort.
        =>
        code |Bienengesetz|
         division 1|Allgemeines|
          section 1|Zweck|(1) Bienen stehen unter Schutz.
          section 1a|Begriffe|Es bedeuten: / 1. Stock: ein Kasten, / 2. Volk: seine Bienen.
         division 2|Schluss|
          section 2|Inkrafttreten|§ 1 Abs. 1 gilt sofort.
    """,
    "Spanish": """
        TÍTULO PRELIMINAR
        Artículo 1.º Objeto.
        1. Esta ley protege las abejas.
        2. No protege las avispas.
        TÍTULO I
        De las colmenas
        Artículo 2. Registro.
        Toda colmena se inscribe.
        Disposición final primera. Entrada en vigor.
        Rige desde hoy.
        =>
        title PRELIMINAR||
         article 1|Objeto.|1. Esta ley protege las abejas. / 2. No protege las avispas.
        title I|De las colmenas|
         article 2|Registro.|Toda colmena se inscribe.
        disposición final 1|Entrada en vigor.|Rige desde hoy.
    """,
    "Chinese contents that end in the closing provisions": """
        示例法
        目 录
        第一章 总则
        第二章 蜂箱
        附 则
        第一章 总则
        第一条 甲。
        第二章 蜂箱
        第二条 乙。
        附 则
        第三条 丙。
        =>
        code |示例法|
         章 1|总则|
          条 1||甲。
         章 2|蜂箱|
          条 2||乙。
         schedule |附则|
          条 3||丙。
    """,
    "the code's number, and then the act's": """
        552.6 Hives.
        Sec. 6.
        (1) A hive shall stand alone.
        552.7 Marks.
        Sec. 7. A hive shall bear a mark.
        =>
        section 552.6|Hives.|(1) A hive shall stand alone.
        section 552.7|Marks.|A hive shall bear a mark.
    """,
    "a number that comes again before the text": """
        Section 1: Hives
        Section 1. A hive shall stand alone.
        Section 1A1/2: Marks
        Section 1A1/2. A hive shall bear a mark.
        =>
        section 1|Hives|A hive shall stand alone.
        section 1A1/2|Marks|A hive shall bear a mark.
    """,
    "subdivisions of a section": """
        518.003 TERMS.
        Subdivision 1. Scope. These terms apply.
        Subd. 2. Hive. It is a box.
        518.01 MARKS.
        A hive shall bear a mark.
        =>
        section 518.003|TERMS.|Subdivision 1. Scope. These terms apply. / Subd. 2. Hive. It is a box.
        section 518.01|MARKS.|A hive shall bear a mark.
    """,
    "Roman numbers over groups of articles": """
        Bienengesetz
        Der Rat hat es beschlossen.
        I. Die Stöcke
        Art 1
        Ein Stock ist ein Kasten.
        II. Der Honig
        Art 2
        Honig ist rein.
        =>
        code |Bienengesetz|Der Rat hat es beschlossen.
         division |I. Die Stöcke|
          article 1||Ein Stock ist ein Kasten.
         division |II. Der Honig|
          article 2||Honig ist rein.
    """,
    "a label of the file's own": """
        Regulation 1 Hives
        1. A hive shall stand alone.
        Regulation 2 Marks
        1. A hive shall bear a mark.
        Regulation 3 Fees
        None is due.
        =>
        section 1|Hives|1. A hive shall stand alone.
        section 2|Marks|1. A hive shall bear a mark.
        section 3|Fees|None is due.
    """,
}
