"""Imports point one way, and the top of the package stays light."""

import ast
import subprocess
import sys
from pathlib import Path

import variata

LAYERS = [
    {"errors", "limits"},
    {"atomic", "collector", "extras", "settings"},
    {"engine"},
    {"annotations"},
    {"lexicons"},
    {"models"},
    {"transforms"},
    {"dataset", "testing"},
    {"formats"},
    {"integrations", "evaluation", "augtxt"},
    {"cli"},
    {"__main__", "__init__"},
]
LEVELS = {name: level for level, names in enumerate(LAYERS) for name in names}
SOURCE = Path(variata.__file__).parent


def imported_packages(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom | ast.Import):
            for alias in node.names:
                parts = [*(getattr(node, "module", None) or "").split("."), *alias.name.split(".")]
                parts = list(filter(None, parts))
                if parts[0] == "variata" and len(parts) > 1:
                    yield parts[1] if parts[1] in LEVELS else "__init__"


def test_imports_point_one_way():
    wrong = [
        f"{path.relative_to(SOURCE)} imports {other}"
        for path in SOURCE.rglob("*.py")
        for own in [path.relative_to(SOURCE).parts[0].removesuffix(".py")]
        for other in imported_packages(path)
        if other != own and LEVELS[other] >= LEVELS[own]
    ]
    assert not wrong


def test_importing_variata_loads_no_numba():
    code = "import sys, variata, variata.cli; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_every_exported_name_exists_and_every_transform_is_exported():
    from variata.transforms.registry import registry

    exported = {id(getattr(variata, name)) for name in variata.__all__}
    bundled = [cls for cls in registry().values() if cls.__module__.startswith("variata.")]
    assert [cls.__name__ for cls in bundled if id(cls) not in exported] == []
