"""Temperature, top-k and top-p: ways to reshape a row before drawing from it."""

import numpy as np

from bigram_tui.corpus.arrays import Floats
from bigram_tui.settings import Sampling


def temper(rows: Floats, temperature: float) -> Floats:
    """p ** (1 / T), normalised: the same as dividing the logits by T."""
    if temperature == 1:
        return rows
    rows = (rows / rows.max(axis=1, keepdims=True)) ** (1 / temperature)
    return np.asarray(rows / rows.sum(axis=1, keepdims=True))


def trim(rows: Floats, settings: Sampling) -> Floats:
    """Keep the top k tokens, then the fewest of those that hold a share p of them."""
    if settings.top_k is None and settings.top_p is None:
        return rows
    order = np.argsort(-rows, axis=1, kind="stable")[:, : settings.top_k]
    top = np.take_along_axis(rows, order, axis=1)
    if settings.top_p is not None and settings.top_p < 1:
        cumulative = top.cumsum(axis=1)
        enough_before = cumulative[:, :-1] >= settings.top_p * cumulative[:, -1:]
        top[:, 1:][enough_before] = 0
    trimmed = np.zeros_like(rows)
    np.put_along_axis(trimmed, order, top, axis=1)
    return trimmed
