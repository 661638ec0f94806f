"""Loading, and the steps with real models."""

import json
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest

import variata as va
from variata.lexicons.content_words import is_plain
from variata.models import EMBEDDER, MASKED_LM, embed, fill_masks
from variata.models.chat import LocalModel
from variata.models.loading import load
from variata.models.sampling import convert
from variata.testing import check_transform
from variata.transforms.contextual import InsertInContext, ReplaceInContext
from variata.transforms.seq2seq import BackTranslate, Paraphrase

T5, FLAN = "google-t5/t5-small", "google/flan-t5-small"
_MARIAN_SIZES = ("layers", "attention_heads", "ffn_dim")


def test_listing_the_steps_imports_no_model_package():
    code = (
        "import sys; from variata.transforms.registry import registry;"
        "[cls.demo() for cls in registry().values() if cls.recorded_demo];"
        "sys.exit(bool({'torch', 'transformers', 'openai'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.fixture(scope="module")
def shallow(hub, tmp_path_factory):
    """The default masked model with one of its layers, which is quick enough for the contract."""
    from transformers import AutoModelForMaskedLM

    folder, whole = tmp_path_factory.mktemp("shallow"), load(MASKED_LM, "masked")
    AutoModelForMaskedLM.from_pretrained(whole.folder, n_layers=1).save_pretrained(folder)
    whole.tokenizer.save_pretrained(folder)
    return folder


def copy_with(folder, target, **settings):
    shutil.copytree(folder, target, copy_function=os.symlink)
    config = json.loads((target / "config.json").read_text()) | settings
    (target / "config.json").unlink()
    (target / "config.json").write_text(json.dumps(config))
    return target


def test_a_models_own_code_never_runs(shallow, tmp_path):
    classes = {"AutoConfig": "own.Config", "AutoModelForMaskedLM": "own.Model"}
    folder = copy_with(shallow, tmp_path / "m", model_type="own", auto_map=classes)
    (folder / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    ReplaceInContext(model=folder, rate=1).save(tmp_path / "policy.json")
    with pytest.raises(va.VariataError, match="custom code"):
        va.load(tmp_path / "policy.json")("a big house")
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({}, "no safetensors"),
        ({"transformers_weights": "adapter_model.bin"}, "other weights"),
        ({"attn_implementation": "someone/kernel"}, "code from the hub"),
    ],
)
def test_only_safetensors_are_read(shallow, tmp_path, monkeypatch, settings, message):
    monkeypatch.setattr("transformers.AutoModelForMaskedLM.from_pretrained", pytest.fail)
    folder = copy_with(shallow, tmp_path / "m", **settings)
    if not settings:
        (folder / "model.safetensors").rename(folder / "pytorch_model.bin")
    with pytest.raises(va.VariataError, match=message):
        load(str(folder), "masked")


def test_a_model_for_another_task_is_refused(hub):
    with pytest.raises(va.VariataError, match="trained for another task"):
        load(EMBEDDER, "masked")


def test_embeddings_do_not_depend_on_their_batch(hub):
    texts = ["a cat", "stocks fell sharply today", "a small kitten", "", "\ud800 " + "long " * 900]
    vectors = embed(texts)
    assert np.allclose(vectors[:4], [embed([text])[0] for text in texts[:4]], atol=1e-5)
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1)
    assert vectors[0] @ vectors[2] > 0.6 > 0.2 > vectors[0] @ vectors[1]


def test_candidates_have_the_chances_of_a_plain_forward_pass(hub):
    model = load(MASKED_LM, "masked")
    found = fill_masks([("The capital of France is ", "."), ("no blank",), ("a ", " b ", "")])
    inputs = model.tokenizer("The capital of France is [MASK].", return_tensors="pt")
    chances = model.network(inputs["input_ids"]).logits[0, -3].softmax(0).tolist()
    expected = [chances[model.tokenizer.convert_tokens_to_ids(word)] for word, _ in found[0]]
    assert [chance for _, chance in found[0]] == pytest.approx(expected, rel=1e-3)
    assert "paris" in dict(found[0])
    assert len(found) == 3


def test_blanks_are_found_in_long_text_and_beside_a_written_mask(hub):
    filler = "It rained all day [MASK] . " * 100
    first, second = fill_masks([(f"{filler}She drank a cup of ", f". {filler}Lock the ", ".")])
    assert {"tea", "coffee"} & set(dict(first))
    assert "door" in dict(second)


@pytest.mark.parametrize("cls", [ReplaceInContext, InsertInContext])
def test_masked_steps_keep_the_contract(shallow, cls):
    options = {"min_similarity": 0} if cls is ReplaceInContext else {"min_probability": 0}
    step = cls(model=shallow, top=100, **options)
    assert step.run(list(cls.demo_rows) * 20, seed=0).changed.any()
    check_transform(step)


def test_good_never_becomes_bad_unless_allowed(hub):
    rows = ["the acting is good ."] * 40
    guarded = set(ReplaceInContext(rate=1)(rows, seed=0))
    free = ReplaceInContext(rate=1, top=40, allow=["antonyms"])(rows * 5, seed=0)
    assert len(guarded) > 2
    assert not any({"bad", "poor", "terrible", "awful"} & set(row.split()) for row in guarded)
    assert any("bad" in row.split() for row in free)


def test_a_masked_model_brings_in_no_word_that_is_a_mention_elsewhere(hub):
    row = va.Example(
        tokens=["find", "me", "a", "restaurant", "in", "town"], tags=[*"OOOO", "B-L", "I-L"]
    )
    step = va.InsertInContext(rate=1, max_shift=1)
    free = {word for new in step([row.text] * 20, seed=0) for word in new.split()} - {*row.tokens}
    mention, *others = sorted(free)
    known = va.Example(tokens=[mention, *others], tags=["B-Kind"] + ["O"] * len(others))
    results = step.fit([row, known])([row] * 20, seed=0)
    added = {word for new in results for word in new.tokens} - {*row.tokens}
    assert added
    assert mention not in added
    assert step([row] * 20, seed=0) == [row] * 20


def test_names_spans_and_articles_hold(hub):
    row = va.Example("Rose bought an old car and a red house in Bath", [(29, 38, "HOME")])
    results = va.Compose([ReplaceInContext(rate=1), InsertInContext(rate=1)])([row] * 10, seed=0)
    for result in results:
        words, [span] = result.text.split(), result.spans
        assert result.text != row.text
        assert (words[0], words[-1], result.text[span.start : span.end]) == (
            "Rose",
            "Bath",
            "red house",
        )
        assert words[words.index("an") + 1][0] in "aeiou"


@pytest.mark.parametrize(
    "word", ["two", "hundred", "monday", "week", "london", "the", "Car", "b2b"]
)
def test_names_amounts_times_and_function_words_are_not_plain(word):
    assert is_plain("car", "en")
    assert not is_plain(word, "en")


def test_sampling_follows_each_rows_seed_and_not_torchs(hub):
    import torch

    prompts, state = (
        ["translate English to German: We saw a lovely old house."] * 4,
        torch.get_rng_state(),
    )
    texts = convert(prompts, [1, 2, 3, 4], T5, 1.5)
    assert len(set(texts)) > 1
    assert convert(["a b c", prompts[0]], [9, 3], T5, 1.5)[1] == texts[2]
    assert torch.equal(state, torch.get_rng_state())


def test_characters_that_a_model_cannot_spell_are_not_lost(hub):
    assert convert(["translate English to German: I like \U0001f355"], [0], T5, 0) == [None]


@pytest.mark.parametrize(
    "step",
    [
        BackTranslate(back_model=FLAN, temperature=0, embedder=None),
        Paraphrase(model=FLAN, temperature=0, embedder=None),
    ],
    ids=["back-translate", "paraphrase"],
)
def test_sequence_steps_keep_the_contract(hub, step, monkeypatch):
    remembered = {}

    def once_each(prompts, seeds, model, temperature):
        new = [prompt for prompt in dict.fromkeys(prompts) if prompt not in remembered]
        remembered.update(zip(new, convert(new, seeds, model, temperature), strict=True))
        return [remembered[prompt] for prompt in prompts]

    monkeypatch.setattr("variata.transforms.seq2seq.convert", once_each)
    check_transform(step)
    assert step.verdicts["rewritten"]


def test_local_weights_are_the_chances_of_whole_answers(smol):
    import torch

    chat, answers = ["Capital of France?", "Paris", "Capital of Italy?"], ["Rome", "Reggio Emilia"]
    [weights] = LocalModel(smol).weigh([chat], [answers])
    model = load(smol, "causal")
    [prompt] = LocalModel(smol)._prompts(model, [chat])
    totals = []
    for ids in model.tokenizer(answers)["input_ids"]:
        logs = model.network(torch.tensor([prompt + ids])).logits[0].log_softmax(-1).detach()
        totals.append(sum(float(logs[len(prompt) - 1 + n, token]) for n, token in enumerate(ids)))
    assert np.log(weights.shares[0] / weights.shares[1]) == pytest.approx(
        totals[0] - totals[1], abs=0.01
    )
    assert weights.shares[0] > 0.9


def test_a_marian_pair_gets_no_prompt_and_a_reply_that_never_ends_is_dropped(hub, tmp_path):
    from transformers import MarianConfig, MarianMTModel

    tokenizer = load(T5, "sequence-to-sequence").tokenizer
    sizes = {f"{side}_{name}": 1 for side in ("encoder", "decoder") for name in _MARIAN_SIZES}
    ends = {"eos_token_id": 1, "forced_eos_token_id": 1, "pad_token_id": 0}
    config = MarianConfig(
        vocab_size=len(tokenizer), d_model=8, decoder_start_token_id=0, **sizes, **ends
    )
    network = MarianMTModel(config)
    network.final_logits_bias[0, 1] = -100
    network.save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    with pytest.raises(va.VariataError, match="one way only"):
        BackTranslate(model=tmp_path, back_model=tmp_path)("a big house")
    step = BackTranslate(model=tmp_path, back_model=FLAN, tries=1)
    assert step("a big house") == "a big house"
    assert step.verdicts == {"no complete reply": 1}
