"""SOURCE → bytes: a path, a pipe, a URL or a bundled list."""

import io
import os
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any, BinaryIO

from bigram_tui.errors import InputError
from bigram_tui.files import is_model
from bigram_tui.readers import limits

DEFAULT = "names.txt"
BUNDLED = {
    DEFAULT: "US baby names of 2018",
    "dinosaurs.txt": "Dinosaur genera",
    "stars.txt": "Proper names of stars",
    "towns.txt": "Towns and villages of the United Kingdom",
}


@dataclass(frozen=True)
class Fetched:
    name: str  # short, for display
    data: bytes
    notice: str = ""
    bundled: bool = False
    path: Path | None = None


def fetch(source: str | None, progress: Callable[[int, int | None], None] | None = None) -> Fetched:
    """`progress(bytes so far, total or None)` follows a download, and may raise to cancel it."""
    if source is None:
        return bundled(DEFAULT)
    if source == "-":
        return _piped()
    if not source:
        raise InputError("the file name is empty: give a path, a URL, or - for a pipe")
    if not os.path.lexists(source):
        if source in BUNDLED:
            return bundled(source, f"There is no {source} in this folder: opened the bundled one.")
        if re.match(r"(?i)https?://", source):
            from bigram_tui.readers.download import download

            return Fetched(*download(source, progress))
        if re.match(r"\w\w+://", source):
            raise InputError(f"cannot open {source}: give a path, or an http or https address")
    return _file(source)


def bundled(name: str, notice: str = "") -> Fetched:
    return Fetched(name, files("bigram_tui.data").joinpath(name).read_bytes(), notice, True)


def read_stream(stream: Any) -> Fetched:
    """An open file, of bytes or of text. Text becomes UTF-8."""
    named = getattr(stream, "name", None)
    path = Path(named).absolute() if isinstance(named, str) else None
    name = path.name if path else "list"
    if not isinstance(stream, io.TextIOBase):
        return Fetched(name, _read(stream, name), path=path)
    data = stream.read(limits.MAX_BYTES + 1).encode("utf-8", "surrogatepass")
    limits.check_size(len(data), name)
    return Fetched(name, data, path=path)


def _piped() -> Fetched:
    if sys.stdin is None or sys.stdin.isatty():
        raise InputError("- reads a pipe, but nothing is piped in: pipe a list, or give its path")
    try:
        return Fetched("stdin", _read(sys.stdin.buffer, "stdin"))
    except OSError as error:
        raise InputError(f"cannot read stdin: {error.strerror}") from None


def _file(source: str) -> Fetched:
    try:
        path = Path(source) if os.path.lexists(source) else Path(source).expanduser()
        if path.is_dir():
            raise InputError(f"{source} is a folder: give a file with one word per line")
        name = source if path.parent == Path("/dev/fd") else path.name
        with path.open("rb") as file:
            return Fetched(name, _read(file, name), path=path.absolute())
    except InputError:
        raise
    except (FileNotFoundError, RuntimeError, ValueError):  # also an unknown ~user, or a NUL
        raise InputError(
            f"there is no file {source}: check the path, or name a bundled list "
            f"({', '.join(BUNDLED)})"
        ) from None
    except OSError as error:
        raise InputError(f"cannot read {source}: {error.strerror}") from None


def _read(stream: BinaryIO, name: str) -> bytes:
    """Pipes have no size to ask for and may never end, so stop one byte past the limit."""
    data = stream.read(limits.MAX_BYTES + 1)
    most = limits.MAX_MODEL if is_model(data) else limits.MAX_BYTES
    if limits.MAX_BYTES < len(data) <= most:
        data += stream.read(most + 1 - len(data))
    limits.check_size(len(data), name, most)
    return data
