"""The loss: how surprised a model is by the pairs that it is shown."""

from typing import Any


def mean_nll(logP: Any, N: Any = None) -> Any:
    """The mean negative log-likelihood of pairs, each seen N times, or else once.

    It takes numpy arrays or torch tensors. The loss of a list depends on the list only through N,
    so 729 cells can stand for 228,146 pairs.
    """
    if N is None:
        return -logP.mean()
    return -(N * logP).sum() / N.sum()
