"""Fine-tunes the encoder voter's low-rank adapter and head."""

from typing import Any

import numpy as np
from tqdm import tqdm

from ..arrays import Array
from ..extras import require
from ..text.words import Words
from ..training_data.training_set import TrainingSet
from ..training_settings import TrainingSettings
from .encoder import Encoder, Window, batches_of, device_and_dtype, load_base, piece_logits, signature, windows_of

DEFAULT_BASE = "sentence-transformers/all-mpnet-base-v2"
DEFAULT_LAYERS = 9
RANK = 16
_SCALE = 2
_PIECES_PER_BATCH = 640
_LEARNING_RATE = 7e-4
_HEAD_LEARNING_RATE = 4e-3
_PACE_FROM_A_BASE = 0.25
_LAST_PASS_PACE = 0.2


class EncoderTrainer:
    """Starts from `start`, whose head has a row for each label, or else from the pretrained `base`."""

    def __init__(
        self,
        words: Words,
        targets: Array,
        weights: Array,
        base: str,
        layers: int | None,
        seed: int,
        start: Encoder | None = None,
    ) -> None:
        require("encoder", "torch", "transformers", "peft")
        import peft
        import torch

        torch.manual_seed(seed)
        self._random = np.random.default_rng(seed)
        self._targets, self._weights = targets, weights
        self._base, self._base_folder = base, start.base_folder if start else None
        tokenizer, network = start.load_base() if start else load_base(base, layers)
        self._signature = signature(network)
        self._windows: dict[int, Window] = {}
        for window in windows_of(words, tokenizer):
            self._windows.setdefault(window.sentence, window)

        self._device, self._dtype = device_and_dtype()
        network.pooler = None
        for module in network.modules():
            if isinstance(module, torch.nn.Dropout):
                module.p = 0  # It costs a third of the time on a CPU, and the low rank regularises.
        names = [name for name, module in network.named_modules() if isinstance(module, torch.nn.Linear)]
        config = peft.LoraConfig(r=RANK, lora_alpha=RANK * _SCALE, target_modules=names)
        self._network = peft.inject_adapter_in_model(config, network).to(self._device)
        self._adapters = {name: network.get_submodule(name) for name in names}
        for adapter in self._adapters.values():
            adapter.base_layer.to(self._dtype)
            adapter.cast_input_dtype_enabled = False
        self._head = torch.nn.Linear(network.config.hidden_size, targets.shape[1]).to(self._device)
        torch.nn.init.constant_(self._head.bias, -3)
        if start:
            for name, (parameter, scale) in self._parameters().items():
                parameter.data.copy_(torch.tensor(start.weights[name]) / scale)

    def _parameters(self) -> dict[str, tuple[Any, int]]:
        """Each trained tensor under its saved name, with the factor that saving folds into it."""
        parameters = {"head.weight": (self._head.weight, 1), "head.bias": (self._head.bias, 1)}
        for name, adapter in self._adapters.items():
            parameters[f"{name}.down"] = adapter.lora_A["default"].weight, 1
            parameters[f"{name}.up"] = adapter.lora_B["default"].weight, _SCALE
        return parameters

    def train(self, rows: Array, epochs: float, pace: float = 1, progress: bool = False) -> None:
        """In each epoch a sentence of weight w is drawn w times on average. `pace` scales the learning rate."""
        import torch

        batches = self._schedule(rows, epochs)
        parameters = [parameter for parameter, _ in self._parameters().values()]
        groups = [{"params": parameters[:2], "lr": _HEAD_LEARNING_RATE * pace}, {"params": parameters[2:]}]
        optimizer = torch.optim.AdamW(groups, _LEARNING_RATE * pace, weight_decay=0.01, fused=True)
        steps = max(len(batches), 1)
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimizer, lambda step: min((step + 1) / (0.06 * steps + 1), 1 - step / steps)
        )
        for batch in tqdm(batches, "Fine-tuning the encoder", disable=not progress, leave=False):
            targets = torch.tensor(self._targets[[window.sentence for window in batch]], device=self._device)
            with torch.autocast(self._device.type, torch.bfloat16, enabled=self._dtype == torch.bfloat16):
                logits = piece_logits(self._network, self._head, batch).sum(1)
            known = ~targets.isnan()
            loss = torch.nn.functional.binary_cross_entropy_with_logits(logits[known], targets[known], reduction="sum")
            (loss / 32).backward()
            torch.nn.utils.clip_grad_norm_(parameters, 2.0)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()

    def _schedule(self, rows: Array, epochs: float) -> list[list[Window]]:
        rounds = int(np.ceil(epochs))
        chance = self._random.random(len(rows))
        share = self._weights[rows] * epochs / rounds
        batches = []
        for done in range(rounds):
            draws = (np.floor(share * (done + 1) + chance) - np.floor(share * done + chance)).astype(int)
            drawn = self._random.permutation(rows.repeat(draws))
            made = list(batches_of([self._windows[row] for row in drawn.tolist()], _PIECES_PER_BATCH))
            batches += [made[i] for i in self._random.permutation(len(made))]
        return batches

    def encoder(self) -> Encoder:
        weights = {
            name: (parameter.detach().cpu().numpy() * scale).astype(np.float16)
            for name, (parameter, scale) in self._parameters().items()
        }
        layers = self._network.config.num_hidden_layers
        return Encoder(self._base, layers, {**weights, "signature": self._signature}, self._base_folder)


def fit_encoder(
    data: TrainingSet, held: Array, settings: TrainingSettings, start: Encoder | None
) -> tuple[Encoder, Array]:
    """The encoder, and its logits for the `held` sentences from before it saw them."""
    layers: int | None
    if start:
        base, layers = start.base, start.layers
    else:
        base = settings.encoder_base or DEFAULT_BASE
        layers = settings.encoder_layers or (DEFAULT_LAYERS if base == DEFAULT_BASE else None)
    trainer = EncoderTrainer(data.words, data.targets, data.weights, base, layers, settings.seed, start)
    pace = _PACE_FROM_A_BASE if start else 1
    labelled = ~np.isnan(data.targets).all(axis=1)
    seen, unseen = (labelled & ~held).nonzero()[0], (labelled & held).nonzero()[0]
    trainer.train(seen, settings.epochs, pace, settings.progress)
    logits = trainer.encoder().logits(data.words, held)[0][held]
    # A gentle last pass takes in the held-out sentences, among as many others, and barely moves the scores.
    others = np.random.default_rng(settings.seed).permutation(seen)[: len(unseen)]
    trainer.train(np.concatenate([unseen, others]), 1, _LAST_PASS_PACE * pace, settings.progress)
    return trainer.encoder(), logits
