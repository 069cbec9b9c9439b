import numpy as np
import pytest
import spacy
from conftest import TRAIN

from corpus_tools import read_corpus
from corpus_tools.corpus.docs import to_gold_doc
from spacy_suicide_sent.labelling.loading import load_model
from spacy_suicide_sent.results.sentence_labels import SentenceLabels
from spacy_suicide_sent.training_data.training_set import TrainingSet
from spacy_suicide_sent.training_settings import TrainingSettings
from spacy_suicide_sent.voters.linear import Linear
from spacy_suicide_sent.voters.linear_trainer import LinearTrainer
from spacy_suicide_sent.voters.trainer import Task


@pytest.fixture(scope="module", params=["from nothing", "from a base"])
def trainer(request):
    model, nlp = load_model("default"), spacy.blank("en")
    corpus = [SentenceLabels(to_gold_doc(record, nlp)) for record in read_corpus(TRAIN)[:20]]
    data = TrainingSet.of(corpus, (*model.classifiers.labels, "own"))
    data.targets[::7, 2:9] = np.nan
    data.weights[::3] = 0.5
    base = model.classifiers.voters["linear"] if request.param == "from a base" else None
    return LinearTrainer(Task(data, model.trained_rules, TrainingSettings()), base)


def test_the_gradient_is_that_of_the_loss(trainer):
    loss, random = trainer.loss(trainer.task.every_row), np.random.default_rng(0)
    weights = random.normal(0, 0.05, loss.prior.shape)
    _, gradient = loss.with_gradient(weights)
    for block in trainer.features.sizes:
        step = np.zeros_like(weights)
        rows = getattr(trainer.features.blocks(step), block)
        rows[:] = random.normal(0, 1e-5, rows.shape)
        change = loss.with_gradient(weights + step)[0] - loss.with_gradient(weights - step)[0]
        assert change == pytest.approx(2 * (gradient * step).sum(), rel=1e-3), block


def test_the_saved_voter_gives_the_logits_of_training(trainer):
    task = trainer.task
    weights = trainer.weights(task.every_row)
    voter = Linear.from_saved(trainer.voter(weights).saved())
    assert voter.opinion(task.batch).logits == pytest.approx(trainer.logits(weights, task.every_row), abs=0.02)
