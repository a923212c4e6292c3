"""Fine-tuning in two steps: the head alone, then the head and the encoder together.

A random head would send the encoder gradients that only damage it. Training the head first also costs little, since
each case has to be encoded just once for it.
"""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from lexweave.ml.monitor import Monitor, ResumableStage, Stage
from lexweave.ml.predictors.neural.batches import PAD, Batch, Encoded, sorted_batches
from lexweave.ml.predictors.neural.devices import mixed_precision, reproducible
from lexweave.ml.predictors.neural.training import Trainer
from lexweave.ml.predictors.pretrained.networks import OnEncoder
from lexweave.ml.predictors.pretrained.reader import Reader
from lexweave.ml.predictors.pretrained.settings import FineTuningSettings

# The head first learns from as many cases as have their vectors fit in this.
REMEMBERED_BYTES = 2 * 2**30
BEFORE_THE_HEAD = -1


class FineTuner(Trainer):
    """All the head's own epochs count as epoch 0, which is validated, checkpointed and may be kept like any other."""

    served: OnEncoder
    network: OnEncoder

    def __init__(
        self, served: OnEncoder, reader: Reader, settings: FineTuningSettings, seed: int, monitor: Monitor
    ) -> None:
        epochs = settings.epochs or 0
        head_share = 1 / (1 + epochs)
        self.head_monitor = Stage(monitor, 0, head_share)
        stage = ResumableStage(monitor, head_share, 1)
        super().__init__(served, settings.for_trainer(epochs, averaged_epochs=0.5), seed, stage)
        self.reader, self.fine_tuning = reader, settings
        self.epoch, self.epochs = BEFORE_THE_HEAD, epochs

        learning = [(name, weight) for name, weight in self.network.named_parameters() if weight.requires_grad]
        head = [weight for name, weight in learning if not name.startswith("reader.")]
        encoder = [weight for name, weight in learning if name.startswith("reader.")]
        groups = [{"params": head}, {"params": encoder}]
        self.optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
        encoder_share = settings.encoder_learning_rate / settings.learning_rate

        def slow_the_encoder(optimizer: torch.optim.Optimizer, *_: object) -> None:
            """Before each step the trainer gives every group the head's rate."""
            optimizer.param_groups[1]["lr"] = optimizer.param_groups[0]["lr"] * encoder_share

        self.optimizer.register_step_pre_hook(slow_the_encoder)

    def report(self, message: str) -> None:
        """For work between epochs, so that it can be stopped too."""
        self.monitor.progress(max(self.epoch, 0) / max(self.epochs, 1), message)

    def train_epoch(self, cases: Sequence[Encoded]) -> float:
        if self.epoch != BEFORE_THE_HEAD:
            return super().train_epoch(cases)
        loss = self._train_head(self._as_many_as_fit(cases))
        self.network.load_arrays(self.served.arrays())
        self.epoch = 0
        return loss

    def _as_many_as_fit(self, cases: Sequence[Encoded]) -> list[Encoded]:
        order = np.random.default_rng(self.seed).permutation(len(cases))
        # At worst they are kept in float32.
        sizes = np.cumsum([len(cases[index].words) * self.reader.architecture.width * 4 for index in order])
        return [cases[index] for index in order[: max(1, int((sizes <= REMEMBERED_BYTES).sum()))]]

    def _train_head(self, cases: Sequence[Encoded]) -> float:
        epochs = self.fine_tuning.head_epochs
        self.served.reader = _Lookup(self._remembered(cases))
        try:
            settings = self.fine_tuning.for_trainer(epochs, averaged_epochs=2)
            trainer = Trainer(self.served, settings, self.seed, _HeadStage(self.head_monitor, 0.5, 1))
            losses = [trainer.train_epoch(cases) for _ in range(epochs)]
        finally:
            self.served.reader = self.reader
        self.monitor.log(f"The head learnt alone from {len(cases):,} cases for {epochs} epochs. That is epoch 0.")
        return losses[-1]

    @torch.no_grad()
    def _remembered(self, cases: Sequence[Encoded]) -> Callable[[Tensor], Tensor]:
        """What the encoder makes of a batch of these cases, without running it again."""
        known: dict[bytes, Tensor] = {}
        batches = sorted_batches(cases, range(len(cases)), self.batch_size)
        for done, indices in enumerate(batches):
            self.head_monitor.progress(0.5 * done / len(batches), f"Encoding {len(cases):,} cases")
            tokens = Batch.of([cases[index] for index in indices], self.device).words
            with reproducible(self.device), mixed_precision(self.device, training=True):
                vectors = self.reader(tokens).cpu()
            for index, row in zip(indices, vectors, strict=True):
                known[_key(cases[index].words)] = row[: len(cases[index].words)].clone()

        def look_up(tokens: Tensor) -> Tensor:
            rows = [known[_key(case)] for case in tokens.cpu().numpy()]
            padded = rows[0].new_zeros(*tokens.shape, rows[0].shape[1])
            for target, row in zip(padded, rows, strict=True):
                target[: len(row)] = row
            return padded.to(tokens.device)

        return look_up


class _Lookup(nn.Module):
    """Stands in for the encoder. The trainer copies its network, and a function is shared between copies."""

    def __init__(self, look_up: Callable[[Tensor], Tensor]) -> None:
        super().__init__()
        self.look_up = look_up

    def forward(self, tokens: Tensor) -> Tensor:
        return self.look_up(tokens)


class _HeadStage(Stage):
    def progress(self, fraction: float, message: str) -> None:
        super().progress(fraction, "Training the head alone")


def _key(tokens: np.ndarray) -> bytes:
    return tokens[tokens != PAD].astype(np.int32).tobytes()
