import pytest

import variata as va
from variata.formats import augment_file


@pytest.fixture
def run(tmp_path):
    """Save `content` as `name`, augment it, and return the output's path."""

    def run(name, content, to=None, transform=None, **options):
        source, target = tmp_path / name, tmp_path / f"out-{to or name}"
        if content is not None:
            source.write_bytes(content if isinstance(content, bytes) else content.encode())
        augment_file(source, target, transform or va.DoubleChars(rate=1), seed=0, **options)
        return target

    return run


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr("variata.formats.streams.BLOCK_CHARACTERS", 64)
