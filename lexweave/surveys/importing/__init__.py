"""Loading answers that people confirmed elsewhere: files of rows, and LawAtlas's workbooks."""

from lexweave.surveys.importing.answers import import_answers

__all__ = ["import_answers"]
