import string

import pytest

import variata as va

transformers = pytest.importorskip("transformers")
torch = pytest.importorskip("torch")
from variata.integrations.torch import AugmentedDataset  # noqa: E402
from variata.integrations.transformers import Collator  # noqa: E402


@pytest.fixture(scope="module")
def tokenizer(tmp_path_factory):
    """One piece for each letter."""
    letters = string.ascii_lowercase
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{c}" for c in letters)]
    folder = tmp_path_factory.mktemp("tokenizer")
    (folder / "vocab.txt").write_text("\n".join(pieces))
    return transformers.BertTokenizerFast.from_pretrained(folder, model_max_length=128)


def test_only_first_pieces_are_scored(tokenizer):
    rows = [
        va.Example(tokens=["to", "Rom"], tags=["O", "B-LOC"]),
        va.Example(tokens=["a"], tags=["X"]),
    ]
    batch = Collator(tokenizer, ["O", "B-LOC"])(rows)
    assert batch["labels"].tolist() == [[-100, 0, -100, 1, -100, -100, -100], [-100] * 7]
    assert batch["attention_mask"].sum(1).tolist() == [7, 3]
    cut = Collator(tokenizer, max_length=4)([{"tokens": ["a", "b", "c"], "ner_tags": [2, -1, 1]}])
    assert cut["labels"].tolist() == [[-100, 2, -100, -100]]


@pytest.mark.parametrize(
    ("labels", "names", "wanted"),
    [
        ([1, 0], None, torch.tensor([1, 0])),
        (["b", "a"], ["a", "b"], torch.tensor([1, 0])),
        (["b", "a"], {"b": 0, "a": 1}, torch.tensor([0, 1])),
        ([0.5, 2.0], None, torch.tensor([0.5, 2.0])),
        ([[0, 1], [1, 1]], None, torch.tensor([[0.0, 1], [1, 1]])),
        ([["b"], []], ["a", "b"], torch.tensor([[0.0, 1], [0, 0]])),
    ],
)
def test_row_labels(tokenizer, labels, names, wanted):
    batch = Collator(tokenizer, names)([("text", label) for label in labels])
    torch.testing.assert_close(batch["labels"], wanted)


def test_pairs_and_unlabelled_rows(tokenizer):
    batch = Collator(tokenizer)([{"premise": "ab", "hypothesis": "c"}])
    assert tokenizer.decode(batch["input_ids"][0]) == "[CLS] ab [SEP] c [SEP]"
    assert "labels" not in batch


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"label": 1}, "remove_unused_columns"),
        ({}, "remove_unused_columns"),
        (("text", "good"), "not in labels="),
        (("text", [3, 7]), "list all in labels="),
        ({"tokens": ["a", "b"], "tags": [0]}, "2 tokens, but 1"),
        ({"text": "a b", "tags": "O O"}, "words as a list"),
    ],
)
def test_bad_rows(tokenizer, row, message):
    with pytest.raises(va.VariataError, match=message):
        Collator(tokenizer)([row])


@pytest.mark.parametrize("task", ["Sequence", "Token"])
def test_a_trainer_sees_fresh_noise_and_clean_validation(
    task, tokenizer, reviews, tagged, typos, tmp_path
):
    pytest.importorskip("accelerate")
    if task == "Token":
        rows, names = tagged[:8], sorted({tag for row in tagged for tag in row.tags})
    else:
        rows, names = reviews[:8], ["negative", "positive"]
    config = transformers.BertConfig(
        vocab_size=len(tokenizer), hidden_size=8, num_hidden_layers=1, num_attention_heads=1,
        intermediate_size=8, num_labels=len(names),
    )  # fmt: skip
    model = getattr(transformers, f"BertFor{task}Classification")(config)
    seen = []
    model.register_forward_pre_hook(
        lambda _, args, inputs: seen.append(sorted(inputs["input_ids"].tolist())), with_kwargs=True
    )
    arguments = transformers.TrainingArguments(
        tmp_path, num_train_epochs=2, remove_unused_columns=False, use_cpu=True,
        save_strategy="no", report_to=[], disable_tqdm=True,
    )  # fmt: skip
    collator = Collator(tokenizer, names)
    noisy = AugmentedDataset(rows, typos, seed=0)
    trainer = transformers.Trainer(model, arguments, collator, noisy, rows)
    assert trainer.train().training_loss > 0
    trainer.evaluate()
    epochs = [va.augment(rows, typos, seed=0, originals=False, epoch=e) for e in range(2)]
    assert seen == [sorted(collator(part)["input_ids"].tolist()) for part in (*epochs, rows)]
