import pickle

import numpy as np
import pandas as pd
import pytest
from conftest import NOTE, TRAIN
from sklearn.model_selection import GridSearchCV, GroupKFold, cross_val_score

from corpus_tools import SentenceEmotionClassifier, label_sentences

TABLE = pd.read_csv(TRAIN, keep_default_na=False)
MATRIX = TABLE["labels"].replace("", None).str.get_dummies(", ")


def test_texts_to_a_tidy_frame():
    frame = label_sentences([NOTE, "", None])
    assert frame[["id", "sentence_number", "sentence", "labels"]].values.tolist() == [
        [0, 1, "Dear Jane,", []],
        [0, 2, "I love you.", ["love"]],
        [0, 3, "Give the car to Bill.", ["instructions"]],
        [1, 1, "", []],
        [2, 1, "", []],
    ]
    assert frame["score_love"][1] > 0.9 and "love.i_love" in frame["evidence"][1]
    assert list(label_sentences([])) == list(frame)


def test_other_columns_pass_through_with_their_types():
    posts = pd.DataFrame({"words": [NOTE], "day": pd.to_datetime(["2020-01-02"]), "start": [5]}, index=["a"])
    frame = label_sentences(posts, text_column="words", rows="document", model="rules")
    assert frame["day"].dtype == posts["day"].dtype
    assert frame.loc["a", ["id", "start", "love_count", "model"]].tolist() == ["a", 5, 1, "rules"]
    assert label_sentences(posts, text_column="words")["source_start"].tolist() == [5, 5, 5]
    assert list(posts) == ["words", "day", "start"]


def test_a_bad_text_keeps_its_row():
    with pytest.warns(UserWarning, match="error"):
        frame = label_sentences(["x" * 1_000_001, "I love you."])
    assert "over the limit" in frame["error"][0] and frame["labels"].tolist() == [None, ["love"]]


@pytest.mark.filterwarnings("ignore:too few labelled")
def test_cross_val_score_with_a_matrix():
    estimator = SentenceEmotionClassifier("paper-2")
    found = cross_val_score(
        estimator, TABLE["sentence"], MATRIX, groups=TABLE["id"], cv=GroupKFold(2), scoring="f1_micro"
    )
    assert found.min() > 0.5


def test_grid_search_with_label_lists():
    labels = [cell.split(", ") if cell else [] for cell in TABLE["labels"]]
    search = GridSearchCV(SentenceEmotionClassifier("rules"), {"threshold": [0.99, 0.5]}, cv=2)
    best = pickle.loads(pickle.dumps(search.fit(list(TABLE["sentence"]), labels).best_estimator_))
    assert best.threshold == 0.5 and best.predict(["I love you.", ""]) == [["love"], []]
    assert best.classes_[np.argmax(best.predict_proba(["Thank you."]))] == "thankfulness"


@pytest.mark.parametrize("index", [[7, 3], [1, 1], pd.Index(["b", "a"], name="id")])
def test_rows_of_documents_keep_the_index(index):
    posts = pd.DataFrame({"text": ["I love you.", "It rains."]}, index=index)
    totals = label_sentences(posts, rows="document")
    assert posts.assign(love=totals["love_count"])["love"].tolist() == [1, 0]
    assert totals.groupby("id")["love_count"].sum().sum() == 1


def test_a_frames_text_is_found_as_a_tables_is():
    assert label_sentences(pd.DataFrame({"sentence": ["10 years"], "text": ["Bye."]}))["sentence"].tolist() == ["Bye."]
    posts = pd.DataFrame({"title": ["Alone", "Sad"], "selftext": ["I miss her.", "[removed]"]})
    assert label_sentences(posts)["sentence"].tolist() == ["Alone", "I miss her.", "Sad"]
    assert label_sentences(["Hi.\r\n\r\nBye."])["start"].tolist() == [0, 7]
