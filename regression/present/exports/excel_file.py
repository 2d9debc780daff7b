"""A report's tables and the per-row results as an Excel workbook of real numbers."""

import io
import re
from math import isfinite
from typing import Any

import pandas as pd
import xlsxwriter

from regression.present.blocks import Alert, Bullets, Report, SmallTable, Text
from regression.present.tables import ResultTable

MOST_SHEET_ROWS = 1_048_575  # Under the header.


def excel_bytes(report: Report, per_row: pd.DataFrame) -> bytes:
    blocks = [block for section in report.sections.values() for block in section]
    tables = [block for block in blocks if isinstance(block, ResultTable) and not isinstance(block, SmallTable)]
    lines = [report.subtitle]
    for block in blocks:
        lines += [block.text] if isinstance(block, Text | Alert) else block.items if isinstance(block, Bullets) else []
        if isinstance(block, SmallTable):
            lines += [" | ".join(block.values.columns), *(" | ".join(row) for row in block.text_rows()), block.caption]
    lines += [f"{table.title}: {table.caption}" for table in tables if table.caption]
    if len(per_row) > MOST_SHEET_ROWS:
        advice = f"The {len(per_row):,} rows are more than a sheet holds. Use the per-row CSV from the Report page."
        per_row = pd.DataFrame({"Not in this workbook": [advice]})

    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"constant_memory": True, "use_zip64": True, "remove_timezone": True}) as book:
        _add_sheet(book, "Summary", pd.DataFrame({report.title: lines}))
        for table in tables:
            _add_sheet(book, table.title, table.in_full)
        _add_sheet(book, "Per-row results", per_row)
    return content.getvalue()


def _add_sheet(book: Any, title: str, frame: pd.DataFrame) -> None:
    sheet = book.add_worksheet(re.sub(r"[\[\]:*?/\\]", "", title)[:31])
    bold, dated = book.add_format({"bold": True}), book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})
    whole_day = book.add_format({"num_format": "yyyy-mm-dd"})
    sheet.freeze_panes(1, 0)
    for place, (name, column) in enumerate(frame.items()):
        longest = 12 if column.dtype.kind in "iuf" else max((len(str(cell)) for cell in column.iloc[:100]), default=0)
        sheet.set_column(place, place, min(max(longest, len(str(name))) + 2, 120))
        _write_text(sheet, 0, place, str(name), bold)
    for row, cells in enumerate(frame.itertuples(index=False, name=None), start=1):
        for place, cell in enumerate(cells):
            if isinstance(cell, int | float) and isfinite(cell):
                sheet.write_number(row, place, cell)
            elif isinstance(cell, pd.Timestamp) and cell.year >= 1900:
                sheet.write_datetime(row, place, cell, whole_day if cell == cell.normalize() else dated)
            elif not pd.isna(cell):
                _write_text(sheet, row, place, str(cell))


def _write_text(sheet: Any, row: int, column: int, text: str, *style: Any) -> None:
    """Never `write`, which turns text into formulas and links."""
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter takes exactly this shape for ready-made XML; in pieces it is escaped.
        sheet.write_rich_string(row, column, text[0], text[1], text[2:], *style)
    else:
        sheet.write_string(row, column, text, *style)
