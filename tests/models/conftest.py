import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


@pytest.fixture(autouse=True)
def _own_settings(tmp_path, monkeypatch):
    monkeypatch.setenv("VARIATA_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("VARIATA_DEVICE", "cpu")
    for name in ("VARIATA_LLM_URL", "VARIATA_LLM_KEY"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(scope="session")
def hub():
    """For tests that run real models, which are downloaded once."""
    pytest.importorskip("transformers")
    torch = pytest.importorskip("torch")
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(threads)


@pytest.fixture(scope="session")
def smol(hub):
    return "HuggingFaceTB/SmolLM2-135M-Instruct"


class Mock(ThreadingHTTPServer):
    """`answer(body)` gives a reply's text, a choice, or (status, content, headers)."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.answer = lambda body: "fine"
        self.bodies, self.headers = [], []

    def handle_error(self, request, address):
        """Clients that have timed out close their end."""


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.bodies.append(body)
        self.server.headers.append({name.lower(): value for name, value in self.headers.items()})
        answer = self.server.answer(body)
        if isinstance(answer, str):
            answer = {"message": {"content": answer}, "finish_reason": "stop"}
        status, content, headers = (
            (200, {"choices": [answer]}, {}) if isinstance(answer, dict) else answer
        )
        data = (content if isinstance(content, str) else json.dumps(content)).encode()
        self.send_response(status)
        usual = {"Content-Type": "application/json", "Content-Length": len(data)}
        for name, value in (usual | {"retry-after-ms": 1} | headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def servers():
    """Starts mock endpoints on loopback."""
    pytest.importorskip("openai")
    started = []

    def start():
        started.append(Mock())
        threading.Thread(target=started[-1].serve_forever, args=(0.01,), daemon=True).start()
        return started[-1]

    yield start
    for server in started:
        server.shutdown()
        server.server_close()


@pytest.fixture
def server(servers):
    return servers()
