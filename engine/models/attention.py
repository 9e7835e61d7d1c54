"""Attention for a CPU in bfloat16, where torch's fused kernel takes twice as long, and four times in training."""

import torch
from torch import Tensor, nn
from transformers import AttentionInterface, AttentionMaskInterface
from transformers.masking_utils import eager_mask

from engine.models.hardware import Hardware

PLAIN = "plain"


def attention_for(hardware: Hardware) -> str:
    """The `attn_implementation` to load a transformers model with."""
    return "sdpa" if hardware.fuses_attention else PLAIN


def _plain_attention(
    module: nn.Module,
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attention_mask: Tensor | None,
    scaling: float,
    **_: object,
) -> tuple[Tensor, None]:
    """From (batch, heads, tokens, width). One example at a time, so that its weights stay in the CPU's cache."""
    if (sharing := query.shape[1] // key.shape[1]) > 1:
        key, value = key.repeat_interleave(sharing, 1), value.repeat_interleave(sharing, 1)
    attended = []
    for row, (queries, keys, values) in enumerate(zip(query * scaling, key, value, strict=True)):
        weights = queries @ keys.mT
        if attention_mask is not None:
            weights = weights + attention_mask[row]
        attended.append((weights.softmax(-1) @ values).transpose(0, 1))
    return torch.stack(attended), None


AttentionInterface.register(PLAIN, _plain_attention)
AttentionMaskInterface.register(PLAIN, eager_mask)
