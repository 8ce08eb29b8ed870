"""What older model files hold, as today's code needs it. Their predictions stay the same."""

import re
from typing import Any

import torch
from torch import Tensor

from bigram_tui.engine.run import Run


def about_from_format_1(about: dict[str, Any]) -> dict[str, Any]:
    """Only its notes tell how the list was read. Only its n-gram heeded an order."""
    if about["settings"]["model"] != "ngram":
        about = about | {key: about[key] | {"order": None} for key in ("asked", "settings")}
    reading = {"lower": "lower-cased" in about["notes"]}
    return about | {"reading": reading, "checksums": [], "stride": 1}


def tensors_from_format_1(run: Run, old: dict[str, Tensor]) -> dict[str, Tensor]:
    if "discounts" not in old:
        return net_from_format_1(run.name, old)
    if run.corpus.encoded.weights is None or run.model.words.weights is None:
        return old | {"unit": torch.tensor(1.0)}
    # Its n-gram took the lightest word that it had learned for one sighting.
    learned_all = not old["tuned_nll"].isnan()
    weights = run.corpus.encoded.weights if learned_all else run.model.words.weights
    return old | {"unit": torch.tensor(weights.min(), dtype=torch.float64)}


def net_from_format_1(model: str, old: dict[str, Tensor]) -> dict[str, Tensor]:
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
