"""Fine-tunes a transformer with torch. A run that is stopped carries on from its checkpoint."""

import hashlib
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from ..arrays import Array
from ..output import staged
from .pretrained import device_and_dtype, last_states
from .word_pieces import Window, batches_of

PIECES_PER_BATCH = 640
SECONDS_BETWEEN_CHECKPOINTS = 120
_SENTENCES_PER_STEP = 32  # About so many; the loss is divided by it.
_WARM_UP = 0.06
_MOMENTS = ("exp_avg", "exp_avg_sq", "step")


def drawn_batches(windows: Sequence[Window], weights: Array, epochs: float, seed: int) -> list[list[Window]]:
    """In each epoch, a window of weight w is drawn w times on average."""
    random, rounds = np.random.default_rng(seed), int(np.ceil(epochs))
    chance, per_round = random.random(len(windows)), weights * epochs / rounds
    batches = []
    for done in range(rounds):
        draws = (np.floor(per_round * (done + 1) + chance) - np.floor(per_round * done + chance)).astype(int)
        drawn = random.permutation(np.arange(len(windows)).repeat(draws))
        made = list(batches_of([windows[i] for i in drawn.tolist()], PIECES_PER_BATCH))
        batches += [made[i] for i in random.permutation(len(made))]
    return batches


def without_dropout(transformer: Any) -> Any:
    """It costs a third of the time on a CPU, and few epochs need little of it."""
    import torch

    for module in transformer.modules():
        if isinstance(module, torch.nn.Dropout):
            module.p = 0
    return transformer


def sentence_vectors(transformer: Any, batch: list[Window]) -> Any:
    import torch

    device, dtype = device_and_dtype()
    with torch.autocast(device.type, torch.bfloat16, enabled=dtype == torch.bfloat16):
        states, mask = last_states(transformer, batch)
    return (states * mask.unsqueeze(-1)).sum(1) / mask.sum(1, keepdim=True)


def label_loss(logits: Any, targets: Array) -> Any:
    """Summed over the targets that are known."""
    import torch

    wanted = torch.tensor(targets, device=logits.device)
    known = ~wanted.isnan()
    return torch.nn.functional.binary_cross_entropy_with_logits(logits[known], wanted[known], reduction="sum")


def remove_checkpoints(folder: Path) -> None:
    for checkpoint in folder.glob("checkpoint-*.npz"):
        checkpoint.unlink()
    with suppress(OSError):  # There is none, or it holds something else.
        folder.rmdir()


@dataclass
class FineTuning:
    """One run over `batches`. `groups` are torch's parameter groups, each with its learning rate."""

    groups: list[dict[str, Any]]
    batches: list[list[Window]]
    targets: Array
    checkpoints: Path | None = None
    progress: bool = False

    @property
    def _parameters(self) -> list[Any]:
        return [parameter for group in self.groups for parameter in group["params"]]

    def _checkpoint_in(self, folder: Path) -> Path:
        """Named for all that the run depends on, so that no other run resumes from it."""
        key = hashlib.sha256(repr([group["lr"] for group in self.groups]).encode() + self.targets.tobytes())
        for batch in self.batches:
            key.update(repr([(window.sentence, window.pieces) for window in batch]).encode())
        for parameter in self._parameters:
            key.update(parameter.detach().cpu().numpy().tobytes())
        return folder / f"checkpoint-{key.hexdigest()[:16]}.npz"

    def run(self, loss_of: Callable[[list[Window], Array], Any]) -> None:
        """`loss_of` takes a batch and its rows of `targets`."""
        import torch

        checkpoint = self.checkpoints and self._checkpoint_in(self.checkpoints)
        optimizer = torch.optim.AdamW([dict(group) for group in self.groups], weight_decay=0.01, fused=True)
        done = self._resume(checkpoint, optimizer) if checkpoint and checkpoint.exists() else 0
        steps, saved_at = len(self.batches), time.monotonic()
        for step in tqdm(
            range(done, steps), "Fine-tuning", steps, initial=done, disable=not self.progress, leave=False
        ):
            pace = min((step + 1) / (_WARM_UP * steps + 1), 1 - step / steps)
            for group, given in zip(optimizer.param_groups, self.groups, strict=True):
                group["lr"] = given["lr"] * pace
            batch = self.batches[step]
            (loss_of(batch, self.targets[[window.sentence for window in batch]]) / _SENTENCES_PER_STEP).backward()
            torch.nn.utils.clip_grad_norm_(self._parameters, 2.0)
            optimizer.step()
            optimizer.zero_grad()
            if checkpoint and (step + 1 == steps or time.monotonic() - saved_at > SECONDS_BETWEEN_CHECKPOINTS):
                self._save(checkpoint, optimizer, step + 1)
                saved_at = time.monotonic()

    def _save(self, checkpoint: Path, optimizer: Any, done: int) -> None:
        arrays: dict[str, Any] = {"done": done}
        for number, parameter in enumerate(self._parameters):
            tensors = {"value": parameter, **optimizer.state[parameter]}
            arrays |= {f"{number}/{name}": tensor.detach().cpu().numpy() for name, tensor in tensors.items()}
        with staged(checkpoint) as draft:
            np.savez(draft, **arrays)

    def _resume(self, checkpoint: Path, optimizer: Any) -> int:
        import torch

        with np.load(checkpoint) as saved:
            for number, parameter in enumerate(self._parameters):
                parameter.data.copy_(torch.tensor(saved[f"{number}/value"]))
                for name in (name for name in _MOMENTS if f"{number}/{name}" in saved):
                    optimizer.state[parameter][name] = torch.tensor(saved[f"{number}/{name}"], device=parameter.device)
            return int(saved["done"])
