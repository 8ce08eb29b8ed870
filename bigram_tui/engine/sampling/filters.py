"""Rules that judge a word only once it is drawn."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from bigram_tui.corpus.corpus import Corpus
from bigram_tui.settings import Sampling

Sieve = Callable[[list[str]], list[str]]  # the words of a batch that pass, in their order


class Filter(NamedTuple):
    fault: str  # what the words that it drops are, as a message says it
    sieve: Sieve


def holding_none_of(texts: Iterable[str]) -> Sieve:
    """In any letter case. It looks each word's pieces up, since the texts may be thousands."""
    blocked = {text.casefold() for text in texts}
    lengths = set(map(len, blocked))

    def pieces(word: str) -> Iterable[str]:
        return (word[i : i + n] for n in lengths for i in range(len(word) - n + 1))

    return lambda words: [word for word in words if blocked.isdisjoint(pieces(word.casefold()))]


def first_times() -> Sieve:
    seen: set[str] = set()

    def sieve(words: list[str]) -> list[str]:
        words = [word for word in dict.fromkeys(words) if word not in seen]
        seen.update(words)
        return words

    return sieve


def filters(corpus: Corpus, settings: Sampling) -> list[Filter]:
    chosen = []
    if settings.new_only or settings.invent:
        known = corpus.known
        chosen.append(
            Filter("in the list", lambda ws: [w for w in ws if w.casefold() not in known])
        )
    if settings.block:
        chosen.append(Filter("blocked", holding_none_of(settings.block)))
    if settings.unique or settings.invent:
        chosen.append(Filter("repeats", first_times()))
    return chosen
