"""The two methods, which differ only in their heads."""

from lexweave.ml.predictors.pretrained.networks import AttendingClassifier, JgmDecoderOnEncoder, OnEncoder
from lexweave.ml.predictors.pretrained.predictor import FineTuned
from lexweave.ml.predictors.pretrained.reader import Reader
from lexweave.ml.predictors.pretrained.settings import DecodingSettings, FineTuningSettings


class Transformer(FineTuned):
    settings_class = FineTuningSettings

    def build_network(self, reader: Reader) -> OnEncoder:
        return AttendingClassifier(reader, self.settings, self.sizes)


class TransformerJgmDecoder(FineTuned):
    """Not JGM, whose encoder is one layer that learns from the cases alone."""

    settings_class = DecodingSettings
    settings: DecodingSettings

    def build_network(self, reader: Reader) -> OnEncoder:
        return JgmDecoderOnEncoder(reader, self.settings, self.sizes)
