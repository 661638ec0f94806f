"""The examples in the README and the manual run as written."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from variata.transforms.registry import registry

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MISSING = re.compile(r"No module named|this needs the package")


def blocks(page):
    """`python` and `sh` blocks run; `py` and `console` blocks need what a test cannot have."""
    return re.findall(r"^```(python|sh)\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=lambda p: p.name)
def test_examples_run(page, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    lines = [
        code
        if language == "python"
        else f"__import__('subprocess').run({['bash', '-ec', code]!r}, check=True)"
        for language, code in blocks(page)
    ]
    (tmp_path / "page.py").write_text("\n".join(lines), encoding="utf-8")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    result = subprocess.run(
        [sys.executable, "page.py"],
        cwd=tmp_path,
        env={**os.environ, "PATH": path},
        capture_output=True,
        text=True,
    )
    if result.returncode and MISSING.search(result.stderr) and not os.environ.get("CI"):
        pytest.skip("an extra that this page uses is not installed")
    assert result.returncode == 0, result.stderr[-3000:]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(
        r"\]\((?!https?:)([^)#\s]+)", re.sub(r"(?s)```.*?```", "", page.read_text("utf-8"))
    )
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_menu_lists_every_page():
    listed = set(re.findall(r"[\w-]+\.md", (ROOT / "mkdocs.yml").read_text()))
    assert listed == {page.name for page in PAGES[1:]}


def test_the_catalogue_is_current():
    """Its seeded examples are also golden outputs. Rebuild it with scripts/build_catalogue.py."""
    script = [sys.executable, ROOT / "scripts/build_catalogue.py", "--check"]
    result = subprocess.run(script, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    page = (ROOT / "docs/catalogue.md").read_text("utf-8")
    bundled = [cls for cls in registry().values() if cls.__module__.startswith("variata.")]
    assert all(f"### {cls.__name__}\n" in page for cls in bundled)
