"""Reading a list, from wherever a caller has it."""

import io
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from numbers import Real
from pathlib import Path
from typing import IO, Any, Unpack

import numpy as np

from bigram_tui.api.options import File, ReadOptions, check_keywords
from bigram_tui.corpus.corpus import Corpus
from bigram_tui.errors import InputError
from bigram_tui.files import is_model
from bigram_tui.readers.choosing import Found, wishes
from bigram_tui.readers.content import tidy
from bigram_tui.readers.lists import Given, read_beside, read_corpus
from bigram_tui.readers.source import BUNDLED, Fetched, fetch, read_stream
from bigram_tui.readers.weights import MAX_WEIGHT
from bigram_tui.settings import Reading
from bigram_tui.text import dotted, number, plural


class WordList:
    """A list as it was read, with the figures of the corpus pane."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus

    @property
    def source(self) -> str:
        return self._corpus.source

    @property
    def words(self) -> list[str]:
        """In the file's order, repeats included."""
        return list(self._corpus.words)

    @property
    def weights(self) -> list[float] | None:
        weights = self._corpus.encoded.weights
        return None if weights is None else list(weights.tolist())

    @property
    def distinct(self) -> int:
        return self._corpus.distinct

    @property
    def alphabet(self) -> str:
        """The characters, sorted, without the boundary."""
        return self._corpus.alphabet.chars[1:]

    @property
    def pairs(self) -> int:
        return self._corpus.pair_count

    @property
    def shortest(self) -> str:
        return self._corpus.shortest

    @property
    def longest(self) -> str:
        return self._corpus.longest

    @property
    def top_pairs(self) -> list[tuple[str, float]]:
        """The ten commonest, with "." for the boundary."""
        tokens = "." + self.alphabet
        return [(tokens[a] + tokens[b], whole(n)) for a, b, n in self._corpus.top_pairs(10)]

    @property
    def read_as(self) -> list[str]:
        return list(self._corpus.notes)

    def summary(self) -> dict[str, Any]:
        """The `corpus` of the command line's JSON."""
        return {
            "source": self.source,
            "words": len(self),
            "distinct": self.distinct,
            "alphabet": len(self.alphabet),
            "pairs": self.pairs,
            "weighted_pairs": whole(self._corpus.pairs.total),
            "shortest": self.shortest,
            "longest": self.longest,
            "top_pairs": self.top_pairs,
            "read_as": self.read_as,
        }

    def __len__(self) -> int:
        return len(self._corpus.words)

    def __getitem__(self, index: Any) -> Any:
        return self._corpus.words[index]

    def __iter__(self) -> Iterator[str]:
        return iter(self._corpus.words)

    def __repr__(self) -> str:
        corpus = self._corpus
        top = "  ".join(f"{corpus.pair(a, b)} {number(n)}" for a, b, n in corpus.top_pairs(5))
        return (
            f"list      {self.source}: {plural(len(self), 'word')}, {self.distinct:,} distinct, "
            f"{plural(len(self.alphabet), 'character')}, {self.pairs:,} pairs\n"
            f"read as   {dotted(*self.read_as)}\n"
            f"top pairs {top}"
        )


Source = File | WordList | IO[str] | IO[bytes] | Iterable[str] | Mapping[str, float]


def read(source: Source, *more: Source, **options: Unpack[ReadOptions]) -> WordList:
    """One list from paths, URLs, open files, iterables of strings, or mappings to weights."""
    check_keywords("read", options, ReadOptions)
    return WordList(corpus_of([source, *more], Reading.among(options)))


def corpus_of(sources: list[Any], reading: Reading) -> Corpus:
    first = sources[0]
    if len(sources) == 1 and isinstance(first, WordList):
        if reading != Reading():
            raise InputError("this list has been read already: give these options to read()")
        return first._corpus
    if (
        len(sources) == 1
        and isinstance(first, list | tuple)
        and first
        and are_sources(first, reading)
    ):
        sources = list(first)
    given = [as_given(source, reading) for source in sources]
    if saved := saved_model_among([each for each in given if isinstance(each, Fetched)]):
        raise InputError(f"{saved.name} is a saved model, not a list: open it with load()")
    return read_corpus(given, reading)


def are_sources(items: Sequence[Any], reading: Reading) -> bool:
    """Whether a list holds sources, as in read(["a.txt", "b.txt"]), and not words."""
    if len(items) == len(reading.shares) or all(isinstance(i, os.PathLike) for i in items):
        return True
    named_like_files = (isinstance(item, str) and Path(item).suffix for item in items)
    return all(named_like_files) and all(item in BUNDLED or os.path.isfile(item) for item in items)


def as_given(source: Any, reading: Reading) -> Given:
    if isinstance(source, str | os.PathLike | io.IOBase):
        return fetched_from(source)
    if isinstance(source, WordList):
        return Found(source.words, weights=source._corpus.encoded.weights)
    if isinstance(source, Mapping):  # such as a Counter
        weights = {clean(word): source[word] for word in strings(source)}
        if not all(isinstance(n, Real) and 0 <= float(n) <= MAX_WEIGHT for n in weights.values()):
            raise InputError(f"a mapping's values must be weights, from 0 to {MAX_WEIGHT:g}")
        kept = {word: float(weight) for word, weight in weights.items() if word and weight}
        return Found(list(kept), weights=np.array(list(kept.values())))
    lines = strings(source)
    if wishes(reading) or reading.split:  # they are the rows of a file
        return fetched_from("".join(line.rstrip("\r\n") + "\n" for line in lines))
    return Found(list(filter(None, map(clean, lines[reading.skip :]))))


def fetched_from(source: File | io.IOBase) -> Fetched:
    """A string with line breaks is the text of a list, and any other is its path or URL."""
    if isinstance(source, io.IOBase):
        return read_stream(source)
    if isinstance(source, str) and "\n" in source:
        return read_stream(io.StringIO(source))
    return fetch(os.fsdecode(source))


def is_saved_model(fetched: Fetched) -> bool:
    return is_model(fetched.data) or fetched.name.endswith(".safetensors")


def saved_model_among(files: Sequence[Fetched]) -> Fetched | None:
    saved = next(filter(is_saved_model, files), None)
    if saved and len(files) > 1:
        raise InputError(f"{saved.name} is a saved model, so it cannot be blended: give it alone")
    return saved


def words_to_bar(given: File | Iterable[str], corpus: Corpus) -> list[str]:
    """The words of a file, or those given. A string that looks like no path is one word."""
    if isinstance(given, str) and not os.path.isfile(given) and set(given).isdisjoint("./\\\n"):
        given = [given]
    if isinstance(given, str | os.PathLike | io.IOBase):
        return read_beside(fetched_from(given), corpus)
    return list(filter(None, map(clean, strings(given))))


def strings(items: Any) -> list[str]:
    if not isinstance(items, Iterable) or getattr(items, "ndim", 1) != 1:  # such as a data frame
        raise InputError(f"expected a path or some strings, not {type(items).__name__}")
    found = list(items)
    for index, item in enumerate(found):
        if not isinstance(item, str):
            raise InputError(f"item {index} of the list is {item!r:.40}, not a string")
    return sorted(found) if isinstance(items, set | frozenset) else found  # a set has no order


def clean(line: str) -> str:
    """A line from an open file still has its line end, and the first may have a byte-order mark."""
    return tidy(line.removeprefix("\ufeff"))


def whole(count: float) -> float:
    return int(count) if count.is_integer() else count
