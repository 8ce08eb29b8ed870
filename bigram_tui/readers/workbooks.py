"""A workbook → the rows of its longest sheet."""

import io
import re
import zipfile
from itertools import islice

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from bigram_tui.errors import InputError
from bigram_tui.readers import limits
from bigram_tui.readers.cells import Grid, Number, brief, tidy

FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Z]+)(\d+)["'][^<>]*+(?<!/)>""")


def read_workbook(data: bytes, name: str, skip: int) -> tuple[Grid, str]:
    """The sheet's rows, and a note that says which sheet it is."""
    try:
        if data.startswith(b"PK"):
            _check_size(data, name)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [
            book.get_sheet_by_name(sheet.name, load_merged_cells=False)
            for sheet in book.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        ]
        sheet = max(sheets, key=lambda sheet: sheet.height)  # not a cover page or the notes
        cells = sheet.to_python(skip_empty_area=False)
    except (InputError, KeyboardInterrupt):
        raise
    except BaseException:  # a damaged file can make the parser panic, which is no Exception
        raise InputError(
            f"{name} is an archive, a document, or a damaged or locked workbook: "
            "unpack it, or save it as CSV or plain text"
        ) from None
    rows = [list(map(_text, row)) for row in cells]
    filled = sum(other.height > 0 for other in sheets)
    note = f"sheet {brief(sheet.name)}" + f", the longest of {filled}" * (filled > 1)
    return Grid(lambda: islice(enumerate(rows, 1), skip, None), len(rows)), note


def _check_size(data: bytes, name: str) -> None:
    """A few kilobytes can unpack to gigabytes, or span billions of cells with two far corners."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > limits.MAX_UNPACKED:
            raise InputError(
                f"{name} unpacks to over the limit of {limits.MAX_UNPACKED / limits.MB:g} MB: "
                "save the words as CSV"
            )
        parts = [part for part in archive.namelist() if re.search(r"sheets/[^/]+\.xml$", part)]
        if sum(_area(archive.read(part)) for part in parts) > limits.MAX_CELLS:
            raise InputError(
                f"{name} spans over the limit of {limits.MAX_CELLS:,} cells: "
                "copy the words to a new workbook"
            )


def _area(sheet: bytes) -> int:
    letters, height = {b"A"}, 0
    for cell in FILLED_CELL.finditer(sheet):
        letters.add(cell[1])
        height = max(height, int(cell[2]))
    last = max(letters, key=lambda column: (len(column), column))
    return height * sum((letter - 64) * 26**place for place, letter in enumerate(last[::-1]))


def _text(value: object) -> str:
    """A cell as the spreadsheet shows it."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return Number(f"{value:.15g}")
    return tidy(str(value))
