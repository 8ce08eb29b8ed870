"""How much input is read. The limits on words and alphabets are in settings.py."""

from bigram_tui.errors import InputError

MB = 1_000_000
MAX_BYTES = 100 * MB  # some 14 million names
MAX_WORDS = 20_000_000  # each takes 100 bytes of memory, however short
MAX_MODEL = 600 * MB  # room for the largest model with the largest list inside
MAX_YAML, MAX_MARKDOWN = 5 * MB, 1 * MB  # their parsers are a hundred times slower than the rest
MAX_UNPACKED = 400 * MB  # a workbook's XML
MAX_CELLS = 20_000_000  # the rectangle around a sheet's cells, which is held whole in memory


def check_size(size: int, name: str, most: int | None = None) -> None:
    if size > (most := most or MAX_BYTES):
        raise InputError(f"{name} is over the limit of {most / MB:g} MB: give a part of it")


def check_count(count: int, name: str, what: str) -> None:
    if count > MAX_WORDS:
        raise InputError(f"{name} is over the limit of {MAX_WORDS:,} {what}: give a part of it")
