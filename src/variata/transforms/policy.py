"""Policy files: versioned JSON, with arrays in a file beside it. Loading runs no code."""

import hashlib
import io
import json
import os
import re
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from variata.atomic import atomic_path
from variata.errors import VariataError
from variata.limits import MAX_POLICY_BYTES
from variata.transforms.base import DEFINED, Transform, kebab
from variata.transforms.options import check_names
from variata.transforms.registry import find

FORMAT, VERSION = "variata-policy", 1


def _encode(value: Any, arrays: dict[str, Any]) -> Any:
    if isinstance(value, Transform):
        name = kebab(type(value).__name__)
        if DEFINED.get(name) is not type(value):
            raise VariataError(f"cannot save {value!r}: another transform has the name {name!r}")
        # Defaults are written too, so that a later change of a default leaves the policy as it is.
        fields = {key: _encode(item, arrays) for key, item in value.__getstate__().items()}
        return {"transform": name, "options": fields}
    if isinstance(value, re.Pattern):
        return {"pattern": value.pattern, "flags": value.flags}
    if isinstance(value, np.ndarray):
        arrays[key := f"a{len(arrays)}"] = value
        return {"array": key}
    if isinstance(value, Mapping):
        return {"mapping": [_encode(item, arrays) for item in value.items()]}
    if isinstance(value, list | tuple):
        return [_encode(item, arrays) for item in value]
    if isinstance(value, np.generic):
        return value.item()
    if value is None or isinstance(value, str | int | float):
        return value
    raise VariataError(f"a policy file holds data only, and cannot store {value!r:.60}")


def _decode(value: Any, arrays: Mapping[str, Any]) -> Any:
    if isinstance(value, list):
        return tuple(_decode(item, arrays) for item in value)
    if not isinstance(value, dict):
        return value
    if "pattern" in value:
        return re.compile(value["pattern"], value.get("flags", 0))
    if "array" in value:
        return arrays[value["array"]]
    if "mapping" in value:
        return dict(_decode(value["mapping"], arrays))
    cls, options = find(value["transform"]), value.get("options", {})
    check_names(cls, options)
    return cls(**{name: _decode(item, arrays) for name, item in options.items()})


def _arrays_path(path: Path, digest: str) -> Path:
    # Named by content, so that a policy never meets another's arrays and can be renamed.
    return path.with_name(f"variata-arrays-{int(digest, 16):016x}.npz")


def _digest(arrays: Mapping[str, Any]) -> str:
    parts = (f"{a.dtype}{a.shape}".encode() + a.tobytes() for a in arrays.values())
    return hashlib.sha256(b"".join(parts)).hexdigest()[:16]


def save(transform: Transform, path: str | os.PathLike[str]) -> None:
    arrays: dict[str, Any] = {}
    document = {"format": FORMAT, "version": VERSION, "policy": _encode(transform, arrays)}
    if arrays:
        document["arrays"] = digest = _digest(arrays)
        np.savez_compressed(packed := io.BytesIO(), allow_pickle=False, **arrays)
        with atomic_path(_arrays_path(Path(path), digest)) as scratch:
            scratch.write_bytes(packed.getvalue())
    text = json.dumps(document, ensure_ascii=False, indent=1).encode(errors="backslashreplace")
    if len(text) > MAX_POLICY_BYTES:
        raise VariataError(f"the policy is larger than the limit of {MAX_POLICY_BYTES:,} bytes")
    with atomic_path(path) as scratch:
        scratch.write_bytes(text + b"\n")


def _read_arrays(path: Path, digest: str) -> dict[str, Any]:
    with np.load(_arrays_path(path, digest), allow_pickle=False) as stored:
        if sum(member.file_size for member in stored.zip.infolist()) > 8 * MAX_POLICY_BYTES:
            raise VariataError(f"its arrays are over the limit of {8 * MAX_POLICY_BYTES:,} bytes")
        arrays = dict(stored)
    if _digest(arrays) != digest:
        raise VariataError(f"{_arrays_path(path, digest).name} is damaged")
    return arrays


def load(path: str | os.PathLike[str]) -> Transform:
    """Read a transform that `save` wrote. Import your own transforms first."""
    path = Path(path)
    with path.open("rb") as file:
        content = file.read(MAX_POLICY_BYTES + 2)
    try:
        if len(content) > MAX_POLICY_BYTES + 1:
            raise VariataError(f"larger than the limit of {MAX_POLICY_BYTES:,} bytes")
        document = json.loads(content)
        if not isinstance(document, dict) or document.get("format") != FORMAT:
            raise VariataError("not a variata policy")
        if document["version"] != VERSION:
            raise VariataError(f"policy format {document['version']} needs a newer variata")
        arrays = _read_arrays(path, document["arrays"]) if "arrays" in document else {}
        policy = _decode(document["policy"], arrays)
        if not isinstance(policy, Transform):
            raise VariataError("holds no transform")
    except VariataError as error:
        raise VariataError(f"{path}: {error}") from None
    except _DAMAGE as error:
        raise VariataError(f"{path}: damaged policy ({type(error).__name__}: {error})") from None
    return policy


_DAMAGE = (
    ArithmeticError, AttributeError, LookupError, OSError, RecursionError, TypeError, ValueError,
    re.error, zipfile.BadZipFile,
)  # fmt: skip
