from lexweave.alignment.models.borrowing import BorrowingSearch, SharedText
from lexweave.alignment.models.corrections import Correction, CorrectionKind, KeptSubject, Placement, Series
from lexweave.alignment.models.correspondence import CorrespondenceTable, TableColumn, TableCorrection, TableMatch
from lexweave.alignment.models.counterparts import Counterparts, CounterpartSearch, Embedding
from lexweave.alignment.models.runs import Cluster, Membership, MethodComparison, Run

__all__ = [
    "BorrowingSearch",
    "Cluster",
    "Correction",
    "CorrectionKind",
    "CorrespondenceTable",
    "CounterpartSearch",
    "Counterparts",
    "Embedding",
    "KeptSubject",
    "Membership",
    "MethodComparison",
    "Placement",
    "Run",
    "Series",
    "SharedText",
    "TableColumn",
    "TableCorrection",
    "TableMatch",
]
