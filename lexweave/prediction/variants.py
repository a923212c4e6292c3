"""A method with one of its presets, which a comparison sets beside the same method without it."""

from collections.abc import Sequence
from typing import NamedTuple, Self

from django.utils.translation import gettext

from lexweave.errors import InvalidInput
from lexweave.ml.predictors.registry import PREDICTORS

SEPARATOR = ":"


class Variant(NamedTuple):
    """Written `jgm`, or with a preset `jgm:paper`."""

    method: str
    preset: str = ""

    @classmethod
    def named(cls, name: str) -> Self:
        method, _, preset = name.partition(SEPARATOR)
        return cls(method, preset)

    def __str__(self) -> str:
        return f"{self.method}{SEPARATOR}{self.preset}" if self.preset else self.method


def all_variants() -> list[Variant]:
    return [Variant(entry.name, preset) for entry in PREDICTORS for preset in ("", *entry.presets)]


def chosen_variants(names: Sequence[str], preset: str = "") -> list[Variant]:
    """Each once. Every method that has `preset` is followed by itself with that preset."""
    variants = []
    for variant in map(Variant.named, names):
        entry = PREDICTORS.entry(variant.method, variant.preset)
        variants.append(variant)
        if preset in entry.presets:
            variants.append(Variant(variant.method, preset))
    if preset and not any(variant.preset == preset for variant in variants):
        raise InvalidInput(gettext("None of the models compared has the preset {preset!r}.").format(preset=preset))
    return list(dict.fromkeys(variants))
