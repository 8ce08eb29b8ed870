"""Interpolated Kneser-Ney with three discounts a level, and their tuning on held-out words.

P(token | context) = (count - discount) / total + backoff * P(token | shorter context)
"""

import numpy as np

from bigram_tui.corpus.arrays import Floats
from bigram_tui.corpus.words import Words
from bigram_tui.engine.models.grams.trie import Level, match, weigh

USUAL = np.array([0.75, 1.1, 1.4])  # taken from grams counted once, twice, and more often
LEAST, MOST = 0.01, np.array([1.0, 2.0, 3.0])


class Tally:
    """One level's counts as the formula uses them."""

    def __init__(self, level: Level, above: Level | None) -> None:
        self.context, counts, units = level.context, level.counts, level.units
        if above is not None:
            # A shorter gram counts once for each token seen before it. One that opens a word has
            # none before it, and keeps its own count.
            continued, their_units = weigh(above.suffix, above.units, len(counts))
            counts = np.where(continued > 0, continued, counts)
            units = np.where(continued > 0, their_units, units)
        totals = np.bincount(self.context, counts, level.contexts)
        self.unseen = totals == 0  # [contexts]
        totals = np.where(self.unseen, 1, totals)
        sightings = counts / units + 1e-6  # so that rounding cannot make 2.999 of three
        self.kind = np.clip(sightings, 1, 3).astype(int) - 1  # [grams]: which discount applies
        self.share = counts / totals[self.context]  # [grams]
        self.unit = np.where(counts > 0, units / totals[self.context], 0)  # one sighting's share
        cells = self.kind * level.contexts + self.context
        self.spare = np.bincount(cells, self.unit, 3 * level.contexts).reshape(3, -1)

    def mass(self, discounts: Floats) -> Floats:
        """[grams]: the probability that each keeps."""
        return np.asarray(np.maximum(self.share - discounts[self.kind] * self.unit, 0))

    def backoff(self, discounts: Floats) -> Floats:
        """[contexts]: the probability that each hands to its shorter context."""
        return np.asarray(np.einsum("k,kc->c", discounts, self.spare) + self.unseen)


def tally(levels: list[Level]) -> list[Tally]:
    return [Tally(*pair) for pair in zip(levels, [*levels[1:], None], strict=True)]


def log_probs(levels: list[Level], tallies: list[Tally], discounts: Floats, words: Words) -> Floats:
    """log P of every pair of the words: [pairs]."""
    p = np.full(len(words.tokens) - 1, 1 / words.size)
    found = zip(tallies, discounts, match(levels, words), strict=True)
    for level, cut, (pairs, contexts, grams) in found:
        p[pairs] = level.mass(cut)[grams] * (grams >= 0) + level.backoff(cut)[contexts] * p[pairs]
    return np.asarray(np.log(p))


def tune(levels: list[Level], tallies: list[Tally], held_out: Words) -> Floats:
    """Discounts [levels, 3] that suit the held-out words.

    Each pair's probability is linear in each discount, so a few Newton steps on one discount at a
    time find the best. A weak pull to the usual values steadies a small held-out set.
    """
    order, count = len(levels), len(held_out.tokens) - 1
    weights = held_out.pair_weights
    weights = np.ones(count) if weights is None else weights / weights.mean()
    share, unseen = np.zeros((order, count)), np.ones((order, count))
    taken, spare = np.zeros((order, 3, count)), np.zeros((order, 3, count))
    for k, (pairs, contexts, grams) in enumerate(match(levels, held_out)):
        unseen[k, pairs] = tallies[k].unseen[contexts]
        spare[k][:, pairs] = tallies[k].spare[:, contexts]
        pairs, grams = pairs[grams >= 0], grams[grams >= 0]
        share[k, pairs] = tallies[k].share[grams]
        taken[k, tallies[k].kind[grams], pairs] = tallies[k].unit[grams]

    discounts = np.tile(USUAL, (order, 1))
    for _ in range(4):
        mass = share - np.einsum("kj,kjp->kp", discounts, taken)
        backoff = unseen + np.einsum("kj,kjp->kp", discounts, spare)
        reach = np.ones((order + 1, count))  # reach[k]: what the levels from k up hand down
        reach[:-1] = np.cumprod(backoff[::-1], axis=0)[::-1]
        below = np.full(count, 1 / held_out.size)
        p = (reach[1:] * mass).sum(axis=0) + reach[0] * below
        for k in range(order):
            slopes = spare[k] * below - taken[k]
            for j, slope in enumerate(reach[k + 1] * slopes):
                ratio, old = slope / p, discounts[k, j]
                gradient = (weights * ratio).sum() + 2 * (USUAL[j] - old)
                move = gradient / ((weights * ratio**2).sum() + 2)
                discounts[k, j] = np.clip(old + np.clip(move, -0.3, 0.3), LEAST, MOST[j])
                p += (discounts[k, j] - old) * slope
            below = share[k] + unseen[k] * below + np.einsum("j,jp->p", discounts[k], slopes)
    return discounts
