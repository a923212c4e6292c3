"""A bad network between the browser and the site, both on loopback."""

import http.client
import threading
import time
from contextlib import closing, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

HOP_BY_HOP = {"connection", "keep-alive", "transfer-encoding", "content-length"}


class Network(ThreadingHTTPServer):
    def __init__(self, site_url):
        super().__init__(("127.0.0.1", 0), Relay)
        self.site = urlsplit(site_url).netloc
        self.url = f"http://127.0.0.1:{self.server_port}"
        # (method, path) of each request that reached the site.
        self.passed = []
        self._working = threading.Event()
        self.restore()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()
        return self

    def __exit__(self, *error):
        self.restore()
        self.shutdown()
        self.server_close()

    def restore(self):
        """What hung is dropped, and new requests pass."""
        self.latency, self.is_refusing, self.loses_replies = 0, False, False
        self._working.set()

    def hang(self):
        """Requests are taken, and never passed on or answered."""
        self._working.clear()

    def refuse(self):
        self.is_refusing = True

    def drop_replies(self):
        """Changes reach the site, and its answers to them are lost."""
        self.loses_replies = True

    def delay(self, seconds):
        self.latency = seconds

    def lets_through(self):
        if not self._working.is_set():
            self._working.wait()
            return False
        return not self.is_refusing


class Relay(BaseHTTPRequestHandler):
    def relay(self):
        network = self.server
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if not network.lets_through():
            return
        is_lost = network.loses_replies and self.command != "GET"
        time.sleep(network.latency / 2)
        with closing(http.client.HTTPConnection(network.site, timeout=120)) as site:
            site.request(self.command, self.path, body, dict(self.headers))
            response = site.getresponse()
            content = response.read()
        network.passed.append((self.command, self.path))
        time.sleep(network.latency / 2)
        if is_lost:
            return
        # The tab may have been closed.
        with suppress(ConnectionError):
            self.send_response_only(response.status)
            for name, value in response.getheaders():
                if name.lower() not in HOP_BY_HOP:
                    self.send_header(name, value)
            self.send_header("Content-Length", len(content))
            self.end_headers()
            self.wfile.write(content)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = relay  # noqa: N815
