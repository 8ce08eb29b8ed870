"""SOURCE → bytes: a path, a pipe, a URL or a bundled list."""

import io
import os
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any, BinaryIO

from bigram_tui.errors import InputError
from bigram_tui.files import is_model
from bigram_tui.readers import limits

OnDownload = Callable[[int, int | None], None]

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
    encoding: str | None = None  # where it is certain, whatever the user says of other files
    charset: str | None = None  # what a server said it is
    url: str = ""

    @property
    def source(self) -> str:
        """What would fetch it again."""
        if self.path and self.path.parent != Path.cwd():
            return str(self.path)
        return self.url or self.name


def fetch(source: str, progress: OnDownload | None = None) -> Fetched:
    """`progress(bytes so far, total or None)` follows a download, and may raise to cancel it."""
    if source == "-":
        return _piped()
    if not source:
        raise InputError("the file name is empty: give a path, a URL, or - for a pipe")
    if not os.path.lexists(source):
        if source in BUNDLED:
            return bundled(source, f"There is no {source} in this folder: opened the bundled one.")
        if re.match(r"(?i)https?://", source):
            from bigram_tui.readers.download import download

            name, data, charset = download(source, progress)
            return Fetched(name, data, charset=charset, url=source)
        if re.match(r"\w\w+://", source):
            raise InputError(f"cannot open {source}: give a path, or an http or https address")
    return _file(source)


def default_source(may_read_stdin: bool) -> Fetched:
    """With no source named: what is piped in or, if that is nothing, the bundled names."""
    if may_read_stdin and sys.stdin and not sys.stdin.isatty() and sys.stdin.readable():
        with suppress(OSError):  # nohup leaves a stdin that cannot be read
            if (data := _read(sys.stdin.buffer, "stdin")).strip():
                return Fetched("stdin", data)
    return bundled(DEFAULT)


def as_typed(text: str) -> str:
    """A path that was pasted or dropped into a field, without the quoting meant for a shell."""
    text = text.strip()
    if os.path.lexists(text):
        return text
    if quoted := re.fullmatch(r"""(?:& )?(["'])(.*)\1""", text):
        return quoted[2].replace("'\\''", "'")
    if text.startswith("file://"):
        from urllib.request import url2pathname

        return url2pathname(text.removeprefix("file://"))
    return text if os.sep == "\\" else re.sub(r"\\(.)", r"\1", text)


def bundled(name: str, notice: str = "") -> Fetched:
    return Fetched(
        name, files("bigram_tui.data").joinpath(name).read_bytes(), notice, True, None, "utf-8"
    )


def read_stream(stream: Any) -> Fetched:
    """An open file, of bytes or of text. Text becomes UTF-8."""
    named = getattr(stream, "name", None)
    path = Path(named).absolute() if isinstance(named, str) else None
    name = path.name if path else "list"
    if not isinstance(stream, io.TextIOBase):
        return Fetched(name, _read(stream, name), path=path)
    data = stream.read(limits.MAX_BYTES + 1).encode("utf-8", "surrogatepass")
    limits.check_size(len(data), name)
    return Fetched(name, data, path=path, encoding="utf-8")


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
