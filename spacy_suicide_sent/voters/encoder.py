"""The encoder voter: a pretrained transformer with our low-rank adapter and head."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from ..arrays import Array
from ..errors import InputError
from ..extras import require
from ..text.words import BOUNDARY, Words

WINDOW = 96  # Word pieces. A longer sentence is read in windows, and takes its highest score.
_PIECES_PER_BATCH = 1024

# The encoder never sees a name or a number, so its weights cannot hold one.
_STAND_INS = {
    BOUNDARY: "",
    "__NAME__": "john",
    "__SALUTATION__": "dear john ,",
    "__DATE__": "monday",
    "__MONEY__": "$ 99",
    "__ADDRESS__": "99 main street",
    "__CAR__": "the car",
    "__LOCATION__": "springfield",
    "__PHONE__": "999 - 9999",
    "s": "'s",
}


@dataclass
class Window:
    """The word pieces of all or part of a sentence, and the position in `Words` of each."""

    sentence: int
    pieces: list[int]
    positions: list[int]


def load_base(base: str, layers: int | None) -> tuple[Any, Any]:
    """The tokenizer and the first `layers` layers of a model on the Hugging Face hub or in a folder."""
    require("encoder", "torch", "transformers")
    from transformers import AutoModel, AutoTokenizer
    from transformers.utils import logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        depth = {"num_hidden_layers": layers} if layers else {}
        return AutoTokenizer.from_pretrained(base), AutoModel.from_pretrained(base, **depth).float()
    except (OSError, ValueError) as error:
        raise InputError(
            f"cannot load the base model {base}; with no network, give a folder that holds it "
            "as --encoder-base (encoder_base in a config)"
        ) from error


def signature(network: Any) -> Array:
    """A few weights that tell one base model from another."""
    return network.get_input_embeddings().weight[1000:1004, :4].detach().float().cpu().numpy().copy()


def device_and_dtype() -> tuple[Any, Any]:
    """A GPU where there is one, and bfloat16 where the processor has it: it is about three times as fast."""
    import torch

    if torch.cuda.is_available():
        return torch.device("cuda"), torch.float32
    native = torch.cpu.get_capabilities().get("avx512_bf16", False)
    return torch.device("cpu"), torch.bfloat16 if native else torch.float32


def windows_of(words: Words, tokenizer: Any) -> list[Window]:
    forms = words.forms(np.arange(len(words.key)))
    distinct = list(set(forms))
    spelled = [f" {_STAND_INS.get(form, form)}".rstrip() for form in distinct]
    pieces_of = dict(zip(distinct, tokenizer(spelled, add_special_tokens=False)["input_ids"], strict=True))
    opening, closing = tokenizer("")["input_ids"]
    windows = []
    bounds = words.bounds.tolist()
    for sentence, (start, end) in enumerate(pairwise(bounds)):
        pieces = [piece for form in forms[start:end] for piece in pieces_of[form]]
        positions = [position for position in range(start, end) for _ in pieces_of[forms[position]]]
        for first in range(0, max(len(pieces), 1), WINDOW):
            part = slice(first, first + WINDOW)
            windows.append(Window(sentence, [opening, *pieces[part], closing], [start, *positions[part], start]))
    return windows


def batches_of(windows: list[Window], most_pieces: int) -> Iterator[list[Window]]:
    """Windows of about one length together, so that little is padding."""
    batch: list[Window] = []
    for window in sorted(windows, key=lambda window: len(window.pieces)):
        if batch and (len(batch) + 1) * len(window.pieces) > most_pieces:
            yield batch
            batch = []
        batch.append(window)
    if batch:
        yield batch


def piece_logits(network: Any, head: Any, batch: list[Window]) -> Any:
    """Each piece's share of its window's logits, which are the sum over pieces."""
    import torch

    pad = torch.nn.utils.rnn.pad_sequence
    pieces = [torch.tensor(window.pieces) for window in batch]
    mask = pad([torch.ones_like(row) for row in pieces], batch_first=True).to(network.device)
    ids = pad(pieces, batch_first=True, padding_value=network.config.pad_token_id).to(network.device)
    states = network(input_ids=ids, attention_mask=mask).last_hidden_state
    with torch.autocast(network.device.type, enabled=False):
        return head(states.float()) * (mask / mask.sum(1, keepdim=True)).unsqueeze(-1)


@dataclass
class Encoder:
    """`weights` holds "signature", "head.weight", "head.bias", and "MODULE.down" and "MODULE.up" per adapter."""

    base: str
    layers: int
    weights: dict[str, Array]
    base_folder: str | None = field(default=None, compare=False)
    linear_share: float = 0.0

    def blended(self, own_logits: Array, linear_logits: Array) -> Array:
        """The linear voter knows the rules and the exact wording, and errs in other places."""
        return (1 - self.linear_share) * own_logits + self.linear_share * linear_logits

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_loaded"}

    def load_base(self) -> tuple[Any, Any]:
        source = self.base_folder or self.base
        tokenizer, network = load_base(source, self.layers)
        if not np.allclose(signature(network), self.weights["signature"], atol=1e-3):
            raise InputError(f"{source} is not the base model that this encoder was trained on, {self.base}")
        return tokenizer, network

    @cached_property
    def _loaded(self) -> tuple[Any, Any, Any]:
        tokenizer, network = self.load_base()
        import torch

        weights = {name: torch.tensor(value, dtype=torch.float32) for name, value in self.weights.items()}
        for name, module in network.named_modules():
            if f"{name}.up" in weights:
                module.weight.data += weights[f"{name}.up"] @ weights[f"{name}.down"]
        head = torch.nn.Linear(*weights["head.weight"].shape[::-1])
        head.load_state_dict({"weight": weights["head.weight"], "bias": weights["head.bias"]})
        device, dtype = device_and_dtype()
        return tokenizer, network.to(device, dtype).eval(), head.to(device)

    def logits(self, words: Words, wanted: Array | None = None) -> tuple[Array, Array]:
        """The logits of each sentence, or of those `wanted`, and each word's share of them."""
        tokenizer, network, head = self._loaded
        import torch

        logits = np.full((len(words), head.out_features), -np.inf, np.float32)
        shares = np.zeros((len(words.key), head.out_features), np.float32)
        windows = [window for window in windows_of(words, tokenizer) if wanted is None or wanted[window.sentence]]
        with torch.inference_mode():
            for batch in batches_of(windows, _PIECES_PER_BATCH):
                for window, parts in zip(batch, piece_logits(network, head, batch).cpu().numpy(), strict=True):
                    np.maximum(logits[window.sentence], parts.sum(0), out=logits[window.sentence])
                    np.add.at(shares, window.positions, parts[: len(window.positions)])
        return logits, shares
