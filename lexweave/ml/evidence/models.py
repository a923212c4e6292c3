"""The pretrained models that a survey uses beside the encoder. Both read English, and it goes on without either."""

import os
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import Any, TypeVar

import numpy as np

from lexweave.ml.monitor import Monitor, Stage
from lexweave.ml.text.downloads import download_if_missing
from lexweave.ml.text.model_files import is_on_this_machine
from lexweave.ml.text.pretrained import CPU_BATCH, GPU_BATCH, loaded, on_each_core

M = TypeVar("M")

RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
READER = "google/flan-t5-base"
# Smaller readers tell yes from no, but chose among several options rightly in at most .61 of the cells.
FEWEST_PARAMETERS_TO_CHOOSE = 500_000_000
MAX_TOKENS = 512
REMEMBERED = 20_000


class Reranker:
    """A cross-encoder. It remembers its scores, since each confirmed cell asks for most of them again."""

    def __init__(self, name: str) -> None:
        from transformers import AutoModelForSequenceClassification, AutoTokenizer

        self.name = name
        # Asking the hub for newer files takes minutes where the network hangs.
        is_here = is_on_this_machine(name)
        self._tokenizer = AutoTokenizer.from_pretrained(name, local_files_only=is_here)
        self._model = loaded(
            partial(AutoModelForSequenceClassification.from_pretrained, local_files_only=is_here), name
        )
        self._known: dict[tuple[str, str], float] = {}

    def logits(self, question: str, passages: Sequence[str]) -> np.ndarray:
        if len(self._known) > REMEMBERED:
            self._known.clear()
        new = sorted({passage for passage in passages if (question, passage) not in self._known}, key=len)
        on_cpu = self._model.device.type == "cpu"
        size = CPU_BATCH if on_cpu else GPU_BATCH
        batches = (self._tokens(question, new[start : start + size]) for start in range(0, len(new), size))
        scored = on_each_core(self._forward, batches) if on_cpu else map(self._forward, batches)
        scores = (score for batch in scored for score in batch)
        self._known.update(((question, passage), score) for passage, score in zip(new, scores, strict=True))
        return np.array([self._known[question, passage] for passage in passages])

    def _tokens(self, question: str, passages: list[str]) -> Any:
        options = {"padding": True, "truncation": True, "max_length": MAX_TOKENS, "return_tensors": "pt"}
        return self._tokenizer([question] * len(passages), passages, **options).to(self._model.device)

    def _forward(self, tokens: Any) -> list[float]:
        import torch

        with torch.inference_mode():
            return self._model(**tokens).logits[:, -1].float().tolist()


class Reader:
    """An instruction-tuned encoder-decoder of the T5 family, which is asked for the first word of its reply only."""

    def __init__(self, name: str) -> None:
        from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

        self.name = name
        # The question comes last, so a prompt that is too long loses its start.
        self._tokenizer = AutoTokenizer.from_pretrained(name, truncation_side="left")
        self._model = loaded(AutoModelForSeq2SeqLM.from_pretrained, name)
        self.can_choose = self._model.num_parameters() >= FEWEST_PARAMETERS_TO_CHOOSE
        self.chances = lru_cache(REMEMBERED)(self._chances)

    def _chances(self, prompt: str, replies: tuple[str, ...]) -> np.ndarray:
        import torch

        tokens = self._tokenizer(prompt, truncation=True, max_length=MAX_TOKENS, return_tensors="pt")
        start = torch.tensor([[self._model.config.decoder_start_token_id]], device=self._model.device)
        with torch.inference_mode():
            logits = self._model(**tokens.to(self._model.device), decoder_input_ids=start).logits[0, 0].float()
        return logits[[self._tokenizer(reply).input_ids[0] for reply in replies]].softmax(0).cpu().numpy()


def reader(monitor: Monitor) -> Reader | None:
    return _optional(Reader, os.environ.get("LEXWEAVE_READER", READER), "reader", monitor)


def reranker(monitor: Monitor) -> Reranker | None:
    return _optional(Reranker, os.environ.get("LEXWEAVE_RERANKER", RERANKER), "re-ranker", monitor)


def load_reranker(name: str) -> Reranker:
    """Raises `OSError` or `ValueError` if it cannot be loaded."""
    return _kept(Reranker, name)


def _optional(kind: Callable[[str], M], name: str, role: str, monitor: Monitor) -> M | None:
    download_if_missing(name, Stage(monitor, 0, 0))
    try:
        return _kept(kind, name) if name else None
    except (OSError, ValueError):
        monitor.log(f"The {role} {name} cannot be loaded, so this goes without one.")
        return None


@lru_cache(maxsize=2)
def _kept(kind: Callable[[str], M], name: str) -> M:
    return kind(name)
