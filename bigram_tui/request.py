"""All that a command line asks for, checked before any work is done."""

import os
import sys
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Any

from bigram_tui.api.options import sampling_from
from bigram_tui.corpus.corpus import Corpus
from bigram_tui.engine.model import Traits
from bigram_tui.engine.models import check_name
from bigram_tui.errors import InputError
from bigram_tui.files import check_output, holds_model
from bigram_tui.naming.choice import inventing_model
from bigram_tui.readers.lists import read_beside
from bigram_tui.readers.source import Fetched, OnDownload, default_source, fetch
from bigram_tui.settings import (
    ATTENDING_MODEL,
    COUNTING_MODEL,
    LEARNING_MODEL,
    SEED,
    Reading,
    Sampling,
    Training,
)
from bigram_tui.views.export import check_kind
from bigram_tui.views.matrix import FROM_COUNTS, INSIDE, check_view

MOST_IN_SUMMARY = 1_000_000
OUTPUTS = ("out", "export", "log")
OF_TRAINING = {*OUTPUTS, "resume"}
HEADLESS = "--train-only, --sample-only or --score FILE"


def flag(name: str) -> str:
    return "-n" if name == "n" else "--" + name.replace("_", "-")


@dataclass(frozen=True)
class Request:
    given: Mapping[str, Any]  # the options that were typed
    mode: str  # app, train, sample, score, check, compare or export
    reading: Reading
    training: Training

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> "Request":
        paths = {name: Path(os.path.expanduser(given[name])) for name in OUTPUTS if name in given}
        given = {**given, **paths}  # a shell leaves the ~ of --out=~/m alone
        mode = choose_mode(given)
        training = Training.among({"model": default_model(mode, given), **given})
        check_name(training.model)
        check_files(given)
        if mode == "sample" and "force" not in given and is_text(given.get("out")):
            raise InputError(f"--out saves the model: for the words, add > {given['out']}")
        if mode == "train" and given.get("n", 0) > MOST_IN_SUMMARY:
            raise InputError(
                f"a summary holds at most {MOST_IN_SUMMARY:,} words: use --sample-only"
            )
        request = cls(given, mode, Reading.among(given), training)
        request.sampling()
        return request

    @property
    def only_scores_by_counts(self) -> bool:
        more = self.given.keys() & {"invent", *OF_TRAINING}
        return self.mode == "score" and self.training.model == COUNTING_MODEL and not more

    def training_for(self, corpus: Corpus) -> Training:
        if "invent" in self.given and "model" not in self.given and self.mode != "compare":
            return replace(self.training, model=inventing_model(corpus))
        return self.training

    def sampling(self, model_seed: int = SEED, **barred: list[str]) -> Sampling:
        """`barred` are the words of --block and --avoid, once they have been read."""
        return sampling_from({**self.given, "block": (), "avoid": (), **barred}, model_seed)

    def fetch_barred(self) -> dict[str, list[Fetched]]:
        return {name: self.fetch(name, None) for name in ("block", "avoid")}

    def barred(self, files: dict[str, list[Fetched]], corpus: Corpus) -> dict[str, list[str]]:
        barred = {name: self.words_of(each, corpus) for name, each in files.items()}
        self.sampling(SEED, **barred)  # too many are refused now, before any training
        return barred

    def fetch_sources(self, progress: OnDownload) -> list[Fetched]:
        if "source" in self.given:
            return self.fetch("source", progress)
        return [default_source(may_read_stdin="-" not in inputs(self.given))]

    def fetch(self, option: str, progress: OnDownload | None) -> list[Fetched]:
        return [fetch(source, progress) for source in self.given.get(option, ())]

    def words_of(self, files: list[Fetched], corpus: Corpus, scored: bool = False) -> list[str]:
        """For --score or --block. Beside a saved model, the reading options are for these alone."""
        typed = {name: value for name, value in vars(self.reading).items() if name in self.given}
        changes = {} if corpus.origin.reading is self.reading else typed
        return [word for file in files for word in read_beside(file, corpus, scored, **changes)]


def is_text(path: Path | None) -> bool:
    return path is not None and path.suffix.lower() in (".txt", ".csv")


def inputs(given: Mapping[str, Any]) -> list[str]:
    repeated = (given.get(name, ()) for name in ("source", "score", "block", "avoid"))
    return [*chain(*repeated), *filter(None, [given.get("check")])]


def choose_mode(given: Mapping[str, Any]) -> str:
    modes = {"train_only": "train", "sample_only": "sample", "score": "score", "check": "check"}
    chosen = [name for name in modes if name in given]
    if len(chosen) > 1:
        raise InputError(f"{' and '.join(map(flag, chosen))} are different modes: choose one")
    if "compare" in given:
        if clashes := {"sample_only", "score", "check", "model", *OF_TRAINING} & set(given):
            raise InputError(f"--compare trains every model: drop {flag(min(clashes))}")
        return "compare"
    if "check" in given and (clashes := OF_TRAINING & set(given)):
        raise InputError(f"--check trains nothing: drop {flag(min(clashes))}")
    if chosen:
        return modes[chosen[0]]
    if "export" in given and "json" not in given:
        return "export"
    terminal = sys.stdout.isatty()
    headless = {"json", "log", "out", "resume"} & set(given)
    if "invent" in given and (headless or not (terminal and sys.stderr.isatty())):
        return "sample"
    if headless:
        raise InputError(f"{flag(min(headless))} needs a headless mode: add {HEADLESS}")
    if not terminal:
        raise InputError(f"the app needs a terminal; without one, use {HEADLESS}")
    return "app"


def default_model(mode: str, given: Mapping[str, Any]) -> str:
    if given.get("view") in INSIDE:
        return ATTENDING_MODEL
    if mode in ("train", "compare") or given.get("view", "counts") not in FROM_COUNTS:
        return LEARNING_MODEL
    return COUNTING_MODEL


def check_files(given: Mapping[str, Any]) -> None:
    if "view" in given:
        if "export" not in given:
            raise InputError("--view chooses what --export writes: add --export FILE")
        any_model = Traits(has_W=True, inside=INSIDE)  # the real one is asked later
        check_view(given["view"], "", any_model)
    if "export" in given:
        check_kind(given["export"])
    if inputs(given).count("-") > 1:
        raise InputError(
            "only one of SOURCE, --score, --check, --block and --avoid can read the pipe"
        )
    outputs = {name: given[name] for name in OUTPUTS if name in given}
    if len(set(map(os.path.realpath, outputs.values()))) < len(outputs):
        raise InputError("--out, --export and --log need different files")
    for name, path in outputs.items():
        if name == "log" and (path.is_char_device() or path.is_fifo()):
            continue
        resumed_in_place = name == "out" and holds_model(path)
        check_output(path, "force" in given, [] if resumed_in_place else map(Path, inputs(given)))
