"""Made-up laws in the XML of four publishers."""

_CLML = 'xmlns="http://www.legislation.gov.uk/namespaces/legislation"'
UK_ACT = f"""<Legislation {_CLML} IdURI="http://www.legislation.gov.uk/id/ukpga/1980/12" RestrictStartDate="2024-02-01">
<Metadata><title>Bees Act 1980</title><valid>2024-02-01</valid></Metadata>
<Primary><PrimaryPrelims><Title>Bees Act 1980</Title><Number>1980 c. 12</Number></PrimaryPrelims><Body>
<Part id="part-I"><Number>Part I</Number><Title>Pests</Title>
<P1group><Title>Control of pests</Title><P1 id="section-1"><Pnumber>1</Pnumber><P1para>
<P2><Pnumber>1</Pnumber><P2para><Text>The <Substitution CommentaryRef="c1">Minister</Substitution> may—</Text>
<P3><Pnumber>a</Pnumber><P3para><Text>destroy hives <Repeal>or combs</Repeal>,</Text></P3para></P3>
<Text>by order.<CommentaryRef Ref="c2"/></Text></P2para></P2>
<P2><Pnumber>2</Pnumber><P2para><Text>For section 9 substitute—</Text><BlockAmendment><P1group><Title>Fees</Title>
<P1><Pnumber>9</Pnumber><P1para><Text>No fee is due.</Text></P1para></P1></P1group></BlockAmendment></P2para></P2>
</P1para></P1></P1group>
<P1group RestrictExtent="E+W" AltVersionRefs="v1"><Title>Entry</Title><P1 id="section-2"><Pnumber>2</Pnumber>
<P1para><Text>A justice may enter.</Text></P1para></P1></P1group>
<P1group Match="false" Status="Prospective"><Title>Register</Title><P1 id="section-3"><Pnumber>3</Pnumber>
<P1para><Text>Hives are registered.</Text></P1para></P1></P1group></Part></Body>
<Schedules><Title>SCHEDULES</Title><Schedule id="schedule-1"><Number>SCHEDULE 1</Number>
<TitleBlock><Title>Hives</Title></TitleBlock><Reference>Section 1</Reference><ScheduleBody>
<P1 id="schedule-1-paragraph-1"><Pnumber>1</Pnumber><P1para><Text>Hives have lids.</Text></P1para></P1>
<P1 id="schedule-1-paragraph-2" Match="false" RestrictEndDate="2001-01-01"><Pnumber>2</Pnumber>
<P1para><Text>Skeps are allowed.</Text></P1para></P1>
<P1 id="schedule-1-paragraph-7"><Pnumber>7</Pnumber><P1para><Text>See section 1.</Text></P1para></P1>
<Chapter><Number>Article 3</Number><Title>Swarms</Title><P><Text>Swarms are free.</Text></P></Chapter>
</ScheduleBody></Schedule></Schedules></Primary>
<Versions><Version id="v1"><P1group RestrictExtent="S"><Title>Entry</Title><P1><Pnumber>2</Pnumber>
<P1para><Text>A sheriff may enter.</Text></P1para></P1></P1group></Version></Versions>
<Commentaries><Commentary id="c1" Type="F"><Para><Text>Words in s. 1 substituted (1.2.2024) by
<Citation>S.I. 2024/1</Citation></Text></Para></Commentary>
<Commentary id="c2" Type="C"><Para><Text>S. 1 applied elsewhere</Text></Para></Commentary></Commentaries>
</Legislation>"""

INSTRUMENT = f"""<Legislation {_CLML} DocumentURI="http://www.legislation.gov.uk/uksi/2012/632/made">
<Metadata><title>The Hive Regulations 2012</title><SecondaryMetadata><Made Date="2012-03-05"/></SecondaryMetadata>
</Metadata><Secondary><SecondaryPrelims><Number>2012 No. 632</Number><Title>The Hive Regulations 2012</Title>
<MadeDate><Text>Made</Text><DateText>5th March 2012</DateText></MadeDate></SecondaryPrelims><Body>
<P1group><Title>Fees</Title><P1 id="regulation-1"><Pnumber>1</Pnumber><P1para><Text>The fee is—</Text>
<Formula><math><mfrac><mi>A</mi><mi>B</mi></mfrac></math></Formula>
<OrderedList Type="roman" Decoration="parens"><ListItem><Para><Text>Hive</Text></Para></ListItem>
<ListItem><Para><Text>Skep<FootnoteRef Ref="f1"/></Text></Para></ListItem></OrderedList>
<Tabular><table><tbody><tr><td><Para><Text>10<Superior>6</Superior> bees</Text></Para></td><td/><td>£5</td></tr>
</tbody></table></Tabular></P1para></P1></P1group>
<SignedSection><Signatory><Signee><PersonName>A. Keeper</PersonName><JobTitle>Minister</JobTitle></Signee></Signatory>
</SignedSection></Body><ExplanatoryNotes><P><Text>This note is not part of the Regulations</Text></P></ExplanatoryNotes>
</Secondary><Footnotes><Footnote id="f1"><FootnoteText><Para><Text>1980 c. 12.</Text></Para></FootnoteText></Footnote>
</Footnotes></Legislation>"""

CANADA = """<Regulation xmlns:lims="http://justice.gc.ca/lims" lims:pit-date="2023-11-24" xml:lang="fr">
<Identification><InstrumentNumber>DORS/97-1</InstrumentNumber><LongTitle>Règlement sur les ruches</LongTitle>
</Identification><Order><Provision><Text>Vu la Loi<FootnoteRef idref="a">a</FootnoteRef>, il est pris.</Text>
<Footnote id="a"><Label>a</Label><Text>L.C. 1997, ch. 1</Text></Footnote></Provision></Order><Body>
<Heading level="1"><Label>PARTIE 1</Label><TitleText>Ruches</TitleText></Heading>
<Heading level="2"><Label>SECTION 1</Label><TitleText>Visites</TitleText></Heading>
<Section><MarginalNote>Ouverture</MarginalNote><Label>1</Label><Subsection><Label>(1)</Label>
<Text>Le 1<Sup>er</Sup> mai :</Text><Paragraph><Label>a)</Label><Text>la ruche est ouverte.</Text></Paragraph>
</Subsection><Subsection><MarginalNote>Exception</MarginalNote><Label>(2)</Label><Text>Sauf pluie.</Text></Subsection>
<HistoricalNote><HistoricalNoteSubItem>DORS/2000-3, art. 1</HistoricalNoteSubItem></HistoricalNote></Section>
<Heading level="1"><Label>PARTIE 2</Label><TitleText>Miel</TitleText></Heading>
<Section><Label>2</Label><Text><Repealed>[Abrogé, DORS/2000-3, art. 2]</Repealed></Text></Section></Body>
<Schedule><ScheduleFormHeading><Label>ANNEXE I</Label><OriginatingRef>(article 1)</OriginatingRef>
</ScheduleFormHeading><RegulationPiece><Section><Label>1</Label><Text>Enfumoir</Text></Section></RegulationPiece>
<HistoricalNote><HistoricalNoteSubItem>DORS/2001-4</HistoricalNoteSubItem></HistoricalNote></Schedule>
<Schedule id="NifProvs"><BillPiece><Section><Label>1</Label><Text>L’article 1 est remplacé.</Text></Section>
</BillPiece></Schedule></Regulation>"""


def _norm(about, text="", footnotes=""):
    return f"""<norm><metadaten><jurabk>BienG 1990</jurabk>{about}</metadaten><textdaten>
    <text><Content>{text}</Content></text><fussnoten><Content>{footnotes}</Content></fussnoten></textdaten></norm>"""


def _unit(key, label, heading):
    return f"""<gliederungseinheit><gliederungskennzahl>{key}</gliederungskennzahl>
    <gliederungsbez>{label}</gliederungsbez><gliederungstitel>{heading}</gliederungstitel></gliederungseinheit>"""


_GERMAN_LIST = """<P>(1) <SUP class="Rec">1</SUP>Erlaubt sind <DL><DT>1.</DT><DD><LA>Körbe mit <DL><DT>a)</DT>
<DD><LA>Deckel,</LA></DD></DL></LA></DD><DT>2.</DT><DD><LA>Kästen</LA></DD></DL>bis 2&nbsp;m<SUP>2</SUP>.</P>"""
_NORMS = [
    _norm("<amtabk>BienG</amtabk><kurzue>Bienengesetz</kurzue><langue>Gesetz über Bienen</langue>"),
    _norm("<enbez>Inhaltsübersicht</enbez>", "<P>§ 1 Beuten</P>"),
    _norm(_unit("010", "Erster Teil", "Haltung")),
    _norm(_unit("010020", "2. Abschnitt", "Stände")),
    _norm("<enbez>§ 1</enbez><titel>Beuten</titel>", _GERMAN_LIST, "<P>§ 1: IdF d. G v. 1.2.2003</P>"),
    _norm("<enbez>(XXXX) §§ 2 bis 4</enbez><titel>(weggefallen)</titel>"),
    _norm(_unit("020", "Art 9", "Übergang")),
    _norm("<enbez>§ 1</enbez>", "<P>Alte Körbe bleiben erlaubt.</P>"),
    _norm(
        "<enbez>Anlage 1</enbez><titel>Maße</titel>", "<table><row><entry>Korb</entry><entry>1</entry></row></table>"
    ),
]
GERMANY = f"""<!DOCTYPE dokumente SYSTEM "gii-norm.dtd"><dokumente builddate="20220127213030">{"".join(_NORMS)}
</dokumente>"""

CFR_PART = """<DIV5 N="322" TYPE="PART"><HEAD>PART 322—BEES</HEAD>
<AUTH><HED>Authority:</HED><PSPACE>7 U.S.C. 281.</PSPACE></AUTH>
<DIV6 N="A" TYPE="SUBPART"><HEAD>Subpart A—General</HEAD><DIV7 N="ECFR1" TYPE="SUBJGRP"><HEAD>Imports</HEAD>
<DIV8 N="§ 322.1" TYPE="SECTION"><HEAD>§ 322.1   Permits.</HEAD><P>(a) <I>Scope.</I> A permit names:</P>
<P>(1) The hive;</P><P>(i) Its 2<FR>1/2</FR> frames.</P><P>(b) It expires.</P>
<CITA>[69 FR 61747, Oct. 21, 2004]</CITA><EFFDNOT><HED>Effective Date Note:</HED><P>(c) Not yet.</P></EFFDNOT></DIV8>
<DIV8 N="§§ 322.2-322.9" TYPE="SECTION"><HEAD>§§ 322.2-322.9 [Reserved]</HEAD></DIV8></DIV7></DIV6>
<DIV9 N="Appendix A" TYPE="APPENDIX"><HEAD>Appendix A to Part 322—Fees</HEAD>
<DIV><TABLE><TR><TD>Queen</TD><TD>$5</TD></TR></TABLE></DIV><img src="form.gif"/></DIV9></DIV5>"""


def _volume(number, day, continued, parts):
    return f"""<ECFRBRWS><AMDDATE>{day}</AMDDATE><DIV1 N="{number}" TYPE="TITLE">
    <HEAD>Title 7—Agriculture--Volume {number}</HEAD><CFRTOC><SUBJECT>chapter iii</SUBJECT></CFRTOC>
    <DIV2 N="Subtitle B" TYPE="SUBTITLE"><HEAD>Subtitle B—Regulations{continued}</HEAD>
    <DIV3 N="III" TYPE="CHAPTER"><HEAD> CHAPTER III—ANIMAL HEALTH{continued}</HEAD>
    <DIV4 N="A" TYPE="SUBCHAP"><HEAD>SUBCHAPTER A—INSECTS</HEAD>{parts}</DIV4></DIV3></DIV2></DIV1></ECFRBRWS>"""


_WASPS = '<DIV5 N="323" TYPE="PART"><HEAD>PART 323—WASPS</HEAD></DIV5>'
CFR_TITLE = f"""<DLPSTEXTCLASS><HEADER><TITLE>Title 7: Agriculture</TITLE></HEADER><TEXT><BODY>
{_volume(1, "Sept. 3, 2024(fm)", "", CFR_PART)}{_volume(2, "May 1, 2024", " (CONTINUED)", _WASPS)}
</BODY></TEXT></DLPSTEXTCLASS>"""

# Each has a section 2-1 that is headed "Grounds", with two paragraphs to fill in.
SMALL = {
    "CLML": f"""<Legislation {_CLML}><Metadata><title>Divorce Act</title></Metadata><Primary><Body><P1group>
        <Title>Grounds</Title><P1><Pnumber>2-1</Pnumber><P1para><Text>{{0}}</Text><Text>{{1}}</Text></P1para></P1>
        </P1group></Body></Primary></Legislation>""",
    "Justice Canada": """<Statute><Identification><ShortTitle>Divorce Act</ShortTitle></Identification><Body><Section>
        <MarginalNote>Grounds</MarginalNote><Label>2-1</Label><Text>{0}</Text><Text>{1}</Text></Section></Body>
        </Statute>""",
    "gesetze-im-internet": "<dokumente>"
    + _norm("<enbez>§ 2-1</enbez><titel>Grounds</titel>", "<P>{0}</P><P>{1}</P>")
    + "</dokumente>",
    "eCFR": """<DIV8 N="2-1" NODE="7:1" TYPE="SECTION"><HEAD>§ 2-1 Grounds</HEAD><P>{0}</P><P>{1}</P></DIV8>""",
}
