"""What predictors and aligners have in common: validated settings, one seed, and a lazy registry."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any, ClassVar, Generic, TypeVar

import pydantic

from lexweave.errors import InvalidInput


class Settings(pydantic.BaseModel):
    model_config = pydantic.ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Method:
    """The constructor only stores its arguments, and all randomness comes from `seed`."""

    settings_class: ClassVar[type[Settings]] = Settings
    presets: ClassVar[Mapping[str, Mapping[str, Any]]] = {}

    def __init__(self, seed: int = 0, **settings: Any) -> None:
        self.seed = seed
        try:
            self.settings = self.settings_class(**settings)
        except pydantic.ValidationError as error:
            problem = error.errors()[0]
            known = ", ".join(self.settings_class.model_fields) or "none"
            cause = f"unknown (this method has: {known})" if problem["type"] == "extra_forbidden" else problem["msg"]
            raise InvalidInput(f"Setting {'.'.join(map(str, problem['loc']))}: {cause}.") from error


@dataclass(frozen=True)
class Entry:
    """What a page needs to offer a method without importing it."""

    name: str
    path: str
    summary: str
    neural: bool = False
    presets: tuple[str, ...] = ()
    # It cannot train without a pretrained model, which is downloaded if this machine lacks it.
    pretrained: bool = False
    # What pages call it. `name` is for files, commands and the API.
    title: str = ""


M = TypeVar("M", bound=Method)


class Registry(Generic[M]):
    def __init__(self, noun: str, package: str, *entries: Entry) -> None:
        self._noun = noun
        self._package = package
        self._entries = {entry.name: entry for entry in entries}

    def __iter__(self) -> Iterator[Entry]:
        return iter(self._entries.values())

    def names(self) -> list[str]:
        return list(self._entries)

    def entry(self, name: str, preset: str = "") -> Entry:
        if name not in self._entries:
            raise InvalidInput(f"Unknown {self._noun} {name!r}; choose from {', '.join(self._entries)}.")
        entry = self._entries[name]
        if preset and preset not in entry.presets:
            raise InvalidInput(f"{name} has no preset {preset!r}; it has: {', '.join(entry.presets) or 'none'}.")
        return entry

    def create(self, name: str, seed: int = 0, preset: str = "", settings: Mapping[str, Any] | None = None) -> M:
        method: type[M] = resolve_name(f"{self._package}.{self.entry(name, preset).path}")
        chosen = {**(method.presets[preset] if preset else {}), **(settings or {})}
        if "seed" in chosen:
            raise InvalidInput("The seed has an option of its own; it is not a setting.")
        return method(seed=seed, **chosen)
