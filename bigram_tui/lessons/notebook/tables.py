"""A student's table, from memory or from a file. No code in the file is ever run."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Mapping
from pathlib import PurePath
from typing import Any, NamedTuple

import numpy as np

from bigram_tui.corpus.arrays import Floats
from bigram_tui.errors import InputError
from bigram_tui.files import is_model
from bigram_tui.readers import limits
from bigram_tui.readers.decoding import decode
from bigram_tui.readers.source import Fetched

BINARY = (".pt", ".pth", ".npy", ".npz")
NUMBER = re.compile(r"(?i)[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?|[-+]?(inf|nan)|")


class Table(NamedTuple):
    values: Floats  # [rows, V], float64
    absolute: float  # how far a cell may be off, for having been rounded to some decimals
    relative: float  # and for its type

    def slack(self, expected: Floats) -> Floats:
        return np.asarray(self.absolute + self.relative * np.abs(expected))

    def equals(self, expected: Floats) -> bool:
        close = np.isclose(self.values, expected, self.relative, self.absolute, equal_nan=True)
        return bool(close.all())


def table_of(given: Any, name: str) -> Table:
    """A tensor, an array or nested lists. A trigram's [V, V, V] becomes [V², V]."""
    coarse = re.search("b?float16", str(getattr(given, "dtype", "")))
    try:
        is_tensor = hasattr(given, "detach")
        values = given.detach().cpu().double().numpy() if is_tensor else np.array(given, float)
    except (TypeError, ValueError, RuntimeError):
        raise InputError(f"{name} is not a table of numbers") from None
    if values.ndim == 3 and len(set(values.shape)) == 1:
        values = values.reshape(-1, len(values))
    rows, columns = values.shape if values.ndim == 2 else (0, 0)
    if columns < 2 or not (rows in (columns, columns**2) or columns == rows**2):
        raise InputError(
            f"{name} has the shape {list(values.shape)}: N, P and W are V × V, or V² × V"
        )
    small = values[np.abs(values) < 1e9]  # for rounding to tell anything
    absolute = 1e-9
    for decimals in range(6, 1, -1):
        if np.abs(small - small.round(decimals)).max(initial=0) < 10.0**-decimals / 20:
            absolute = 0.6 * 10.0**-decimals
    return Table(values, absolute, 0.01 if coarse else 2e-5)


def tables_of(given: Any, name: str) -> dict[str, Table]:
    """One table, or each that is in a mapping, such as a `state_dict`."""
    if not isinstance(given, Mapping):
        return {"": table_of(given, name)}
    found = {}
    for key, value in given.items():
        try:
            found[str(key)] = table_of(value, name)
        except InputError:
            continue
    if not found:
        raise InputError(f"{name} holds no N, P or W: each is a table of V × V, or V² × V")
    return found


def holds_table(file: Fetched) -> bool:
    """Whether it is for checking, and not a list or a model to open."""
    if is_model(file.data):
        return b'"app":"bigram-tui"' not in file.data[:100_000].replace(b" ", b"")
    if PurePath(file.name).suffix.lower() in BINARY:
        return True
    rows = [
        re.split(r"[,;\s]+", line.strip())
        for line in file.data[:20_000].decode("latin-1").splitlines()[1:4]
    ]
    numbers = [sum(bool(cell and NUMBER.fullmatch(cell)) for cell in row) for row in rows]
    lines = file.data.rstrip().count(b"\n") + 1
    return (
        bool(numbers)
        and min(numbers) >= 8
        and lines - numbers[0] in (-1, 0, 1, numbers[0] ** 2 - numbers[0])
    )


def loaded(file: Fetched) -> Any:
    suffix, data = PurePath(file.name).suffix.lower(), file.data
    if zipfile.is_zipfile(io.BytesIO(data)):
        unpacked = sum(entry.file_size for entry in zipfile.ZipFile(io.BytesIO(data)).infolist())
        limits.check_size(unpacked, file.name)
    if not (suffix in BINARY or is_model(data) or data.startswith((b"PK\3\4", b"\x93NUMPY"))):
        return from_text(decode(data, file.name, file.encoding)[0], file.name)
    import safetensors.torch
    import torch

    try:
        if is_model(data):
            tensors = safetensors.torch.load(data)
            return {"W": tensors["model.W"]} if "model.W" in tensors else tensors
        if suffix in (".npy", ".npz") or data.startswith(b"\x93NUMPY"):
            arrays = np.load(io.BytesIO(data), allow_pickle=False)
            return dict(arrays) if isinstance(arrays, Mapping) else arrays
        with warnings.catch_warnings(action="ignore"):
            return torch.load(io.BytesIO(data), map_location="cpu", weights_only=True)
    except Exception as error:  # whatever is wrong inside, the way out is the same
        raise InputError(
            f"{file.name} is damaged, or holds more than numbers: save the table alone, as in "
            "torch.save(P, 'P.pt')"
        ) from error


def from_text(text: str, name: str) -> Floats:
    """Rows of numbers, with or without labels above and beside them."""
    lines = [line for line in text.splitlines() if line.strip()]
    mark = next((mark for mark in "\t;," if mark in "".join(lines[-1:])[4:]), " ")
    try:
        split = csv.reader(
            lines if mark != " " else map(str.strip, lines), delimiter=mark, skipinitialspace=True
        )
        rows = [[cell.strip().replace(",", ".") for cell in row] for row in split]
    except csv.Error:
        rows = []
    counting = [str(n) for n in range(len(rows[0]) if rows else 0)]
    if rows and (rows[0] == counting or not rows[0][0] or not all(map(NUMBER.fullmatch, rows[0]))):
        rows = rows[1:]
    firsts = [row[0] for row in rows]
    numbered = firsts == [str(n) for n in range(len(rows))] and len(rows[0] if rows else "") != len(
        rows
    )
    if numbered or not all(map(NUMBER.fullmatch, firsts)):
        rows = [row[1:] for row in rows]
    if len(set(map(len, rows))) != 1 or not all(NUMBER.fullmatch(c) for row in rows for c in row):
        raise InputError(f"{name} holds no table of numbers: give N, P or W as .pt, .npy or .csv")
    return np.array([[float(cell or "nan") for cell in row] for row in rows])
