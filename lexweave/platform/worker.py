"""A Celery worker that announces itself in the database."""

import ctypes
import os
import resource
import socket
import sys
import warnings
from collections.abc import Sequence

from celery import signals
from celery.exceptions import SecurityWarning
from django.conf import settings
from threadpoolctl import threadpool_limits

from lexweave.errors import InvalidInput
from lexweave.jobs import broker
from lexweave.jobs.heartbeat import Heartbeat
from lexweave.jobs.models import Queue
from lexweave.jobs.monitor import shutting_down
from lexweave.jobs.sweep import retire
from lexweave.platform.celery import app

UNHURRIED_POLL_SECONDS = 0.25
# Pages and predictions come first, and then what someone is waiting for. These are mild, because a worker also writes,
# and saves wait for it then. Beside a busy program Linux leaves it a quarter of a core at 5, but 1.4% at 19.
NICENESS = {Queue.SERVE: 0, Queue.WORK: 3, Queue.ASK: 3, Queue.BATCH: 3, Queue.TRAIN: 5, Queue.GPU: 5}


def worker_name(pid: int) -> str:
    return f"worker.{pid}@{socket.gethostname()}"


def run_worker(queues: Sequence[str], gigabytes: float | None = None) -> None:
    if unknown := set(queues) - set(Queue.values):
        raise InvalidInput(f"Unknown queue {min(unknown)!r}; choose from {', '.join(Queue.values)}.")
    gpus = _gpus() if Queue.GPU in queues else []
    queues = [queue for queue in queues if queue != Queue.GPU or gpus]
    if not queues:
        raise InvalidInput("This machine has no CUDA device, so it cannot serve the gpu queue.")
    uses_gpu = claim_device(has_gpu_queue=bool(gpus))
    if Queue.SERVE not in queues:
        broker.Transport.polling_interval = UNHURRIED_POLL_SECONDS
    if settings.NICE_WORKERS:
        os.nice(min(NICENESS[Queue(queue)] for queue in queues))
    _limit_blas_threads()
    # CUDA maps far more than it uses.
    if gigabytes or not uses_gpu:
        limit_memory(gigabytes)
    signals.worker_shutting_down.connect(lambda **_: shutting_down.set(), weak=False)
    name = worker_name(os.getpid())
    # Celery's warning about root concerns pickled messages, which this app does not accept.
    warnings.filterwarnings("ignore", category=SecurityWarning)
    # The solo pool, because CUDA does not survive a fork and warm models live in this process.
    worker = app.Worker(
        hostname=name,
        queues=queues,
        pool="solo",
        concurrency=1,
        quiet=True,
        redirect_stdouts=False,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    )
    try:
        with Heartbeat(name, queues, gpus):
            worker.start()
    finally:
        retire(name)


def claim_device(*, has_gpu_queue: bool) -> bool:
    """Returns whether this worker uses the GPU. Off the gpu queue it does so only if LEXWEAVE_DEVICE says `cuda`."""
    # Each process that touches a GPU keeps some of its memory, which training would then lack.
    if not has_gpu_queue and os.environ.get("LEXWEAVE_DEVICE", "") in ("", "auto"):
        os.environ["LEXWEAVE_DEVICE"] = "cpu"
    return os.environ.get("LEXWEAVE_DEVICE") != "cpu"


def _limit_blas_threads() -> None:
    """OpenBLAS's threads spin for each other, so they are far slower than one unless each has a core to itself."""
    if os.environ.get("OPENBLAS_NUM_THREADS") or os.environ.get("OMP_NUM_THREADS"):
        return
    threads = max(1, (os.cpu_count() or 1) // 2)
    # NumPy's copy of the library is loaded already. SciPy's may be loaded later, and then reads the variable.
    threadpool_limits(threads, user_api="blas")
    os.environ["OPENBLAS_NUM_THREADS"] = str(threads)


def limit_memory(gigabytes: float | None) -> None:
    """Past this an allocation fails, and with it one job. Without a limit, Linux would kill the whole process."""
    wanted = int(gigabytes * 2**30) if gigabytes else os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    hard = resource.getrlimit(resource.RLIMIT_DATA)[1]
    if sys.platform == "linux" and (hard == resource.RLIM_INFINITY or wanted < hard):
        resource.setrlimit(resource.RLIMIT_DATA, (wanted, hard))


def _gpus() -> list[str]:
    # Importing torch takes seconds, and without NVIDIA's driver it would find nothing.
    try:
        ctypes.CDLL("libcuda.so.1")
    except OSError:
        return []
    from lexweave.ml.predictors.neural.devices import gpu_names

    return gpu_names()
