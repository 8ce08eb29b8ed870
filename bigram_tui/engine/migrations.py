"""Weights from older model files, rearranged for today's layers. The predictions stay the same."""

import re

import torch
from torch import Tensor


def from_format_1(model: str, old: dict[str, Tensor]) -> dict[str, Tensor]:
    """Its nets had cells of their own, and named each layer by its number alone."""
    new = {}
    for name, tensor in old.items():
        numbered = re.fullmatch(r"(\d+)\.(.+)", name)
        if name in ("embedding", "position"):
            new[f"{name}.weight"] = tensor
        elif not numbered:
            new[name] = tensor
        elif model == "mlp":
            new[f"layers.{name}"] = tensor
        elif model == "transformer":
            new[f"blocks.{name}"] = tensor
        else:
            layer, part = numbered.groups()
            new[f"recurrent.{CELL_PARTS[part]}_l{layer}"] = stock_gates(model, tensor)
            new[f"recurrent.bias_hh_l{layer}"] = torch.zeros(len(tensor))  # it had one bias
    return new


CELL_PARTS = {"input.weight": "weight_ih", "input.bias": "bias_ih", "recurrent.weight": "weight_hh"}


def stock_gates(model: str, rows: Tensor) -> Tensor:
    if model == "lstm":  # its candidate was tanh(z / 2)
        forget, write, show, candidate = rows.chunk(4)
        return torch.cat([write, forget, candidate / 2, show])
    if model == "gru":  # its gate said how much to replace, where torch's says how much to keep
        reset, replace, candidate = rows.chunk(3)
        return torch.cat([reset, -replace, candidate])
    return rows
