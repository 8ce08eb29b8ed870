"""English words, and real names. data/README.md describes and credits the lists."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

from bigram_tui.corpus.word_set import WordSet
from bigram_tui.naming.novelty import gaps


def lines_of(name: str) -> list[str]:
    return files("bigram_tui.data").joinpath(name).read_text("utf-8").splitlines()


@cache
def kinds() -> dict[str, str]:
    """Each everyday word's kind, such as "animal" or "adjective"; most have none."""
    lines = (line.partition(" ") for line in lines_of("english.txt") + lines_of("vivid.txt"))
    return {word: kind for word, _, kind in lines}


@cache
def words_by_kind() -> dict[str, list[str]]:
    """Those that a phrase may borrow."""
    found = defaultdict(list)
    for word, kind in map(str.split, lines_of("vivid.txt")):
        found[kind].append(word)
    return dict(found)


@cache
def known_words() -> frozenset[str]:
    """Rarer words, and famous people and places."""
    return frozenset(lines_of("known.txt"))


@cache
def real_names() -> frozenset[str]:
    """Of other people and places."""
    return frozenset(lines_of("real.txt"))


@cache
def given_names() -> frozenset[str]:
    return frozenset(lines_of("given.txt"))


@cache
def openings() -> frozenset[str]:
    """The first four letters of everyday words."""
    return frozenset(word[:4] for word in kinds())


def is_name(word: str) -> bool:
    """Of a real person or place; or else a rare word."""
    return word in real_names() or word in known_words()


def are_fictional(words: Sequence[str]) -> bool:
    """Whether few are the names of real people or places."""
    return sum(word.lower() in real_names() for word in words) < 0.15 * len(words)


def is_ordinary(word: str) -> bool:
    """As it is, or without an ending such as -s or -ing."""
    word = word.lower()
    stem = re.sub(r"(['’]?s|ed|ing)$", "", word)
    return word in kinds() or (stem != word and (stem in kinds() or f"{stem}e" in kinds()))


@cache
def everyday_gaps() -> WordSet:
    return WordSet(gapped for word in kinds() if len(word) > 4 for gapped in gaps(word))


def is_misspelling(word: str) -> bool:
    """Whether it would read as a slip for an everyday word. Any short word is near one."""
    return len(word) > 5 and bool(everyday_gaps().has(gaps(word)).any())
