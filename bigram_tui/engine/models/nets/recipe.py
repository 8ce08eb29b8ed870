"""How a net's default size and length of training follow the list and the time allowed."""

import math
from dataclasses import dataclass
from typing import Any

from bigram_tui.corpus.words import Words
from bigram_tui.settings import Training

PAIRS = 180_000  # in the list that the recipes were tuned on, of some 25,000 names
SECONDS = 25  # about how long a recipe takes there on one core


@dataclass(frozen=True)
class Recipe:
    """What suits one net on the names."""

    hidden: int = 128
    layers: int = 1
    embedding: int = 32
    dropout: float = 0.1
    steps: int = 1000
    batch_pairs: int = 900
    lr: float = 0.01
    l2: float = 0.1

    def scaled(self, words: Words, asked: Training) -> dict[str, Any]:
        pairs = len(words.tokens) - 1
        data, word_pairs = pairs / PAIRS, pairs / len(words)
        slowness = 1 + 0.05 * (words.size // 100)  # a big alphabet's softmax outweighs the rest
        time = (asked.seconds or SECONDS) / SECONDS

        # The net is as wide as the scarcer of data and time can fill.
        by_time = max(time**0.3, time**0.4) / slowness**0.6
        width = min(1.4 * data**0.35, by_time, 2.0)
        hidden = 16 * max(1, round(self.hidden * width / 16))
        widening = (asked.hidden or hidden) / self.hidden
        lr = self.lr * min(2.0, 1 / widening)  # more inputs make each step count for more

        # A shorter list gets smaller batches and fewer of them; a longer one gets fewer epochs.
        batch_pairs = self.batch_pairs * min(1.0, data) ** 0.3
        batch = min(len(words), max(8, 8 * round(batch_pairs / word_pairs / 8)))
        effort = min(1.0, data) ** 0.55 * min(1.0, 1.5 * batch_pairs / (batch * word_pairs))
        steps = 10 * max(5, round(self.steps * effort / slowness / 10))

        # Dropout only slows a first look at the words; it pays once they come round again.
        in_time = self.steps * time / slowness / widening**1.5
        expected = asked.steps or (in_time if asked.seconds else steps)
        epochs = expected * (asked.batch or batch) / len(words)
        repeats = epochs / (self.steps * self.batch_pairs / PAIRS)  # 1 on the names
        dropout = self.dropout * max(0.0, min(1.4 * repeats - 0.4, repeats**0.8, 2.5))
        if asked.seconds and dropout < 0.03:  # too little to be worth its time
            dropout = 0.0

        # A short list is easier to memorise, so it gets more of both remedies.
        shortness = min(2.0, max(0.0, -math.log10(data)))  # in powers of ten
        dropout += 0.08 * shortness
        l2 = self.l2 * max(1 + 1.5 * shortness, min(repeats, 1.5))

        return {
            "hidden": hidden,
            "layers": self.layers,
            "embedding": self.embedding,
            "batch": batch,
            "steps": steps,
            "lr": float(f"{lr:.2g}"),
            "dropout": round(dropout, 2),
            "l2": round(l2, 2),
        }
