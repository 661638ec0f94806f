"""Faults, costs and keys, against mock servers."""

import json
import logging
import math
import pickle
import threading
import time

import pytest

import variata as va
from variata.models.endpoint import Endpoint
from variata.testing import check_transform
from variata.transforms.llm import LlmRewrite

KEY = "sk-test-0123456789abcdef"


def ask(endpoint, count=1):
    return endpoint.write([[f"row {n}"] for n in range(count)], [0] * count, 0.5, [20] * count)


def echo(body):
    return body["messages"][-1]["content"]


def reword(body):
    return echo(body).rpartition("Rewrite: ")[2].replace("the ", "that ")


def test_there_is_no_default_address(server, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    with pytest.raises(va.VariataError, match="no default address"):
        Endpoint("m")
    assert not server.bodies


@pytest.mark.parametrize("url", ["localhost:80", "http://a:secret@localhost", "http://x/?k=secret"])
def test_an_address_holds_no_secret(url):
    with pytest.raises(va.VariataError, match="address must be") as caught:
        Endpoint("m", url)
    assert "secret" not in str(caught.value)


def test_only_the_named_key_is_sent(server, monkeypatch):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "for-another-host")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Key: for-another-host")
    ask(Endpoint("m", server.url))
    monkeypatch.setenv("VARIATA_LLM_KEY", KEY)
    ask(Endpoint("other", server.url))
    assert [headers.get("authorization") for headers in server.headers] == [None, f"Bearer {KEY}"]
    assert "for-another-host" not in str(server.headers)


def test_a_redirect_is_not_followed(servers):
    first, second = servers(), servers()
    first.answer = lambda body: (307, "", {"Location": f"{second.url}/chat/completions"})
    with pytest.raises(va.VariataError, match="307"):
        ask(Endpoint("m", first.url))
    assert not second.bodies


@pytest.mark.parametrize("status", [200, 400, 401])
def test_the_key_is_never_saved_or_logged(server, monkeypatch, tmp_path, caplog, status):
    monkeypatch.setenv("VARIATA_LLM_KEY", KEY)
    monkeypatch.setenv("VARIATA_LLM_URL", server.url)
    step = LlmRewrite("m", endpoint=True, embedder=None)
    server.answer = reword
    caplog.set_level(logging.DEBUG)
    assert step("open the door") == "open that door"
    server.answer = lambda body: KEY if status == 200 else (status, {"error": f"bad {KEY}"}, {})
    try:
        said = step("shut the door")
    except va.VariataError as error:
        said = f"{error} {error.__cause__}"
    step.save(tmp_path / "policy.json")
    files = b"".join(path.read_bytes() for path in tmp_path.rglob("*.json"))
    assert b"that door" in files
    assert KEY not in f"{said} {caplog.text} {files} {pickle.dumps(step)} {step._writer}"


@pytest.mark.parametrize("where", ["url", "endpoint", "model"])
def test_a_policy_cannot_name_a_server(server, tmp_path, where):
    path = tmp_path / "policy.json"
    LlmRewrite("m", endpoint=True, embedder=None).save(path)
    document = json.loads(path.read_text())
    document["policy"]["options"][where] = server.url
    path.write_text(json.dumps(document))
    with pytest.raises(va.VariataError):
        va.load(path)("open the door")
    assert not server.bodies


def test_passing_faults_are_retried(server):
    statuses = [429, 500, 503]
    server.answer = lambda body: (statuses.pop(), {}, {}) if statuses else "done"
    assert ask(Endpoint("m", server.url, retries=3)) == ["done"]
    assert len(server.bodies) == 4


def test_a_silent_server_times_out(server):
    server.answer = lambda body: time.sleep(1) or "late"
    with pytest.raises(va.VariataError, match="timed out"):
        ask(Endpoint("m", server.url, retries=0, timeout=0.1))


def test_an_interrupted_run_loses_nothing(server):
    server.answer = lambda body: (500, {}, {}) if int(echo(body)[4:]) >= 3 else echo(body)
    with pytest.raises(va.VariataError, match=r"500.*are cached"):
        ask(Endpoint("m", server.url, concurrency=1, retries=0), 200)
    assert len(server.bodies) < 100
    server.answer, server.bodies = echo, []
    assert ask(Endpoint("m", server.url), 5) == [f"row {n}" for n in range(5)]
    assert sorted(map(echo, server.bodies)) == ["row 3", "row 4"]


def test_a_damaged_cache_entry_is_fetched_again(server, tmp_path):
    endpoint = Endpoint("m", server.url, cache=tmp_path / "kept")
    ask(endpoint)
    next((tmp_path / "kept").iterdir()).write_text('{"mess')
    assert ask(endpoint) == ["fine"]
    assert len(server.bodies) == 2


def test_the_cap_holds_over_calls_and_the_next_run_goes_on(server):
    endpoint = Endpoint("m", server.url, max_requests=3)
    ask(endpoint, 2)
    with pytest.raises(va.VariataError, match="max_requests=3"):
        ask(endpoint, 6)
    assert len(server.bodies) == 3
    assert ask(Endpoint("m", server.url, max_requests=3), 6) == ["fine"] * 6
    assert len(server.bodies) == 6


def test_requests_run_side_by_side_and_keep_their_order(server):
    together = threading.Barrier(3, timeout=20)
    server.answer = lambda body: (together.wait(), echo(body))[1]
    replies = ask(Endpoint("m", server.url, concurrency=3, retries=0), 6)
    assert replies == [f"row {n}" for n in range(6)]


@pytest.mark.parametrize(
    "answer",
    [
        (200, "<html>a proxy</html>", {"Content-Type": "text/html"}),
        (200, {"choices": []}, {}),
        (400, {"error": {"code": "content_filter"}}, {}),
        {"message": {"content": None, "refusal": "no"}, "finish_reason": "stop"},
        {"message": {"content": "cut o"}, "finish_reason": "length"},
        {"message": {"content": 5}},
    ],
)
def test_an_unusable_reply_is_not_passed_on(server, answer):
    server.answer = lambda body: answer
    assert ask(Endpoint("m", server.url)) == [None]


def test_settings_change_the_request(server):
    ask(Endpoint("m", server.url, settings={"max_tokens": None, "max_completion_tokens": 9}))
    assert server.bodies[0]["max_completion_tokens"] == 9
    assert "max_tokens" not in server.bodies[0]


def test_labels_that_begin_alike_are_weighed_by_their_later_tokens(server):
    def step(chosen, **chances):
        top = [{"token": f" {t}", "logprob": math.log(p)} for t, p in chances.items()]
        return {"token": f" {chosen}", "logprob": math.log(chances[chosen]), "top_logprobs": top}

    steps = [step("Card", Card=0.6, refund=0.2, The=0.2), step("lost", lost=0.75, fee=0.25)]
    choice = {"message": {"content": "Card lost."}, "logprobs": {"content": steps}}
    server.answer = lambda body: choice
    [weights] = Endpoint("m", server.url).weigh([["which?"]], [["card fee", "card lost", "refund"]])
    assert weights.soft
    assert weights.shares == pytest.approx([0.15 / 0.8, 0.45 / 0.8, 0.2 / 0.8])


def test_the_contract_holds_through_an_endpoint(server, monkeypatch):
    monkeypatch.setenv("VARIATA_LLM_URL", server.url)
    server.answer = reword
    step = LlmRewrite("m", endpoint=True, embedder=None, temperature=0)
    check_transform(step)
    assert step.verdicts["rewritten"] > 100
    assert any('Keep exactly: "Tom", "Oslo"' in echo(body) for body in server.bodies)
