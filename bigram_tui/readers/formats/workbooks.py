"""A workbook → the sheets that were asked for, or else its fullest."""

import io
import re
import zipfile
from collections.abc import Iterator

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from bigram_tui.errors import InputError
from bigram_tui.readers import limits
from bigram_tui.readers.choosing import Wish
from bigram_tui.readers.columns import position
from bigram_tui.readers.content import Number, Row, Table, brief, tidy
from bigram_tui.settings import Reading

FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Z]+)(\d+)["'][^<>]*+(?<!/)>""")
ODS_TAG = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)([\s/][^<>]*+)?>")
ODS_REPEATS = re.compile(rb"""-repeated=["'](\d{1,18})""")


def read(data: bytes, name: str, options: Reading) -> tuple[list[Table], dict[Wish, InputError]]:
    """A table for each sheet, and an error for each that the workbook lacks."""
    try:
        if data.startswith(b"PK"):
            check_size(data, name)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = {
            sheet.name: rows_of(book.get_sheet_by_name(sheet.name, load_merged_cells=False))
            for sheet in book.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        }
        fullest = max(sheets, key=lambda title: len(sheets[title]))  # not a cover page or notes
    except (InputError, KeyboardInterrupt):
        raise
    except BaseException:  # a damaged file can make the parser panic, which is no Exception
        raise InputError(
            f"{name} is a document, or a damaged or locked workbook: save it as CSV or plain text"
        ) from None
    titles, chosen, misses = list(sheets), list[str](), {}
    for wanted in options.sheet:
        if found := position(wanted, titles):
            chosen.append(titles[found[0]])
        else:
            known = ", ".join(map(brief, titles[:20]))
            misses["sheet", wanted] = InputError(f"{name} has no sheet {wanted}, only {known}")
    chosen = list(dict.fromkeys(chosen)) or [fullest]
    tables = [
        Table(
            (row for row in sheets[title] if row[0] > options.skip), notes=[f"sheet {brief(title)}"]
        )
        for title in chosen
    ]
    if others := [title for title in titles if sheets[title] and title not in chosen]:
        tables[-1].notes.append(f"sheets left out: {', '.join(map(brief, others[:8]))}")
    return tables, misses


def rows_of(sheet: CalamineSheet) -> list[Row]:
    """Those that hold anything."""
    rows = enumerate(sheet.to_python(skip_empty_area=False), 1)
    return [(n, list(map(shown, row))) for n, row in rows if row.count("") < len(row)]


def shown(value: object) -> str:
    """A cell as the spreadsheet shows it."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return Number(f"{value:.15g}")
    return tidy(str(value))


def check_size(data: bytes, name: str) -> None:
    """A few kilobytes can unpack to gigabytes, or span billions of cells with two far corners."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > limits.MAX_UNPACKED:
            raise InputError(
                f"{name} unpacks to over the limit of {limits.MAX_UNPACKED / limits.MB:g} MB: "
                "save the words as CSV"
            )
        cells = 0
        for part in archive.namelist():
            if re.search(r"sheets/[^/]+\.xml$", part):
                cells += xlsx_area(archive.read(part))
            elif part == "content.xml":
                cells += sum(ods_areas(archive.read(part)))
            elif part == "xl/workbook.bin":  # its size cannot be told before it is unpacked
                raise InputError(f"{name} is a binary workbook: save it as .xlsx or CSV")
        if cells > limits.MAX_CELLS:
            raise InputError(
                f"{name} spans over the limit of {limits.MAX_CELLS:,} cells: "
                "copy the words to a new workbook"
            )


def xlsx_area(sheet: bytes) -> int:
    letters, height = {b"A"}, 0
    for cell in FILLED_CELL.finditer(sheet):
        letters.add(cell[1])
        height = max(height, int(cell[2]))
    last = max(letters, key=lambda column: (len(column), column))
    return height * sum((letter - 64) * 26**place for place, letter in enumerate(last[::-1]))


def ods_areas(content: bytes) -> Iterator[int]:
    """From A1 to the last filled cells of each sheet. A row or a cell may stand for many."""
    row = column = height = width = 0
    for tag in ODS_TAG.finditer(content):
        attributes = tag[2] or b""
        repeats = int(found[1]) if (found := ODS_REPEATS.search(attributes)) else 1
        if tag[1] == b"table":
            yield height * width
            row = height = width = 0
        elif tag[1] == b"table-row":
            row, column = row + repeats, 0
        else:
            column += repeats
            if b"value" in attributes or b"formula" in attributes or not attributes.endswith(b"/"):
                height, width = row, max(width, column)
    yield height * width
