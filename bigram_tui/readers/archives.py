"""A packed file → the one list inside it."""

import gzip
import io
import re
import zipfile
import zlib
from contextlib import suppress

from bigram_tui.errors import InputError
from bigram_tui.readers import limits
from bigram_tui.readers.content import brief

ZIP, OLD_EXCEL, GZIP = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x1f\x8b"
OFFICE_PARTS = {"[Content_Types].xml", "mimetype", "content.xml"}
NOT_THE_LIST = re.compile(r"(?i)(?:^|/)(?:__MACOSX/|\.|readme|licen[cs]e|thumbs\.db)|/$")


def unpack(data: bytes, name: str) -> tuple[bytes, list[str]]:
    """The bytes inside, or the same if it is not packed; and notes that say so."""
    if data.startswith(GZIP):
        return gunzip(data, name), ["gzip"]
    if not data.startswith(ZIP) or is_workbook(data):
        return data, []
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            lists = [part for part in archive.namelist() if not NOT_THE_LIST.search(part)]
            if len(lists) != 1:
                held = ", ".join(map(brief, lists[:4])) or "nothing"
                raise InputError(f"{name} is an archive of {held}: unpack it, and give the lists")
            limits.check_size(archive.getinfo(lists[0]).file_size, f"{name}, unpacked,")
            with archive.open(lists[0]) as file:
                return file.read(limits.MAX_BYTES), [f"{brief(lists[0])} in a zip"]
    except InputError:
        raise
    except Exception:  # zipfile has half a dozen errors for a damaged or locked archive
        raise InputError(f"{name} is a damaged or locked archive: unpack it yourself") from None


def gunzip(data: bytes, name: str) -> bytes:
    try:
        unpacked = gzip.GzipFile(fileobj=io.BytesIO(data)).read(limits.MAX_BYTES + 1)
    except (OSError, EOFError, zlib.error):
        raise InputError(f"{name} is gzip, but damaged or cut short: get it again") from None
    limits.check_size(len(unpacked), f"{name}, unpacked,")
    return unpacked


def is_workbook(data: bytes) -> bool:
    """Or some other office document."""
    if data.startswith(ZIP):
        with suppress(Exception), zipfile.ZipFile(io.BytesIO(data)) as archive:
            return not OFFICE_PARTS.isdisjoint(archive.namelist())
    return data.startswith(OLD_EXCEL)
