"""Words side by side, so that a net reads one position of all of them at once."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from bigram_tui.corpus.arrays import Ints
from bigram_tui.corpus.words import Words

PADDING = -100  # the target past a word's end, which F.cross_entropy ignores


class Padded(NamedTuple):
    """B words, padded to the T pairs of the longest."""

    xs: Tensor  # [B, T]: the token that goes in at each position
    ys: Tensor  # [B, T]: the token to predict there
    pairs: Ints  # which of the list's pairs the cells that are not padding hold, row by row


def pad(words: Words, index: Ints, device: str) -> Padded:
    positions = np.arange(words.lengths[index].max() + 1)  # [T]
    inside = positions <= words.lengths[index, None]  # [B, T]
    pairs = np.where(inside, words.starts[index, None] + positions, 0)
    xs, ys = words.tokens[pairs], np.where(inside, words.tokens[pairs + 1], PADDING)
    return Padded(
        torch.tensor(xs, dtype=torch.long, device=device),
        torch.tensor(ys, dtype=torch.long, device=device),
        pairs[inside],
    )


def long_and_short(words: Words, index: Ints) -> list[Ints]:
    """A batch in two parts, cut so that padding each part wastes the least."""
    index = index[np.argsort(-words.lengths[index], kind="stable")]
    lengths = words.lengths[index]
    saved = (lengths[0] - lengths) * np.arange(len(index), 0, -1)  # by a cut before each word
    if saved.max() < 128:  # too few cells to pay for a second pass
        return [index]
    return np.split(index, [saved.argmax()])


def shuffled(words: Words, batch: int, random: np.random.Generator) -> Iterator[Ints]:
    """Endless batches of word indices. An epoch holds each word as often as its weight says."""
    weights = np.ones(len(words)) if words.weights is None else words.weights
    edges = np.cumsum(weights / weights.max())
    count = batch * math.ceil(len(words) / batch)
    while True:
        marks = (np.arange(count) + random.random()) * (edges[-1] / count)  # evenly spaced
        yield from random.permutation(np.searchsorted(edges[:-1], marks)).reshape(-1, batch)


def windows(tokens: Tensor, before: Tensor | None, width: int) -> tuple[Tensor, Tensor]:
    """Each token at the end of a window [B, T, width], and the tokens that open the next window.

    `before` [B, width - 1] opens the first one. At the start of a word, boundaries do.
    """
    if before is None:
        before = tokens.new_zeros(len(tokens), width - 1)
    row = torch.cat([before, tokens], dim=1)
    return row.unfold(1, width, 1), row[:, tokens.shape[1] :]
