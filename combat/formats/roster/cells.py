"""The cells of a CSV, TSV, XLSX or ODS file, as text."""

import csv
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from xml.parsers import expat

from openpyxl.utils import column_index_from_string
from python_calamine import CalamineError, CalamineWorkbook

from ...rules import limits
from ...rules.refusal import Refusal
from ...rules.text import check_size, decode

Grid = list[list[str]]

DELIMITERS = ",;\t|"
# Room for titles and blank rows around the roster itself.
LAST_ROW = 3 * limits.ROSTER_ROWS
LAST_COLUMN = 100
UNPACKED_BYTES = 100 * 1024 * 1024


def is_workbook(data: bytes) -> bool:
    return data.startswith(b"PK\x03\x04")


def grids(data: bytes) -> Iterator[tuple[str, Grid]]:
    """Each sheet of a workbook by name, or a text file once for each delimiter that it might have."""
    check_size(len(data))
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise Refusal("This is an old or password-protected Excel file. Save it as a plain XLSX or CSV.")
    return _sheets(data) if is_workbook(data) else _delimited(decode(data))


def too_many_rows() -> Refusal:
    return Refusal("A roster can have at most 10,000 rows.")


def _delimited(text: str) -> Iterator[tuple[str, Grid]]:
    declared = re.match(r'"?sep=(.)', text, re.I)
    for delimiter in declared[1] if declared and declared[1] in DELIMITERS else DELIMITERS:
        if delimiter in text:
            yield "", _rows(text.replace("\0", ""), delimiter)


def _rows(text: str, delimiter: str) -> Grid:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=delimiter != "\t")
    grid: Grid = []
    try:
        for row in reader:
            if len(grid) < LAST_ROW:
                grid.append(row)
            elif "".join(row).strip():
                raise too_many_rows()
    except csv.Error:
        raise Refusal(
            "Row %(row)s can't be read. Check it for an unclosed quotation mark.", row=len(grid) + 1
        ) from None
    return grid


def _sheets(data: bytes) -> Iterator[tuple[str, Grid]]:
    try:
        _check_extent(data)
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            for name in book.sheet_names:
                rows = book.get_sheet_by_name(name).to_python(skip_empty_area=False)
                yield name, [[_text(cell) for cell in row] for row in rows]
    except BaseException as error:
        # A panic in calamine's Rust code derives from BaseException, and has no importable class.
        if isinstance(error, _DAMAGE) or type(error).__name__ == "PanicException":
            raise Refusal(
                "This workbook is damaged, or isn't XLSX or ODS. Save it again, or as CSV."
            ) from None
        raise


_DAMAGE = (
    *(CalamineError, zipfile.BadZipFile, zlib.error, expat.ExpatError),
    *(EOFError, LookupError, OSError, OverflowError, RuntimeError, ValueError),
)


def _text(cell: object) -> str:
    if isinstance(cell, float):
        # Written so that 1.234 can't pass for a thousand with its separator.
        return str(int(cell)) if cell.is_integer() else re.sub(r"\.\d{3}$", r"\g<0>0", repr(cell))
    return str(cell)


def _check_extent(data: bytes) -> None:
    """A tiny file can name a cell so far out that filling the grid up to it would exhaust memory."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > UNPACKED_BYTES:
            raise Refusal("That is larger than the limit of 5 MB.")
        for member in archive.infolist():
            if member.filename.lower().endswith(".xml"):
                parser = expat.ParserCreate()
                parser.StartElementHandler = _Extent().enter
                with archive.open(member) as part:
                    parser.ParseFile(part)


class _Extent:
    """Follows the position through a sheet's XML, in either format, and checks each cell that has a value."""

    def __init__(self) -> None:
        self.row = self.column = 0

    def enter(self, tag: str, attributes: dict[str, str]) -> None:
        name = tag.rpartition(":")[2]
        if name == "table":
            self.row = 0
        elif name in ("row", "table-row"):
            repeats = max(int(attributes.get("table:number-rows-repeated", 1)), 1)
            self.row, self.column = int(attributes.get("r", self.row + repeats)), 0
        elif name in ("c", "table-cell", "covered-table-cell"):
            self.column += max(int(attributes.get("table:number-columns-repeated", 1)), 1)
            if place := re.fullmatch(r"([A-Z]+)(\d+)", attributes.get("r", "").upper()):
                self.column, self.row = column_index_from_string(place[1]), int(place[2])
        if name in ("v", "is") or "office:value-type" in attributes:
            if self.row > LAST_ROW:
                raise too_many_rows()
            if self.column > LAST_COLUMN:
                raise Refusal("A roster can have at most 100 columns.")
