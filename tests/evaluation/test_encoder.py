import pytest

import variata as va
from variata.evaluation import Encoder
from variata.evaluation.tasks import Task
from variata.evaluation.training import Repeats, Training

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")


@pytest.fixture
def tiny(tmp_path, reviews, trips):
    """An untrained BERT, in which "remo" takes two pieces."""
    words = {word for row in reviews(200) + trips for word in row.text.lower().split()} - {"remo"}
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "re", "##mo", *sorted(words)]
    (tmp_path / "vocab.txt").write_text("\n".join(pieces))
    config = transformers.BertConfig(
        vocab_size=len(pieces), hidden_size=32, num_hidden_layers=1, num_attention_heads=2,
        intermediate_size=32,
    )  # fmt: skip
    torch.manual_seed(0)
    transformers.BertModel(config).save_pretrained(tmp_path)
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield str(tmp_path)
    torch.set_num_threads(threads)


def test_more_steps_alone_are_not_credited_to_the_policy(tiny, reviews):
    learner, before = Encoder(tiny, epochs=1, learning_rate=0.01), torch.get_rng_state()
    result = va.evaluate(
        reviews(64), va.DeleteWords(rate=0), test=reviews(60, 1), copies=15, seeds=2, noise=None,
        learner=learner,
    )  # fmt: skip
    assert result.first.policy.score > result.original.score + 20
    assert result.gain == 0
    assert torch.equal(before, torch.get_rng_state())


@pytest.mark.parametrize("bfloat16", [False, True])
def test_tags_follow_word_pieces_and_outlast_truncation(tiny, trips, bfloat16, monkeypatch):
    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: bfloat16)
    learner = Encoder(tiny, epochs=15, learning_rate=0.01, max_length=12)
    predict = learner.fit(Training(Task.ENTITIES, trips, Repeats(0), 0))
    assert predict(trips) == [row.tags for row in trips]
    assert len(predict([va.Example(tokens=["Oslo"] * 30)])[0]) == 30


def test_a_folder_without_a_model_is_named(tmp_path, reviews):
    with pytest.raises(va.VariataError, match="cannot load the encoder"):
        va.evaluate(reviews(20), va.SwapWords(), learner=str(tmp_path))
