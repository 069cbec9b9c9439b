"""Fine-tunes the encoder voter's low-rank adapters and head."""

from typing import Any

import numpy as np

from ..arrays import Array, sigmoid
from ..extras import require
from .encoder import Encoder
from .fine_tuning import FineTuning, drawn_batches, label_loss, sentence_vectors, without_dropout
from .linear import Linear
from .pretrained import DEFAULT_BASE, device_and_dtype, load_pretrained
from .trainer import NEW_LABEL_LOGIT, Task, Trainer
from .transformer_trainer import USUAL_SHARE, best_linear_share, widened
from .word_pieces import Window

DEFAULT_LAYERS = 9
RANK = 16
_SCALE = 2
_LEARNING_RATE = 7e-4
_HEAD_LEARNING_RATE = 4e-3
_PACE_FROM_A_BASE = 0.25
_LAST_PASS_PACE = 0.2


class EncoderTrainer(Trainer):
    """It learns once from all but the held-out rows, is judged on those, and then takes them in gently."""

    adapts = leads = is_slow = True

    def __init__(self, task: Task, base: Encoder | None = None) -> None:
        require("encoder", "torch", "transformers", "peft")
        import torch

        super().__init__(task, base)
        settings, data = task.settings, task.data
        torch.manual_seed(settings.seed)
        if base:
            self._name, self._folder, self._pretrained = base.base, base.base_folder, base.load_base()
        else:
            self._name, self._folder = settings.encoder_base or DEFAULT_BASE, None
            layers = settings.encoder_layers or (DEFAULT_LAYERS if self._name == DEFAULT_BASE else None)
            self._pretrained = load_pretrained(self._name, layers)
        self._revision = (base and base.revision) or self._pretrained.revision
        self._embedding_sample, self._weight_norms = (
            self._pretrained.embedding_sample(),
            self._pretrained.weight_norms(),
        )
        self._add_adapters_and_head()
        self._pace, self._linear_share = _PACE_FROM_A_BASE if base else 1, USUAL_SHARE

        self._labelled = ~np.isnan(data.targets).all(axis=1)
        windows = self._pretrained.word_pieces.windows(data.words, self._labelled.nonzero()[0])
        self._first_window = {window.sentence: window for window in reversed(windows)}
        self._targets = data.targets.copy()
        if base:
            self._start_from(widened(base, data.labels))

    def _add_adapters_and_head(self) -> None:
        import peft
        import torch

        transformer, (device, dtype) = without_dropout(self._pretrained.transformer), device_and_dtype()
        names = [name for name, module in transformer.named_modules() if isinstance(module, torch.nn.Linear)]
        config = peft.LoraConfig(r=RANK, lora_alpha=RANK * _SCALE, target_modules=names)
        peft.inject_adapter_in_model(config, transformer).to(device)
        self._adapters: dict[str, Any] = {}
        for name in names:
            module = transformer.get_submodule(name)
            module.base_layer.to(dtype)
            module.cast_input_dtype_enabled = False
            self._adapters[f"{name}.down"] = module.lora_A["default"].weight
            self._adapters[f"{name}.up"] = module.lora_B["default"].weight
        self._head = torch.nn.Linear(transformer.config.hidden_size, len(self.task.data.labels)).to(device)
        torch.nn.init.constant_(self._head.bias, NEW_LABEL_LOGIT)

    def _start_from(self, base: Encoder) -> None:
        import torch

        for name, parameter in self._adapters.items():
            parameter.data.copy_(torch.tensor(base.adapters[name]) / _saved_scale(name))
        self._head.weight.data.copy_(torch.tensor(base.head_weights))
        self._head.bias.data.copy_(torch.tensor(base.head_bias))
        # All labels share the adapters, so one that the corpus does not use is held to what the base says of it.
        if len(unused := np.isnan(self._targets).all(axis=0).nonzero()[0]):
            rows = self._labelled.nonzero()[0]
            self._targets[np.ix_(rows, unused)] = sigmoid(base.read(self.task.data.words, rows).logits[rows][:, unused])

    def train(self, rows: Array, epochs: float, pace: float) -> None:
        """On the rows with these numbers. `pace` scales the learning rates."""
        settings = self.task.settings
        windows = [self._first_window[row] for row in rows.tolist()]
        groups = [
            {"params": list(self._head.parameters()), "lr": _HEAD_LEARNING_RATE * pace},
            {"params": list(self._adapters.values()), "lr": _LEARNING_RATE * pace},
        ]
        batches = drawn_batches(windows, self.task.data.weights[rows], epochs, settings.seed)
        FineTuning(groups, batches, self._targets, settings.checkpoints, settings.progress).run(self._loss)

    def _loss(self, batch: list[Window], targets: Array) -> Any:
        return label_loss(self._head(sentence_vectors(self._pretrained.transformer, batch)), targets)

    def voter(self) -> Encoder:
        def saved(parameter: Any, scale: int = 1) -> Array:
            return (parameter.detach().cpu().numpy() * scale).astype(np.float16)

        return Encoder(
            labels=self.task.data.labels,
            head_weights=saved(self._head.weight),
            head_bias=saved(self._head.bias),
            linear_share=self._linear_share,
            base=self._name,
            revision=self._revision,
            layers=self._pretrained.transformer.config.num_hidden_layers,
            adapters={name: saved(parameter, _saved_scale(name)) for name, parameter in self._adapters.items()},
            embedding_sample=self._embedding_sample,
            weight_norms=self._weight_norms,
            base_folder=self._folder,
        )

    def fit(self, rows: Array, labels: tuple[str, ...]) -> Encoder:
        self.train((rows & self._labelled).nonzero()[0], self.task.settings.epochs, self._pace)
        return self.voter()

    def held_out_logits(self) -> Array:
        task, held = self.task, self.task.held_out
        logits = task.no_logits()
        logits[held] = self.fit(~held, task.data.labels).read(task.data.words, held.nonzero()[0]).logits[held]
        self._linear_share = best_linear_share(task, logits)
        return self.voter().blended(logits, task.held_out_logits[Linear.name])

    def final(self, chosen: tuple[str, ...]) -> Encoder:
        """The held-out rows go among as many others, and barely move the scores."""
        held = self.task.held_out
        seen, unseen = (self._labelled & ~held).nonzero()[0], (self._labelled & held).nonzero()[0]
        others = np.random.default_rng(self.task.settings.seed).permutation(seen)[: len(unseen)]
        self.train(np.concatenate([unseen, others]), 1, _LAST_PASS_PACE * self._pace)
        return self.voter()


def _saved_scale(adapter: str) -> int:
    """Saving folds the adapters' scale into their upper halves."""
    return _SCALE if adapter.endswith(".up") else 1
