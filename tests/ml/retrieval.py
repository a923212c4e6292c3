"""A small code for the tests of the retrieval engine."""

from lexweave.ml.retrieval.documents import Document
from lexweave.ml.retrieval.finding import find
from lexweave.ml.retrieval.index import build_index

LAW = [
    ("Housing", "Security deposit", "Rent is due monthly. A landlord shall return the security deposit in 14 days."),
    ("Housing", "Entry", "A landlord shall give notice before entering the dwelling."),
    ("Labor", "Overtime", "An employer shall pay overtime wages for work beyond forty hours in a week."),
    ("Nurses", "Discipline", "The board may revoke a license for fraud."),
    ("Barbers", "Discipline", "The board may revoke a license for fraud."),
    ("Family", "Awards", "Costs follow the event. The court may award alimony."),
    ("Animals", "Dogs", "The owner of a dog that bites a person is liable for the injury."),
]
CHINESE_LAW = [
    ("民法典", "", "租赁期限届满，承租人应当返还租赁物。出租人应当退还押金。"),
    ("劳动法", "", "用人单位安排劳动者加班的，应当支付加班工资。"),
    ("动物法", "", "饲养的动物造成他人损害的，饲养人应当承担侵权责任。"),
]


class Code:
    def __init__(self, rows=LAW, first_key=0, with_meaning=False, earlier=None):
        self.documents = {
            key: Document(key, heading, text, context) for key, (context, heading, text) in enumerate(rows, first_key)
        }
        self.index = build_index(list(self.documents.values()), with_meaning, earlier)

    def read(self, keys):
        return {key: self.documents[key] for key in keys if key in self.documents}

    def find(self, query, *others, **options):
        codes = (self, *others)

        def read(keys):
            return {key: document for code in codes for key, document in code.read(keys).items()}

        return find(query, [code.index for code in codes], read, **options)

    def keys(self, query, *others, **options):
        return [match.key for match in self.find(query, *others, **options).matches]

    def passage(self, match):
        return self.documents[match.key].text[slice(*match.passage)]
