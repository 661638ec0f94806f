import numpy as np
import pytest

from variata.evaluation.scoring import Pair, gain_of, score
from variata.evaluation.tasks import Task


def test_class_scores_match_scikit_learn():
    from sklearn.metrics import accuracy_score, f1_score

    gold, predicted = np.random.default_rng(0).choice(list("aabc"), (2, 200)).tolist()
    found = score(Task.CLASSIFICATION, gold, predicted)
    assert found.micro.value == pytest.approx(100 * accuracy_score(gold, predicted))
    assert found.macro.value == pytest.approx(100 * f1_score(gold, predicted, average="macro"))


def random_tags(seed):
    tags = ["O", "O", "B-X", "I-X", "B-Y"]
    return np.random.default_rng(seed).choice(tags, (2, 150, 6)).tolist()


def test_entity_scores_match_seqeval():
    f1_score = pytest.importorskip("seqeval.metrics").f1_score
    gold, predicted = random_tags(0)
    found = score(Task.ENTITIES, gold, predicted)
    assert found.micro.value == pytest.approx(100 * f1_score(gold, predicted))
    assert found.macro.value == pytest.approx(100 * f1_score(gold, predicted, average="macro"))


@pytest.mark.parametrize("average", ["micro", "macro"])
def test_influences_give_the_spread_over_test_sets(average):
    found = [getattr(score(Task.ENTITIES, *random_tags(seed)), average) for seed in range(150)]
    claimed = np.mean([np.linalg.norm(each.influence) for each in found])
    assert claimed == pytest.approx(np.std([each.value for each in found]), rel=0.2)


@pytest.mark.parametrize(("shared", "seed_spread"), [(1.0, 0.0), (0.5, 0.03), (0.0, 0.05)])
def test_intervals_hold_their_level(shared, seed_spread):
    """Two equally good models, whose luck on a row is `shared` between the seeds."""
    draw, gold, wrong = np.random.default_rng(1), ["a"] * 100, 0
    for _ in range(200):
        luck, pairs = draw.random((2, 100)), []
        for seed in range(4):
            rolls = np.where(draw.random((2, 100)) < shared, luck, draw.random((2, 100)))
            hits = rolls < draw.normal(0.7, seed_spread, (2, 1))
            both = (score(Task.CLASSIFICATION, gold, np.where(h, "a", "b").tolist()) for h in hits)
            pairs.append(Pair(*(each.micro for each in both), range(100), seed))
        wrong += gain_of(pairs).verdict != "no clear effect"
    assert wrong <= 16  # 5% is 10.


def test_a_few_lucky_rows_are_no_verdict_but_many_are():
    def verdict(won):
        gold = ["a"] * 200
        ours = score(Task.CLASSIFICATION, gold, ["a"] * (100 + won) + ["b"] * (100 - won))
        theirs = score(Task.CLASSIFICATION, gold, ["a"] * 100 + ["b"] * 100)
        return gain_of([Pair(ours.micro, theirs.micro, range(200), s) for s in range(5)]).verdict

    assert [verdict(won) for won in (0, 4, 12, -12)] == [*["no clear effect"] * 2, "helps", "hurts"]
