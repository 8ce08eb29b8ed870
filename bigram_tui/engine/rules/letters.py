"""Each rule about a word's letters, as a regular expression over the list's own characters."""

import re
import unicodedata
from collections.abc import Iterable

from bigram_tui.corpus.corpus import Corpus
from bigram_tui.corpus.spelling import is_sayable, is_vowel


def one_of(chars: Iterable[str]) -> str:
    text = re.escape("".join(chars))
    return f"[{text}]" if text else r"[^\s\S]"


class Patterns:
    def __init__(self, corpus: Corpus) -> None:
        self.chars = corpus.alphabet.chars[1:]
        # In such as molecules a capital means something else, and so matches only itself.
        self.case_matters = not is_sayable(corpus)
        self.vowel = one_of(filter(is_vowel, self.chars))
        self.not_vowel = one_of(char for char in self.chars if not is_vowel(char))

    def letters(self, text: str) -> list[str]:
        """A pattern for each character, which takes it in either case."""

        def alike(typed: str, char: str) -> bool:
            exact = self.case_matters and typed in self.chars
            return char.lower() == (typed if exact else typed.lower())

        return [
            one_of({typed, *(char for char in self.chars if alike(typed, char))})
            for typed in unicodedata.normalize("NFC", text)
        ]

    def any_of(self, texts: Iterable[str]) -> str:
        return "(?:" + "|".join("".join(self.letters(text)) for text in texts) + ")"

    def syllables(self, least: int, most: int) -> str:
        """Groups of vowels."""
        V, C = self.vowel, self.not_vowel
        return f"{C}*{V}+(?:{C}+{V}+){{{least - 1},{most - 1}}}{C}*"

    def shape(self, shape: str) -> str:
        letters = [char for char in self.chars if char.isalpha()]
        consonant = one_of(char for char in letters if not is_vowel(char))
        kinds = {"C": consonant, "V": self.vowel, "?": one_of(letters)}
        return "".join(
            kinds.get(char) or self.letters(char)[0] for char in unicodedata.normalize("NFC", shape)
        )

    def halves(self, word: str) -> tuple[str, str]:
        """Words of about its length that keep its first half, and those that keep its last."""
        letters = self.letters(word)
        half = max(1, len(letters) // 2)
        rest = f".{{{max(0, len(letters) - half - 1)},{len(letters) - half + 1}}}"
        return "".join(letters[:half]) + rest, rest + "".join(letters[-half:])
