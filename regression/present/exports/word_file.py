"""A report as a Word document, with tables that can be edited."""

import io
import re

from docx import Document
from docx.document import Document as WordDocument
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.shared import Inches, Pt

from regression.present.blocks import MOST_DOCUMENT_ROWS, Alert, Bullets, Report, Text
from regression.present.tables import ResultTable

_STYLES = {"headline": "Intense Quote", "equation": "Intense Quote", "warning": "Quote", "caption": "Caption"}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
TEXT_WIDTH = Inches(6.9)


def word_bytes(report: Report) -> bytes:
    document = Document()
    document.core_properties.author = document.core_properties.comments = ""
    document.sections[0].left_margin = document.sections[0].right_margin = Inches(0.8)
    document.add_heading(_legal(report.title), 0)
    document.add_paragraph(_legal(report.subtitle), "Subtitle")
    for heading, blocks in report.sections.items():
        document.add_heading(heading, 1)
        for block in blocks:
            if isinstance(block, Text | Alert):
                document.add_paragraph(_legal(block.text), _STYLES.get(block.style))
            elif isinstance(block, Bullets):
                for item in block.items:
                    document.add_paragraph(_legal(item), "List Bullet")
            elif isinstance(block, ResultTable):
                _add_table(document, block)
    content = io.BytesIO()
    document.save(content)
    return content.getvalue()


def _add_table(document: WordDocument, result: ResultTable) -> None:
    if result.title:
        document.add_heading(_legal(result.title), 2)
    rows = [list(map(str, result.values)), *result.text_rows(MOST_DOCUMENT_ROWS)]
    table = document.add_table(0, len(rows[0]), "Light List Accent 1")
    lengths = [min(max(9, *map(len, cells)), 50) + 3 for cells in zip(*rows, strict=True)]
    for column, length in zip(table.columns, lengths, strict=True):
        column.width = Pt(TEXT_WIDTH.pt * length / sum(lengths))
    numeric = result.numeric
    for texts in rows:
        for cell, text, is_number in zip(table.add_row().cells, texts, numeric, strict=True):
            paragraph = cell.paragraphs[0]
            paragraph.add_run(_legal(text)).font.size = Pt(9)
            paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT if is_number else None
    document.add_paragraph(_legal(f"{result.caption} {result.overflow(MOST_DOCUMENT_ROWS)}".strip()), "Caption")


def _legal(text: str) -> str:
    """Word's XML cannot hold control characters."""
    return _NOT_XML.sub("\ufffd", text)
