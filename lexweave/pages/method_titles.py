"""What pages call the methods, by the names that files and commands use."""

from lexweave.ml.aligners.registry import ALIGNERS, MATCHERS
from lexweave.ml.predictors.registry import PREDICTORS

TITLES = {entry.name: entry.title for registry in (PREDICTORS, ALIGNERS, MATCHERS) for entry in registry}
