"""One reply from a server that speaks OpenAI's chat completions, as OpenAI, Ollama, vLLM and llama.cpp do."""

import json
import re
from dataclasses import dataclass, field
from typing import Any

import urllib3

from lexweave.errors import Unavailable

MAX_REPLY_BYTES = 2**22
# Reasoning counts towards the limit, so a reply that is cut off is asked for again with the next.
REPLY_TOKENS = (4_000, 16_000, 32_000)
LONGEST_REASON = 400
_NO_ROOM = re.compile(r"context[ _](length|size|window)|max_(completion_)?tokens\W* is too large", re.IGNORECASE)


class Rejected(Exception):
    """The server replied, but not with an answer that counts."""


class NoRoom(Rejected):
    """The prompt and the reply do not fit into the model's context."""


@dataclass(frozen=True)
class Completions:
    url: str
    model: str
    key: str = field(repr=False)
    timeout: float
    retries: int
    reasoning_effort: str = ""

    def complete(self, messages: list[dict[str, str]], **options: Any) -> str:
        """Without its reasoning. No temperature is sent, since OpenAI's reasoning models refuse one."""
        body = {"model": self.model, "messages": messages, **options}
        if self.reasoning_effort:
            body["reasoning_effort"] = self.reasoning_effort
        for tokens in REPLY_TOKENS:
            try:
                reply = self._post(body | {"max_completion_tokens": tokens})
            except NoRoom:
                # vLLM refuses a limit that its context cannot hold. Without one it uses what is left.
                if (content := self._content(self._post(body))) is not None:
                    return content
                raise NoRoom("its reply was cut off, because the model's context is full") from None
            if (content := self._content(reply)) is not None:
                return content
            if _tokens_used(reply, tokens) < tokens:
                raise NoRoom("its reply was cut off, because the model's context is full")
        raise Rejected(f"its reply was still cut off after {REPLY_TOKENS[-1]:,} tokens")

    def _post(self, body: dict[str, Any]) -> Any:
        retries = urllib3.Retry(
            self.retries,
            allowed_methods=["POST"],
            status_forcelist=[408, 429, 500, 502, 503, 504],
            backoff_factor=1,
            retry_after_max=60,
            raise_on_status=False,
        )
        try:
            with (
                urllib3.PoolManager() as pool,
                pool.request(
                    "POST",
                    f"{self.url.rstrip('/')}/chat/completions",
                    json=body,
                    headers={"Authorization": f"Bearer {self.key}"} if self.key else {},
                    timeout=self.timeout,
                    retries=retries,
                    redirect=False,
                    preload_content=False,
                ) as response,
            ):
                reply = _parsed(response.read(MAX_REPLY_BYTES))
        except urllib3.exceptions.HTTPError as error:
            cause = getattr(error, "reason", error)
            late = isinstance(cause, urllib3.exceptions.ReadTimeoutError)
            raise Unavailable(
                f"The answer server {f'took over {self.timeout:g} seconds' if late else 'cannot be reached'}."
            ) from error
        if response.status == 200 and not reply.get("error"):
            return reply
        reason = self._quoted(_reason(reply))
        if response.status in (200, 400, 413, 500) and _NO_ROOM.search(reason):
            raise NoRoom(f"the server said “{reason}”")
        said = f" It said: “{reason}”" if reason else ""
        raise Unavailable(f"The answer server refused with status {response.status}.{said}")

    def _content(self, reply: Any) -> str | None:
        """None if it was cut off."""
        try:
            choice = reply["choices"][0]
            message = choice["message"]
            content = message.get("content") or ""
            if isinstance(content, list):
                content = "".join(part["text"] for part in content if part["type"] == "text")
            # Without a reasoning parser, the thoughts come first. A template may have opened the tag itself.
            content = content.rpartition("</think>")[2].partition("<think>")[0].strip()
        except (LookupError, TypeError, AttributeError) as error:
            raise Unavailable("The answer server's reply is no chat completion; check its address.") from error
        if refusal := message.get("refusal"):
            raise Rejected(f"it refused, saying “{self._quoted(str(refusal))}”")
        if choice.get("finish_reason") == "content_filter":
            raise Rejected("the server's content filter stopped it")
        if choice.get("finish_reason") == "length":
            return None
        # Held to a schema, a model may never close its thoughts, and a parser then files the whole reply as such.
        reasoning = str(message.get("reasoning") or message.get("reasoning_content") or "")
        return str(content or (reasoning if _parsed(reasoning) else ""))

    def _quoted(self, words: str) -> str:
        """Analysts read it, and a server may repeat the key that it was sent."""
        words = words.replace(self.key, "…") if self.key else words
        return one_line(words)[:LONGEST_REASON]


def one_line(words: str) -> str:
    """Without the characters that a database cannot store."""
    return " ".join(re.sub("[\0\ud800-\udfff]", "", words).split())


def _parsed(content: str | bytes) -> dict[str, Any]:
    try:
        parsed = json.loads(content)
    except (ValueError, RecursionError):
        return {}
    return parsed if isinstance(parsed, dict) else {}


def _reason(reply: dict[str, Any]) -> str:
    """It is `error.message` in OpenAI's shape. Ollama may make `error` a text, and older vLLMs have no `error`."""
    error = reply.get("error") or reply
    if isinstance(error, dict):
        error = error.get("message") or error.get("detail") or ""
    return str(error)


def _tokens_used(reply: dict[str, Any], limit: int) -> int:
    usage = reply.get("usage")
    used = usage.get("completion_tokens") if isinstance(usage, dict) else None
    return used if isinstance(used, int) else limit
