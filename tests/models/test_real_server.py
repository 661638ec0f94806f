"""The endpoint back end against `transformers serve`."""

import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

from variata.models.chat import LocalModel
from variata.models.endpoint import Endpoint
from variata.transforms.llm import LlmRewrite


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


def test_a_row_is_rewritten_and_the_reply_is_cached(url, smol):
    endpoint, row = Endpoint(smol, url, timeout=600), "How do I cancel my card payment of $3.50?"
    step = LlmRewrite(endpoint, temperature=0)
    result = step(row)
    assert result != row
    assert "$3.50" in result
    assert step(row) == result
    assert endpoint.sent == 1
