import pickle

import pytest

import variata as va

torch = pytest.importorskip("torch")
from torch.utils.data import DataLoader  # noqa: E402

from variata.integrations.torch import AugmentedDataset, AugmentedStream  # noqa: E402

pytestmark = pytest.mark.filterwarnings("ignore:This DataLoader will create")


def read(loader):
    return [row for batch in loader for row in batch]


def workers(count, method, persistent):
    return {
        "num_workers": count,
        "multiprocessing_context": method,
        "persistent_workers": persistent,
    }


@pytest.mark.parametrize(
    "options",
    [{}, workers(1, "fork", False), workers(3, "fork", True), workers(2, "spawn", True)],
    ids=["alone", "fork", "fork-persistent", "spawn-persistent"],
)
def test_every_epoch_is_fresh_and_the_same_for_any_workers(texts, typos, options):
    data = AugmentedDataset(texts, typos, seed=1)
    loader = DataLoader(data, batch_size=7, **options)
    epochs = [read(loader) for _ in range(3)]
    assert epochs == [typos(texts, seed=1, epoch=epoch) for epoch in range(3)]
    assert epochs[0] != epochs[1] != epochs[2]
    data.set_epoch(40)
    assert read(loader) == typos(texts, seed=1, epoch=40)


def test_workers_spawned_for_each_epoch_go_on_counting(texts, typos):
    loader = DataLoader(AugmentedDataset(texts, typos, seed=1), 16, **workers(1, "spawn", False))
    assert [read(loader), read(loader)] == [typos(texts, seed=1, epoch=e) for e in range(2)]


def test_order_does_not_matter_and_a_row_drawn_twice_differs(texts, typos):
    loader = DataLoader(AugmentedDataset(texts, typos, seed=1), 3, sampler=[5, 2, 5])
    wanted = [typos(texts[i], seed=1, ids=i, epoch=e) for i, e in [(5, 0), (2, 0), (5, 1)]]
    assert read(loader) == wanted


def test_ranks_do_not_repeat_each_other_unless_the_epoch_is_named(texts, typos, monkeypatch):
    first = AugmentedDataset(texts, typos, seed=1)
    monkeypatch.setenv("RANK", "1")
    second = AugmentedDataset(texts, typos, seed=1)
    assert list(first) != list(second)
    first.set_epoch(2)
    second.set_epoch(2)
    assert list(first) == list(second)


def test_a_forgotten_set_epoch_is_reported(texts, typos):
    data = AugmentedDataset(texts, typos)
    data.set_epoch(0)
    with pytest.warns(UserWarning, match="noise is repeating"):
        [list(data) for _ in range(4)]


def test_a_pickled_data_set_still_counts_across_workers(texts, typos):
    data = pickle.loads(pickle.dumps(AugmentedDataset(texts, typos, seed=1)))
    loader = DataLoader(data, 16, **workers(1, "fork", False))
    assert [read(loader), read(loader)][1] == typos(texts, seed=1, epoch=1)


def test_rows_keep_their_kind_and_the_transform_is_fitted(reviews, tagged):
    pandas = pytest.importorskip("pandas")
    wanted = va.augment(reviews, va.StopSym(), seed=3, originals=False)
    for data in (reviews, pandas.DataFrame(reviews, index=range(9, 69))):
        assert list(AugmentedDataset(data, va.StopSym(), seed=3)) == wanted
    pairs = [tuple(row.values()) for row in reviews]
    data = AugmentedDataset(pairs, va.StopSym(), seed=3, text_column=0)
    assert data[-1] == tuple(wanted[-1].values())
    mentions = va.ReplaceMentions(rate=1)
    assert list(AugmentedDataset(tagged, mentions, seed=3)) == mentions.fit(tagged)(tagged, seed=3)


def test_numbered_tags_follow_their_tokens(numbered_tags):
    filler = va.InsertWords(["well"], rate=0.5)
    wanted = va.augment(numbered_tags, filler, seed=0, originals=False).to_list()
    assert list(AugmentedDataset(numbered_tags, filler, seed=0)) == wanted


def test_spans_that_first_appear_after_the_sample_still_follow():
    rows = [{"text": "fly home", "spans": []}] * 1500
    rows.append({"text": "we fly to Oslo", "spans": [[10, 14, "LOC"]]})
    row = AugmentedDataset(rows, va.InsertWords(["well"], rate=1), seed=0)[1500]
    ((start, end, _),) = row["spans"]
    assert start > 10
    assert row["text"][start:end] == "Oslo"


def test_tensors_pass_through_unless_they_describe_words(numbered_tags, typos):
    label = torch.tensor([0.0, 1.0])
    assert AugmentedDataset([{"text": "two words", "label": label}], typos)[0]["label"] is label
    spans = [{"text": "to Rome", "spans": torch.tensor([[3, 7]])}]
    for data in (numbered_tags.with_format("torch"), spans):
        with pytest.raises(va.VariataError, match="is a tensor"):
            AugmentedDataset(data, typos)


class Shards(torch.utils.data.IterableDataset):
    def __init__(self, rows):
        self.rows = rows

    def __iter__(self):
        worker = torch.utils.data.get_worker_info()
        return iter(self.rows[worker.id :: worker.num_workers] if worker else self.rows)


@pytest.mark.parametrize("options", [{}, workers(2, "fork", False), workers(3, "fork", True)])
def test_a_stream_is_fresh_in_every_pass(texts, typos, options):
    rows = [{"key": key, "text": text} for key, text in enumerate(texts)]
    stream = AugmentedStream(Shards(rows), typos, seed=1, id_column="key")
    loader = DataLoader(stream, 7, collate_fn=list, **options)
    for epoch in range(2):
        new = [row["text"] for row in sorted(read(loader), key=lambda row: row["key"])]
        assert new == typos(texts, seed=1, epoch=epoch)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda aug: AugmentedDataset([], aug), "no rows"),
        (lambda aug: AugmentedDataset("train.csv", aug), "expected a data set"),
        (lambda aug: AugmentedDataset(["a"], str.lower), "expected a transform"),
        (lambda aug: AugmentedDataset(["a"], aug, column="x"), "no option 'column'"),
        (lambda aug: AugmentedDataset(["a", "b", 3], aug)[2], "row 2"),
        (lambda aug: AugmentedDataset(Shards(["a"]), aug), "AugmentedStream"),
        (lambda aug: AugmentedStream(iter(["a"]), aug), "one epoch"),
        (lambda aug: AugmentedStream(["a"], va.StopSym()), "must be fitted"),
    ],
)
def test_bad_input(make, message, typos):
    with pytest.raises(va.VariataError, match=message):
        make(typos)
