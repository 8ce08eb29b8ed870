"""What kind of characters a list is written in."""

import unicodedata
from functools import cache

from bigram_tui.corpus.corpus import Corpus

VOWELS = "aeiouy" + "аеиоуыэюяіїє" + "αεηιουω"
WITHOUT_A_BASE = {"æ": "e", "œ": "e", "ø": "o", "đ": "d", "ð": "d", "þ": "t", "ħ": "h", "ə": "e"}
WITHOUT_A_BASE |= {"ł": "l", "ı": "i", "ß": "s", "’": "'", "‘": "'", "ʻ": "'", "–": "-"}


@cache
def unaccented(char: str) -> str:
    """And in lower case."""
    base = unicodedata.normalize("NFKD", char.lower())[0]
    return WITHOUT_A_BASE.get(base, base)


def is_vowel(char: str) -> bool:
    return unaccented(char) in VOWELS and char not in "йЙ"


def script(char: str) -> str:
    return unicodedata.name(char, "").partition(" ")[0] if char.isalpha() else ""


def share_of(corpus: Corpus, chars: str) -> float:
    """How much of the list, by weight, these characters make up."""
    totals = corpus.pairs.row_totals
    return float(totals[corpus.alphabet.encode(chars)].sum() / totals[1:].sum())


def is_sayable(corpus: Corpus) -> bool:
    """Whether its words are made of vowels and consonants, as molecules and Chinese are not."""
    chars = corpus.alphabet.chars[1:]
    letters = share_of(corpus, "".join(c for c in chars if c.isalpha() or c in " -'’."))
    return letters > 0.9 and 0.2 < share_of(corpus, "".join(filter(is_vowel, chars))) < 0.75


def latin_share(corpus: Corpus) -> float:
    return share_of(
        corpus, "".join(c for c in corpus.alphabet.chars[1:] if unaccented(c).isascii())
    )
