"""Which model Invent uses, unless the user chooses."""

from bigram_tui.corpus.corpus import Corpus
from bigram_tui.corpus.spelling import is_sayable, latin_share


def inventing_model(corpus: Corpus) -> str:
    """The pretrained net knows only words that are spelled in Latin letters."""
    suits = corpus.alphabet.size < 300 and latin_share(corpus) > 0.97 and is_sayable(corpus)
    return "pretrained" if suits else "ngram"
