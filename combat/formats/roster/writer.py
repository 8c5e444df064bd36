import csv
import io
from collections.abc import Iterator

from openpyxl import Workbook

from ...models import Character, Firm
from .columns import FIELDS, FORMULA


def _rows(kind: str) -> Iterator[list[str | int]]:
    yield list(FIELDS[kind])
    sheets = Firm.objects.all() if kind == "firms" else Character.objects.select_related("firm")
    # Sorted here, because databases disagree about the order of text.
    for sheet in sorted(sheets, key=lambda sheet: (sheet.folded_name, sheet.name)):
        values = (getattr(sheet, field) for field in FIELDS[kind])
        yield [value if isinstance(value, int) else str(value or "") for value in values]


def _guarded(value: str | int) -> str | int:
    return f"'{value}" if isinstance(value, str) and FORMULA.match(value) else value


def as_csv(kind: str) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_guarded, row) for row in _rows(kind))
    return text.getvalue()


def as_xlsx(kind: str) -> bytes:
    book = Workbook()
    sheet = book.worksheets[0]
    sheet.title, sheet.freeze_panes = kind, "B2"
    sheet.column_dimensions["A"].width = 30
    for number, row in enumerate(_rows(kind), 1):
        for column, value in enumerate(row, 1):
            # A text cell needs no guard, but the reader would take a leading apostrophe for one.
            cell = sheet.cell(number, column, _guarded(value) if str(value).startswith("'") else value)
            if isinstance(value, str):
                cell.data_type, cell.quotePrefix = "s", bool(FORMULA.match(value))
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()
