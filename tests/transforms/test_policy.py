import json
import re
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import variata as va
from variata.testing import SAMPLES
from variata.transforms.options import fitted, from_text, options_of

STORED = Path(__file__).parent.parent / "policies"


class WithArray(va.WordTransform):
    sizes: np.ndarray | None = fitted()

    def edit_word(self, word, rng):
        return word * int(self.sizes[0])


def test_a_fitted_pipeline_round_trips(tmp_path):
    steps = [va.StopSym(), va.OneOf([va.SwapChars(position=[1, 1.0]), va.DeleteWords()])]
    aug = va.Compose(steps, protect=["Acme", re.compile(r"sku-\w+", re.I)]).fit(["some text"])
    aug.save(tmp_path / "policy.json")
    assert va.load(tmp_path / "policy.json") == aug


def test_arrays_go_beside_the_policy_and_damage_is_noticed(tmp_path):
    WithArray(rate=1, sizes=np.array([2])).save(tmp_path / "policy.json")
    assert va.load(tmp_path / "policy.json")("ab") == "abab"
    np.savez(next(tmp_path.glob("*.npz")), a0=np.array([3]))
    with pytest.raises(va.VariataError, match="damaged"):
        va.load(tmp_path / "policy.json")


def policy(step, version=1):
    return json.dumps({"format": "variata-policy", "version": version, "policy": step})


def nested(depth):
    step = {"transform": "swap-chars"}
    for _ in range(depth):
        step = {"transform": "compose", "options": {"steps": [step]}}
    return step


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("{", "damaged policy"),
        ("[" * 100_000, "damaged policy"),
        ("[]", "not a variata policy"),
        (policy({}, version=99), "newer variata"),
        (policy({"transform": "os.system"}), "unknown transform"),
        (policy({"transform": "swap-chars", "options": {"rat": 1}}), "did you mean 'rate'"),
        (policy({"transform": "insert-words"}), "damaged policy"),
        (policy(nested(33)), "at most 32 deep"),
        (policy(3), "holds no transform"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_policies_are_named(tmp_path, content, message):
    (tmp_path / "policy.json").write_text(content)
    with pytest.raises(va.VariataError, match=f"policy.json: .*{message}"):
        va.load(tmp_path / "policy.json")


def test_a_function_cannot_be_saved(tmp_path):
    with pytest.raises(va.VariataError, match="cannot save"):
        va.MapWords(lambda word, rng: word).save(tmp_path / "policy.json")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("cls", "name", "text", "value"),
    [
        (va.SwapChars, "rate", "1", 1.0),
        (va.SwapChars, "keep_case", "true", True),
        (va.SwapChars, "position", "2", 2),
        (va.SwapChars, "position", "middle|0.9", ("middle", 0.9)),
        (va.KeyboardTypo, "layout", "de", "de"),
        (va.KeyboardTypo, "layout", "abc|def", ("abc", "def")),
        (va.InsertWords, "words", "well", ("well",)),
        (va.InsertWords, "words", "007|true", ("007", "true")),
    ],
)
def test_options_from_the_command_line(cls, name, text, value):
    assert from_text(next(o for o in options_of(cls) if o.name == name), text) == value


@pytest.mark.parametrize("path", sorted(STORED.glob("version-*.json")), ids=lambda path: path.name)
def test_a_stored_policy_of_each_format_opens_and_gives_its_seeded_outputs(path):
    """These files stand for what users have saved, so they are never written again."""
    lines = path.with_name(f"{path.stem}-outputs.jsonl").read_text("utf-8").splitlines()
    policy = va.load(path)
    assert policy.protect == ("Acme Corp", re.compile(r"SKU-\w+"))
    for step, line in zip(policy.steps, lines, strict=True):
        before, row_id, after = (
            va.Example(**item) if isinstance(item, dict) else item for item in json.loads(line)
        )
        assert step(before, seed=1, ids=row_id) == after


def places_in(value):
    """Each list or dictionary with one of its keys."""
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places_in(value[key])


ODD_VALUES = [None, True, -1, 0, 10**6, 10**30, 0.5, "", " ", "x", [], [""], [[]], {}]


@settings(max_examples=200)
@given(st.randoms(use_true_random=False), st.sampled_from(ODD_VALUES))
def test_a_damaged_policy_is_refused_or_runs(tmp_path, rng, value):
    document = json.loads((STORED / "version-1.json").read_bytes())
    options = document["policy"]["options"]
    options["steps"] = [rng.choice(options["steps"])]
    holder, key = rng.choice(list(places_in(options["steps"])))
    holder[key] = value
    (tmp_path / "policy.json").write_text(json.dumps(document))
    with suppress(va.VariataError):
        rows = va.load(tmp_path / "policy.json")(list(SAMPLES), seed=0)
        assert list(map(type, rows)) == list(map(type, SAMPLES))


@pytest.mark.parametrize(
    ("cls", "state"),
    [
        (va.StopSym, {"words": ["so", " "]}),
        (va.InsertLowTfidf, {"words": [""]}),
        (va.ReplaceLowTfidf, {"words": ["a", ""]}),
        (va.ReplaceNeighbors, {"vectors": "a.vec", "neighbors": {"a": [""]}}),
    ],
)
def test_fitted_state_with_an_empty_word_is_refused(cls, state):
    with pytest.raises(va.VariataError, match="has an empty word"):
        cls(**state)
