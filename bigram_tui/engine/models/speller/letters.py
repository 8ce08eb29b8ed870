"""The speller's own symbols, and how a list's characters fold onto them."""

from functools import cache

from bigram_tui.corpus.alphabet import BOUNDARY
from bigram_tui.corpus.spelling import unaccented

OTHER = "?"  # stands for any digit or sign
PLAIN = "abcdefghijklmnopqrstuvwxyz"
ACCENTED = "áàâäãåăąéèêëěęíîıóôöõøúüýçčćñłšşșßžżř"
SYMBOLS = BOUNDARY + OTHER + " -'" + PLAIN + ACCENTED


@cache
def symbol_of(char: str) -> int:
    """Itself in lower case, or failing that without its accent."""
    for form in (char.lower()[0], unaccented(char), OTHER):
        if form in SYMBOLS:
            break
    return SYMBOLS.index(form)
