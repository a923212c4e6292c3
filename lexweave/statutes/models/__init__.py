from lexweave.statutes.models.derived import Citation, HeadingCorrection, IndexEntry
from lexweave.statutes.models.editions import Dating, Edition, Replacing, Statement
from lexweave.statutes.models.imports import Amendment, Change, Preview
from lexweave.statutes.models.jurisdictions import STAGED, Code, Jurisdiction
from lexweave.statutes.models.law import EarlierWording, Provision, ProvisionQuerySet, Wording
from lexweave.statutes.models.periods import HistoryNote, Period
from lexweave.statutes.models.searches import SavedSearch, SearchRun
from lexweave.statutes.models.sources import KeptCorrection, SourceFile, SourcePage

__all__ = [
    "STAGED",
    "Amendment",
    "Change",
    "Citation",
    "Code",
    "Dating",
    "EarlierWording",
    "Edition",
    "HeadingCorrection",
    "HistoryNote",
    "IndexEntry",
    "Jurisdiction",
    "KeptCorrection",
    "Period",
    "Preview",
    "Provision",
    "ProvisionQuerySet",
    "Replacing",
    "SavedSearch",
    "SearchRun",
    "SourceFile",
    "SourcePage",
    "Statement",
    "Wording",
]
