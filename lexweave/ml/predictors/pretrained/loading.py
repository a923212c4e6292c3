"""Finding and opening the encoder that training starts from. A stored model needs nothing of this."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import huggingface_hub
import transformers
from huggingface_hub.errors import HfHubHTTPError, HFValidationError, LocalEntryNotFoundError, RemoteEntryNotFoundError
from tokenizers import Tokenizer

from lexweave.errors import InvalidInput
from lexweave.ml.monitor import Monitor, Stage
from lexweave.ml.predictors.pretrained.architecture import FAMILIES, Architecture
from lexweave.ml.predictors.pretrained.chunks import Chunker
from lexweave.ml.predictors.pretrained.reader import Reader
from lexweave.ml.predictors.pretrained.settings import FineTuningSettings
from lexweave.ml.text.downloads import download_if_missing
from lexweave.ml.text.encoder import BY_LANGUAGE
from lexweave.ml.text.model_files import digest_of_model
from lexweave.ml.text.tokens import UNIT, is_chinese

CHINESE = "google-bert/bert-base-chinese"
ENGLISH = "google-bert/bert-base-uncased"
MULTILINGUAL = "google-bert/bert-base-multilingual-cased"
# These make up about a fifth of English prose, and next to nothing of any other.
ENGLISH_WORDS = frozenset({"the", "of", "and", "that", "with", "his", "her", "from", "by", "my"})
# A repository also holds the same weights for other frameworks.
TOKENIZER_FILES = ["tokenizer*", "vocab*", "merges.txt", "*tokens*.json", "*.model"]
SAFE_WEIGHTS, TORCH_WEIGHTS = "model.safetensors", "pytorch_model.bin"


@dataclass(frozen=True)
class Pretrained:
    name: str
    # Of its files: a checkpoint is good only for the very same weights.
    digest: str
    reader: Reader
    chunker: Chunker


def encoder_for(facts: Sequence[str]) -> str:
    sample = facts[:: len(facts) // 500 + 1]
    chinese = sum(map(is_chinese, sample)) / len(sample)
    if chinese > 0.9:
        return CHINESE
    words = [word for fact in sample for word in UNIT.findall(fact[:1000].lower())]
    is_english = sum(word in ENGLISH_WORDS for word in words) > 0.05 * len(words)
    return ENGLISH if is_english and chinese < 0.1 else MULTILINGUAL


def load_pretrained(settings: FineTuningSettings, facts: Sequence[str], monitor: Monitor) -> Pretrained:
    name = encoder_for(facts) if settings.encoder == BY_LANGUAGE else settings.encoder
    monitor.progress(0, "Loading the encoder")
    transformers.logging.disable_progress_bar()
    transformers.logging.set_verbosity_error()
    folder = _folder(name, monitor)
    try:
        return _opened(name, folder, settings)
    except (InvalidInput, MemoryError):
        raise
    except Exception as error:  # Each library has errors of its own for a broken file, and one has no class for them.
        raise InvalidInput(f"The encoder {name} cannot be loaded: {_first_line(error)}.") from error


def _folder(name: str, monitor: Monitor) -> Path:
    """The hub is asked only for an encoder that is not here, so that one name keeps meaning the same weights."""
    with suppress(OSError, ValueError):  # It is not even the name of a folder or of a repository.
        if Path(name).is_dir():
            return Path(name)
        for weights in (SAFE_WEIGHTS, TORCH_WEIGHTS):
            if isinstance(found := huggingface_hub.try_to_load_from_cache(name, weights), str):
                return Path(found).parent
    try:
        return _downloaded(name, monitor)
    except InvalidInput:
        raise
    except HFValidationError as error:
        raise InvalidInput(
            f"The encoder {name} is neither a folder on this machine nor a model's name, such as {ENGLISH}."
        ) from error
    except Exception as error:  # A failure of the network may come as the hub client's error or as its HTTP library's.
        raise InvalidInput(
            f"The encoder {name} is no folder on this machine and could not be downloaded: "
            f"{_why_not_downloaded(error)}. Check its name or, on a site without the internet, set encoder to a "
            "folder that holds a copy."
        ) from error


def _downloaded(name: str, monitor: Monitor) -> Path:
    """The weights come last: none are fetched for a model that would be refused, and with them the rest is here."""
    folder = Path(huggingface_hub.hf_hub_download(name, "config.json")).parent
    _require_known_family(name, folder)
    download_if_missing(name, Stage(monitor, 0, 0))
    huggingface_hub.snapshot_download(name, allow_patterns=TOKENIZER_FILES)
    try:
        return Path(huggingface_hub.hf_hub_download(name, SAFE_WEIGHTS)).parent
    except RemoteEntryNotFoundError:
        return Path(huggingface_hub.hf_hub_download(name, TORCH_WEIGHTS)).parent


def _why_not_downloaded(error: Exception) -> str:
    """The client may wrap the hub's refusal in an error of its own, which blames the connection."""
    cause = error.__cause__ if isinstance(error, LocalEntryNotFoundError) and error.__cause__ else error
    if isinstance(cause, HfHubHTTPError) and cause.response.status_code in (401, 403, 404):
        return "the hub has no such encoder, or does not let this site have it"
    return _first_line(cause)


def _require_known_family(name: str, folder: Path) -> None:
    if not (folder / "config.json").is_file():
        raise ValueError("it has no config.json")
    family = json.loads((folder / "config.json").read_bytes()).get("model_type")
    if family not in FAMILIES:
        raise InvalidInput(f"The encoder {name} is of the type {family}; these can be used: {', '.join(FAMILIES)}.")


def _opened(name: str, folder: Path, settings: FineTuningSettings) -> Pretrained:
    _require_known_family(name, folder)
    options = {"local_files_only": True, "trust_remote_code": False}
    whole = Architecture.of(transformers.AutoConfig.from_pretrained(folder, **options))
    layers, tokens = settings.layers or whole.layers, settings.tokens or whole.readable_tokens
    if layers > whole.layers:
        raise InvalidInput(f"Setting layers: {name} has only {whole.layers}.")
    if settings.frozen_layers > layers:
        raise InvalidInput(f"Setting frozen_layers: only {layers} layers are kept.")
    if tokens > whole.readable_tokens:
        raise InvalidInput(f"Setting tokens: {name} reads at most {whole.readable_tokens} at a time.")
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder, **options)
    # Without its files, a tokenizer is made of the special tokens alone, and would read every word as unknown.
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise ValueError("it has no vocabulary")
    marks = (tokenizer.cls_token_id, tokenizer.sep_token_id)
    chunker = Chunker(Tokenizer.from_str(tokenizer.backend_tokenizer.to_str()), marks, tokens)
    if chunker.highest_token >= whole.vocabulary:
        raise ValueError("its tokenizer has more tokens than its weights")
    kept = whole.model_copy(update={"layers": layers})
    reader = Reader(kept, kept.load(str(folder)), tokens, settings.frozen_layers)
    return Pretrained(name, digest_of_model(str(folder)) or "", reader, chunker)


def _first_line(error: BaseException) -> str:
    return (str(error).strip() or type(error).__name__).splitlines()[0].rstrip(".")
