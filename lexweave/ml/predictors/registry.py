"""Every predictor by name. A module is imported only when its method is used."""

from lexweave.ml.methods import Entry, Registry
from lexweave.ml.phrases import gettext_noop
from lexweave.ml.predictors.base import Predictor

DEFAULT_PREDICTOR = "auto"

PREDICTORS = Registry[Predictor](
    "model",
    "lexweave.ml.predictors",
    Entry("auto", "auto.predictor:Auto", gettext_noop("the most accurate here, tuned on validation data")),
    Entry(
        "jgm",
        "neural.jgm:Jgm",
        gettext_noop("the joint generative model of Feng et al."),
        neural=True,
        presets=("paper",),
    ),
    Entry(
        "jgm-no-charge",
        "neural.jgm:JgmNoCharge",
        gettext_noop("JGM without charge prediction"),
        neural=True,
        presets=("paper",),
    ),
    Entry(
        "jgm-text",
        "neural.jgm_text:JgmText",
        gettext_noop("JGM with statute embeddings from the statutes' text"),
        neural=True,
    ),
    Entry("lstm-seq2seq", "neural.lstm:LstmSeq2Seq", gettext_noop("an LSTM encoder and decoder"), neural=True),
    Entry(
        "bigru-att-joint",
        "neural.bigru:BiGruAttJoint",
        gettext_noop("a Bi-GRU with attention, and charges"),
        neural=True,
    ),
    Entry("cnn", "neural.cnn:Cnn", gettext_noop("a convolutional network"), neural=True),
    Entry(
        "transformer",
        "pretrained.methods:Transformer",
        gettext_noop("a pretrained encoder such as BERT, fine-tuned; it is downloaded, and best run on a GPU"),
        neural=True,
        pretrained=True,
    ),
    Entry(
        "transformer-jgm",
        "pretrained.methods:TransformerJgmDecoder",
        gettext_noop("JGM's decoder on a pretrained encoder; it is downloaded, and best run on a GPU"),
        neural=True,
        pretrained=True,
    ),
    Entry("ml-knn", "ml_knn:MlKnn", gettext_noop("nearest cases with a Bayesian posterior")),
    Entry("dt", "dt:Dt", gettext_noop("a decision tree on multi-label entropy")),
    Entry("lp", "lp:Lp", gettext_noop("an SVM over whole sets of statutes")),
    Entry("se", "se:Se", gettext_noop("TF-IDF and one SVM per statute")),
    Entry("tpp", "tpp:Tpp", gettext_noop("SVMs, then statute text, then association rules")),
    Entry("most-frequent", "most_frequent:MostFrequent", gettext_noop("the commonest statutes, whatever the facts")),
)

# What runs when no method is named: nobody should start a large download, or fail offline, without having asked.
SELF_CONTAINED = [entry.name for entry in PREDICTORS if not entry.pretrained]
