"""Rules that judge a word only once it is drawn."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from bigram_tui.corpus.corpus import Corpus
from bigram_tui.settings import Sampling


class Filter(NamedTuple):
    fault: str  # what the words that it drops are, as a message says it
    passes: Callable[[str], bool]


def holds_none_of(texts: Iterable[str]) -> Callable[[str], bool]:
    """In any letter case. It looks the word's pieces up, since the texts may be thousands."""
    blocked = {text.casefold() for text in texts}
    lengths = set(map(len, blocked))

    def passes(word: str) -> bool:
        word = word.casefold()
        pieces = (word[i : i + n] for n in lengths for i in range(len(word) - n + 1))
        return blocked.isdisjoint(pieces)

    return passes


def first_time() -> Callable[[str], bool]:
    seen: set[str] = set()

    def passes(word: str) -> bool:
        if word in seen:
            return False
        seen.add(word)
        return True

    return passes


def filters(corpus: Corpus, settings: Sampling) -> list[Filter]:
    chosen = []
    if settings.new_only or settings.invent:
        chosen.append(Filter("in the list", corpus.is_new))
    if settings.block:
        chosen.append(Filter("blocked", holds_none_of(settings.block)))
    if settings.unique or settings.invent:
        chosen.append(Filter("repeats", first_time()))
    return chosen
