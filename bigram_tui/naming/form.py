"""Whether a name is well formed, judged by the habits of its list."""

import re
from collections import Counter

from bigram_tui.corpus.corpus import Corpus
from bigram_tui.corpus.spelling import is_sayable, is_vowel
from bigram_tui.naming.english import (
    are_fictional,
    is_misspelling,
    is_name,
    is_ordinary,
    known_words,
    real_names,
)

BRACKETS = {")": "(", "]": "[", "}": "{", "»": "«", "”": "“", "）": "（", "」": "「"}
PART = re.compile(r"[^\W\d_]+")
MOST_JUDGED = 5_000  # words of the list


def balances(word: str) -> bool:
    waiting: list[str] = []
    for char in word:
        if char in BRACKETS.values():
            waiting.append(char)
        elif char in BRACKETS and (not waiting or waiting.pop() != BRACKETS[char]):
            return False
    return not waiting and word.count('"') % 2 == 0


def outline(word: str) -> str:
    """Stoke-on-Trent is Aa-a-Aa, and HMS Ark 66 is AA Aa 0."""
    kinds = (
        "A" if c.isupper() else "a" if c.isalpha() else "0" if c.isdigit() else c for c in word
    )
    return re.sub(r"(?<=a)a|(?<=0)0|(?<=AA)A", "", "".join(kinds))


def sounds(part: str) -> str:
    return "".join("V" if is_vowel(char) else "C" for char in part)


def longest_run(text: str, char: str) -> int:
    return max(map(len, re.findall(f"{char}+", text)), default=0)


class Form:
    def __init__(self, corpus: Corpus) -> None:
        words = corpus.words[:: len(corpus.words) // MOST_JUDGED + 1]
        self._balanced = sum(map(balances, words)) >= 0.9 * len(words)
        outlines = Counter(map(outline, words))
        # Where each word has an outline of its own, as molecules do, a new one is no fault.
        regular = list(outlines.values()).count(1) <= max(2, len(words) / 4)
        self._outlines = outlines if regular else None
        self._usual = max(len(words) / 300, 2 if len(words) >= 10 else 1)
        self._sayable = is_sayable(corpus)
        self._parts = Counter(part for word in words for part in PART.findall(word.lower()))
        self._made_up = sum(map(is_ordinary, self._parts)) < 0.4 * len(self._parts)
        self._fictional = are_fictional(words)
        lengths = sorted(len(part) for part, n in self._parts.items() if n <= 2)
        self._shortest_part = min(4, lengths[len(lengths) // 10]) if lengths else 1
        heard = [sounds(part) for part in self._parts]
        self._openings = max(2, usual_most([len(s) - len(s.lstrip("C")) for s in heard]))
        self._consonants = max(2, usual_most([longest_run(s, "C") for s in heard]))
        self._vowels = max(2, usual_most([longest_run(s, "V") for s in heard]))

    def has_the_shape(self, word: str, strays: bool = False) -> bool:
        """Its marks balance, and its capitals, spaces and hyphens fall as is usual in the list; or,
        with `strays`, as in any one word of it."""
        if self._balanced and not balances(word):
            return False
        least = 1 if strays else self._usual
        return self._outlines is None or self._outlines[outline(word)] >= least

    def is_made_up(self, word: str) -> bool:
        """Among names, Market is no invention, nor Markit, nor Benin. But John Harkey is one.
        Among dragons Laura is none, though among real people's names she may be new."""
        if not self._made_up:
            return True
        if word.lower() in known_words() or (self._fictional and word.lower() in real_names()):
            return False
        new_parts = (part for part in PART.findall(word.lower()) if part not in self._parts)
        return not any(is_ordinary(p) or (is_misspelling(p) and not is_name(p)) for p in new_parts)

    def can_be_said(self, word: str) -> bool:
        parts = PART.findall(word.lower())
        if not self._sayable:
            return True
        if len(set(parts)) < len(parts):
            return False
        return all(
            self._is_sound(part) for part in parts if len(parts) == 1 or part not in self._parts
        )

    def _is_sound(self, part: str) -> bool:
        heard = sounds(part)
        return (
            "V" in heard
            and len(part) >= self._shortest_part
            and not re.search(r"(.)\1\1|(..+)\2\2|(...+)\3|^([^aeiouyl])\4", part)
            and heard.index("V") <= self._openings
            and longest_run(heard, "C") <= self._consonants
            and longest_run(heard, "V") <= self._vowels
        )


def usual_most(values: list[int]) -> int:
    """The largest, but for a few strays."""
    return sorted(values)[len(values) * 97 // 100] if values else 0
