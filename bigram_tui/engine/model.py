"""What every model answers, so that one sampler, one scorer and one matrix serve them all."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Generator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import numpy as np

from bigram_tui.corpus.arrays import DENSE_CELLS, Flags, Floats, Ints
from bigram_tui.corpus.words import Words
from bigram_tui.engine.loss import mean_nll
from bigram_tui.errors import InputError
from bigram_tui.settings import MAX_PARAMETERS, Training

if TYPE_CHECKING:
    from torch import Tensor

    from bigram_tui.corpus.corpus import Corpus

Memory = tuple[Any, ...]  # what a model keeps of some prefixes: arrays or tensors, batch first
Clock = Callable[[], float]  # seconds spent in this round of fitting, pauses left out


@dataclass(frozen=True)
class Traits:
    """What a model says of itself. Other code asks these, and never tests a model's name."""

    sees: str = ""  # what it predicts from, in a few words
    options: tuple[str, ...] = ()  # the fields of Training that it uses
    rank: int = 100  # its place in a list of the models, the simplest first
    learns: bool = True  # whether there is anything to train
    fits_at_once: bool = False  # whether one short round is all the training that it can use
    lecture_table: bool = False  # whether it has the lecture's N and P; it then holds no words out
    only_counts: bool = False  # whether its P is N + k, which the matrix has views of its own for
    knows_spelling: bool = False  # whether it knows pairs of letters that the list lacks
    has_W: bool = False
    inside: tuple[str, ...] = ()  # the views of its workings that it has
    compared: bool = True  # whether it is among those that are ranked


class Progress(NamedTuple):
    nll: float
    penalty: float
    held_out_nll: float | None
    done: float  # the share of this round that is over, 0 to 1


class LanguageModel(ABC):
    traits: ClassVar[Traits]
    held_out: Words | None = None  # words set aside to judge it by

    def __init__(self, words: Words, asked: Training) -> None:
        self.words = words  # what it learns from
        self.size = words.size  # V
        self.configure(asked)

    # Settings

    def configure(self, asked: Training) -> None:
        """Take these settings, or refuse them and stay as it was."""
        settings = self.adapt(self.words, asked)
        self.check(self.words, settings)
        self.asked, self.settings = asked, settings

    @classmethod
    def adapt(cls, words: Words, asked: Training) -> Training:
        """The settings in effect: those asked for, and defaults for the rest."""
        return replace(asked, **(cls.defaults(words, asked) | asked.given()))

    @classmethod
    def defaults(cls, words: Words, asked: Training) -> dict[str, Any]:
        """Values for its options that suit this list."""
        return {}

    @classmethod
    def extra_characters(cls, corpus: "Corpus") -> str:
        """Those that it can use although the list lacks them."""
        return ""

    @classmethod
    def most_pairs(cls, asked: Training) -> float:
        """Of a list with more, it learns from a random pick of the words."""
        return 10_000_000

    @classmethod
    def check(cls, words: Words, settings: Training) -> None:
        """Refuse settings that it cannot be built or trained with."""
        if (count := cls.count_parameters(words, settings)) > MAX_PARAMETERS:
            raise InputError(
                f"{settings.model} would need {count:,} parameters for this list; the limit is "
                f"{MAX_PARAMETERS:,}: choose smaller sizes, or `model=ngram`"
            )

    @classmethod
    def count_parameters(cls, words: Words, settings: Training) -> int:
        """How many numbers it will allocate, found without allocating them."""
        return 0

    @property
    def parameters(self) -> int:
        return self.count_parameters(self.words, self.settings)

    def choices(self) -> dict[str, Any]:
        """What it chose for itself that no option sets."""
        return {}

    # Predictions

    @property
    def window(self) -> int | None:
        """How many of the latest tokens it sees, if not the whole prefix."""
        return None

    @property
    def affordable_pairs(self) -> int:
        """How many it can score in a second or two."""
        return 3_000_000

    @abstractmethod
    def begin(self, batch: int) -> Memory:
        """Its memory of `batch` prefixes that hold nothing, not even the boundary."""

    @abstractmethod
    def step(self, memory: Memory, tokens: Ints) -> tuple[Floats, Memory]:
        """Feed each prefix one token [B]; give log P(next token) [B, V] and the new memory."""

    @abstractmethod
    def score(self, words: Words) -> Floats:
        """log P of every pair of the words, in order: [pairs], float64."""

    def nll(self, words: Words) -> float:
        return float(mean_nll(self.score(words), words.pair_weights))

    def held_out_nll(self) -> float | None:
        return self.nll(self.held_out) if self.held_out else None

    def batch_limit(self, length: int) -> int:
        """How many prefixes of up to `length` tokens may step together, as memory allows."""
        return max(1, DENSE_CELLS // self.size)

    # Training and saving

    def fit(self, clock: Clock) -> Generator[Progress, None, None]:
        """One round of training, a record a step. Closing it early leaves the best model so far."""
        yield from ()

    def tensors(self) -> dict[str, "Tensor"]:
        """What must be saved beside the list and the settings, were training to stop now."""
        return {}

    def load(self, tensors: dict[str, "Tensor"]) -> None:  # noqa: B027 - most have nothing to load
        """Take back what `tensors` gave."""


class TableModel(LanguageModel):
    """A model with finitely many contexts. Its rows can be cached, and steered exactly."""

    first: int  # the context at the start of a word

    @property
    @abstractmethod
    def contexts(self) -> int:
        """How many there are."""

    @abstractmethod
    def rows(self, contexts: Ints) -> Floats:
        """P(next token | context): [B, V], float64."""

    @abstractmethod
    def successors(self, contexts: Ints) -> Ints:
        """The context that each next token leads to: [B, V]."""

    @abstractmethod
    def last_tokens(self, contexts: Ints) -> Ints:
        """The token that each context ends in: [B]."""

    def begin(self, batch: int) -> Memory:
        return (np.zeros(batch, int),)

    def step(self, memory: Memory, tokens: Ints) -> tuple[Floats, Memory]:
        contexts = self.successors(memory[0])[np.arange(len(tokens)), tokens]
        with np.errstate(divide="ignore"):
            return np.log(self.rows(contexts)), (contexts,)


def pick(memory: Memory, index: Ints | Flags) -> Memory:
    """The memory of some of the prefixes."""
    return tuple(part[index] for part in memory)
