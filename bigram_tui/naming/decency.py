"""Words that are obscene or slurs, or that hide one. data/README.md credits the list."""

import re
from functools import cache

from bigram_tui.corpus.spelling import unaccented
from bigram_tui.engine.sampling.filters import Sieve, holding_none_of
from bigram_tui.naming.english import lines_of


@cache
def rude_words() -> tuple[frozenset[str], Sieve]:
    """Those that are rude as a whole word, and a sieve for those that are rude inside one too."""
    lines = lines_of("rude.txt")
    hidden = [line.strip("*") for line in lines if line.startswith("*")]
    return frozenset(line.strip("*") for line in lines), holding_none_of(hidden)


def is_decent(word: str) -> bool:
    whole, hiding_none = rude_words()
    parts = re.findall(r"[^\W\d_]+", "".join(map(unaccented, word)))
    written = "".join(parts)
    sounded = re.sub(r"(.)\1", r"\1", written.replace("ph", "f"))
    spellings = list({written, sounded, sounded.replace("y", "i"), sounded.replace("z", "s")})
    in_full = [*parts, written, written.replace("y", "i"), written.replace("z", "s")]
    return whole.isdisjoint(in_full) and hiding_none(spellings) == spellings
