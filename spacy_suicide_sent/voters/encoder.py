"""The encoder voter: a pretrained transformer, which torch loads, with our low-rank adapters and head."""

import hashlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from ..arrays import Array
from ..errors import InputError
from ..file_format import as_part, part_of
from ..text.words import Words
from .base import SavedVoter, Voter
from .eight_bit import converted_files
from .pretrained import Pretrained, device_and_dtype, last_states, load_pretrained
from .runtime import Converted, runtime_for
from .transformer import TransformerVoter
from .word_pieces import Window, batches_of

if TYPE_CHECKING:
    from .trainer import Trainer

_PIECES_PER_BATCH = 1024
_MOST_THREADS = 16


@dataclass
class Encoder(TransformerVoter):
    """`adapters` holds "MODULE.down" and "MODULE.up" for each adapted module of the base's first `layers` layers.

    `embedding_sample` and `weight_norms` are the base's; the latter is empty for a model of format 1.
    `base_folder` is a copy of the base to use in place of the hub's, and is not saved.
    With `eight_bit`, which needs an MPNet, CTranslate2 runs it in place of torch where there is no GPU.
    """

    name = "encoder"
    base: str
    revision: str | None
    layers: int
    adapters: dict[str, Array]
    embedding_sample: Array
    weight_norms: Array
    base_folder: str | None = None
    eight_bit: bool = False

    @staticmethod
    def trainer() -> type["Trainer"]:
        from .encoder_trainer import EncoderTrainer

        return EncoderTrainer

    def saved(self) -> SavedVoter:
        saved = super().saved()
        del saved.values["base_folder"]
        saved.arrays.update(as_part(saved.values.pop("adapters"), "adapters"))
        return saved

    @classmethod
    def from_saved(cls, saved: SavedVoter) -> Voter:
        others = {name: array for name, array in saved.arrays.items() if not name.startswith("adapters/")}
        return super().from_saved(SavedVoter({**saved.values, "adapters": part_of(saved.arrays, "adapters")}, others))

    def configured(self, settings: Mapping[str, Any]) -> Voter:
        return replace(self, base_folder=folder) if (folder := settings.get("encoder_base")) else self

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_loaded"}

    def load_base(self) -> Pretrained:
        source = self.base_folder or self.base
        base = load_pretrained(source, self.layers, self.revision)
        is_same = np.allclose(base.embedding_sample(), self.embedding_sample, atol=1e-3)
        if is_same and len(self.weight_norms):
            norms = base.weight_norms()
            is_same = len(norms) == len(self.weight_norms) and np.allclose(norms, self.weight_norms, rtol=1e-3)
        if not is_same:
            raise InputError(f"{source} is not the base model that this encoder was trained on, {self.base}")
        return base

    @cached_property
    def _checksum(self) -> str:
        return hashlib.sha256(b"".join(map(np.ndarray.tobytes, self.adapters.values()))).hexdigest()

    @cached_property
    def _loaded(self) -> Pretrained | Converted:
        """The base with the adapters merged into it."""
        base = self.load_base()
        import torch

        for name, module in base.transformer.eval().requires_grad_(False).named_modules():
            if f"{name}.up" in self.adapters:
                up, down = (torch.tensor(self.adapters[f"{name}.{side}"]).float() for side in ("up", "down"))
                module.weight.data += up @ down
        device, dtype = device_and_dtype()
        if self.eight_bit and device.type == "cpu":
            files = converted_files(base.transformer)
            return Converted(files, base.word_pieces, _MOST_THREADS, positions_as_token_types=True)
        base.transformer.to(device, dtype)
        return base

    def warm_up(self) -> None:
        self._loaded  # noqa: B018

    def states(self, words: Words, sentences: Array) -> Iterator[tuple[Window, Array]]:
        loaded = self._loaded
        if isinstance(loaded, Converted):
            return runtime_for(self._checksum, lambda: loaded).states(words, sentences)
        return _states_from_torch(loaded, words, sentences)


def _states_from_torch(adapted: Pretrained, words: Words, sentences: Array) -> Iterator[tuple[Window, Array]]:
    for batch in batches_of(adapted.word_pieces.windows(words, sentences), _PIECES_PER_BATCH):
        states, _ = last_states(adapted.transformer, batch)
        for window, padded in zip(batch, states.cpu().numpy(), strict=True):
            yield window, padded[: len(window.pieces)]
