import os
import re
import subprocess
import sys

import pytest

import variata as va

datasets = pytest.importorskip("datasets")
from variata.integrations.datasets import augment_map, augment_on_read, augment_stream  # noqa: E402
from variata.integrations.rows import text_ids  # noqa: E402

FILLER = va.InsertWords(["well"], rate=0.5)


@pytest.fixture
def data(reviews):
    return datasets.Dataset.from_list(reviews).class_encode_column("label")


def loaded_texts(data, **options):
    loader = pytest.importorskip("torch.utils.data").DataLoader(data, 8, **options)
    return lambda: sorted(text for batch in loader for text in batch["text"])


@pytest.mark.parametrize("options", [{}, {"batch_size": 7, "num_proc": 2}])
def test_map_gives_the_rows_of_augment(data, options):
    data = data.shuffle(seed=0)
    new = augment_map(data, va.StopSym(), 2, 5, **options)
    assert new.to_list() == va.augment(data, va.StopSym(), 2, 5).to_list()
    assert new.features == data.features
    assert new.format == data.format


def test_numbered_tags_follow_in_every_mode(numbered_tags):
    wanted = va.augment(numbered_tags, FILLER, seed=0, originals=False).to_list()
    assert wanted != numbered_tags.to_list()
    assert augment_map(numbered_tags, FILLER, seed=0, originals=False).to_list() == wanted
    assert list(augment_on_read(numbered_tags, FILLER, seed=0)) == wanted
    stream = numbered_tags.add_column("n", list(range(len(wanted)))).to_iterable_dataset(3)
    assert list(augment_stream(stream, FILLER, seed=0, id_column="n").remove_columns("n")) == wanted


def test_the_cache_is_used_only_for_the_same_settings(data, tmp_path):
    data.save_to_disk(tmp_path)
    data = datasets.load_from_disk(tmp_path)
    aug = va.Compose([va.StopSym(), va.SwapChars()], protect=[re.compile("so.p")])
    first = augment_map(data, aug, seed=0).cache_files
    written = os.stat(first[0]["filename"]).st_mtime_ns
    assert augment_map(data, aug, seed=0, batch_size=5).cache_files == first
    assert os.stat(first[0]["filename"]).st_mtime_ns == written
    others = [
        augment_map(data, aug, seed=1),
        augment_map(data, aug),
        augment_map(data, aug),
        augment_map(data, aug, 2, seed=0),
        augment_map(data, aug, seed=0, epoch=1),
        augment_map(data, aug, seed=0, originals=False),
        augment_map(data, aug.replace(protect=[re.compile("te.")]), seed=0),
        augment_map(data, aug.fit(["other words"]), seed=0),
        augment_map(data.select(range(9)), aug, seed=0),
    ]
    assert len({first[0]["filename"], *(d.cache_files[0]["filename"] for d in others)}) == 10
    code = (
        "import re, sys, datasets, variata as va\n"
        "from variata.integrations.datasets import augment_map\n"
        "aug = va.Compose([va.StopSym(), va.SwapChars()], protect=[re.compile('so.p')])\n"
        "print(augment_map(datasets.load_from_disk(sys.argv[1]), aug, seed=0).cache_files)"
    )
    elsewhere = subprocess.run(
        [sys.executable, "-c", code, tmp_path], capture_output=True, text=True
    )
    assert elsewhere.stdout.strip() == str(first), elsewhere.stderr


@pytest.mark.parametrize("options", [{}, {"num_workers": 2, "persistent_workers": True}])
def test_each_read_is_fresh_also_after_shuffling(data, texts, typos, options):
    read = loaded_texts(augment_on_read(data, typos, seed=1).shuffle(seed=0), **options)
    assert [read(), read()] == [sorted(typos(texts, seed=1, epoch=e)) for e in range(2)]


def test_reading_with_a_named_epoch_and_a_further_step(data, texts, typos):
    def shout(batch):
        return {"loud": [text.upper() for text in batch["text"]]}

    noisy = augment_on_read(data, typos, seed=1, epoch=4, then=shout)
    assert noisy[3] == noisy[3] == {"loud": typos(texts, seed=1, epoch=4)[3].upper()}
    assert list(augment_on_read(data, typos)["label"]) == list(data["label"])


@pytest.mark.parametrize(
    "options", [{}, {"num_workers": 2}, {"num_workers": 2, "persistent_workers": True}]
)
def test_each_pass_of_a_stream_is_fresh(data, texts, typos, options):
    stream = augment_stream(data.to_iterable_dataset(4).shuffle(seed=0), typos, seed=1)
    read = loaded_texts(stream, **options)
    wanted = [sorted(typos(texts, seed=1, ids=text_ids(texts), epoch=e)) for e in range(2)]
    assert [read(), read()] == wanted


def test_a_stream_without_features_or_with_later_steps_is_fresh(reviews, typos):
    plain = datasets.IterableDataset.from_generator(lambda: iter(reviews))
    stream = augment_stream(plain, typos, seed=1).shuffle(seed=0).with_format("numpy")
    first, second = ({str(row["text"]) for row in stream} for _ in range(2))
    assert len(first) == len(second) == len(reviews)
    assert len(first & second) < 5


def test_bad_input(data, typos):
    for call, message in [
        (lambda: augment_map(datasets.DatasetDict(train=data), typos), "one split"),
        (lambda: augment_map(data.to_iterable_dataset(), typos), "augment_stream"),
        (lambda: augment_map(data, typos, -1), "copies"),
        (lambda: augment_stream(data, typos), "augment_map"),
        (lambda: augment_on_read(data.with_transform(dict), typos), "then="),
        (lambda: augment_on_read(data, typos).remove_columns("text")[0], "'text' is gone"),
    ]:
        with pytest.raises(va.VariataError, match=message):
            call()
