"""A net's sizes, and what they will cost before anything is allocated."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

import torch
from torch import nn
from torch.overrides import TorchFunctionMode

from bigram_tui.corpus.words import Words
from bigram_tui.settings import SIZES, Training


class Sizes(NamedTuple):
    alphabet: int  # V
    hidden: int  # H
    layers: int
    embedding: int  # E
    heads: int
    context: int
    dropout: float

    @classmethod
    def of(cls, words: Words, settings: Training) -> "Sizes":
        sizes = {name: getattr(settings, name) or 1 for name in SIZES}
        return cls(words.size, dropout=settings.dropout or 0.0, **sizes)


class Cost(NamedTuple):
    parameters: int
    activations: int  # about how many numbers it computes for one token


class Unfilled(TorchFunctionMode):
    """Skips nn.Embedding's random start, which on the meta device imports torch's compiler."""

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        return None if func is nn.init.normal_ else func(*args, **(kwargs or {}))


@lru_cache(64)
def cost(network: Callable[[Sizes], nn.Module], sizes: Sizes) -> Cost:
    with torch.device("meta"), Unfilled():  # shapes, with no memory behind them
        weights = list(network(sizes).parameters())
    activations = sum(sum(weight.shape) for weight in weights if weight.ndim == 2)
    return Cost(sum(weight.numel() for weight in weights), activations)
