"""Training, loading and using a model."""

import html
import io
import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Unpack, overload

import numpy as np
import torch
from torch import Tensor

from bigram_tui.api.lists import (
    Source,
    WordList,
    clean,
    corpus_of,
    fetched_from,
    strings,
    words_to_bar,
)
from bigram_tui.api.options import (
    File,
    SampleOptions,
    ScheduleOptions,
    TrainOptions,
    check_keywords,
    sampling_from,
)
from bigram_tui.engine import store
from bigram_tui.engine.bigram import Bigram
from bigram_tui.engine.history import losses
from bigram_tui.engine.models.counts import default_k
from bigram_tui.engine.run import Run
from bigram_tui.engine.sampling.sampler import Sampler
from bigram_tui.engine.scoring import Scores
from bigram_tui.engine.torch_state import threads
from bigram_tui.files import check_output, holds_model, write_whole
from bigram_tui.naming.choice import inventing_model
from bigram_tui.naming.invent import sampler_for
from bigram_tui.readers.lists import read_beside
from bigram_tui.settings import COUNTING_MODEL, Reading, Training
from bigram_tui.text import finite, plural, settings_line
from bigram_tui.views import export
from bigram_tui.views.matrix import order_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def train(source: Source, *more: Source, **options: Unpack[TrainOptions]) -> "Model":
    """Read a list and train a model on it: `neural`, unless the keywords call for another."""
    check_keywords("train", options, TrainOptions)
    asked, corpus = Training.among(options), corpus_of([source, *more], Reading.among(options))
    if not options.get("model") and options.get("invent"):
        asked = replace(asked, model=inventing_model(corpus))
    elif not options.get("model") and asked.smoothing is not None:
        asked = replace(asked, model=COUNTING_MODEL)
    with threads(1):
        return Model(Run(corpus, asked).train())


def load(path: File | io.BufferedIOBase, *, device: str = "cpu") -> "Model":
    """A saved model, from a path, a URL or an open file."""
    fetched = fetched_from(path)
    return Model(store.parse(fetched.data, fetched.name, Training(device=device).device))


class Score(NamedTuple):
    """A word with a character that the model lacks scores NaN."""

    word: str
    log_prob: float
    log_probs: list[float]  # one for each pair
    nll: float  # per pair
    unknown: str  # the characters that the model lacks


class Model:
    """A model with its list. `train` and `load` make one."""

    def __init__(self, run: Run) -> None:
        self._run = run

    # What it is

    @property
    def name(self) -> str:
        return self._run.name

    @property
    def corpus(self) -> WordList:
        return WordList(self._run.corpus.as_read)

    @property
    def settings(self) -> dict[str, Any]:
        """The values in effect, adapted defaults included."""
        return self._run.in_effect()

    @property
    def tokens(self) -> list[str]:
        """The lecture's `itos`: "." for the boundary, then the characters. A real "." is "•"."""
        return [".", *self._run.corpus.alphabet.chars[1:].replace(".", "•")]

    @property
    def nll(self) -> float:
        """Per pair, on its training words: all of them, or an even pick of a very long list."""
        return self._run.nll()

    @property
    def held_out_nll(self) -> float | None:
        return self._run.held_out_nll()

    @property
    def losses(self) -> list[float]:
        """Each step's loss, read before its update, penalty included."""
        return list(losses(self._run.history.curve)[1].tolist())

    # The lecture's tensors, as copies, or None where the model has none

    @property
    def N(self) -> Tensor | None:
        if not isinstance(model := self._run.model, Bigram):
            return None
        N = torch.from_numpy(model.N.dense())
        return N.int() if model.words.weights is None else N

    @property
    def P(self) -> Tensor | None:
        if not isinstance(model := self._run.model, Bigram):
            return None
        return torch.from_numpy(model.rows(np.arange(model.contexts))).float()

    @property
    def W(self) -> Tensor | None:
        return self._run.model.tensors()["W"].cpu() if self._run.traits.has_W else None

    # What it does

    def sample(self, n: int | None = None, **options: Unpack[SampleOptions]) -> list[str]:
        """Five words, or twenty with `invent`. The keywords are the command line's rules."""
        check_keywords("sample", options, SampleOptions)
        given: dict[str, Any] = {k: v for k, v in {"n": n, **options}.items() if v is not None}
        for name in ("block", "avoid"):
            given[name] = words_to_bar(given.get(name, ()), self._run.corpus)
        with threads(1):
            return sampler_for(
                self._run, sampling_from(given, self._run.model.settings.seed)
            ).words()

    @overload
    def score(self, words: str) -> Score: ...  # type: ignore[overload-overlap]
    @overload
    def score(self, words: Iterable[str] | Path) -> list[Score]: ...
    def score(self, words: str | Iterable[str] | Path) -> Score | list[Score]:
        """How likely it finds a word, each of several, or each of a file."""
        if isinstance(words, str):
            return self._scores([words])[0]
        if isinstance(words, os.PathLike | io.IOBase):
            return self._scores(read_beside(fetched_from(words), self._run.corpus, scored=True))
        return self._scores(strings(words))

    def _scores(self, typed: list[str]) -> list[Score]:
        words = [self._run.corpus.prepare(clean(word)) for word in typed]
        scores, lacks = Scores(self._run, words), self._run.corpus.alphabet.lacks
        totals, means = scores.totals.tolist(), scores.means.tolist()
        return [
            Score(word, totals[i], scores.of(i).tolist(), means[i], lacks(word))
            for i, word in enumerate(words)
        ]

    def resume(self, **options: Unpack[ScheduleOptions]) -> "Model":
        """Train it for another round."""
        check_keywords("resume", options, ScheduleOptions)
        self._run.resume(Training.among(options))
        with threads(1):
            self._run.train()
        return self

    def save(self, path: File, *, force: bool = False) -> None:
        """One file, with the list in it. It may replace a model; other files need `force`."""
        target = Path(os.path.expanduser(path))
        check_output(target, force or holds_model(target), self._run.corpus.origin.paths)
        write_whole(target, store.dump(self._run))

    def figure(
        self, view: str | None = None, *, smoothing: float | None = None, prefix: str = ""
    ) -> "Figure":
        """A view of the matrix, or "loss". By default the counts, or what a model has learned."""
        return export.figure(self._run, view or self._own_view, self._k(smoothing), prefix)

    def export(
        self,
        path: File,
        view: str | None = None,
        *,
        smoothing: float | None = None,
        prefix: str = "",
        force: bool = False,
    ) -> str:
        """Write a view as .svg, .png or .csv, and say what was written."""
        target = Path(os.path.expanduser(path))
        export.check_kind(target)
        check_output(target, force, self._run.corpus.origin.paths)
        data, note = export.exported(
            self._run, view or self._own_view, self._k(smoothing), prefix, target.suffix
        )
        write_whole(target, data)
        return f"exported {target}: {note}" if note else f"exported {target}"

    @property
    def _own_view(self) -> str:
        return "counts" if self._run.traits.only_counts else "model"

    def _k(self, given: float | None) -> float:
        """The smoothing of the counts that a view shows, or sets the model against."""
        for k in (Training(smoothing=given).smoothing, self._run.model.settings.smoothing):
            if k is not None:
                return k
        return default_k(self._run.corpus.as_read.encoded.table(order_of(self._run)))

    # How it shows

    def summary(self) -> dict[str, Any]:
        """The command line's JSON for `--train-only`, without the samples."""
        run, nll = self._run, self.nll
        return {
            "corpus": self.corpus.summary(),
            "model": run.name,
            "settings": self.settings,
            "parameters": run.model.parameters,
            "steps": run.history.steps,
            "weights_step": run.weights_step(),
            "seconds": run.seconds,
            "loss": finite(run.history.last.loss if run.history.last else nll),
            "nll": finite(nll),
            "nll_words": len(run.training_score.words),
            "held_out_nll": finite(self.held_out_nll),
        }

    def __repr__(self) -> str:
        run = self._run
        lines = [
            repr(self.corpus),
            f"model     {run.name}: {plural(run.model.parameters, 'parameter')}, "
            f"{plural(run.history.steps, 'step')} in {run.seconds:.2f} s",
            f"settings  {settings_line(self.settings)}",
        ]
        if last := run.history.last:
            parts = f" (NLL {last.nll:.6f} + penalty {last.penalty:.6f})" if last.penalty else ""
            noisy = " on one batch" if "batch" in run.traits.options else ""
            lines.append(f"last loss {last.loss:.6f}{parts}{noisy}")
        if (step := run.weights_step()) < run.history.steps:
            lines.append(
                f"kept      the weights of step {step:,}, which did best on held-out words"
            )
        score = run.training_score
        which = "the" if score.whole else f"an even pick of {len(score.words):,}"
        lines.append(f"final NLL {self.nll:.6f} on {which} training words")
        if (held_out_nll := self.held_out_nll) is not None:
            lines[-1] += f", {held_out_nll:.6f} on held-out words"
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        samples, _ = Sampler(self._run, sampling_from({}, self._run.model.settings.seed)).found()
        text = f"{self!r}\nsamples   {'  '.join(samples)}"
        return f"<pre>{html.escape(text)}</pre>"
