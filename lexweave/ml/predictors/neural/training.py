"""The training loop: Adam, weight averaging, early stopping, and a checkpoint after every epoch."""

import copy
import math
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
import torch

from lexweave.errors import InvalidInput
from lexweave.ml import archive
from lexweave.ml.monitor import Monitor
from lexweave.ml.predictors.neural.batches import PAD, UNKNOWN, Batch, Encoded, shuffled_batches
from lexweave.ml.predictors.neural.devices import mixed_precision, reproducible
from lexweave.ml.predictors.neural.network import Network
from lexweave.ml.predictors.neural.settings import NeuralSettings

CHECKPOINT_FORMAT = ("lexweave-checkpoint", 1)
# A network scores the same for its first steps, while it only learns how frequent each statute is.
STEPS_BEFORE_STOPPING = 400


class Trainer:
    """Trains a copy of `served`, and leaves the best averaged weights in `served` itself."""

    def __init__(self, served: Network, settings: NeuralSettings, seed: int, monitor: Monitor) -> None:
        self.settings = settings
        self.seed = seed
        self.monitor = monitor
        self.epochs, self.batch_size = settings.epochs or 1, settings.batch_size or 1
        self.served = served.eval()
        self.device = next(served.parameters()).device
        # Copying scatters a recurrent layer's weights, and `to` gathers them into the one block that cuDNN wants.
        self.network = copy.deepcopy(served).to(self.device).train()
        self.optimizer = torch.optim.AdamW(
            self.network.parameters(), betas=(0.9, 0.98), eps=1e-9, weight_decay=settings.weight_decay, fused=True
        )
        self.epoch = self.step = self.best_epoch = 0
        self.best_score = -1.0
        self.best_weights = served.arrays()

    def run(self, cases: Sequence[Encoded], validate: Callable[[], float] | None, fingerprint: str) -> None:
        """`validate` scores `served`. A checkpoint is used only if it was made for the same `fingerprint`."""
        self._resume(fingerprint)
        while self.epoch < self.epochs and not self._stalled():
            curves = {"loss": self.train_epoch(cases)}
            if validate:
                curves["validation_f1"] = validate()
            score = curves.get("validation_f1", 0.0)
            if score > self.best_score or not (validate and self.settings.patience):
                self.best_epoch = self.epoch
                self.best_score = score
                self.best_weights = self.served.arrays()
            self.monitor.record(self.epoch, **curves)
            checked = f", validation micro-F1 {score:.3f}" if validate else ""
            self.monitor.log(f"Epoch {self.epoch}: loss {curves['loss']:.3f}{checked}.")
            self._save_checkpoint(fingerprint)
        self.monitor.log(f"Keeping the weights of epoch {self.best_epoch}.")
        self.served.load_arrays(self.best_weights)

    def train_epoch(self, cases: Sequence[Encoded]) -> float:
        """Returns the mean loss per case."""
        # Seeding each epoch makes a resumed run the same as an unbroken one.
        random = np.random.default_rng([self.seed, self.epoch])
        torch.manual_seed(int(random.integers(2**63)))
        batches = shuffled_batches(cases, self.batch_size, random)
        total = torch.zeros((), device=self.device)
        for done, indices in enumerate(batches):
            fraction = (self.epoch + done / len(batches)) / self.epochs
            self.monitor.progress(fraction, f"Epoch {self.epoch + 1} of at most {self.epochs}")
            with reproducible(self.device):
                total += self._train_step(Batch.of([cases[index] for index in indices], self.device))
            self._average(horizon=self.settings.averaged_epochs * len(batches))
        self.epoch += 1
        if not math.isfinite(loss := total.item() / len(cases)):
            raise InvalidInput("The loss grew without bound; set a lower learning_rate.")
        return loss

    def _train_step(self, batch: Batch) -> torch.Tensor:
        self.step += 1
        for group in self.optimizer.param_groups:
            group["lr"] = self.settings.learning_rate * min(1, self.step / max(self.settings.warmup_steps, 1))
        hidden = (torch.rand(batch.words.shape, device=self.device) < self.settings.word_dropout) & (batch.words != PAD)
        with mixed_precision(self.device, training=True):
            loss = self.network.loss(replace(batch, words=batch.words.masked_fill(hidden, UNKNOWN)))
        self.optimizer.zero_grad()
        (loss / len(batch.words)).backward()
        if self.settings.max_gradient_norm:
            torch.nn.utils.clip_grad_norm_(self.network.parameters(), self.settings.max_gradient_norm)
        self.optimizer.step()
        return loss.detach()

    @torch.no_grad()
    def _average(self, horizon: float) -> None:
        share = 1 / max(1, min(horizon, self.step / 4))
        for average, current in zip(self.served.parameters(), self.network.parameters(), strict=True):
            average.lerp_(current, share)

    def _stalled(self) -> bool:
        return 0 < self.settings.patience <= self.epoch - self.best_epoch and self.step >= STEPS_BEFORE_STOPPING

    def _save_checkpoint(self, fingerprint: str) -> None:
        moments = self.optimizer.state_dict()["state"]
        state = {
            "fingerprint": fingerprint,
            "counters": [self.epoch, self.step, self.best_epoch, self.best_score],
            "weights": [self.network.arrays(), self.served.arrays(), self.best_weights],
            "moments": {index: {k: v.cpu().numpy() for k, v in moment.items()} for index, moment in moments.items()},
        }
        self.monitor.save_checkpoint(archive.pack(*CHECKPOINT_FORMAT, state))

    def _resume(self, fingerprint: str) -> None:
        content = self.monitor.load_checkpoint()
        state = archive.unpack(*CHECKPOINT_FORMAT, content) if content else {}
        if state.get("fingerprint") != fingerprint:
            return
        self.epoch, self.step, self.best_epoch, self.best_score = state["counters"]
        current, averaged, self.best_weights = state["weights"]
        self.network.load_arrays(current)
        self.served.load_arrays(averaged)
        moments = {int(i): {k: torch.tensor(v) for k, v in moment.items()} for i, moment in state["moments"].items()}
        self.optimizer.load_state_dict({**self.optimizer.state_dict(), "state": moments})
        self.monitor.log(f"Resuming after epoch {self.epoch}.")
