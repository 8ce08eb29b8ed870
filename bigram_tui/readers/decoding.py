"""Bytes → text."""

import codecs
import io
import re
from itertools import islice

from bigram_tui.errors import InputError

# Short lists mislead the detector when it may choose among all the encodings it knows.
COMMON = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "mac-roman"),
    *("cp932", "cp949", "euc-jp", "gb18030", "big5"),
)
# Terminal escape sequences are data, but the detector would count them as signs of a binary file.
ESCAPES_AS_SPACES = bytes.maketrans(b"\a\b\x1a\x1b", b"    ")
LABELS = {"ascii": "ASCII", "utf-8-sig": "UTF-8", "mac-roman": "Mac Roman", "cp932": "Shift JIS"}
NOT_TEXT = "give plain text, CSV, JSON or a workbook (or `encoding`, if it is text)"
DOCUMENT = re.compile(r"(?i)\s*(?:<!doctype html|<html\s|<\?xml\s|\{\\rtf|%PDF-)")


def decode(data: bytes, name: str, encoding: str | None) -> tuple[str, str]:
    """The text, every line ended by \\n alone, and the encoding's name for display."""
    if not (encoding := encoding or _detect(data)):
        raise InputError(f"{name} is a binary file, not a list: {NOT_TEXT}")
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{name}, line {line:,}, is not {encoding}: name its encoding with `encoding`"
        ) from None
    except (LookupError, ValueError):
        raise InputError(f"`encoding={encoding}` is unknown: try utf-8, utf-16 or cp1252") from None
    if (nul := text.find("\0")) >= 0:
        line = text.count("\n", 0, nul) + 1
        raise InputError(f"{name} looks binary (a NUL byte on line {line:,}): {NOT_TEXT}")
    # Files joined end to end keep their byte-order marks, and DOS ends a file with ctrl+z.
    text = text.replace("\ufeff", "").removesuffix("\x1a")
    if DOCUMENT.match(text):
        raise InputError(
            f"{name} is a web page or a formatted document, not a list: "
            "save it as plain text, or download the raw link"
        )
    codec = codecs.lookup(encoding).name
    label = LABELS.get(codec) or codec.upper().replace("CP125", "Windows-125")
    return text.replace("\r\n", "\n").replace("\r", "\n"), label


def _detect(data: bytes) -> str | None:
    import chardet

    # Its statistics read only the top of what it is given, and lines of ASCII would dilute them.
    telling = data[:100_000]
    if not data.isascii() and b"\0" not in data:  # UTF-16 cannot be cut at a line feed's byte
        telling = b"".join(islice((ln for ln in io.BytesIO(data) if not ln.isascii()), 2000))
    return chardet.detect(
        telling.translate(ESCAPES_AS_SPACES),
        max_bytes=len(telling) + 1,
        include_encodings=COMMON,
        compat_names=False,
    )["encoding"]
