"""A view of the matrix, or the loss curve, as a figure or as a file."""

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from bigram_tui.corpus.arrays import Floats, Ints
from bigram_tui.corpus.corpus import Corpus
from bigram_tui.engine.history import Step
from bigram_tui.engine.models.counts import Counts
from bigram_tui.errors import InputError
from bigram_tui.files import csv_bytes
from bigram_tui.settings import Training
from bigram_tui.text import dotted
from bigram_tui.views.matrix import MatrixView, check_view

if TYPE_CHECKING:
    from bigram_tui.engine.run import Run
    from bigram_tui.views.figures import Picture

KINDS = (".svg", ".png", ".csv")
MOST_DRAWN, MOST_IN_CSV = 32, 500  # symbols


def check_kind(path: Path) -> None:
    if path.suffix.lower() not in KINDS:
        raise InputError(f"cannot export {path}: its name must end in .svg, .png or .csv")


def exported(run: "Run", view: str, k: float, prefix: str, suffix: str) -> tuple[bytes, str]:
    """The file's bytes, and what it leaves out."""
    kind = suffix.lower().removeprefix(".")
    if kind == "csv":
        data = table(run, view, k, prefix)
    else:
        data = figure(run, view, k, prefix, kind).as_bytes(kind)
    most = MOST_IN_CSV if kind == "csv" else MOST_DRAWN
    return data, "" if view == "loss" else commonest(run.corpus.as_read, most)[1]


def figure(run: "Run", view: str, k: float, prefix: str = "", kind: str = "png") -> "Picture":
    from bigram_tui.views import figures

    check_view(view, run.name, run.traits)
    corpus = run.corpus.as_read
    if view == "loss":
        counts = Counts(corpus.encoded, Training(smoothing=k))
        levels = {"uniform": float(np.log(counts.size)), "counts": counts.nll(corpus.encoded)}
        return figures.loss_figure(dotted(corpus.source, run.name), curve(run), levels)
    matrix = MatrixView.of(run, view, k, prefix)
    tokens, note = commonest(corpus, MOST_DRAWN)
    remarks = [] if view == "counts" else matrix.remarks
    title = dotted(corpus.source, matrix.title, *remarks, note)
    return figures.matrix_figure(title, matrix, tokens, kind)


def table(run: "Run", view: str, k: float, prefix: str) -> bytes:
    check_view(view, run.name, run.traits)
    if view == "loss":
        header = ["step", "seconds", "loss", "nll", "penalty", "held_out_nll"]
        steps = map(Step.of, curve(run))
        rows = ([s.step, s.seconds, s.loss, s.nll, s.penalty, s.held_out_nll] for s in steps)
        return csv_bytes([header, *rows])
    matrix = MatrixView.of(run, view, k, prefix)
    tokens, note = commonest(run.corpus.as_read, MOST_IN_CSV)
    labels = [run.corpus.as_read.symbols[token] for token in tokens]
    values = matrix.rows(tokens)[:, tokens].tolist()
    labelled = ([label, *row] for label, row in zip(labels, values, strict=True))
    return csv_bytes([[dotted(matrix.title, note), *labels], *labelled])


def curve(run: "Run") -> Floats:
    if not run.history.steps:
        raise InputError("there is no loss curve yet: train first")
    return run.history.curve


def commonest(corpus: Corpus, most: int) -> tuple[Ints, str]:
    """The tokens that there is room for, and a note if that is not all."""
    size = corpus.alphabet.size
    note = f"the {most - 1} commonest of {size - 1:,} characters" if size > most else ""
    return np.sort(corpus.by_frequency[:most]), note
