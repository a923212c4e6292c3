"""Every method that proposes an answer on this machine, the most trusted first. Each is imported only when used."""

from lexweave.ml.evidence.proposers.base import Proposer
from lexweave.ml.methods import Entry, Registry
from lexweave.ml.phrases import gettext_noop

PROPOSERS = Registry[Proposer](
    "proposer",
    "lexweave.ml.evidence.proposers",
    Entry("same-words", "same_words:SameWords", gettext_noop("the same words, confirmed elsewhere")),
    Entry("amount", "amount:StatedAmount", gettext_noop("matching an amount to the options")),
    Entry("number", "number:StatedNumber", gettext_noop("reading a number in the question’s unit")),
    Entry("youngest", "youngest:YoungestAge", gettext_noop("the youngest age that the law names")),
    Entry("reader", "reader:LanguageModel", gettext_noop("a small language model")),
    Entry("absence", "absence:NoSuchLaw", gettext_noop("a search that found no such law")),
)
