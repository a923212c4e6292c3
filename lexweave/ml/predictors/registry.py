"""Every predictor by name. A module is imported only when its method is used."""

from lexweave.ml.methods import Entry, Registry
from lexweave.ml.phrases import gettext_noop
from lexweave.ml.predictors.base import Predictor

DEFAULT_PREDICTOR = "auto"

PREDICTORS = Registry[Predictor](
    "model",
    "lexweave.ml.predictors",
    Entry(
        "auto",
        "auto.predictor:Auto",
        gettext_noop("the most accurate here, tuned on validation data"),
        title=gettext_noop("Standard"),
    ),
    Entry(
        "jgm",
        "neural.jgm:Jgm",
        gettext_noop("the joint generative model of Feng et al."),
        neural=True,
        presets=("paper",),
        title=gettext_noop("JGM"),
    ),
    Entry(
        "jgm-no-charge",
        "neural.jgm:JgmNoCharge",
        gettext_noop("JGM without charge prediction"),
        neural=True,
        presets=("paper",),
        title=gettext_noop("JGM without charges"),
    ),
    Entry(
        "jgm-text",
        "neural.jgm_text:JgmText",
        gettext_noop("JGM with statute embeddings from the statutes' text"),
        neural=True,
        title=gettext_noop("JGM with the statutes’ text"),
    ),
    Entry(
        "lstm-seq2seq",
        "neural.lstm:LstmSeq2Seq",
        gettext_noop("an LSTM encoder and decoder"),
        neural=True,
        title=gettext_noop("LSTM sequence model"),
    ),
    Entry(
        "bigru-att-joint",
        "neural.bigru:BiGruAttJoint",
        gettext_noop("a Bi-GRU with attention, and charges"),
        neural=True,
        title=gettext_noop("Bi-GRU with attention"),
    ),
    Entry(
        "cnn",
        "neural.cnn:Cnn",
        gettext_noop("a convolutional network"),
        neural=True,
        title=gettext_noop("Convolutional network"),
    ),
    Entry(
        "transformer",
        "pretrained.methods:Transformer",
        gettext_noop("a pretrained encoder such as BERT, fine-tuned; it is downloaded, and best run on a GPU"),
        neural=True,
        pretrained=True,
        title=gettext_noop("Fine-tuned encoder"),
    ),
    Entry(
        "transformer-jgm",
        "pretrained.methods:TransformerJgmDecoder",
        gettext_noop("JGM's decoder on a pretrained encoder; it is downloaded, and best run on a GPU"),
        neural=True,
        pretrained=True,
        title=gettext_noop("Fine-tuned encoder with JGM"),
    ),
    Entry(
        "ml-knn",
        "ml_knn:MlKnn",
        gettext_noop("nearest cases with a Bayesian posterior"),
        title=gettext_noop("Nearest cases (ML-kNN)"),
    ),
    Entry("dt", "dt:Dt", gettext_noop("a decision tree on multi-label entropy"), title=gettext_noop("Decision tree")),
    Entry("lp", "lp:Lp", gettext_noop("an SVM over whole sets of statutes"), title=gettext_noop("Label powerset")),
    Entry(
        "se", "se:Se", gettext_noop("TF-IDF and one SVM per statute"), title=gettext_noop("One SVM per statute (SE)")
    ),
    Entry(
        "tpp",
        "tpp:Tpp",
        gettext_noop("SVMs, then statute text, then association rules"),
        title=gettext_noop("Three phases (TPP)"),
    ),
    Entry(
        "most-frequent",
        "most_frequent:MostFrequent",
        gettext_noop("the commonest statutes, whatever the facts"),
        title=gettext_noop("Most frequent statutes"),
    ),
)

# What runs when no method is named: nobody should start a large download, or fail offline, without having asked.
SELF_CONTAINED = [entry.name for entry in PREDICTORS if not entry.pretrained]
