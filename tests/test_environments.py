"""Forked and spawned workers, many threads, and an install where nothing can be written."""

import multiprocessing
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

import variata as va

ROWS = ["the quick brown fox jumps over the lazy dog"] * 20


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_workers_repeat_seeded_runs_and_draw_their_own_entropy(method):
    aug = va.SwapChars(rate=0.5)
    expected = aug(ROWS * 500, seed=0, threads=2)[:20]
    with multiprocessing.get_context(method).Pool(2) as pool:
        assert pool.map(partial(aug, seed=0), [ROWS] * 2) == [expected] * 2
        first, second = pool.map(aug, [ROWS] * 2, chunksize=1)
    assert first != second


def test_many_threads_share_one_transform():
    aug = va.Compose([va.SwapWords(rate=0.5), va.KeyboardTypo()], protect=["lazy dog"])
    with ThreadPoolExecutor(16) as pool:
        results = list(pool.map(lambda row: aug(ROWS[0], seed=0, ids=row), range(400)))
    assert results == aug(ROWS[:1] * 400, seed=0)


def test_kernels_run_where_no_cache_can_be_written():
    # Permissions do not stop root, so the test makes Numba's own probe for a folder fail.
    code = """
import errno, tempfile
def refuse(*arguments, **options):
    raise OSError(errno.EROFS, "Read-only file system")
tempfile.TemporaryFile = refuse
import numpy as np
from variata.engine.keys import derive
assert derive.stats.cache_path is None
print(derive(np.array([0, 1]), 0)[0])
"""
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (result.stdout, result.stderr) == ("0\n", "")
