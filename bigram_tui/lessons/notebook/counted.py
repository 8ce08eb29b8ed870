"""Judge a table that was made by counting: N, or P from N."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from bigram_tui.corpus.arrays import Floats
from bigram_tui.engine.models.counts import normalise
from bigram_tui.lessons.notebook.tables import Table

MOST_PERMUTED = 300  # tokens


class Finding(NamedTuple):
    kind: str
    mistake: str  # empty if it is right
    why: str
    k: float = 0.0


def countings(N: Floats) -> Iterator[tuple[str, str, Floats]]:
    """The right counts, then each way of miscounting: the mistake, its cause, and its table."""
    yield "", "", N
    turned = (
        "rows and columns are swapped. A row must be the token before, and a column the one after"
    )
    yield "transposed", turned, N.T
    wrap = "Count the pairs of ['.'] + list(word) + ['.']"
    no_start, no_end = N.copy(), N.copy()
    no_start[0], no_end[:, 0] = 0, 0
    if len(N) > N.shape[1]:
        two = (
            "each word has one boundary before it, so its first letter is never predicted. Use two"
        )
        yield "boundary", two, no_start
    else:
        yield "boundary", f"no word has a boundary at its start. {wrap}", no_start
    yield "boundary", f"no word has a boundary at its end. {wrap}", no_end
    for neither in (np.minimum(no_start, no_end), N[1:, 1:]):
        yield "boundary", f"no word has a boundary at either end. {wrap}", neither
    if len(N) == N.shape[1]:
        apart = np.pad(no_end, [(0, 1), (0, 1)])  # <S>, the characters, <E>
        apart[:-1, -1] = N[:, 0]
        why = "it has separate start and end tokens, as the lecture has at first. Use one '.'"
        chars = list(range(1, len(N)))
        for order in ([*chars, 0, len(N)], [0, len(N), *chars], [0, *chars, len(N)]):
            yield "boundary", why, apart[order][:, order]


def tallies(N: Floats) -> Iterator[tuple[str, str, Floats]]:
    """More ways of miscounting, too slight to be told from a trained W."""
    for times in (2, 3):
        why = f"every pair was counted {times} times. Set N to zeros before counting again"
        yield "counting", why, times * N
    why = "no pair was counted more than once, as with N[xs, ys] += 1. Add 1 for each, in a loop"
    yield "counting", why, np.minimum(N, 1)
    empty = N.copy()
    empty[0, 0] += 1
    yield "counting", "an empty word was counted. Read the list with splitlines()", empty
    if len(N) == N.shape[1]:
        why = "it has a spare row and column, as for separate start and end tokens. Drop them"
        yield "boundary", why, np.pad(N, [(0, 1), (0, 1)])
        shared = np.eye(len(N))[[0, *range(len(N) - 1)]]  # [V, V]: each token → its wrong number
        why = "the first character shares number 0 with the boundary. Number the characters from 1"
        yield "order", why, shared.T @ N @ shared
        yield "order", why, (shared.T @ N @ shared)[:-1, :-1]


def roundings(k: float) -> list[float]:
    """The plainest first, since it was typed by a person."""
    k = max(0.0, k) if abs(k) < 1e7 else 0.0
    return list(dict.fromkeys([round(k), *(float(f"{k:.{digits}g}") for digits in (1, 2, 4, 9))]))


def added(table: Table, N: Floats) -> float | None:
    """The k for which the table is N + k."""
    ks = roundings(float(np.median(table.values - N)))
    return next((k for k in ks if table._replace(relative=1e-6).equals(N + k)), None)


def smoothing(table: Table, N: Floats) -> float | None:
    """The k for which each row is in proportion to N + k's, whatever it sums to."""
    seen = N.sum(axis=1) > 0
    blank = np.nan_to_num(table.values[~seen], posinf=0)
    T, N = table.values[seen], N[seen]
    sums, totals = T.sum(axis=1, keepdims=True), N.sum(axis=1, keepdims=True)
    if not (np.isfinite(T).all() and (sums > 0).all() and (blank == blank[:, :1]).all()):
        return None
    scale = 1.0 if sum_to_one(table) else sums
    # P = (N + k) / (total + V k) is a line in k. Fit it, trusting the cells with the least slack.
    P, trust = T / scale, (scale / table.slack(T) / totals) ** 2
    slope, rise = N.shape[1] * P - 1, N - P * totals
    fitted = (trust * slope * rise).sum() / ((trust * slope**2).sum() or np.nan)
    loose = Table(T, 2 * table.absolute, 2 * table.relative)
    return next((k for k in roundings(fitted) if loose.equals(normalise(N, k) * scale)), None)


def sum_to_one(table: Table) -> bool:
    sums = table.values.sum(axis=1)
    slack = table.values.shape[1] * table.absolute + table.relative
    return bool((np.abs(sums[np.isfinite(sums) & (sums != 0)] - 1) <= slack).all())


def normalisings(table: Table, N: Floats) -> Finding | None:
    """How the table comes from these counts, if it does."""
    if (k := added(table, N)) is not None:
        return Finding("N", "", "", k)
    if are_counts(table.values):
        return None
    if (k := smoothing(table, N)) is not None:
        if sum_to_one(table):
            return Finding("P", "", "", k)
        sums = table.values.sum(axis=1)[N.sum(axis=1) > 0]
        why = (
            f"its rows sum to between {sums.min():.4g} and {sums.max():.4g}, not to 1. Divide each "
            "row by its own sum, after adding k"
        )
        return Finding("P", "denominator", why, k)
    turned = table._replace(values=table.values.T)
    if (k := smoothing(turned, N.T)) is not None and (k or sum_to_one(turned)):
        why = (
            "its columns sum to 1, and its rows do not. Without keepdim, the sums are laid along "
            "each row and so divide the columns. Divide by sum(1, keepdim=True)"
        )
        return Finding("P", "keepdim", why, k)
    return trigram_slips(table, N) if len(N) > N.shape[1] else None


def trigram_slips(table: Table, N: Floats) -> Finding | None:
    why = "its rows do not sum to 1. For a table of V × V × V, divide by sum(2, keepdim=True)"
    for k in (1, 0, 0.1, 0.01, 0.5, 2, 3, 5, 10):
        cube = (N + k).reshape([N.shape[1]] * 3)
        for mistake, sums in (
            ("keepdim", cube.sum(2)),
            ("denominator", cube.sum(1, keepdims=True)),
        ):
            if table.equals((cube / sums).reshape(N.shape)):
                return Finding("P", mistake, why, k)
    return None


def judge_counted(table: Table, N: Floats) -> Finding | None:
    """None if no known way of counting and normalising gives it."""
    T = table.values
    found = [
        Finding(
            made.kind,
            mistake or made.mistake,
            ". Also, ".join(filter(None, [why, made.why])),
            made.k,
        )
        for mistake, why, counts in (*countings(N), *tallies(N))
        if counts.shape == T.shape and (made := normalisings(table, counts))
    ]
    if found:  # a transposed P is also a keepdim mistake made on transposed counts
        first = found[0]
        if first.mistake == "transposed" and sum_to_one(table._replace(values=T.T)):
            return first._replace(why=first.why.partition(". Also")[0])
        return first
    kind = "N" if are_counts(T) else "P"
    if T.shape == N.shape and len(N) <= MOST_PERMUTED and (k := reordered(table, N)) is not None:
        why = "the numbers are right, but the tokens are in another order. Here the boundary is 0, "
        return Finding(kind, "order", why + "and the characters follow it, sorted", k)
    if len(T) == T.shape[1] and is_of_some_list(table):
        why = "it was counted soundly, but from other words, or from only some of these"
        return Finding(kind, "list", why)
    return None


def are_counts(T: Floats) -> bool:
    above_least = T - T.min()
    whole = np.allclose(above_least, above_least.round(), atol=1e-3, rtol=0)
    return bool(whole and T.min() >= 0 and 1 < T.max() < 1e15)  # any larger float is whole


def reordered(table: Table, N: Floats) -> float | None:
    """The k, if its rows and columns hold the right numbers in some other order."""

    def same_rows(ours: Floats, theirs: Floats) -> bool:
        ours, theirs = np.sort(ours), np.sort(theirs)
        alike = np.array(
            [(np.abs(theirs - row) <= 2 * table.slack(row)).all(axis=1) for row in ours]
        )
        return bool(alike.any(axis=0).all() and alike.any(axis=1).all())

    T = table.values
    if are_counts(T):
        tables = {float(T.min()): N + T.min()}
    else:  # whichever of its rows is our fullest tells the k
        fullest = np.sort(N[[N.sum(axis=1).argmax()]])
        ks = {smoothing(table._replace(values=np.sort(row[None])), fullest) for row in T}
        tables = {k: normalise(N, k) for k in ks if k is not None}
    return next((k for k, E in tables.items() if same_rows(E, T) and same_rows(E.T, T.T)), None)


def is_of_some_list(table: Table) -> bool:
    """Every token that is entered is also left, so a list's N has equal row and column sums."""
    T = table.values
    if are_counts(T):
        return bool(np.allclose(T.sum(axis=0), T.sum(axis=1), rtol=1e-6))
    if not (np.isfinite(T).all() and sum_to_one(table)):
        return False
    # How often a long walk visits each row undoes the normalising, and must leave whole counts.
    equations = np.vstack([T.T - np.eye(len(T)), np.ones(len(T))])
    visits = np.linalg.lstsq(equations, np.append(np.zeros(len(T)), 1))[0]
    if visits.min() < 1e-9:  # a list reaches every one of its tokens
        return False
    flow = visits[:, None] * T
    steps = flow - flow.min()
    if not (real := steps[steps > 1e-3 * flow.min() + 1e-10]).size:
        return False
    counts = steps / real.min()
    return bool(counts.max() < 1e6 and np.allclose(counts, counts.round(), atol=0.02, rtol=1e-4))
