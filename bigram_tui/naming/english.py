"""English words. data/README.md describes and credits the lists."""

import re
from collections import defaultdict
from functools import cache
from importlib.resources import files
from string import ascii_lowercase

from bigram_tui.naming.novelty import one_edit_from


@cache
def kinds() -> dict[str, str]:
    """Each word's kind, such as "animal" or "adjective"; "" for one that Invent never brings in."""
    lines = files("bigram_tui.data").joinpath("english.txt").read_text("utf-8").splitlines()
    return {word: kind for word, _, kind in (line.partition(" ") for line in lines)}


@cache
def words_by_kind() -> dict[str, list[str]]:
    found = defaultdict(list)
    for word, kind in kinds().items():
        if kind:
            found[kind].append(word)
    return dict(found)


@cache
def known_words() -> frozenset[str]:
    """Rarer words, and the names of people and places."""
    return frozenset(files("bigram_tui.data").joinpath("known.txt").read_text("utf-8").split())


def is_ordinary(word: str) -> bool:
    """As it is, or without an ending such as -s or -ing."""
    word = word.lower()
    stem = re.sub(r"(['’]?s|ed|ing)$", "", word)
    return word in kinds() or (stem != word and (stem in kinds() or f"{stem}e" in kinds()))


def is_misspelling(word: str) -> bool:
    """Whether it would read as a slip for an everyday word. Any short word is near one."""
    return len(word) > 5 and not kinds().keys().isdisjoint(one_edit_from(word, ascii_lowercase))
