import json
from collections import Counter
from concurrent.futures import Future, ThreadPoolExecutor
from typing import ClassVar

import numpy as np
import pytest

import variata as va
from variata.dataset import TwinLabelWarning
from variata.evaluation import Crf, Ngrams, OverlapWarning
from variata.evaluation.learners.ngrams import Features
from variata.evaluation.sampling import Size
from variata.evaluation.tasks import Task
from variata.evaluation.training import Repeats, Training

QUICK = {"learner": Ngrams((1.0,)), "seeds": 3}


class Spy:
    """An estimator that notes what it is given."""

    calls: ClassVar = []

    def fit(self, texts, labels):
        self.texts, self.label = texts, labels[0]

    def predict(self, texts):
        self.calls.append((self.texts, texts))
        return [self.label] * len(texts)


@pytest.fixture
def calls():
    Spy.calls.clear()
    return Spy.calls


def test_new_information_helps_and_wrong_labels_hurt(reviews, lexicon):
    def flip(rows):
        return [va.Example(r.text, label={"good": "bad", "bad": "good"}[r.label]) for r in rows] * 3

    result = va.evaluate(reviews(100), {"words": lexicon}, test=reviews(200, 1), shots=3)
    assert result.verdict == "helps"
    assert result.interval[0] < result.gain < result.interval[1]
    assert result.gain == pytest.approx(result["words"].policy.score - result.original.score)
    assert va.evaluate(reviews(100), flip, **QUICK).verdict == "hurts"


def test_mere_copies_gain_nothing(reviews):
    result = va.evaluate(reviews(100), va.DeleteWords(rate=0), rows=16, copies=8)
    assert abs(result.gain) < 1.5
    assert result.verdict == "no clear effect"


def test_the_control_has_the_policys_size_and_only_its_originals(reviews, lexicon, calls):
    va.evaluate(reviews(50), lexicon, rows=10, seeds=2, noise=None, learner=Spy())
    policy, _, control, _, original, _ = (texts for texts, _ in calls)
    assert (len(policy), len(control), len(original)) == (26, 26, 10)
    assert policy[:10] == original
    assert set(Counter(control).values()) == {2, 3}
    assert set(control) == set(original)


def test_held_out_rows_and_their_duplicates_never_reach_the_policy(reviews, calls):
    rows, given = reviews(30), []
    doubled = rows + [va.Example(row.text.upper(), label=row.label) for row in rows]
    va.evaluate(doubled, lambda seen: given.append(seen) or seen[:1], noise=None, learner=Spy())
    tested = [{text.lower() for text in held} for _, held in calls[:5]]
    assert sorted(text for held in tested for text in held) == sorted(row.text for row in rows)
    for seen, held in zip(given, tested, strict=True):
        assert held.isdisjoint(row.text.lower() for row in seen)


def test_a_policy_fitted_on_all_rows_brings_no_held_out_mention(calls):
    rows = [
        va.Example(f"to town{n}", [(3, len(f"to town{n}"), "LOC")], label=n % 2) for n in range(20)
    ]
    fitted = va.Compose([va.ReplaceMentions(rate=1)]).fit(rows)
    va.evaluate(rows, fitted, noise=None, learner=Spy())
    assert all(set(trained).isdisjoint(held) for trained, held in calls)


def test_a_learner_tunes_itself_with_the_policy_refitted_on_fewer_rows(reviews):
    sizes = []
    grow = lambda rows, seed: sizes.append(len(rows)) or list(rows)  # noqa: E731
    Ngrams().fit(Training(Task.CLASSIFICATION, reviews(30), grow, 0))
    assert sizes == [20, 20, 20, 30]


def test_repeats_leave_the_fast_learners_as_they_were(reviews, trips):
    """So the originals' run may stand for the control."""
    rows = reviews(20)
    once, thrice = Features(rows).matrix, Features(rows * 3, growth=3).matrix
    np.testing.assert_allclose(once.toarray(), thrice[:20].toarray(), atol=1e-6)
    pytest.importorskip("pycrfsuite")
    for learner, task, train, test in (
        (Ngrams((0.2,)), Task.CLASSIFICATION, rows, reviews(200, 1)),
        (Crf((3.0,)), Task.ENTITIES, trips[:3], trips),
    ):
        plain, repeated = (learner.fit(Training(task, train, Repeats(n), 0))(test) for n in (0, 8))
        assert sum(a != b for a, b in zip(plain, repeated, strict=True)) <= len(test) // 40


def test_a_function_may_return_the_originals_too_and_cannot_harm_them(reviews):
    def whole(rows, seed):
        return va.augment(rows, va.SwapChars(), copies=2, seed=seed)

    def vandal(rows):
        for row in rows:
            row.text = "x"
        return rows

    rows = reviews(40)
    result = va.evaluate(rows, [whole, vandal], **QUICK)
    assert (result["whole"].policy.rows, result["vandal"].policy.rows) == (96, 64)
    assert result.original.score == va.evaluate(rows, whole, **QUICK).original.score


def test_noise_is_a_transform_a_function_or_a_test_set(reviews):
    def blank(rows):
        return [va.Example("???", label=row.label) for row in rows]

    train, test = reviews(60), reviews(40, 1)
    for noise in (blank, blank(test[:10]), va.MapWords(lambda word, rng: "zzz", rate=1)):
        result = va.evaluate(train, va.SwapWords(), test=test, noise=noise, **QUICK)
        assert result.original.score > 90
        assert result.original.noisy_score == pytest.approx(50, abs=15)


def test_overlap_is_counted_and_warned_of(reviews):
    train = reviews(30)
    test = [*reviews(8, 1), va.Example(f" {train[0].text.upper()}", label="good")]
    with pytest.warns(OverlapWarning, match="1 of 9 test rows"):
        assert va.evaluate(train, va.SwapWords(), test=test, **QUICK).overlap == 1


def test_an_interrupted_run_resumes_and_other_data_is_not_mistaken_for_it(
    reviews, calls, tmp_path, monkeypatch
):
    def interrupted(rows, seed):
        if seed == 2:
            raise KeyboardInterrupt
        return rows[:5]

    settings = {"learner": Spy(), "seeds": 3, "noise": None, "cache": tmp_path}
    with monkeypatch.context() as patch:
        patch.setattr(ThreadPoolExecutor, "submit", lambda *_: Future())  # No thread gets its turn.
        with pytest.raises(KeyboardInterrupt):
            va.evaluate(reviews(30), interrupted, **settings)
    assert len(calls) == 2
    va.evaluate(reviews(30), lambda rows: rows[:5], **settings)
    assert len(calls) == 6  # This policy's rows are its control's too.
    va.evaluate(reviews(30, 1), lambda rows: rows[:5], **settings)
    assert len(calls) == 12


def test_frames_with_integer_labels_and_a_scikit_learn_pipeline(reviews):
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.linear_model import SGDClassifier
    from sklearn.pipeline import make_pipeline

    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame([{"body": r.text, "y": int(r.label == "good")} for r in reviews(150)])
    model, columns = make_pipeline(CountVectorizer(), SGDClassifier()), va.Columns("body", "y")
    first, second = (
        va.evaluate(frame, va.SwapWords(), learner=model, columns=columns, seeds=2).to_dict()
        for _ in range(2)
    )
    assert first["original"]["accuracy"] > 85
    assert json.loads(json.dumps(first)) == second


def test_tags_and_spans_score_alike(trips):
    pytest.importorskip("pycrfsuite")
    spans = [
        va.Example(row.text, [(0, len(row.tokens[0]), "PER"), (start, len(row.text), "LOC")])
        for row in trips
        for start in [row.token_offsets()[3][0]]
    ]
    assert list(map(Task.ENTITIES.answer, spans)) == [row.tags for row in trips]
    for rows in (trips, spans):
        result = va.evaluate(rows, va.ReplaceMentions(), seeds=2, copies=1).to_dict()
        assert result["policies"][0]["policy"]["entity_f1"] > 95


def test_samples_are_stratified_and_nested():
    rows = [va.Example(str(n), label="rare" if n < 3 else "ab"[n % 4 > 0]) for n in range(403)]
    small, large = (Size(share).take(rows, Task.CLASSIFICATION, 0) for share in (0.001, 0.1))
    assert Counter(row.label for row in large) == {"rare": 1, "a": 10, "b": 29}
    assert small == large[:3]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"train": ["no", "labels"]}, "no labels"),
        ({"train": []}, "no rows"),
        ({"train": [va.Example("a", label="x"), va.Example("b")]}, "row 1: no label"),
        ({"train": [va.Example("a", label=["x", "y"])]}, "several labels"),
        ({"train": [va.Example(t, label="x") for t in "ab"]}, "every training row"),
        ({"train": [va.Example(t, label=t) for t in "ab"]}, "at least 10"),
        ({"test": [va.Example("a", label=0)]}, "share no class"),
        ({"policy": va.SwapWords}, "a policy is"),
        ({"policy": lambda rows: ["text"]}, "must return Examples"),
        ({"policy": []}, "no policy"),
        ({"noise": [va.Example("a", label="good")]}, "give test too"),
        ({"noise": lambda rows: rows[:1]}, "made 1 rows of 20"),
        ({"fraction": 5}, "fraction must be"),
        ({"fraction": 0.5, "rows": 3}, "only one"),
        ({"seeds": 1}, "from 2 to 1,000"),
        ({"learner": Crf()}, "cannot learn"),
        ({"learner": 3}, "fit and predict"),
    ],
)
def test_bad_input_is_named(reviews, changes, message):
    with pytest.raises(va.VariataError, match=message):
        va.evaluate(**{"train": reviews(20), "policy": va.SwapWords(), **changes})


def test_spaces_around_a_label_change_nothing(reviews, lexicon):
    rows = reviews(60)
    padded = [va.Example(r.text, label=" " * (n % 3) + r.label) for n, r in enumerate(rows)]
    clean, found = (va.evaluate(each, lexicon, **QUICK).to_dict() for each in (rows, padded))
    assert found == clean
    with pytest.raises(va.VariataError, match=r"row 60: no label \('fine'\)"):
        va.evaluate([*rows, va.Example("fine", label=" ")], lexicon)


@pytest.mark.parametrize("side", ["train", "test"])
def test_two_spellings_of_a_label_are_named(reviews, lexicon, side):
    data = {"train": reviews(40), "test": reviews(20, 1)}
    data[side].append(va.Example("a superb view", label="Good"))
    with pytest.warns(TwinLabelWarning, match="'Good' and 'good'"):
        va.evaluate(policy=lexicon, **data, **QUICK)


def test_a_learner_that_only_guesses_is_called_so(reviews, lexicon, calls, tmp_path):
    assert va.evaluate(reviews(60), lexicon, **QUICK).caveat is None
    guessed = va.evaluate(reviews(60), lexicon, learner=Spy(), seeds=2)
    guessed.save_report(tmp_path / "report.html")
    shown = (
        repr(guessed),
        guessed.to_dict()["caveat"],
        (tmp_path / "report.html").read_text("utf-8"),
    )
    assert all("the commonest class (50.0)" in text for text in shown)


@pytest.mark.parametrize("measure", [va.evaluate, va.tune])
@pytest.mark.parametrize(("copies", "limit"), [(10**8, "1 to 100,000"), (10**5, "10,000,000 new")])
def test_too_many_copies_are_refused(reviews, measure, copies, limit):
    with pytest.raises(va.VariataError, match=limit):
        measure(reviews(400), va.SwapWords(), copies=copies)


@pytest.mark.parametrize("option", [{"seeds": 10**9}, {"seed": 2**63 - 1}])
def test_seeds_past_their_limits_are_refused(reviews, option):
    with pytest.raises(va.VariataError, match=r"seeds? must be a whole number from"):
        va.evaluate(reviews(20), va.SwapWords(), **option)
