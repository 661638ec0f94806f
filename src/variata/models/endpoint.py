"""The back end for an OpenAI-compatible server that the user names."""

import json
import math
import os
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from variata.errors import VariataError
from variata.extras import require
from variata.lexicons.downloads import home_folder
from variata.models.batching import readable
from variata.models.chat import LanguageModel, Turns, Weights, bare, messages
from variata.models.replies import Replies
from variata.settings import whole_number

URL_VARIABLE, KEY_VARIABLE = "VARIATA_LLM_URL", "VARIATA_LLM_KEY"
CONCURRENCY, RETRIES, MAX_REQUESTS = 4, 5, 1000
MOST_CONCURRENCY, MOST_RETRIES = 256, 100

# The client would add whatever the OPENAI_* variables hold, though they are meant for one host.
_SENT_HEADERS = {
    "host",
    "accept",
    "accept-encoding",
    "content-type",
    "content-length",
    "user-agent",
}
_FAULTS_OF_A_ROW = ("content_filter", "context_length_exceeded")
_ALTERNATIVES = 10
_RESUME = "The replies so far are cached; a run with the same seed continues from them"


class _Reply(NamedTuple):
    text: str
    complete: bool
    # For each token: itself, and the log-probabilities of the tokens that could have stood there.
    tokens: list[tuple[str, dict[str, float]]]


@dataclass
class Endpoint(LanguageModel):
    """`model` on the server at `url`, by default that in VARIATA_LLM_URL.

    The key is read from the variable `key_variable` for each call, and never held. `settings`
    join each request's body; a value of None removes a field. `sent` counts requests, less retries.
    """

    model: str
    url: str = ""
    key_variable: str = KEY_VARIABLE
    concurrency: int = CONCURRENCY
    retries: int = RETRIES
    max_requests: int = MAX_REQUESTS
    timeout: float = 120.0
    cache: str | os.PathLike[str] | None = None
    settings: Mapping[str, Any] = field(default_factory=dict)
    sent: int = field(default=0, init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        self.url = (self.url or os.environ.get(URL_VARIABLE, "")).strip().rstrip("/")
        if not self.url:
            raise VariataError(f"name the server in {URL_VARIABLE}; there is no default address")
        if not _is_plain_address(self.url):
            raise VariataError(
                "the server's address must be like http://localhost:8000/v1, with no password or "
                f"query; a key goes in {KEY_VARIABLE}"
            )
        if not self.key_variable.isidentifier() or not self.key_variable.isupper():
            raise VariataError("key_variable is the name of an environment variable, not a key")
        limits = {
            "concurrency": (1, MOST_CONCURRENCY),
            "retries": (0, MOST_RETRIES),
            "max_requests": (0, 10**9),
        }
        for name, (low, high) in limits.items():
            whole_number(name, getattr(self, name), low, high)

    def write(
        self,
        chats: Sequence[Turns],
        seeds: Sequence[int],
        temperature: float,
        limits: Sequence[int],
    ) -> list[str | None]:
        seeds = seeds if temperature else [0] * len(seeds)  # Equal requests are then sent once.
        bodies = [
            self._body(chat, temperature=temperature, max_tokens=limit, seed=(seed >> 8) % 2**31)
            for chat, seed, limit in zip(chats, seeds, limits, strict=True)
        ]
        return [reply.text if reply and reply.complete else None for reply in self._ask(bodies)]

    def weigh(
        self, chats: Sequence[Turns], answers: Sequence[Sequence[str]]
    ) -> list[Weights | None]:
        asked = {"temperature": 0, "logprobs": True, "top_logprobs": _ALTERNATIVES}
        pairs = zip(chats, answers, strict=True)
        bodies = [self._body(c, max_tokens=4 + max(map(len, own)), **asked) for c, own in pairs]
        replies = zip(self._ask(bodies), answers, strict=True)
        return [reply and _weights(reply, own) for reply, own in replies]

    def _body(self, chat: Turns, **fields: Any) -> dict[str, Any]:
        turns = messages(list(map(readable, chat)))
        body = {"model": self.model, "messages": turns, **fields, **self.settings}
        return {name: value for name, value in body.items() if value is not None}

    def _ask(self, bodies: list[dict[str, Any]]) -> list[_Reply | None]:
        store = Replies(Path(self.cache or home_folder() / "replies").expanduser())
        names = [store.name([self.url, body]) for body in bodies]
        found = {name: _parse(store.get(name)) for name in names}
        missing = {name: body for name, body in zip(names, bodies, strict=True) if not found[name]}
        allowed = list(missing)[: max(self.max_requests - self.sent, 0)]
        if allowed:
            with self._client() as client, ThreadPoolExecutor(self.concurrency) as pool:

                def fetch(name: str) -> None:
                    choice = self._send(client, missing[name])
                    if reply := _parse(choice):
                        store.put(name, choice)
                        found[name] = reply

                self.sent += len(allowed)
                list(pool.map(fetch, allowed))  # An error cancels the requests still waiting.
        if len(allowed) < len(missing):
            raise VariataError(f"stopped at max_requests={self.max_requests:,}. {_RESUME}")
        return [found[name] for name in names]

    def _key(self) -> str:
        key = os.environ.get(self.key_variable, "").strip()
        if not (key.isascii() and key.isprintable()):
            raise VariataError(f"{self.key_variable} holds characters that no key has")
        return key

    def _client(self) -> Any:
        openai = require("openai", "llm")
        hooks = {"request": [partial(_set_headers, self._key())]}
        return openai.OpenAI(
            base_url=self.url,
            api_key="set by the hook",
            max_retries=self.retries,
            timeout=self.timeout,
            http_client=openai.DefaultHttpxClient(follow_redirects=False, event_hooks=hooks),
        )

    def _send(self, client: Any, body: dict[str, Any]) -> Any:
        """The reply's first choice as JSON, or None."""
        import openai

        key = self._key()
        try:
            content = client.chat.completions.with_raw_response.create(
                model=self.model, messages=body["messages"], extra_body=body
            ).text
        except openai.OpenAIError as error:
            if getattr(error, "code", None) in _FAULTS_OF_A_ROW:
                return None
            problem = _without(key, " ".join(str(error).split()))[:300].rstrip(".")
            if (status := getattr(error, "status_code", None)) in (401, 403):
                problem = f"status {status}; check {self.key_variable}"  # Its text quotes the key.
            raise VariataError(f"{self.url} failed: {problem}. {_RESUME}") from None
        try:
            return json.loads(content)["choices"][0] if content == _without(key, content) else None
        except (ValueError, LookupError, TypeError):
            return None


def _is_plain_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        extras = (
            "@" in parts.netloc
            or parts.query
            or parts.fragment
            or parts.port == 0
            or len(url.split()) > 1
        )
    except ValueError:
        return False
    return parts.scheme in ("http", "https") and bool(parts.hostname) and not extras


def _without(key: str, text: str) -> str:
    # Local servers take stand-ins such as "x" or "EMPTY", which honest text can hold.
    return text.replace(key, "[key]") if len(key) >= 8 else text


def _set_headers(key: str, request: Any) -> None:
    for name in set(request.headers) - _SENT_HEADERS:
        if not name.startswith("x-stainless-"):  # The client reads these back.
            del request.headers[name]
    if key:
        request.headers["Authorization"] = f"Bearer {key}"


def _parse(choice: Any) -> _Reply | None:
    try:
        text = (choice["message"]["content"] or "").strip()
        tokens = [
            (str(step["token"]), {str(t["token"]): float(t["logprob"]) for t in others})
            for step in (choice.get("logprobs") or {}).get("content") or ()
            for others in [[*(step.get("top_logprobs") or ()), step]]
        ]
        return _Reply(text, bool(text) and choice.get("finish_reason") in ("stop", None), tokens)
    except (AttributeError, LookupError, TypeError, ValueError):
        return None


def _weights(reply: _Reply, answers: Sequence[str]) -> Weights | None:
    """Follow the reply's tokens. Each one not taken gives its chance to the answers it begins."""
    names = list(map(bare, answers))
    if bare(reply.text) not in names:
        return None
    chosen = names.index(bare(reply.text))
    shares, reached, written = [0.0] * len(names), 1.0, ""
    for token, others in reply.tokens:
        for other, logprob in others.items():
            begun = bare(written + other)
            fitting = [n for n, name in enumerate(names) if begun and name.startswith(begun)]
            for n in fitting if other != token else ():
                shares[n] += reached * math.exp(min(logprob, 0)) / len(fitting)
        reached, written = reached * math.exp(min(others[token], 0)), written + token
        if sum(name.startswith(bare(written)) for name in names) <= 1:
            break
    shares[chosen] += reached
    total = sum(shares)
    return Weights([share / total for share in shares], bool(reply.tokens)) if total > 0 else None
