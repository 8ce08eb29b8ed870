"""Files → the list to learn from, and the words of other files that go with it."""

import zlib
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from bigram_tui.corpus.corpus import Corpus, Origin
from bigram_tui.errors import InputError
from bigram_tui.readers.choosing import Found
from bigram_tui.readers.reading import finish, joined, read_file
from bigram_tui.readers.source import Fetched
from bigram_tui.settings import Reading

Given = Fetched | Found  # a file, or words that a program holds already


def read_corpus(sources: Sequence[Given], options: Reading) -> Corpus:
    """One list from all the sources."""
    if options.shares and len(options.shares) != len(sources):
        counts = f"{len(options.shares)} numbers for {len(sources)}"
        raise InputError(f"`shares` needs a number for each source, and has {counts}")
    files = [source for source in sources if isinstance(source, Fetched)]
    names = [source.name if isinstance(source, Fetched) else "list" for source in sources]
    parts = [read_source(source, options) for source in sources]
    for miss in joined([replace(part, words=[], weights=None) for part in parts]).misses.values():
        raise miss
    for name, part in zip(names, parts, strict=True):
        if options.weights and part.weights is None and not options.shares:
            raise InputError(
                f"{name} has no column {options.weights}: give `shares`, to say how much it counts"
            )
        if len(parts) > 1:
            part.notes = [f"{name}: {', '.join(part.notes)}"] if part.notes else []
    if options.shares:
        share_out(parts, options.shares)
    found = joined(parts)
    if options.shares:
        percents = (f"{share / sum(options.shares):.0%}" for share in options.shares)
        found.notes.append(f"shares {':'.join(percents)}")
    if options.lower:
        found.notes.append("lower-cased")
    origin = Origin(
        options,
        tuple(zlib.crc32(file.data) for file in files),
        tuple(file.path for file in files if file.path),
        tuple(file.source for file in files),
        tuple(found.columns),
    )
    return Corpus(found.words, " + ".join(names), found.weights, found.notes, origin)


def read_source(source: Given, options: Reading) -> Found:
    if not isinstance(source, Fetched):
        if not source.words:
            raise InputError("the list has no words")
        return replace(source, words=finish(source.words, "the list", options))
    found = read_file(source, options)
    if not found.words:
        after = f" after `skip={options.skip}`" if options.skip else ""
        state = f"has no words{after}" if source.data else "is empty"
        raise InputError(f"{source.name} {state}: give a file with one word per line")
    return found


def share_out(parts: list[Found], shares: Sequence[float]) -> None:
    """Each part gets its share of the weight, whatever its length. A word weighs 1 on average."""
    words = sum(len(part.words) for part in parts)
    for part, share in zip(parts, shares, strict=True):
        weights = np.ones(len(part.words)) if part.weights is None else part.weights
        part.weights = weights / weights.sum() * (words * share / sum(shares))


def read_beside(file: Fetched, corpus: Corpus, scored: bool = False, **changes: Any) -> list[str]:
    """Words to score or to bar, read as the list was, so far as its options fit this file."""
    options = corpus.origin.reading
    if zlib.crc32(file.data) in corpus.origin.checksums:  # one of the list's own files
        return read_file(file, replace(options, **changes)).words
    options = replace(replace(options, skip=0, weights=None), **changes)
    scored_by = corpus.alphabet.chars if scored else ""
    return read_file(file, options, guess=False, scored_by=scored_by).words
