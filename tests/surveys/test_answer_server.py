import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from lexweave.surveys.models import Question
from tests.surveys.conftest import cell, shown

GOOD = {"provision": 1, "quotation": "ADULTERY and desertion are", "answer": ["desertion", "Adultery"]}


class Handler(BaseHTTPRequestHandler):
    """Gives its server's `script` in turn, and the last step for ever: a status, a reply, or None to hang."""

    def do_POST(self):
        self.server.asked.append((self.headers, self.rfile.read(int(self.headers["Content-Length"])).decode()))
        step = self.server.script.pop(0) if self.server.script[1:] else self.server.script[0]
        if step is None:
            self.server.ended.wait(10)
            return
        self.send_response(step if isinstance(step, int) else 200)
        self.end_headers()
        content = step if isinstance(step, str) else f"```json\n{json.dumps(step)}\n```"
        self.wfile.write(json.dumps({"choices": [{"message": {"content": content}}]}).encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(survey, admin):
    """With `search`, which asks about one cell."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.ended, server.url = [], threading.Event(), f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        admin.api(
            "put", "surveys/server/", {"url": server.url, "model": "m", "key": "secret", "timeout": 1, "retries": 1}
        )
        Question.objects.filter(key="residence").delete()
        admin.api("patch", survey, {"jurisdictions": ["us-ut"], "ask_server": True})

        def search(*script):
            server.script = list(script)
            admin.api("post", f"{survey}search/")
            return admin.api("get", f"{survey}search/").json()

        server.search = search
        yield server
        server.ended.set()
        server.shutdown()


def test_a_checked_reply_is_a_proposal_and_is_asked_for_once(server, admin):
    for _ in range(2):
        server.search(GOOD)
    row = shown(admin, "grounds", "us-ut")
    assert (row["state"], row["answer"], row["method"]) == ("proposed", ["Adultery", "Desertion"], "server")
    assert row["quotes"][0] == "Adultery and desertion are"
    ((headers, body),) = server.asked
    assert headers["Authorization"] == "Bearer secret"
    assert "Provision 1: Grounds" in body


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (GOOD | {"answer": ["Bigamy"]}, "not one of the options"),
        (GOOD | {"quotation": "Adultery and cruelty are grounds"}, "does not stand in the provision"),
        (GOOD | {"provision": 2}, "does not stand in the provision"),
        (GOOD | {"provision": 0}, "was not shown"),
        ("Adultery, I think.", "not in the form"),
    ],
)
def test_a_reply_that_cannot_be_checked_does_not_count(server, admin, reply, cause):
    assert server.search(reply)["status"] == "done"
    assert shown(admin, "grounds", "us-ut")["answer"] is None
    assert cause in admin.get(cell("grounds", "us-ut").get_absolute_url()).text


def test_a_failing_server_is_tried_again_and_a_later_search_goes_on(server, admin):
    assert "status 503" in server.search(503)["error"]
    assert len(server.asked) == 2
    assert shown(admin, "grounds", "us-ut")["evidence"][0] == "1"
    assert server.search(None, GOOD)["status"] == "done"
    assert shown(admin, "grounds", "us-ut")["method"] == "server"


def test_nothing_is_sent_unless_the_survey_asks_for_it(server, survey, admin):
    admin.api("patch", survey, {"ask_server": False})
    server.search(GOOD)
    assert server.asked == []
    admin.api("delete", "surveys/server/")
    assert "No answer server" in admin.api("patch", survey, {"ask_server": True}).json()["detail"]


def test_the_key_is_never_shown_nor_sent_to_a_new_address(server, admin):
    assert "secret" not in admin.get("/surveys/server/").text + admin.api("get", "surveys/server/").text
    assert admin.api("put", "surveys/server/", {"url": "file:///v1", "model": "m"}).status_code == 400
    admin.api("put", "surveys/server/", {"url": f"{server.url}/other", "model": "m"})
    server.search(GOOD)
    assert "Authorization" not in server.asked[0][0]
