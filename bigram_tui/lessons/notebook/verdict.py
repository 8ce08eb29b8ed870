"""What is said of a student's table, and the cells that show it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from bigram_tui.corpus.arrays import Floats
from bigram_tui.corpus.corpus import Corpus
from bigram_tui.engine.models.counts import default_k, normalise
from bigram_tui.errors import InputError
from bigram_tui.lessons.notebook.counted import Finding, are_counts, judge_counted, sum_to_one
from bigram_tui.lessons.notebook.tables import Table
from bigram_tui.lessons.notebook.trained import as_logs, judge_trained, lecture_step, softmax
from bigram_tui.readers.reading import LATER_REVISION
from bigram_tui.settings import MAX_PARAMETERS
from bigram_tui.views.page import Page, Rows

MOST_CELLS = 6
MOST_TABLES = 12  # of one file


class Cell(NamedTuple):
    pair: str
    row: int
    column: int
    yours: float
    expected: float


@dataclass(frozen=True, repr=False)
class Verdict:
    kind: str  # N, P or W
    matches: bool
    mistake: str | None
    message: str
    k: float | None = None  # the smoothing that it used, where that can be told
    cells: tuple[Cell, ...] = ()  # those that differ most; for a W, of its softmax

    def __bool__(self) -> bool:
        return self.matches

    def __repr__(self) -> str:
        lines = ["{:<6}{:<12}{:>12}{:>12}".format(*row) for row in [self._header, *self._rows]]
        return "\n".join([self.message, *lines]) if self.cells else self.message

    def page(self) -> Page:
        table = [Rows(self._header, self._rows, "<<>>")] if self.cells else []
        title = f"Your {self.kind} " + ("is right" if self else f"differs · {self.mistake}")
        return Page(title, [self.message, *table])

    @property
    def _header(self) -> tuple[str, ...]:
        return "pair", "cell", "its softmax" if self.kind == "W" else "yours", "expected"

    @property
    def _rows(self) -> list[tuple[str, ...]]:
        return [(p, f"[{i}, {j}]", f"{a:.6g}", f"{b:.6g}") for p, i, j, a, b in self.cells]


def judge_all(tables: Mapping[str, Table], corpus: Corpus) -> Verdict:
    """The first that is wrong, or else the last, with a word on each of the others."""
    with np.errstate(all="ignore"):  # their table may hold anything
        verdicts = {key: judge(table, corpus) for key, table in islice(tables.items(), MOST_TABLES)}
    shown = next((each for each in verdicts.values() if not each), [*verdicts.values()][-1])
    if len(verdicts) == 1:
        return shown
    each = ", ".join(f"{key!r} {'is right' if one else 'differs'}" for key, one in verdicts.items())
    return replace(shown, message=f"{shown.message} Of {len(tables)} tables, {each}.")


def kind_of(table: Table) -> str:
    T = table.values
    if (T.round() == T).all() and not (T.any() and sum_to_one(table)):
        return "N"
    if (T < 0).any() or np.isnan(T).all():
        return "W"
    return "N" if are_counts(T) or np.nanmax(T, initial=0) > 50 else "P"


def judge(table: Table, corpus: Corpus) -> Verdict:
    T, V = table.values, corpus.alphabet.size
    order = 2 if len(T) == T.shape[1] else 3
    if V**order > MAX_PARAMETERS:
        raise InputError(f"with {V:,} tokens, this list's table is too large to check")
    N = corpus.encoded.table(order).dense()
    kind = kind_of(table)
    found = judge_trained(table, corpus, N) if kind == "W" else judge_counted(table, N)
    if not found and kind == "P" and not sum_to_one(table):  # the logs of N + 1 are never negative
        found = as_logs(table, N)
    if not found and kind == "P" and (step := lecture_step(table, corpus, N, kind)):
        found = Finding("P", "", f"it is the softmax of the lecture's own W after {step:,} steps")
    if found and not found.mistake:
        counted = not found.why or "counted" in found.why
        parts = [found.why, f"with smoothing k = {found.k:g}" if counted else ""]
        message = f"Your {found.kind} is right for {name_of(corpus)}"
        message += f"{': ' if found.why else ', '}{', '.join(filter(None, parts))}."
        return Verdict(found.kind, True, None, message, found.k if counted else None)
    if not found and T.shape != N.shape:
        found = Finding(kind, "list", "its size does not fit these words")
    kind, mistake, why, k = found or unknown(table, N, kind, default_k(corpus.encoded.table(order)))
    message = f"Your {kind} is not right for {name_of(corpus)}: {why}."
    if T.shape[1] not in (V, V**2):
        message += f" It has {T.shape[1]:,} tokens, and the list has {V:,} with the boundary."
    if mistake == "list" and LATER_REVISION in corpus.notes:
        message += " The bundled names.txt is not quite the lecture's: name your own file."
    known = None if mistake in ("unknown", "list") or kind == "W" else k
    return Verdict(kind, False, mistake, message, known, differing(T, N, kind, k, corpus))


def name_of(corpus: Corpus) -> str:
    return corpus.source if corpus.origin.sources else "these words"


def unknown(table: Table, N: Floats, kind: str, usual: float) -> Finding:
    """With the k that comes closest."""
    T, why = table.values, "the cause is unknown"
    if kind == "W":
        nll, best = (-np.log(P[N > 0]) @ N[N > 0] / N.sum() for P in (softmax(T), normalise(N, 0)))
        why += f". Its NLL is {nll:.4f}, where the counts reach {best:.4f}: "
        if nll < np.log(N.shape[1]):
            why += "it may need more steps, or a lower rate"
        else:
            why += "the rate may be too high, W.grad not cleared, or the step the wrong way"
    elif kind == "P" and not sum_to_one(table):
        why += ", and its rows do not sum to 1"
    ks = (0, usual, 0.01, 0.1, 1, 10)
    k = min(ks, key=lambda k: np.median(np.abs(np.nan_to_num(T) - expected(N, kind, k))))
    return Finding(kind, "unknown", why, k)


def expected(N: Floats, kind: str, k: float) -> Floats:
    return N + k if kind == "N" else normalise(N, k)


def differing(T: Floats, N: Floats, kind: str, k: float, corpus: Corpus) -> tuple[Cell, ...]:
    if T.shape != N.shape:
        return ()
    yours, right, V = softmax(T) if kind == "W" else T, expected(N, kind, k), N.shape[1]
    gaps = np.nan_to_num(np.abs(yours - right), nan=np.inf)
    gaps[
        np.isclose(yours, right, rtol=1e-4, atol=1e-9)
        | (np.isnan(yours) & (N.sum(1) == 0)[:, None])
    ] = 0
    cells = []
    for place in np.argsort(-gaps, axis=None, kind="stable")[:MOST_CELLS].tolist():
        i, j = divmod(place, V)
        lead = corpus.symbols[i // V] if len(N) > V else ""
        if gaps[i, j]:
            pair = lead + corpus.pair(i % V, j)
            cells.append(Cell(pair, i, j, float(yours[i, j]), float(right[i, j])))
    return tuple(cells)
