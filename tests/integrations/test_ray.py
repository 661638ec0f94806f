import os
import re
import runpy
import shutil
from importlib.util import find_spec
from pathlib import Path

import pytest

import variata as va
from variata.integrations.rows import text_ids

ROOT = Path(__file__).parents[2]
pytestmark = [
    pytest.mark.skipif(not find_spec("ray"), reason="needs the ray extra"),
    pytest.mark.xdist_group("ray"),
]


@pytest.fixture(scope="module")
def ray():
    with runpy.run_path(ROOT / "benchmarks/ray_cluster.py")["loopback_cluster"](2) as ray:
        assert [node["NodeManagerAddress"] for node in ray.nodes()] == ["127.0.0.1"]
        yield ray


@pytest.fixture(scope="module")
def on_ray(ray):
    from variata.integrations import ray as module

    return module


@pytest.fixture
def rows(reviews):
    return [{"n": number, **row} for number, row in enumerate(reviews)]


def in_order(data):
    """Blocks finish in any order, but each row's copies stay behind it."""
    return sorted(data.take_all(), key=lambda row: row["n"])


def test_distributed_fit_and_rows_equal_those_of_one_process(ray, on_ray, rows, texts, typos):
    aug = va.Compose([va.StopSym(), typos])
    data = ray.data.from_items(rows[::-1], override_num_blocks=5)
    assert on_ray.fit(data, aug) == aug.fit(texts)
    assert in_order(on_ray.augment(data, aug, 2, 7, id_column="n")) == va.augment(rows, aug, 2, 7)


def test_without_ids_noise_follows_the_text(ray, on_ray, rows, texts, typos):
    data = ray.data.from_items(rows, override_num_blocks=3)
    new = in_order(on_ray.augment(data, typos, seed=7, originals=False, epoch=2))
    assert [row["text"] for row in new] == typos(texts, seed=7, ids=text_ids(texts), epoch=2)


def test_tags_follow_and_mentions_come_from_all_blocks(ray, on_ray, tagged):
    rows = [{"n": n, "tokens": e.tokens, "tags": e.tags} for n, e in enumerate(tagged)]
    aug = va.ReplaceMentions(rate=1)
    new = on_ray.augment(ray.data.from_items(rows, override_num_blocks=4), aug, 1, 0, id_column="n")
    assert in_order(new) == va.augment(rows, aug, 1, 0)


def test_a_retried_task_gives_the_same_rows(ray, on_ray, rows, typos, tmp_path):
    marker = tmp_path / "crashed"

    def crash_once(word, rng):
        if word == "waiter" and not marker.exists():
            marker.touch()
            os._exit(1)  # The worker ends itself in the middle of a block.
        return word

    data = ray.data.from_items(rows, override_num_blocks=3)
    aug = va.Compose([va.MapWords(crash_once, rate=1), typos])
    new = in_order(on_ray.augment(data, aug, 2, 7, id_column="n"))
    assert marker.exists()
    assert new == va.augment(rows, aug, 2, 7)


def test_bad_input(ray, on_ray, rows, typos):
    with pytest.raises(va.VariataError, match=r"expected a ray\.data\.Dataset"):
        on_ray.augment(rows, typos)
    with pytest.raises(va.VariataError, match="no column 'key'"):
        on_ray.augment(ray.data.from_items(rows, override_num_blocks=1), typos, id_column="key")


def test_the_example_in_the_manual(ray, tmp_path, monkeypatch):
    """Its block is marked `py`, so that it runs only here, on the loopback cluster."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    (code,) = re.findall(r"(?ms)^```py\n(.*?)^```", (ROOT / "docs/clusters.md").read_text("utf-8"))
    exec(code, {})
    written = pytest.importorskip("pyarrow.parquet").read_table(tmp_path / "augmented")
    assert len(written) == 300
