from collections import Counter

import numpy as np
import pytest

import variata as va

pipeline = pytest.importorskip("imblearn.pipeline")
pd = pytest.importorskip("pandas")
from sklearn.feature_extraction.text import CountVectorizer  # noqa: E402
from sklearn.model_selection import GridSearchCV, cross_validate  # noqa: E402
from sklearn.naive_bayes import MultinomialNB  # noqa: E402

from variata.dataset import ShortfallWarning  # noqa: E402
from variata.integrations.sklearn import AugmentingSampler  # noqa: E402


@pytest.fixture
def labels(reviews):
    return [row["label"] for row in reviews]


def test_only_training_folds_are_augmented_or_fitted_on(texts, labels):
    seen = []

    def words(text):
        seen.append(text)
        return text.split()

    sampler = AugmentingSampler(va.StopSym(), 2, random_state=0)
    model = pipeline.make_pipeline(sampler, CountVectorizer(analyzer=words), MultinomialNB())
    folds = cross_validate(model, texts, labels, cv=2, return_estimator=True, return_indices=True)
    wanted = []
    for fitted, train, test in zip(folds["estimator"], *folds["indices"].values(), strict=True):
        own = [texts[i] for i in train]
        assert fitted[0].augmenter_ == va.StopSym().fit(own)
        wanted += va.augment(own, va.StopSym(), 2, 0) + [texts[i] for i in test]
    assert seen == wanted


def test_a_grid_search_can_choose_the_transform(texts, labels, typos):
    model = pipeline.make_pipeline(AugmentingSampler(typos), CountVectorizer(), MultinomialNB())
    grid = {"augmentingsampler__augmenter": [va.StopSym()], "augmentingsampler__copies": [3]}
    best = GridSearchCV(model, grid, cv=2, error_score="raise").fit(texts, labels).best_estimator_
    assert best[0].summary_.rows_out == 4 * len(texts)


@pytest.mark.parametrize(
    "kind",
    [list, np.array, pd.Series, lambda v: pd.DataFrame({"x": v}), lambda v: np.array(v)[:, None]],
)
def test_containers_are_kept_and_classes_balanced(kind, texts, typos):
    labels = ["rare"] * 10 + ["common"] * 50
    sampler = AugmentingSampler(typos, balance=True, random_state=0)
    X, y = sampler.fit_resample(kind(texts), kind(labels))
    assert type(X) is type(y) is type(kind(texts))
    assert Counter(np.ravel(y)) == {"rare": 50, "common": 50}
    wanted = va.augment({"text": texts, "label": labels}, typos, seed=0, balance=True)
    assert [np.ravel(X).tolist(), np.ravel(y).tolist()] == list(wanted.values())
    assert [labels[i] for i in sampler.sample_indices_] == wanted["label"]


def test_a_frame_keeps_its_other_columns_and_lines_up_with_y(texts, labels, typos):
    X = pd.DataFrame({"note": texts, "stars": range(60)}, index=range(100, 160))
    sampler = AugmentingSampler(typos, text_column="note", random_state=np.random.RandomState(0))
    X, y = sampler.fit_resample(X, pd.Series(labels, X.index))
    assert X.stars.tolist() == np.repeat(range(60), 2).tolist()
    assert X.index.equals(y.index)


def test_dropped_copies_are_reported():
    with pytest.warns(ShortfallWarning, match="2 copies"):
        AugmentingSampler(va.SwapChars(rate=0), distinct=True).fit_resample(["a", "b"], [0, 1])


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        (["a", "b"], [0], "2 rows and y has 1"),
        (["to Rome", "hello"], [["O", "B-LOC"], ["O"]], "tag for each word"),
        (["to Rome", "to Oslo"], [["O", "B-LOC"], ["O", "B-LOC"]], "tag for each word"),
        (np.zeros((2, 1)), [0, 1], "not text"),
    ],
)
def test_bad_input(X, y, message, typos):
    with pytest.raises(va.VariataError, match=message):
        AugmentingSampler(typos).fit_resample(X, y)


def test_a_sampler_after_the_vectoriser_is_refused(texts, labels, typos):
    with pytest.raises(va.VariataError, match="before the vectoriser"):
        AugmentingSampler(typos).fit_resample(CountVectorizer().fit_transform(texts), labels)
