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
from bigram_tui.views.matrix import INSIDE, MatrixView, check_view, order_of
from bigram_tui.views.page import Page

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
    most = most_in_csv(run) if kind == "csv" else MOST_DRAWN
    return data, "" if view in ("loss", *INSIDE) else commonest(run.corpus.as_read, most)[1]


def most_in_csv(run: "Run") -> int:
    return MOST_IN_CSV if order_of(run) == 2 else 64  # a trigram has as many rows as that, squared


def check_picture(suffix: str) -> str:
    if (kind := suffix.lower().removeprefix(".")) not in ("svg", "png"):
        raise InputError("this is a picture: export it as .svg or .png")
    return kind


def figure(run: "Run", view: str, k: float, prefix: str = "", kind: str = "png") -> "Picture":
    from bigram_tui.views import figures

    check_view(view, run.name, run.traits)
    corpus = run.corpus.as_read
    if view in INSIDE:
        from bigram_tui.views.inside import inside
        from bigram_tui.views.page_figure import page_figure

        page = inside(run, view, prefix)
        return page_figure(Page(dotted(corpus.source, page.title), page.blocks))
    if view == "loss":
        counts = Counts(corpus.encoded, Training(smoothing=k, order=order_of(run)))
        levels = {"uniform": float(np.log(counts.size)), "counts": counts.nll(corpus.encoded)}
        return figures.loss_figure(dotted(corpus.source, run.name), curve(run), levels)
    matrix = MatrixView.of(run, view, k, prefix)
    tokens, note = commonest(corpus, MOST_DRAWN)
    title = dotted(corpus.source, matrix.title, *matrix.remarks, note)
    return figures.matrix_figure(title, matrix, tokens, kind)


def table(run: "Run", view: str, k: float, prefix: str) -> bytes:
    check_view(view, run.name, run.traits)
    if view == "loss":
        header = ["step", "seconds", "loss", "nll", "penalty", "held_out_nll"]
        steps = map(Step.of, curve(run))
        rows = ([s.step, s.seconds, s.loss, s.nll, s.penalty, s.held_out_nll] for s in steps)
        return csv_bytes([header, *rows])
    if view in INSIDE:
        check_picture(".csv")
    corpus, labelled = run.corpus.as_read, []
    tokens, note = commonest(corpus, most_in_csv(run))
    # A trigram's rows come a first character at a time. Only the first lot has a start of a word.
    leads = ["", *corpus.alphabet.decode(tokens[1:])] if order_of(run) == 3 else [prefix]
    for place, lead in enumerate(leads):
        matrix, firsts = MatrixView.of(run, view, k, lead), tokens[1:] if place else tokens
        for first, row in zip(firsts, matrix.rows(firsts)[:, tokens].tolist(), strict=True):
            label = matrix.context_text(first) if leads[1:] else corpus.symbols[first]
            labelled.append([label, *row])
    return csv_bytes(
        [[dotted(matrix.title, note), *(corpus.symbols[t] for t in tokens)], *labelled]
    )


def curve(run: "Run") -> Floats:
    if not run.history.steps:
        raise InputError("there is no loss curve yet: train first")
    return run.history.curve


def commonest(corpus: Corpus, most: int) -> tuple[Ints, str]:
    """The tokens that there is room for, and a note if that is not all."""
    size = corpus.alphabet.size
    note = f"the {most - 1} commonest of {size - 1:,} characters" if size > most else ""
    return np.sort(corpus.by_frequency[:most]), note
