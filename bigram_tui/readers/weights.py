"""A column of numbers, as any country writes them."""

import re

import numpy as np

from bigram_tui.corpus.arrays import Floats
from bigram_tui.errors import InputError
from bigram_tui.readers.content import Number, brief

MAX_WEIGHT = 1e15  # counts stay exact, and their sums finite
LEAST_WEIGHT = 1e-30  # far below this, products of weights would round to zero
SPACERS = " \u00a0\u202f\u2009'’"  # these group digits, and are never a decimal mark


def _spelling(decimal: str, group: str) -> re.Pattern[str]:
    whole = rf"\d+|[1-9]\d{{0,2}}(?:[{group}{SPACERS}]\d\d)*(?:[{group}{SPACERS}]\d{{3}})+"
    return re.compile(rf"\+?(?=[{decimal}]?\d)(?:{whole})?(?:[{decimal}]\d*)?(?:[eE][-+]?\d+)?")


SPELLINGS = {".": _spelling(".", ","), ",": _spelling(",", ".")}  # by decimal mark


def parse_weights(cells: list[str], lines: list[int], name: str) -> Floats:
    """The whole column decides what a comma or a point means. An empty cell is zero."""

    def refuse(cell: str, problem: str) -> InputError:
        line = lines[cells.index(cell)]
        return InputError(f"{name}, line {line:,}: the weight {brief(cell)} {problem}")

    readings: dict[str, dict[str, float]] = {}  # cell: its value by decimal mark
    marks = set(SPELLINGS)
    for cell in dict.fromkeys(cell for cell in cells if not isinstance(cell, Number)):
        readings[cell] = _values(cell or "0")
        if not readings[cell]:
            raise refuse(
                cell, "is not a number from 0 up: mend it, or give `weights` another column"
            )
        if not (marks := marks & set(readings[cell])):
            raise refuse(cell, "has another decimal mark than those above: write them all alike")
    unsure = [cell for cell, values in readings.items() if len({values[m] for m in marks}) > 1]
    if unsure and not _are_thousands(unsure, cells):
        low, high = sorted(readings[unsure[0]].values())
        raise refuse(
            unsure[0],
            f"could be {high:.0f} or about {low:.0f}: write it as {high:.0f}, or as {low:.4f}",
        )
    value = {cell: max(values[mark] for mark in marks) for cell, values in readings.items()}
    weights = np.array([float(cell) if isinstance(cell, Number) else value[cell] for cell in cells])
    for index in np.flatnonzero(~((weights >= 0) & (weights <= MAX_WEIGHT)))[:1]:
        raise refuse(cells[index], f"is not from 0 to {MAX_WEIGHT:g}: mend it")
    if not weights.any():
        raise InputError(f"every weight in {name} is zero or empty: give `weights` another column")
    if weights.max() < LEAST_WEIGHT:  # only their ratios can matter
        weights /= weights.max()
    return np.where(weights > 0, np.maximum(weights, LEAST_WEIGHT**2), 0)


def _values(cell: str) -> dict[str, float]:
    number = cell.strip("%$€£¥" + SPACERS)
    return {
        mark: float(re.sub(rf"[^\d{mark}eE+-]", "", number).replace(mark, "."))
        for mark, spelling in SPELLINGS.items()
        if spelling.fullmatch(number)
    }


def _are_thousands(unsure: list[str], cells: list[str]) -> bool:
    """17,535 and 1,204 and 3,310 beside a bare 980 are counts: fractions would vary in length."""
    bare = [cell for cell in cells if cell.isdecimal()]
    one_mark = len({"," in cell for cell in unsure}) == 1
    return one_mark and len(unsure) >= 3 and 0 < max(map(len, bare), default=0) <= 3
