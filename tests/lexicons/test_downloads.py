"""The download command, against a server on loopback."""

import gzip
import io
import random
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from filelock import FileLock
from typer.testing import CliRunner

from variata.cli.app import app

MODEL = (793712314).to_bytes(4, "little") + random.Random(0).randbytes(50_000)
ZIP = "/vectors-wiki/wiki.de.zip"


def zipped(model, name="wiki.de.bin"):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr(name, model)
        archive.writestr("../outside.txt", "never unpacked")
    return packed.getvalue()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server, start = self.server, 0
        if self.path not in server.files:
            return self.send_error(403)
        body = server.files[self.path]
        tag = f'"{hash(body)}"'
        if server.resumes and self.headers["If-Range"] == tag:
            start = int(self.headers["Range"].removeprefix("bytes=").removesuffix("-"))
        server.starts.append(start)
        self.send_response(206 if start else 200)
        if start:
            self.send_header("Content-Range", f"bytes {start}-{len(body) - 1}/{len(body)}")
        self.send_header("Content-Length", str(len(body) - start))
        self.send_header("ETag", tag)
        self.end_headers()
        self.wfile.write(body[start : server.breaks_at])

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.starts = {ZIP: zipped(MODEL)}, []
        server.resumes, server.breaks_at = True, None
        thread = threading.Thread(target=server.serve_forever, args=[0.01])
        thread.start()
        yield server
        server.shutdown()
        thread.join()


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("VARIATA_HOME", str(tmp_path))
    return tmp_path / "fasttext"


@pytest.fixture
def download(server, folder):
    mirror = f"http://127.0.0.1:{server.server_port}"
    return lambda *options, lang="de": CliRunner().invoke(
        app, ["download", "fasttext", "--lang", lang, "--mirror", mirror, *options]
    )


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.rglob("*.*") if path.suffix != ".lock"}


def test_fetches_once_and_shows_the_terms(download, server, folder):
    first, second = download(), download()
    assert first.stdout == second.stdout == f"{folder / 'wiki.de.bin'}\n"
    assert "CC BY-SA 3.0" in first.stderr
    assert "Bojanowski" in second.stderr
    assert "50.2/50.2 kB" in first.stderr
    assert (contents(folder.parent), server.starts) == ({"wiki.de.bin": MODEL}, [0])


def test_the_other_models(download, server, tmp_path):
    server.files["/vectors-crawl/cc.de.300.bin.gz"] = gzip.compress(MODEL)
    server.files["/vectors-wiki/wiki.de.vec"] = text = b"1 2\ngut 1 0\n"
    download("--corpus", "crawl", "--to", str(tmp_path / "own"))
    download("--no-subwords", "--to", str(tmp_path / "own"))
    assert contents(tmp_path / "own") == {"cc.de.300.bin": MODEL, "wiki.de.vec": text}


@pytest.mark.parametrize("meanwhile", ["nothing", "new file", "no ranges"])
def test_resumes(download, server, folder, meanwhile):
    server.breaks_at = 20_000
    broken = download()
    assert broken.exit_code == 1
    assert "again to resume" in broken.stderr
    assert not (folder / "wiki.de.bin").exists()
    model = MODEL[:4] + MODEL if meanwhile == "new file" else MODEL
    server.breaks_at, server.resumes = None, meanwhile != "no ranges"
    if model != MODEL:
        server.files[ZIP] = zipped(model)
    assert download().exit_code == 0
    assert server.starts == [0, 19_999 if meanwhile == "nothing" else 0]
    assert contents(folder) == {"wiki.de.bin": model}


@pytest.mark.parametrize(
    "body",
    [
        b"<html>Log in</html>",
        zipped(b"<html>"),
        zipped(MODEL, "other.bin"),
        zipped(MODEL).replace(MODEL[99:109], bytes(10)),
    ],
    ids=["page", "no model", "other name", "checksum"],
)
def test_a_damaged_download_leaves_nothing(download, server, folder, body):
    server.files[ZIP] = body
    result = download()
    assert (result.exit_code, contents(folder)) == (1, {})
    assert "arrived damaged" in result.stderr


@pytest.mark.parametrize(
    ("lang", "message"), [("xx", "language code?"), ("de/../x", "no language code")]
)
def test_unknown_languages(download, folder, lang, message):
    result = download(lang=lang)
    assert (result.exit_code, contents(folder)) == (1, {})
    assert message in result.stderr


def test_two_downloads_do_not_mix(download, server, folder):
    with FileLock(folder / ".wiki.de.bin.lock"):
        assert "another process" in download().stderr
    assert not server.starts
