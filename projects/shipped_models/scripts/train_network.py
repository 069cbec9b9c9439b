"""Fine-tunes the small network, on the labels and on the encoder's scores, and converts it for CTranslate2."""

import hashlib
import json
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import torch
from common import Mixture, Step
from ctranslate2.converters import TransformersConverter
from sources import BOTH_SCHEMES
from transformers import AutoTokenizer

from spacy_suicide_sent.arrays import Array
from spacy_suicide_sent.voters.fine_tuning import (
    FineTuning,
    drawn_batches,
    label_loss,
    sentence_vectors,
    without_dropout,
)
from spacy_suicide_sent.voters.network import Network
from spacy_suicide_sent.voters.network_trainer import read_vectors
from spacy_suicide_sent.voters.pretrained import device_and_dtype, hub_folder, load_pretrained
from spacy_suicide_sent.voters.word_pieces import Window

BASE = "sentence-transformers/all-MiniLM-L6-v2"
EPOCHS = 3
LEARNING_RATE, HEAD_LEARNING_RATE = 1.5e-4, 3e-3
# How often a sentence of each source is drawn in an epoch.
WEIGHTS = {
    "forum": 1,
    "pairs": 1,
    "notes": 1.3,
    "contrasts": 0.7,
    "cssrs": 0.5,
    "written": 0.45,
    "damaged": 0.45,
    "goemotions-relabelled": 0.25,
    "empathetic-relabelled": 0.25,
}
OFFMYCHEST_WEIGHT = 0.33
# Every third sentence's vector is held near the pretrained one, so that labels of a user's own can be learned from it.
ANCHORED_EVERY, ANCHOR_WEIGHT = 3, 1.5


def converted(transformer: Any, head: torch.nn.Linear) -> Network:
    tokenizer = AutoTokenizer.from_pretrained(hub_folder(BASE))
    with tempfile.TemporaryDirectory() as scratch:
        transformer.save_pretrained(scratch)
        tokenizer.save_pretrained(scratch)
        folder = Path(TransformersConverter(scratch).convert(f"{scratch}/converted", quantization="int8"))
        layers = (folder / "model.bin").read_bytes()
        vocabulary = json.dumps(json.loads((folder / "vocabulary.json").read_bytes()))
        return Network(
            labels=tuple(BOTH_SCHEMES),
            head_weights=head.weight.detach().cpu().numpy().copy(),
            head_bias=head.bias.detach().cpu().numpy().copy(),
            layers=np.frombuffer(layers, np.uint8),
            layers_checksum=hashlib.sha256(layers).hexdigest(),
            vocabulary=np.frombuffer(vocabulary.encode(), np.uint8),
            config=(folder / "config.json").read_text(),
            tokenizer=np.frombuffer(tokenizer.backend_tokenizer.to_str().encode(), np.uint8),
            usual_vectors=np.zeros(0),  # assemble.py adds these.
        )


def main(step: Step) -> None:
    sources = {name: step.gold(step.sources.labelled[name], weight) for name, weight in WEIGHTS.items()}
    sources["offmychest"] = step.taught("offmychest", "encoder", OFFMYCHEST_WEIGHT)
    mixture = Mixture.of(sources, BOTH_SCHEMES)
    mixture.thin_out_unlabelled()
    data, rows = mixture.data, mixture.labelled_rows

    torch.manual_seed(0)
    pretrained, (device, _) = load_pretrained(BASE, None), device_and_dtype()
    transformer = without_dropout(pretrained.transformer).to(device)
    transformer.get_input_embeddings().requires_grad_(False)
    head = torch.nn.Linear(transformer.config.hidden_size, len(data.labels)).to(device)
    torch.nn.init.constant_(head.bias, -4)

    anchors = read_vectors(converted(transformer, head), data.words, rows[::ANCHORED_EVERY])

    def loss(batch: list[Window], targets: Array) -> torch.Tensor:
        vectors = sentence_vectors(transformer, batch)
        wanted = torch.tensor(anchors[[window.sentence for window in batch]], device=device)
        drift = (1 - torch.cosine_similarity(vectors, wanted)) * wanted.any(dim=1)
        return label_loss(head(vectors), targets) + ANCHOR_WEIGHT * drift.sum()

    first_windows = {window.sentence: window for window in reversed(pretrained.word_pieces.windows(data.words, rows))}
    batches = drawn_batches([first_windows[row] for row in rows], data.weights[rows], EPOCHS, seed=0)
    groups = [
        {"params": list(head.parameters()), "lr": HEAD_LEARNING_RATE},
        {"params": [weights for weights in transformer.parameters() if weights.requires_grad], "lr": LEARNING_RATE},
    ]
    FineTuning(groups, batches, data.targets, step.work / "checkpoints", progress=True).run(loss)
    step.save(converted(transformer, head), "network")


if __name__ == "__main__":
    main(Step.from_arguments())
