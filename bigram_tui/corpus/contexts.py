"""Where a few tokens stand together in a list, and what follows them."""

from collections.abc import Sequence

import numpy as np

from bigram_tui.corpus.arrays import Ints
from bigram_tui.corpus.corpus import Corpus
from bigram_tui.corpus.pairs import Pairs
from bigram_tui.corpus.words import Words

BLOCK = 200_000  # tokens; most searches end in the first


def places(tokens: Ints, wanted: Sequence[int]) -> Ints:
    """Where the wanted tokens begin."""
    found = np.flatnonzero(tokens[: max(0, len(tokens) - len(wanted) + 1)] == wanted[0])
    for offset, token in enumerate(wanted[1:], start=1):
        found = found[tokens[found + offset] == token]
    return found


def pairs_after(words: Words, lead: Sequence[int]) -> Pairs:
    """The counts of the pairs that follow these tokens. Row 0 is still the start of a word."""
    if not lead:
        return words.pairs
    after = places(words.tokens[:-1], lead) + len(lead)
    index = np.append(words.starts, after[words.tokens[after] != 0])
    weights = None if words.pair_weights is None else words.pair_weights[index]
    return Pairs.of(words.tokens[index], words.tokens[index + 1], words.size, weights, words.size)


def holding(corpus: Corpus, wanted: Sequence[int], most: int = 12) -> list[str]:
    """The first words that hold these tokens in a row."""
    words, found = corpus.encoded, dict[str, None]()
    for low in range(0, len(words.tokens), BLOCK):
        hits = low + places(words.tokens[low : low + BLOCK + len(wanted) - 1], wanted)[: 20 * most]
        for index in np.searchsorted(words.starts, hits, "right") - 1:
            found[corpus.words[index]] = None
        if len(found) >= most:
            break
    return list(found)[:most]
