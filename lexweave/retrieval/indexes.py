"""Current indexes, warm in this process. They are for workers and commands; pages ask a worker."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.utils.translation import gettext
from filelock import FileLock, Timeout

from lexweave.errors import NotFound, Unavailable
from lexweave.ml.monitor import SILENT, Monitor
from lexweave.ml.retrieval.index import CodeIndex
from lexweave.ml.text.encoder import BY_LANGUAGE
from lexweave.ml.text.model_files import digest_of_model
from lexweave.retrieval import files
from lexweave.retrieval.building import build
from lexweave.retrieval.models import StoredIndex
from lexweave.retrieval.states import IndexState, index_states, site_encoder
from lexweave.statutes.models import Jurisdiction

# Of mapped files, which the system can page out. Fifty whole codes fit.
WARM_BYTES = 6 * 2**30
MOST_WARM = 64
ATTEMPTS = 4

# By name. The one that was used last is the last.
_warm: dict[str, tuple[StoredIndex, CodeIndex]] = {}


def index_of(jurisdiction: Jurisdiction, monitor: Monitor = SILENT) -> CodeIndex:
    """Of its latest law in force. If there is none yet, one is built on words, and a job adds meaning later."""
    for _ in range(ATTEMPTS):
        state = _state_of(jurisdiction)
        if not state.current:
            build(state, False, monitor)
        elif index := warm_index(state.current):
            return index
    raise Unavailable(gettext("{name} is being changed. Try again in a moment.").format(name=jurisdiction))


def index_with_meaning(jurisdiction: Jurisdiction, monitor: Monitor = SILENT) -> CodeIndex:
    """This may take minutes. The index is on words alone if the site has no encoder that can be loaded."""
    # Opening it also finds out if its file is lost.
    if (current := _state_of(jurisdiction).current) and (index := warm_index(current)):
        note_changed_encoder(current, index)
    if _state_of(jurisdiction).lacks_meaning:
        with _only_encoder_of(jurisdiction, monitor):
            if (state := _state_of(jurisdiction)).lacks_meaning:
                build(state, True, monitor)
    return index_of(jurisdiction, monitor)


def warm_index(stored: StoredIndex) -> CodeIndex | None:
    """None if it has just been replaced, or if its file is lost. It then has no row, and so is built again."""
    if stored.name in _warm:
        _warm[stored.name] = _warm.pop(stored.name)
        return _warm[stored.name][1]
    try:
        index = files.open_index(stored.name)
    except files.IndexLost:
        StoredIndex.objects.filter(name=stored.name).delete()
        return None
    _warm[stored.name] = stored, index
    _make_room()
    return index


def note_changed_encoder(stored: StoredIndex, index: CodeIndex) -> None:
    """Other weights under the same name make its vectors useless, so it then counts as lacking meaning."""
    if not (index.encoder and site_encoder()):
        return
    name = index.encoder_name if site_encoder() == BY_LANGUAGE else site_encoder()
    if digest_of_model(name) not in (None, index.encoder):
        StoredIndex.objects.filter(name=stored.name).update(encoder_tried="")


def _make_room() -> None:
    for replaced in _warm.keys() - set(StoredIndex.objects.values_list("name", flat=True)):
        del _warm[replaced]
    while len(_warm) > MOST_WARM or sum(stored.bytes for stored, _ in _warm.values()) > WARM_BYTES:
        del _warm[next(iter(_warm))]
    files.discard_unused_copies()


def _state_of(jurisdiction: Jurisdiction) -> IndexState:
    if states := index_states([jurisdiction.pk]):
        return states[0]
    raise NotFound(gettext("{name} has been deleted.").format(name=jurisdiction))


@contextmanager
def _only_encoder_of(jurisdiction: Jurisdiction, monitor: Monitor) -> Iterator[None]:
    """Two processes could safely do the same work, but on one host each would take twice as long."""
    turn = FileLock(files.local_folder() / f"{jurisdiction.pk}.lock")
    while not turn.is_locked:
        monitor.progress(0, f"Waiting for another process that is indexing {jurisdiction}")
        with suppress(Timeout):
            turn.acquire(timeout=1)
    try:
        yield
    finally:
        turn.release()
