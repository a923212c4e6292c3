"""Chat servers on the loopback address that take requests and shape replies as each product's documents say."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

THOUGHTS = 'Let me see. Perhaps {"answer": ["Cruelty"]}? No.'


def completion(message, finish_reason="stop", tokens=50):
    choice = {"index": 0, "message": {"role": "assistant", **message}, "finish_reason": finish_reason}
    return 200, {"choices": [choice], "usage": {"completion_tokens": tokens}}


def error(status, message):
    return status, {"error": {"message": message, "type": "invalid_request_error"}}


def openai(body, reply, thinks=0):
    """A reasoning model, whose hidden reasoning takes `thinks` tokens."""
    if unsupported := {"temperature", "max_tokens"} & set(body):
        return error(400, f"Unsupported parameter: {min(unsupported)!r}")
    shape = body["response_format"]["json_schema"]
    schema = shape["schema"]
    if not shape.get("strict") or schema["additionalProperties"] or schema["required"] != list(schema["properties"]):
        return error(400, "Invalid schema for response_format")
    if body["max_completion_tokens"] <= thinks:
        return completion({"content": ""}, "length", body["max_completion_tokens"])
    return completion({"content": json.dumps(reply), "refusal": None})


def ollama(body, reply):
    return completion({"content": json.dumps(reply), "reasoning": THOUGHTS})


def vllm(body, reply):
    """With a context of 4,096 tokens."""
    if len(json.dumps(body["messages"])) // 4 + body.get("max_completion_tokens", 0) > 4096:
        return 400, {"object": "error", "message": "This model's maximum context length is 4096 tokens."}
    return completion({"content": f"\n\n{json.dumps(reply)}", "reasoning": THOUGHTS})


def vllm_that_files_all_as_thoughts(body, reply):
    return completion({"content": None, "reasoning_content": json.dumps(reply)})


def llama_cpp(body, reply):
    """With `--reasoning-format none`, and a context that holds a short prompt only."""
    if len(json.dumps(body["messages"])) > 6000:
        return error(400, "the request exceeds the available context size")
    return completion({"content": f"<think>{THOUGHTS}</think>\n```json\n{json.dumps(reply)}\n```"})


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.asked.append(body)
        status, reply = self.server.answer(body)
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    def log_message(self, *arguments):
        pass


@contextmanager
def stand_in():
    """Set its `answer` to a function from a request's body to a status and a reply."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked = []
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()
