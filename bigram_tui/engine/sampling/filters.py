"""Rules that judge a word only once it is drawn."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

from bigram_tui.corpus.corpus import Corpus
from bigram_tui.corpus.spelling import script
from bigram_tui.corpus.word_set import WordSet
from bigram_tui.settings import Sampling

Sieve = Callable[[list[str]], list[str]]  # the words of a batch that pass, in their order


class Filter(NamedTuple):
    fault: str  # what the words that it drops are, as a message says it
    sieve: Sieve
    advice: str = "raise `temperature`"  # for when it drops too many


def filters(corpus: Corpus, settings: Sampling) -> list[Filter]:
    chosen = []
    if settings.new_only or settings.invent:
        chosen.append(Filter("in the list", corpus.new_among))
    if settings.avoid or settings.like:
        avoided = WordSet(map(str.casefold, (*settings.avoid, settings.like)))
        chosen.append(Filter("words to avoid", avoided.new_among))
    if settings.block:
        shortest = min(settings.block, key=len)
        advice = f"`block` bars any word that holds '{shortest}': for whole words use `avoid`"
        chosen.append(Filter("blocked", holding_none_of(settings.block), advice))
    if settings.unique or settings.invent:
        chosen.append(repeats())
    return chosen


def holding_none_of(texts: Iterable[str]) -> Sieve:
    """In any letter case. It looks each word's pieces up, since the texts may be thousands."""
    blocked = {text.casefold() for text in texts}
    lengths = set(map(len, blocked))

    def pieces(word: str) -> Iterable[str]:
        return (word[i : i + n] for n in lengths for i in range(len(word) - n + 1))

    return lambda words: [word for word in words if blocked.isdisjoint(pieces(word.casefold()))]


def repeats() -> Filter:
    seen: set[str] = set()

    def sieve(words: list[str]) -> list[str]:
        words = [word for word in dict.fromkeys(words) if word not in seen]
        seen.update(words)
        return words

    return Filter("repeats", sieve)


def in_proportion(corpus: Corpus) -> Filter:
    """The other filters drop more of one style than of another, which would undo the weights. This
    holds each script, or in one script each initial, to its share of the list."""
    initials = dict(zip(corpus.alphabet.chars, corpus.pairs.row(0).tolist(), strict=True))
    scripts = {script(char) for char, weight in initials.items() if weight}
    style = script if len(scripts - {""}) > 1 else str
    shares: defaultdict[str, float] = defaultdict(float)
    for char, weight in initials.items():
        shares[style(char)] += weight / corpus.pairs.row_totals[0]
    given: Counter[str] = Counter()
    dropped_in_a_row = 0

    def fits(word: str) -> bool:
        nonlocal dropped_in_a_row
        own = style(word[0])
        if given[own] > 1.03 * shares[own] * given.total():
            dropped_in_a_row += 1
            if dropped_in_a_row < 100:
                return False
            given.clear()  # some style has run dry, and the others must not wait for it
        given[own] += 1
        dropped_in_a_row = 0
        return True

    return Filter("too many of one style", lambda words: list(filter(fits, words)))
