"""A net that already knows spelling, adapted to the list and mixed with the list's own n-gram.

docs/pretrained.md says how the net was made.
"""

import math
from collections.abc import Generator
from typing import Any

import numpy as np
import torch
from torch import Tensor

from bigram_tui.corpus.arrays import Floats, Ints
from bigram_tui.corpus.corpus import Corpus
from bigram_tui.corpus.spelling import latin_share
from bigram_tui.corpus.words import Words
from bigram_tui.engine.loss import mean_nll
from bigram_tui.engine.model import Clock, Memory, Progress, Traits
from bigram_tui.engine.models.nets.net import Net
from bigram_tui.engine.models.ngram import Ngram
from bigram_tui.engine.models.speller.adapted import AdaptedSpeller, first_weights
from bigram_tui.engine.models.speller.letters import PLAIN
from bigram_tui.errors import InputError
from bigram_tui.settings import SCHEDULE, Training

MOST_CHARACTERS = 300
PRIOR = 40  # the usual share of the n-gram counts as much as this many held-out pairs


class Pretrained(Net):
    traits = Traits(
        "the whole prefix, and it knows spelling",
        ("order", *SCHEDULE, "seed", "device"),
        rank=11,
        fits_at_once=True,
        knows_spelling=True,
    )
    network = AdaptedSpeller
    threads = 2  # it is big enough to gain by a second

    def __init__(self, words: Words, asked: Training) -> None:
        super().__init__(words, asked)
        self.module.load_state_dict(first_weights(words))
        self.ngram = Ngram(words, Training(order=asked.order, holdout=asked.holdout))
        self.share = usual_share(len(words))  # the n-gram's, in the mixture
        self.tuned_nll = math.nan  # on the held-out words, before the n-gram learned them

    # The mixture

    def begin(self, batch: int) -> Memory:
        return self.ngram.begin(batch)

    def step(self, memory: Memory, tokens: Ints) -> tuple[Floats, Memory]:
        counted, context = self.ngram.step(memory[:1], tokens)
        spelled, carried = super().step(memory[1:], tokens)
        return mixed(spelled, counted, self.share), (*context, *carried)

    def score(self, words: Words) -> Floats:
        return mixed(super().score(words), self.ngram.score(words), self.share)

    # Adapting

    def fit(self, clock: Clock) -> Generator[Progress, None, None]:
        self.ngram.held_out = self.held_out
        for _ in self.ngram.fit(clock):
            pass
        for progress in super().fit(clock):
            if progress.done == 1:
                super().load(super().tensors())  # the best checkpoint
                progress = progress._replace(held_out_nll=self.tune_share())
            yield progress

    def checkpoint_nll(self) -> float | None:
        """The usual round is too short to overfit, and a few held-out words would only mislead."""
        if self.held_out is None or not (self.asked.steps or self.asked.seconds):
            return None
        return float(mean_nll(super().score(self.held_out), self.held_out.pair_weights))

    def tune_share(self) -> float | None:
        """By expectation-maximisation, on words that neither part has learned."""
        if self.held_out is None:
            return None
        words = (
            self.held_out if self.asked.steps or self.asked.seconds else self.held_out.thinned(400)
        )
        spelled, counted = super().score(words), self.ngram.before_refitting().score(words)
        usual, weights = usual_share(len(self.words)), words.pair_weights
        self.share = usual
        for _ in range(20):
            credit = np.exp(math.log(self.share) + counted - mixed(spelled, counted, self.share))
            found = float(np.average(credit, weights=weights))
            self.share = (len(credit) * found + PRIOR * usual) / (len(credit) + PRIOR)
        self.tuned_nll = float(mean_nll(mixed(spelled, counted, self.share), weights))
        return self.tuned_nll

    def held_out_nll(self) -> float | None:
        if self.asked.holdout is None and not math.isnan(self.tuned_nll):
            return self.tuned_nll
        return super().held_out_nll()

    # Settings and saving

    @classmethod
    def extra_characters(cls, corpus: Corpus) -> str:
        """The plain letters, in whichever cases the list has."""
        chars = corpus.alphabet.chars
        if latin_share(corpus) < 0.5 or len(chars) > MOST_CHARACTERS:
            raise InputError("pretrained knows only words in Latin letters: use `model=ngram`")
        small = PLAIN if any(map(str.islower, chars)) else ""
        return small + PLAIN.upper() if any(map(str.isupper, chars)) else small

    @classmethod
    def most_pairs(cls, asked: Training) -> float:
        return Ngram.most_pairs(asked) / 2

    @classmethod
    def defaults(cls, words: Words, asked: Training) -> dict[str, Any]:
        pairs = len(words.tokens) / len(words)  # in a word
        batch = min(len(words), max(2, round(450 / pairs)))
        # Fewer steps would miss the list's flavour, and more would learn it by heart.
        steps = int(np.clip(math.sqrt(len(words)), 4, 24))
        lr = round(0.005 / math.sqrt(steps), 4)
        values = {"steps": steps, "batch": batch, "lr": lr, "l2": 0.0, "dropout": 0.0}
        if not (asked.steps or asked.seconds):
            return values
        # A longer round goes through the list again and again, and must not learn it by heart.
        batch = min(len(words), 2 * batch)
        epochs = (asked.steps or 15 * (asked.seconds or 0)) * batch / len(words)
        dropout = round(float(np.clip(0.1 * math.log(max(1, epochs)), 0, 0.5)), 2)
        # A high rate forgets the spelling that it came with, which only a long list can replace.
        lr = round(float(np.clip(len(words) / 3e6, 0.0015, 0.008)), 4)
        return values | {"batch": batch, "lr": lr, "l2": 0.2, "dropout": dropout}

    def choices(self) -> dict[str, Any]:
        return {"order": len(self.ngram.discounts), "ngram_share": round(self.share, 2)}

    def tensors(self) -> dict[str, Tensor]:
        """All of the net's weights, so that a file never depends on the bundled ones."""
        mixture = torch.tensor([self.share, self.tuned_nll], dtype=torch.float64)
        counted = {f"ngram.{name}": tensor for name, tensor in self.ngram.tensors().items()}
        return (
            super().tensors() | dict(self.module.named_buffers()) | counted | {"mixture": mixture}
        )

    def load(self, tensors: dict[str, Tensor]) -> None:
        super().load(tensors)
        if "mixture" in tensors:  # or else it is a checkpoint of the net alone
            for name, buffer in self.module.named_buffers():
                buffer.copy_(tensors[name])
            self.share, self.tuned_nll = tensors["mixture"].tolist()
            self.ngram.held_out = self.held_out
            self.ngram.load({k.removeprefix("ngram."): tensor for k, tensor in tensors.items()})


def usual_share(words: int) -> float:
    """The more words, the more the list's own counts are worth."""
    return float(np.clip(0.1 * math.log10(words / 7), 0.05, 0.5))


def mixed(spelled: Floats, counted: Floats, share: float) -> Floats:
    return np.asarray(np.logaddexp(spelled + math.log1p(-share), counted + math.log(share)))
