"""LawAtlas's data files: dated rows of jurisdictions, once in numbers and once in words with citations."""

from lexweave.formats.lawatlas.workbook import Workbook, read_workbook

__all__ = ["Workbook", "read_workbook"]
