"""Loads the pretrained transformer that an encoder builds on, with torch."""

import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from ..arrays import Array
from ..errors import InputError
from ..extras import require
from .word_pieces import Window, WordPieces

DEFAULT_BASE = "sentence-transformers/all-mpnet-base-v2"
PINNED_REVISIONS = {
    DEFAULT_BASE: "e8c3b32edf5434bc2275fc9bab85f82640a19130",
    "sentence-transformers/all-MiniLM-L6-v2": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
}
_WEIGHT_FILES = ("model.safetensors", "pytorch_model.bin")
_OTHER_FILES = ["*.json", "*.txt", "*.model"]


@dataclass
class Pretrained:
    """`revision` is the hub's commit, or None for a folder."""

    word_pieces: WordPieces
    transformer: Any
    revision: str | None

    def embedding_sample(self) -> Array:
        """A few weights that tell one base model from another."""
        return self.transformer.get_input_embeddings().weight[1000:1004, :4].detach().float().cpu().numpy().copy()

    def weight_norms(self) -> Array:
        """One for each tensor, which tells a model from a copy that was trained further or damaged."""
        tensors = sorted(self.transformer.named_parameters())
        return np.array([tensor.detach().norm().item() for _, tensor in tensors], np.float32)


def hub_folder(name: str, revision: str | None = None) -> Path:
    """The cached copy, with no request. Only a model that is not there is fetched."""
    from huggingface_hub import snapshot_download, try_to_load_from_cache

    revision = revision or PINNED_REVISIONS.get(name)

    def cached(*files: str) -> Path | None:
        found = (try_to_load_from_cache(name, file, revision=revision) for file in files)
        return next((Path(path).parent for path in found if isinstance(path, str)), None)

    if (folder := cached(*_WEIGHT_FILES)) and cached("config.json") and cached("tokenizer.json", "vocab.txt"):
        return folder
    for weights in _WEIGHT_FILES:
        folder = Path(snapshot_download(name, revision=revision, allow_patterns=[*_OTHER_FILES, weights]))
        if (folder / weights).exists():
            break
    assert folder
    return folder


def load_pretrained(base: str, layers: int | None, revision: str | None = None) -> Pretrained:
    """The first `layers` layers of a model in a folder or on the Hugging Face hub."""
    require("encoder", "torch", "transformers")
    from safetensors import SafetensorError
    from transformers import AutoConfig, AutoModel, AutoTokenizer
    from transformers.utils import logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()
    _single_thread_after_fork()
    is_folder = Path(base).is_dir()
    try:
        folder = Path(base) if is_folder else hub_folder(base, revision)
        config, tokenizer = AutoConfig.from_pretrained(folder), AutoTokenizer.from_pretrained(folder)
        depth = config.num_hidden_layers
        config.num_hidden_layers = min(layers or depth, depth)
        transformer, report = AutoModel.from_pretrained(
            folder, config=config, output_loading_info=True, ignore_mismatched_sizes=True
        )
    except (OSError, ValueError, SafetensorError) as error:
        raise InputError(
            f"cannot load the base model {base}; with no network, give a folder that holds it "
            "as --encoder-base (encoder_base in a config)"
        ) from error
    if layers and layers > depth:
        raise InputError(f"{base} has {depth} layers, fewer than the {layers} that were asked for")
    # transformers would fill these with random numbers. The pooler is never used.
    if unfilled := [key for key in report["missing_keys"] if not key.startswith("pooler.")] + [
        *report["mismatched_keys"]
    ]:
        raise InputError(f"{base}: {len(unfilled)} of its weights are missing or of the wrong size; copy it again")
    if tokenizer.vocab_size < config.vocab_size // 2:
        raise InputError(f"{base}: its tokenizer's files are missing; copy it again")
    transformer.pooler = None
    return Pretrained(WordPieces(tokenizer.backend_tokenizer), transformer.float(), None if is_folder else folder.name)


@cache
def _single_thread_after_fork() -> None:
    """torch would wait for ever on a parent's threads, which a forked process does not have."""
    import torch

    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=lambda: torch.set_num_threads(1))


def device_and_dtype() -> tuple[Any, Any]:
    """A GPU where there is one, and bfloat16 where the processor has it: it is about three times as fast."""
    import torch

    if torch.cuda.is_available():
        return torch.device("cuda"), torch.float32
    native = torch.cpu.get_capabilities().get("avx512_bf16", False)
    return torch.device("cpu"), torch.bfloat16 if native else torch.float32


def last_states(transformer: Any, batch: list[Window]) -> tuple[Any, Any]:
    """Windows by pieces by dimensions, and the mask that is 0 on padding."""
    import torch

    pad = torch.nn.utils.rnn.pad_sequence
    pieces = [torch.tensor(window.pieces) for window in batch]
    mask = pad([torch.ones_like(row) for row in pieces], batch_first=True).to(transformer.device)
    ids = pad(pieces, batch_first=True, padding_value=transformer.config.pad_token_id).to(transformer.device)
    return transformer(input_ids=ids, attention_mask=mask).last_hidden_state.float(), mask
