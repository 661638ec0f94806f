import pytest

import variata as va

SENTENCE = "a film that moves slowly but rewards the patient viewer in full"


def test_inserts_from_one_to_a_third_of_the_length_and_keeps_the_order():
    aug = va.StopSym().fit([SENTENCE])
    outcome = aug.run([SENTENCE] * 2000, seed=0, log=True)
    sizes = [len(changes) for changes in outcome.log]
    assert [sizes.count(k) / 2000 for k in (1, 2, 3, 4)] == pytest.approx([0.25] * 4, abs=0.04)
    assert all(not c.old and c.new.strip() in aug.candidates for log in outcome.log for c in log)
    assert aug("Thanks", seed=0) != "Thanks"


def test_words_of_the_training_text_leave_the_pool():
    assert {"thither", "at once"} <= set(va.StopSym().fit(["hello"]).candidates)
    assert not {"thither", "at once"} & set(va.StopSym().fit(["Thither, at once!"]).candidates)


def test_an_empty_pool_is_an_error():
    with pytest.raises(va.VariataError, match="nothing to insert"):
        va.StopSym().fit(va.StopSym().fit(["hello"]).candidates)


def test_only_the_published_pool_is_unsafe():
    unsafe = {"buttocks", "toilet", "slay", "no more", "downhearted", "lapp"}
    assert not unsafe & set(va.StopSym().fit(["hello"]).candidates)
    inserted = va.StopSym(pool="paper").fit(["hello"])(["x"] * 9000, seed=0)
    assert {f"{word} x" for word in unsafe} <= set(inserted)


def test_rows_with_entity_labels_get_no_names():
    aug, tagged = va.StopSym().fit(["hello"]), va.Example(tokens=["hi"], tags=["O"])
    assert any("oregon" in row for row in aug(["hi"] * 3000, seed=0))
    assert not any("oregon" in row.text for row in aug([tagged] * 3000, seed=0))
    assert "oregon" not in va.StopSym().fit([tagged]).candidates


def test_the_published_pool_has_321_entries_on_sst2(shared_data):
    lines = (shared_data / "classification/sst2/train.tsv").read_text().splitlines()[1:]
    assert (
        len(va.StopSym(pool="paper").fit(line.split("\t")[0] for line in lines).candidates) == 321
    )
