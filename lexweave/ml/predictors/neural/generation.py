"""Statutes as a sequence: the loss, greedy decoding and beam search, for any decoder.

The statute table of a decoder has two more rows than there are statutes: the end token, then the start token.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import torch
from torch import Tensor, nn

from lexweave.ml.predictors.neural.batches import NO_LABEL, Batch
from lexweave.ml.predictors.neural.network import ChargeHead, Network, Output, Sizes, max_pool
from lexweave.ml.predictors.neural.settings import GeneratorSettings


class Decoding(ABC):
    """One pass of a decoder over a batch. It may have several rows for each case, which then lie together."""

    @abstractmethod
    def advance(self, statutes: Tensor) -> Tensor:
        """Logits over the statutes and the end token, for each step given."""

    @abstractmethod
    def keep(self, rows: Tensor) -> None:
        """Go on with the histories of these rows."""

    @abstractmethod
    def attention(self) -> Tensor:
        """Cases × steps × words, for the steps of the last `advance`."""


class Generator(Network):
    def __init__(self, settings: GeneratorSettings, sizes: Sizes) -> None:
        super().__init__()
        self.settings, self.sizes = settings, sizes
        self.charge_head = ChargeHead(settings.width, sizes.charges)

    @abstractmethod
    def encode(self, words: Tensor) -> Tensor: ...

    @abstractmethod
    def start(self, memory: Tensor, words: Tensor) -> Decoding: ...

    def pooled(self, memory: Tensor, words: Tensor) -> Tensor:
        """What the charge is predicted from: Feng et al., equation 9."""
        return max_pool(memory, words)

    def loss(self, batch: Batch) -> Tensor:
        """Feng et al., equations 15 to 17."""
        memory = self.encode(batch.words)
        statutes = batch.statutes
        end = self.sizes.statutes
        inputs = nn.functional.pad(statutes.masked_fill(statutes == NO_LABEL, end), (1, 0), value=end + 1)
        targets = nn.functional.pad(statutes, (0, 1), value=NO_LABEL)
        targets = targets.scatter(1, (statutes != NO_LABEL).sum(1, keepdim=True), end)
        logits = self.start(memory, batch.words).advance(inputs).flatten(0, 1).float()
        statute_loss = nn.functional.cross_entropy(logits, targets.flatten(), ignore_index=NO_LABEL, reduction="sum")
        charge_loss = self.charge_head.loss(self.pooled(memory, batch.words), batch.charges)
        return statute_loss + self.settings.charge_weight * charge_loss

    def infer(self, words: Tensor) -> Output:
        memory = self.encode(words)
        decoding, charges = self.start(memory, words), self.charge_head(self.pooled(memory, words))
        if self.settings.beam_width == 1:
            scores, chosen = greedy_decode(decoding, len(words), self.sizes, words.device)
            return Output(scores, charges, chosen)
        scores, chosen = beam_search(decoding, len(words), self.sizes, words.device, self.settings.beam_width)
        return Output(scores, charges, None if self.settings.beam_vote else chosen)

    @torch.no_grad()
    def drivers(self, words: Tensor, statutes: Sequence[int]) -> Tensor:
        """Figure 3: the decoder's attention to the facts at the step that gives each statute."""
        decoding, previous = self.start(self.encode(words), words), self.sizes.statutes + 1
        remaining, attention = list(statutes), {}
        while remaining:
            logits = decoding.advance(words.new_tensor([[previous]]))[0, 0]
            previous = remaining.pop(int(logits[remaining].argmax()))
            attention[previous] = decoding.attention()[0, 0]
        return torch.stack([attention[statute] for statute in statutes])


def _next_logits(decoding: Decoding, previous: Tensor, chosen: Tensor, may_end: bool) -> Tensor:
    """No statute comes twice."""
    logits = decoding.advance(previous[:, None])[:, 0].float().masked_fill(chosen, -torch.inf)
    if not may_end:
        logits[:, -1] = -torch.inf
    return logits


def greedy_decode(decoding: Decoding, cases: int, sizes: Sizes, device: torch.device) -> tuple[Tensor, Tensor]:
    """A score per statute, and which were chosen.

    A chosen statute scores its probability at the step that chose it; any other, the highest it had at any step.
    """
    end = sizes.statutes
    previous = torch.full((cases,), end + 1, device=device)
    scores = torch.zeros(cases, end + 1, device=device)
    chosen = torch.zeros(cases, end + 1, dtype=torch.bool, device=device)
    going = torch.ones(cases, 1, dtype=torch.bool, device=device)
    for position in range(sizes.most_statutes):
        logits = _next_logits(decoding, previous, chosen, may_end=position > 0 or sizes.may_be_empty)
        probabilities = logits.softmax(-1) * going
        previous = logits.argmax(-1)
        going = going & (previous != end)[:, None]
        picked = torch.zeros_like(chosen).scatter_(1, previous[:, None], going)
        scores = torch.where(picked, probabilities, torch.maximum(scores, probabilities))
        chosen |= picked
        if not going.any():
            break
    return scores[:, :end], chosen[:, :end]


def beam_search(
    decoding: Decoding, cases: int, sizes: Sizes, device: torch.device, width: int
) -> tuple[Tensor, Tensor]:
    """Each statute's share of the probability of the `width` best sequences, and the statutes of the very best."""
    end = sizes.statutes
    previous = torch.full((cases * width,), end + 1, device=device)
    chosen = torch.zeros(cases * width, end + 1, dtype=torch.bool, device=device)
    # All beams start alike, so only the first may branch.
    totals = torch.full((cases, width), -torch.inf, device=device).index_fill_(1, previous.new_zeros(1), 0)
    only_end = torch.full((end + 1,), -torch.inf, device=device).index_fill_(0, previous.new_tensor([end]), 0)
    first_rows = torch.arange(cases, device=device)[:, None] * width
    for position in range(sizes.most_statutes):
        steps = _next_logits(decoding, previous, chosen, may_end=position > 0 or sizes.may_be_empty).log_softmax(-1)
        steps = torch.where((previous == end)[:, None], only_end, steps)
        totals, best = (totals.view(-1, 1) + steps).view(cases, -1).topk(width)
        rows, previous = (first_rows + best // (end + 1)).flatten(), (best % (end + 1)).flatten()
        decoding.keep(rows)
        chosen = chosen[rows].scatter_(1, previous[:, None], (previous != end)[:, None])
        if ((previous == end) | totals.flatten().isinf()).all():
            break
    beams = chosen.view(cases, width, -1)[..., :end]
    return (totals.softmax(-1)[..., None] * beams).sum(1).clamp(max=1), beams[:, 0]
