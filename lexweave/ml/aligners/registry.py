"""Every aligner and every finder of counterparts by name. A module is imported only when its method is used."""

from typing import TYPE_CHECKING

from lexweave.ml.aligners.base import Aligner
from lexweave.ml.methods import Entry, Registry
from lexweave.ml.phrases import gettext_noop

if TYPE_CHECKING:
    from lexweave.ml.aligners.counterparts import Matcher

DEFAULT_ALIGNER = "auto"
# The one that needs exactly two jurisdictions.
PAIRWISE = "tfidf"
THESIS = ("thesis",)

ALIGNERS = Registry[Aligner](
    "alignment method",
    "lexweave.ml.aligners",
    Entry(
        "auto",
        "auto:Auto",
        gettext_noop("words, meaning and context, in clusters that may overlap"),
        title=gettext_noop("Standard"),
    ),
    Entry(
        "wv-body",
        "word_vectors:WvBody",
        gettext_noop("bag of words of the text, with k-means++ (Hynes)"),
        title=gettext_noop("Words of the text"),
    ),
    Entry(
        "wv-titles",
        "word_vectors:WvTitles",
        gettext_noop("bag of words of the heading, with k-means++ (Hynes)"),
        title=gettext_noop("Words of the heading"),
    ),
    Entry(
        "lda-body",
        "lda:LdaBody",
        gettext_noop("LDA topics of the text, with k-means++ (Hynes)"),
        presets=THESIS,
        title=gettext_noop("Topics of the text"),
    ),
    Entry(
        "lda-titles",
        "lda:LdaTitles",
        gettext_noop("LDA topics of the heading, with k-means++ (Hynes)"),
        presets=THESIS,
        title=gettext_noop("Topics of the heading"),
    ),
    Entry(
        "ctm",
        "ctm:Ctm",
        gettext_noop("the cluster topic model (Hynes)"),
        presets=THESIS,
        title=gettext_noop("Cluster topic model"),
    ),
    Entry(
        "ctm-titles",
        "ctm:CtmTitles",
        gettext_noop("the same with headings, and overlapping clusters (Hynes)"),
        presets=THESIS,
        title=gettext_noop("Cluster topic model with headings"),
    ),
    Entry(
        PAIRWISE,
        "greedy:GreedyTfidf",
        gettext_noop("greedy one-to-one matching of two jurisdictions (Hynes)"),
        title=gettext_noop("Greedy pairs"),
    ),
)

MATCHERS: "Registry[Matcher]" = Registry(
    "method for counterparts",
    "lexweave.ml.aligners",
    Entry(
        "auto", "counterparts:AutoMatcher", gettext_noop("words, meaning and context"), title=gettext_noop("Standard")
    ),
    Entry("tfidf", "counterparts:TfidfMatcher", gettext_noop("TF-IDF cosine"), title=gettext_noop("Shared words")),
)
