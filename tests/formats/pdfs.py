"""PDFs made on the spot. Heights are measured from the top of the page."""

import io

from PIL import Image
from reportlab.lib.utils import ImageReader, simpleSplit
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from lexweave.formats.codes.documents import Findings
from lexweave.formats.codes.pdf.reading import pdf_lines
from lexweave.formats.provisions import ProvisionRow

WIDTH, HEIGHT = 612, 792
ROMAN, BOLD, SONG = "Times-Roman", "Times-Bold", "STSong-Light"
pdfmetrics.registerFont(UnicodeCIDFont(SONG))
# It comes with ReportLab, and has ligatures.
pdfmetrics.registerFont(TTFont("Vera", "Vera.ttf"))


def bold(text):
    return text, BOLD, 0


def raised(text):
    return text, ROMAN, 4


class Sheets:
    def __init__(self, **options):
        self._file = io.BytesIO()
        self.canvas = Canvas(self._file, pagesize=(WIDTH, HEIGHT), invariant=True, **options)
        self.y = 100

    def put(self, x, y, *pieces, size=11, font=ROMAN):
        for piece in pieces:
            text, piece_font, rise = (piece, font, 0) if isinstance(piece, str) else piece
            piece_size = 0.62 * size if rise else size
            self.canvas.setFont(piece_font, piece_size)
            self.canvas.drawString(x, HEIGHT - y + rise, text)
            x += pdfmetrics.stringWidth(text, piece_font, piece_size)

    def line(self, *pieces, x=100, leading=13, **setting):
        self.put(x, self.y, *pieces, **setting)
        self.y += leading

    def centred(self, text, size=11, font=ROMAN):
        self.line(text, x=(WIDTH - pdfmetrics.stringWidth(text, font, size)) / 2, size=size, font=font, leading=24)

    def paragraph(self, text, x=100, width=412, indent=0, after=8, leading=13, size=11):
        for index, line in enumerate(wrapped(text, width - indent, size)):
            self.line(line, x=x + (0 if index else indent), leading=leading, size=size)
        self.y += after

    def picture(self):
        self.canvas.drawImage(ImageReader(Image.new("L", (8, 8), 200)), 0, 0, WIDTH, HEIGHT)

    def turn(self):
        self.canvas.showPage()
        self.y = 100

    def content(self):
        self.canvas.save()
        return self._file.getvalue()


def wrapped(text, width, size=11):
    return simpleSplit(text, ROMAN, size, width)


def read(sheets):
    """The lines that are not empty, and the findings. No word may be lost on the way."""
    findings = Findings()
    lines = [line for line in pdf_lines("act.pdf", sheets.content(), findings) if line.text]
    assert not lost_words(lines, findings)
    return lines, findings


def lost_words(lines, findings):
    rows = [ProvisionRow(*[""] * 9, line.caption, line.text) for line in lines]
    return findings.words.shares(rows).lost


def texts(sheets):
    return [line.text for line in read(sheets)[0]]
