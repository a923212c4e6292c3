"""What an admin is told about an error that no job foresaw."""

import errno
import re

from lexweave.pages.locks import is_contention

# torch raises a RuntimeError on both devices, and a thread that gets no stack does too.
_NO_MEMORY = re.compile(r"out of memory|(can't|cannot) allocate memory|bad_alloc|can't start new thread", re.IGNORECASE)


def explain(error: Exception, *, confidential: bool) -> str:
    """An error's own text may quote its input, so a confidential job gives only the error's kind."""
    if isinstance(error, MemoryError) or (isinstance(error, RuntimeError | OSError) and _NO_MEMORY.search(str(error))):
        if "CUDA" in str(error):
            return "The GPU ran out of memory. Lower batch_size or max_words, or stop what else is using the GPU."
        return (
            "The worker ran out of memory. Give it more, or take less at once: fewer files, cases or provisions, or "
            "a lower batch_size or max_words."
        )
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return "The disk is full. Free some room, and launch the job again."
    if is_contention(error):
        return "The database was busy with another change. Launch the job again."
    if isinstance(error, FileNotFoundError):
        return f"The worker cannot find {error.filename or 'a file'}. All hosts must have the same LEXWEAVE_STORAGE."
    cause = type(error).__name__ if confidential else f"{type(error).__name__}: {error}"
    return f"The job stopped with {cause.splitlines()[0]}"
