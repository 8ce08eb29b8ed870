"""Writing files without ever losing one."""

import csv
import io
import os
import secrets
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from bigram_tui.errors import BigramError, InputError


@contextmanager
def _beside(path: Path, error: type[BigramError]) -> Iterator[Path]:
    """A scratch name in the same folder, gone afterwards."""
    try:
        scratch = path.resolve().with_name(f".bigram-tui-{secrets.token_hex(6)}.part")
        scratch.touch(exist_ok=False)
        try:
            yield scratch
        finally:
            scratch.unlink(missing_ok=True)
    except BigramError:
        raise
    except (OSError, ValueError, RuntimeError) as cause:
        raise error(f"cannot write {path}: {getattr(cause, 'strerror', cause)}") from cause


def check_output(path: Path, replace: bool, lists: Iterable[Path] = ()) -> None:
    """Refuse now what would fail after the work is done, or would write over one of the lists."""
    with _beside(path, InputError):
        if path.exists() and any(other.exists() and path.samefile(other) for other in lists):
            raise InputError(f"cannot write {path}: it is the list being read")
        if path.exists() and not path.is_file():
            raise InputError(f"cannot write {path}: it is not an ordinary file")
        if path.exists() and path.stat().st_size and not replace:
            raise InputError(f"{path} exists: choose another name, or replace it with `force`")


def write_whole(path: Path, data: bytes) -> None:
    """The path holds its old contents or all of the new, whenever the program dies."""
    with _beside(path, BigramError) as scratch:
        with scratch.open("wb") as file:
            if path.exists():
                scratch.chmod(path.stat().st_mode)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        scratch.replace(path.resolve())


def csv_bytes(rows: Iterable[Sequence[object]]) -> bytes:
    """CSV that a spreadsheet opens as UTF-8, and in which no text runs as a formula."""

    def guard(cell: object) -> object:
        return f"'{cell}" if isinstance(cell, str) and cell.startswith(tuple("=+-@\t\r")) else cell

    text = io.StringIO()
    csv.writer(text).writerows([guard(cell) for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig", "replace")


def is_model(data: bytes) -> bool:
    """A safetensors file opens with a length, then JSON."""
    return data[4:10] == b'\0\0\0\0{"'


def holds_model(path: Path) -> bool:
    with suppress(OSError, ValueError):
        if path.is_file():
            with path.open("rb") as file:
                return is_model(file.read(16))
    return False
