"""A random sample of the unread, for an estimate that does not rest on the ranking."""

import random

from django.utils.translation import gettext

from lexweave.accounts.models import User
from lexweave.errors import Conflict, InvalidInput
from lexweave.ml.screening.stopping import sample_size
from lexweave.screening.models import Pool, Sample
from lexweave.screening.outcomes import outcomes_of
from lexweave.screening.pools import locked_pool
from lexweave.screening.progress import Progress, pool_progress, sample_confidence


def size_needed(progress: Progress) -> int:
    """The smallest sample that shows the target recall if it holds no find."""
    pool = progress.pool
    confidence = sample_confidence(pool.samples.count() + 1)
    return sample_size(progress.found, len(progress.unread), pool.screening.target_recall, confidence)


def draw_sample(pool: Pool, user: User, size: int | None = None) -> Sample:
    """Annotators are served the sample before anything else."""
    progress = pool_progress(pool, outcomes_of(pool.screening.project))
    unread = progress.unread
    if not unread:
        raise InvalidInput(gettext("Nothing is unread in {name}.").format(name=pool.jurisdiction))
    if size is None:
        size = max(size_needed(progress), 1)
    if not 0 < size <= len(unread):
        raise InvalidInput(gettext("A sample has between 1 and {most:,} provisions here.").format(most=len(unread)))
    earlier = progress.sample
    with locked_pool(pool):
        is_newer = pool.samples.last() != (earlier.sample if earlier else None)
        if is_newer or (earlier and earlier.read < earlier.size):
            raise Conflict(gettext("The last sample of {name} has not been read yet.").format(name=pool.jurisdiction))
        drawn = random.SystemRandom().sample(unread, size)
        return pool.samples.create(provisions=drawn, unread=len(unread), drawn_by=user)
