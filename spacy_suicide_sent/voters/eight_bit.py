"""Converts an MPNet from torch to CTranslate2, whose 8-bit weights run twice as fast on an ordinary processor.

CTranslate2 has no converter for MPNet, but it has the parts: BERT's layers, with T5's bias for relative positions.
"""

import tempfile
from pathlib import Path
from typing import Any

import numpy as np

_FARTHEST_RELATIVE_POSITION = 128  # Fixed in the source of MPNet, and not in its config.


def _copy_linear(spec: Any, *modules: Any) -> None:
    """Several modules are stacked into one."""
    spec.weight = np.concatenate([module.weight.numpy() for module in modules])
    spec.bias = np.concatenate([module.bias.numpy() for module in modules])


def _copy_norm(spec: Any, module: Any) -> None:
    spec.gamma, spec.beta = module.weight.numpy(), module.bias.numpy()


def _encoder_spec(mpnet: Any) -> Any:
    from ctranslate2.specs import Activation, TransformerEncoderSpec
    from ctranslate2.specs.common_spec import EmbeddingsMerge

    spec = TransformerEncoderSpec(
        mpnet.config.num_hidden_layers,
        mpnet.config.num_attention_heads,
        pre_norm=False,
        activation=Activation.GELU,
        layernorm_embedding=True,
        relative_attention_bias=True,
        num_source_embeddings=2,
        embeddings_merge=EmbeddingsMerge.ADD,
    )
    # Beside relative positions CTranslate2 adds no absolute ones, so these take the place of BERT's token types.
    embeddings, (of_pieces, of_positions) = mpnet.embeddings, spec.embeddings
    of_pieces.weight = embeddings.word_embeddings.weight.numpy()
    of_positions.weight = embeddings.position_embeddings.weight.numpy()[embeddings.padding_idx + 1 :]
    spec.scale_embeddings = False
    _copy_norm(spec.layernorm_embedding, embeddings.LayerNorm)

    for ours, theirs in zip(spec.layer, mpnet.encoder.layer, strict=True):
        attention = theirs.attention.attn
        _copy_linear(ours.self_attention.linear[0], attention.q, attention.k, attention.v)
        _copy_linear(ours.self_attention.linear[1], attention.o)
        _copy_norm(ours.self_attention.layer_norm, theirs.attention.LayerNorm)
        ours.self_attention.relative_attention_bias = mpnet.encoder.relative_attention_bias.weight.numpy()
        ours.self_attention.relative_attention_max_distance = np.int32(_FARTHEST_RELATIVE_POSITION)
        _copy_linear(ours.ffn.linear_0, theirs.intermediate.dense)
        _copy_linear(ours.ffn.linear_1, theirs.output.dense)
        _copy_norm(ours.ffn.layer_norm, theirs.output.LayerNorm)
    return spec


def converted_files(mpnet: Any) -> dict[str, bytes]:
    """CTranslate2's files, by name. The model takes each piece's position, from 0, as its token type."""
    from ctranslate2.specs import TransformerEncoderModelSpec

    spec = TransformerEncoderModelSpec(_encoder_spec(mpnet))
    spec.register_vocabulary(list(map(str, range(mpnet.config.vocab_size))))  # It is only ever given numbers.
    spec.config.layer_norm_epsilon = mpnet.config.layer_norm_eps
    spec.validate()
    spec.optimize(quantization="int8")
    with tempfile.TemporaryDirectory() as folder:
        spec.save(folder)
        return {path.name: path.read_bytes() for path in Path(folder).iterdir()}
