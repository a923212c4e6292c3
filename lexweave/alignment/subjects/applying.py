"""One entry for every kind of correction, which the page and the API share."""

from collections.abc import Sequence

from django.utils.translation import gettext

from lexweave.accounts.models import User
from lexweave.alignment.models import Cluster, CorrectionKind
from lexweave.alignment.subjects import correcting
from lexweave.errors import InvalidInput


def correct(
    cluster: Cluster,
    user: User,
    kind: str,
    provisions: Sequence[int] = (),
    name: str = "",
    target: int | None = None,
    seen: str | None = None,
) -> Cluster:
    """Returns the subject that was renamed, made or given the provisions."""
    if kind == CorrectionKind.RENAME:
        return correcting.rename(cluster, name, user, seen)
    if kind == CorrectionKind.SPLIT:
        return correcting.split(cluster, provisions, name, user, seen)
    if kind == CorrectionKind.REMOVE:
        return correcting.remove(cluster, provisions, user, seen)
    if target is None:
        raise InvalidInput(gettext("Choose the other subject."))
    if kind == CorrectionKind.MERGE:
        return correcting.merge(cluster, target, user, seen)
    if kind == CorrectionKind.ADD and target == cluster.number:
        return correcting.add(cluster, provisions, user)
    return correcting.move(cluster, provisions, target, user, seen, stay=kind == CorrectionKind.ADD)
