"""The imports that the first release was given to write `editions-1.zip`. That backup is never made again."""

from tests.statutes.test_amendments import ALIMONY, CUSTODY, GROUNDS, NEW

TEXTS = {
    "2010": (GROUNDS, ALIMONY, CUSTODY),
    "2015": (NEW, GROUNDS, ALIMONY.replace("five", "ten"), CUSTODY),
    "2020": (NEW, ALIMONY.replace("five", "ten"), CUSTODY),
}
# By jurisdiction, in order: the text, the edition's label, and whether it was imported with --replace.
IMPORTS = {
    "in order": [("2010", "2010", False), ("2015", "2015", True), ("2020", "2020-07-01", True)],
    "set back": [("2015", "2015", False), ("2010", "2010", True)],
    "undated": [("2010", "", False), ("2015", "", True)],
}
