"""The production WSGI server."""

import errno
import gc
import os
import socket
import sys
from typing import Any

from django.core.wsgi import get_wsgi_application
from django.db import connections
from django.urls import get_resolver
from gunicorn.app.base import BaseApplication

from lexweave.errors import LexweaveError

THREADS_PER_PROCESS = 8


def listen(host: str, port: int) -> socket.socket:
    """Bound here and not by gunicorn, which retries for seconds before it gives up on a taken port."""
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise LexweaveError(
                f"Port {port} is already in use. Stop what is using it, or pick another with --port."
            ) from error
        raise LexweaveError(f"Cannot listen on {host}:{port}: {error.strerror}.") from error


class WebServer(BaseApplication):  # type: ignore[misc]
    def __init__(self, descriptor: int) -> None:
        self.descriptor = descriptor
        super().__init__()

    def load_config(self) -> None:
        options = {
            "bind": f"fd://{self.descriptor}",
            "workers": int(os.environ.get("WEB_CONCURRENCY") or min(4, max(2, os.cpu_count() or 1))),
            "worker_class": "gthread",
            "threads": THREADS_PER_PROCESS,
            "preload_app": True,
            "graceful_timeout": 3,
            "loglevel": "warning",
            "control_socket_disable": True,
        }
        for name, value in options.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        application = get_wsgi_application()
        # Import every view before the fork, so that no first request waits for it.
        get_resolver().check()
        # A database connection must not cross a fork.
        connections.close_all()
        # A full collection would otherwise walk all of Django, which stops every request for a tenth of a second.
        gc.freeze()
        # After each statement a thread waits this long for its turn, while another request reads a file, say.
        sys.setswitchinterval(0.0005)
        return application
