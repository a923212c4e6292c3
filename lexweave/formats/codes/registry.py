"""The formats of codes. The first reader that recognises a file reads it."""

from lexweave.formats.codes import (
    akoma_ntoso,
    clml,
    dc_library,
    ecfr,
    everyday_formats,
    gesetze_im_internet,
    justice_canada,
    state_decoded,
    uslm,
)
from lexweave.formats.codes.pdf import reading as pdf
from lexweave.formats.codes.reader import LawFile, NotLaw, Reader

UNREAD_SUFFIXES = ("doc", "rtf", "png", "jpg", "jpeg", "gif", "svg", "css", "js", "xsd", "xsl", "dtd", "py")
XML_READERS = (
    uslm.READER,
    akoma_ntoso.READER,
    clml.READER,
    justice_canada.READER,
    gesetze_im_internet.READER,
    ecfr.READER,
    dc_library.READER,
    state_decoded.READER,
)
READERS = (
    pdf.READER,
    everyday_formats.WORD,
    *XML_READERS,
    everyday_formats.CIC,
    everyday_formats.HTML,
    everyday_formats.WEB_ARCHIVE,
    everyday_formats.ROWS,
    everyday_formats.MARKDOWN,
    everyday_formats.TEXT,
)


def reader_of(file: LawFile) -> Reader:
    if file.suffix in UNREAD_SUFFIXES:
        raise NotLaw(f"{file.name}: .{file.suffix} files are not read; save the law as text or as .docx.")
    for reader in READERS:
        if reader.recognises(file):
            return reader
    if file.is_zip:
        raise NotLaw(f"{file.name}: a zip that is itself packed is not opened.")
    *names, last = (reader.name for reader in XML_READERS)
    raise NotLaw(f"{file.name}: <{file.root_name}> is not {', '.join(names)} or {last} XML.")
