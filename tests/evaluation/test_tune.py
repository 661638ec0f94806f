import random

import pytest

import variata as va
from variata.evaluation import Ngrams, tuning
from variata.evaluation.sampling import Size
from variata.evaluation.space import candidates
from variata.evaluation.tasks import Task

QUICK = {"learner": Ngrams((1.0,)), "copies": [2], "budget": 600}


class Overlap:
    """A quick and jumpy learner: each word votes for the labels that it was seen with."""

    def fit(self, texts, labels):
        self.votes = {}
        for text, label in zip(texts, labels, strict=True):
            for word in text.split():
                self.votes[word] = self.votes.get(word, 0) + (1 if label == "good" else -1)

    def predict(self, texts):
        totals = (sum(self.votes.get(word, 0) for word in text.split()) for text in texts)
        return ["good" if total > 0 else "bad" for total in totals]


def test_shuffled_labels_rarely_give_a_policy(reviews):
    claims, flattered = 0, 0
    for seed in range(30):
        rows = reviews(80, seed)
        labels = random.Random(seed).sample([row.label for row in rows], len(rows))
        rows = [va.Example(row.text, label=label) for row, label in zip(rows, labels, strict=True)]
        steps = [va.DeleteWords(rate=0.4), va.SwapChars(rate=0.4)]
        result = va.tune(rows, steps, **{**QUICK, "learner": Overlap()}, seed=seed)
        claims += result.policy is not None
        flattered += sum(result.searched[0][1]) > 0
    assert flattered >= 10  # The search alone would have claimed a gain.
    assert claims <= 2  # Chance allows 2.5%.


def test_a_real_gain_is_confirmed_and_saved(reviews, tmp_path):
    rows = reviews(300)
    cipher = va.ReplaceWords({w: w[::-1] for row in rows for w in row.text.split()}, rate=1)
    result = va.tune(rows, [va.SwapWords(), cipher], noise=cipher, **QUICK)
    assert isinstance(result.policy, va.ReplaceWords)
    result.save(tmp_path / "policy.json")
    assert va.load(tmp_path / "policy.json") == result.policy


def test_do_not_augment_saves_a_policy_that_changes_nothing(reviews, tmp_path):
    result = va.tune(reviews(40), [va.ReplaceMentions(), va.DeleteWords(rate=0)], **QUICK)
    assert (result.policy, result.copies) == (None, 0)
    result.save(tmp_path / "policy.json")
    assert va.load(tmp_path / "policy.json")(["as it was"], seed=0) == ["as it was"]


def test_the_search_never_meets_the_confirming_rows(reviews):
    rows = reviews(50)
    searching, confirming = tuning._splits(rows, rows, Task.CLASSIFICATION, Size(), 0)
    met = {row.text for split in searching for row in [*split.train, *split.tests[0].rows]}
    kept = {row.text for split in confirming for row in split.tests[0].rows}
    assert (len(met), len(kept), met & kept) == (25, 25, set())


def test_a_spent_budget_ends_the_search(reviews):
    assert len(va.tune(reviews(40), **{**QUICK, "budget": 1e-9}).searched) == 1


@pytest.mark.parametrize("task", Task)
def test_every_usual_candidate_keeps_the_protection(task):
    found = candidates(task, None, (2, 4), lambda step: va.Compose([step], protect=["Acme"]))
    assert len(found) > 10
    assert {tuple(each.transform.protect) for each in found} == {("Acme",)}
