"""The model that knows nothing: the loss to beat is log V."""

import numpy as np

from bigram_tui.corpus.arrays import Floats, Ints
from bigram_tui.engine.bigram import Bigram
from bigram_tui.engine.model import Traits


class Uniform(Bigram):
    traits = Traits(
        "nothing: every character is equally likely", rank=1, learns=False, lecture_table=True
    )

    @property
    def window(self) -> int:
        return 0

    def rows(self, contexts: Ints) -> Floats:
        return np.full((len(contexts), self.size), 1 / self.size)
