from variata.lexicons import wordnet


def names(synset):
    return [lemma.name for lemma in synset.lemmas]


def test_it_holds_all_of_wordnet():
    assert sum(1 for _ in wordnet.lemma_names()) == 155_287
    assert wordnet.synset(117_658).lemmas


def test_senses_come_in_order_with_their_counts():
    first, second, *_ = wordnet.senses("Car", "n")
    assert names(first.synset) == ["car", "auto", "automobile", "machine", "motorcar"]
    assert (first.tag_count, second.tag_count) == (71, 2)
    assert "railway car" in names(second.synset)
    assert wordnet.senses("huge", "a")[0].tag_count > 0
    assert wordnet.senses("zzzz") == wordnet.senses("") == wordnet.senses("größe") == []


def test_base_forms():
    assert wordnet.base_forms("geese", "n") == ["goose"]
    assert wordnet.base_forms("bought", "v") == ["buy"]
    assert wordnet.base_forms("Cities", "n") == ["city"]


def test_antonyms():
    assert {"bad", "evil"} <= wordnet.antonyms("good")
    assert "sell" in wordnet.antonyms("bought")
    assert "small" in wordnet.antonyms("huge", indirect=True) - wordnet.antonyms("huge")


def test_usage_instances_positions_and_frames():
    assert "obscenity" in wordnet.senses("shit", "n")[0].synset.lemma("shit").usage
    assert wordnet.senses("oslo")[0].synset.instance
    assert not wordnet.senses("city")[0].synset.instance
    assert wordnet.senses("asleep", "a")[0].synset.lemma("asleep").position == "p"
    assert 8 in wordnet.senses("buy", "v")[0].synset.lemma("buy").frames
