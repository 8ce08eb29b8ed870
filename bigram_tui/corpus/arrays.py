"""Array types, and a few operations that numpy lacks."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer]
Floats = NDArray[np.floating]
Flags = NDArray[np.bool_]

DENSE_CELLS = 4_000_000  # the most cells that any one block of rows holds


def blocks(items: Ints, most: int) -> Iterator[Ints]:
    return (items[low : low + most] for low in range(0, len(items), most))


def spans(starts: Ints, lengths: Ints) -> Ints:
    """range(start, start + length) for each start, joined."""
    offsets = np.cumsum(lengths) - lengths
    return np.asarray(np.repeat(starts - offsets, lengths) + np.arange(lengths.sum()))


def unique(keys: Ints) -> tuple[Ints, Ints]:
    """np.unique(keys, return_inverse=True), several times sooner.

    That needs an argsort. With each key's index packed into its low bits, a plain sort will do.
    """
    bits = len(keys).bit_length()
    if int(keys.max()).bit_length() + bits > 63:
        return np.unique(keys, return_inverse=True)
    packed = keys.astype(np.int64) << bits
    packed |= np.arange(len(keys))
    packed.sort()
    ordered, places = packed >> bits, np.empty(len(keys), np.int64)
    is_first = np.append(True, ordered[1:] != ordered[:-1])
    packed &= (1 << bits) - 1
    places[packed] = is_first.cumsum() - 1
    return ordered[is_first], places
