"""The endpoint back end against `transformers serve`."""

import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

import variata as va
from variata.dataset.generating import generate_rows
from variata.models.chat import LocalModel
from variata.models.endpoint import Endpoint
from variata.transforms.llm import LlmRewrite

# This server decodes greedily at any temperature unless it is told to sample.
SAMPLING = {"generation_config": '{"do_sample": true}'}


@pytest.fixture(scope="module")
def url(smol, tmp_path_factory):
    for package in ("openai", "fastapi", "uvicorn", "accelerate"):
        pytest.importorskip(package)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    log = tmp_path_factory.mktemp("server") / "log"
    command = [Path(sys.executable).with_name("transformers"), "serve", smol, "--device", "cpu"]
    command += ["--dtype", "float32", "--host", "127.0.0.1", "--port", str(port)]
    environment = {**os.environ, "OMP_NUM_THREADS": "1", "HF_HUB_DISABLE_UPDATE_CHECK": "1"}
    with (
        log.open("w") as file,
        subprocess.Popen(command, stdout=file, stderr=file, env=environment) as process,
    ):
        try:
            deadline = time.monotonic() + 600
            while "Uvicorn running" not in log.read_text():
                assert process.poll() is None, log.read_text()
                assert time.monotonic() < deadline, log.read_text()
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            process.kill()


def test_both_back_ends_give_the_same_greedy_replies(url, smol):
    chats = [["Capital of France?", "Paris", "Capital of Italy?"], ["Write a long story."]]
    endpoint = Endpoint(smol, url, concurrency=2, timeout=600)
    served = endpoint.write(chats, [0, 0], 0, [12, 4])
    assert served == LocalModel(smol).write(chats, [0, 0], 0, [12, 4])
    assert "Rome" in served[0]
    assert served[1] is None  # Cut off.
    [weights] = endpoint.weigh(chats[:1], [["Oslo", served[0]]])
    assert weights.shares[1] > 0.5


def test_a_row_is_rewritten_and_the_replies_are_cached(url, smol):
    endpoint = Endpoint(smol, url, timeout=600, settings=SAMPLING)
    row = va.Example("The parcel from Oslo arrived late and the box was wet.", [(16, 20, "LOC")])
    step = LlmRewrite(endpoint, tries=20)
    result, sent = step(row, seed=0), endpoint.sent
    assert result != row
    assert [result.text[span.start : span.end] for span in result.spans] == ["Oslo"]
    assert step(row, seed=0) == result
    assert endpoint.sent == sent


@pytest.mark.filterwarnings("ignore::variata.dataset.ShortfallWarning")
def test_rows_are_generated(url, smol):
    texts = ["tasty soup", "a spicy curry", "he scored a goal", "the tennis final"]
    data = {"text": texts, "label": ["food", "food", "sport", "sport"]}
    endpoint = Endpoint(smol, url, concurrency=1, timeout=600, settings=SAMPLING)
    new = generate_rows(data, endpoint, copies=2, originals=False, embedder=None)
    assert new["text"]
    assert not set(new["text"]) & set(texts)
    assert [chance >= 0.5 for chance in new["p_food"]] == [y == "food" for y in new["label"]]
