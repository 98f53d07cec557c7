"""Writes small files in each format. The binary ones hold just the records that a reader needs."""

import csv
import io
import struct
import zipfile
from xml.sax.saxutils import escape

import numpy as np
import xlsxwriter

from messages import LANGUAGES
from sheets.reading import ReadingChoices, read_table
from sheets.source import open_source, rows_source

english = LANGUAGES["en"]


def from_rows(rows, **choices):
    return read_table(rows_source("test", rows), ReadingChoices(**choices))


def from_file(path, **choices):
    return read_table(open_source(path), ReadingChoices(**choices))


def values(table, name):
    """A column as a list, with None for what is missing."""
    column = table.column(name)
    if column.kind == "number":
        return [None if np.isnan(value) else value for value in column.numbers.tolist()]
    return [text or None for text in column.labels.texts()]


def records(table):
    return [list(row) for row in zip(*(values(table, name) for name in table.names), strict=True)]


def notices(table):
    return {notice.code: english(notice.text) for notice in table.notices}


def write_csv(path, rows, separator=",", encoding="utf-8", newline="\r\n"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=newline).writerows(rows)
    path.write_bytes(text.getvalue().encode(encoding))
    return path


def write_xlsx(path, rows, merges=(), hidden=(), finish=None):
    """`rows` may be a dict of sheets. A merge is (top, left, bottom, right), from 0."""
    with xlsxwriter.Workbook(path, {"default_date_format": "dd.mm.yyyy"}) as book:
        for name, cells in rows.items() if isinstance(rows, dict) else [("Data", rows)]:
            sheet = book.add_worksheet(name)
            for merge in merges:
                sheet.merge_range(*merge, "")
            for at, row in enumerate(cells):
                for column, cell in enumerate(row):
                    if cell is not None:
                        (sheet.write_string if isinstance(cell, str) else sheet.write)(at, column, cell)
            for at in hidden:
                sheet.set_row(at, options={"hidden": True})
        if finish:
            finish(book, sheet)
    return path


def rewrite_part(path, part, change):
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    return write_zip(path, parts | {part: change(parts[part])})


def write_zip(path, parts):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return path


def write_ods(path, rows, merges=(), hidden=(), tail="", manifest=""):
    def cell(at, column, value):
        spans = "".join(
            f' table:number-rows-spanned="{bottom - top + 1}"'
            f' table:number-columns-spanned="{right - left + 1}"'
            for top, left, bottom, right in merges
            if (top, left) == (at, column)
        )
        if value is None:
            return "<table:table-cell/>"
        kind = '"string"' if isinstance(value, str) else f'"float" office:value="{value}"'
        text = f"<text:p>{escape(str(value))}</text:p>"
        return f"<table:table-cell office:value-type={kind}{spans}>{text}</table:table-cell>"

    body = "".join(
        f'<table:table-row table:visibility="{"collapse" if at in hidden else "visible"}">'
        + "".join(cell(at, column, value) for column, value in enumerate(row or [None]))
        + "</table:table-row>"
        for at, row in enumerate(rows)
    )
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    content = (
        f'<?xml version="1.0" encoding="UTF-8"?><office:document-content {spaces}><office:body>'
        f'<office:spreadsheet><table:table table:name="Data">{body}{tail}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>"
    )
    parts = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": f"<manifest:manifest>{manifest}</manifest:manifest>",
        "content.xml": content,
    }
    return write_zip(path, parts)


def _numbered(rows):
    """Rows are a list, or a dict of dicts for a sparse sheet."""
    for at, row in rows.items() if isinstance(rows, dict) else enumerate(rows):
        cells = row.items() if isinstance(row, dict) else enumerate(row)
        yield at, [(column, value) for column, value in cells if value is not None]


def write_xlsb(path, rows, merges=(), hidden=()):
    def sevens(number):
        return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + sevens(number >> 7)

    def record(kind, content=b""):
        return sevens(kind) + sevens(len(content)) + content

    def text(value):
        return struct.pack("<I", len(value)) + value.encode("utf-16-le")

    sheet = record(129) + record(148, bytes(16)) + record(145)
    for at, cells in _numbered(rows):
        sheet += record(0, struct.pack("<IIHBBBI", at, 0, 300, 0, 0x10 * (at in hidden), 0, 0))
        for column, value in cells:
            place = struct.pack("<II", column, 0)
            is_text = isinstance(value, str)
            sheet += (
                record(6, place + text(value)) if is_text else record(5, place + struct.pack("<d", value))
            )
    sheet += record(146)
    for top, left, bottom, right in merges:
        sheet += record(176, struct.pack("<4I", top, bottom, left, right))
    book = record(131) + record(143) + record(156, struct.pack("<II", 0, 1) + text("rId1") + text("Data"))
    schemas = "http://schemas.openxmlformats.org"

    def links(kind, target):
        return (
            f'<Relationships xmlns="{schemas}/package/2006/relationships"><Relationship Id="rId1" '
            f'Type="{schemas}/officeDocument/2006/relationships/{kind}" Target="{target}"/></Relationships>'
        )

    parts = {
        "_rels/.rels": links("officeDocument", "xl/workbook.bin"),
        "xl/workbook.bin": book + record(144) + record(157, bytes(26)) + record(132),
        "xl/_rels/workbook.bin.rels": links("worksheet", "worksheets/sheet1.bin"),
        "xl/worksheets/sheet1.bin": sheet + record(130),
    }
    return write_zip(path, parts)


def write_xls(path, rows, merges=(), hidden=(), password=False):
    def record(kind, content=b""):
        return struct.pack("<HH", kind, len(content)) + content

    def start(kind):
        return record(0x809, struct.pack("<HH12x", 0x600, kind))

    def opening(offset):
        lock = record(0x2F, struct.pack("<HHH48x", 1, 1, 1)) if password else b""
        return start(5) + lock + record(0x85, struct.pack("<IHBB", offset, 0, 4, 0) + b"Data") + record(0x0A)

    sheet = start(0x10)
    for at, cells in _numbered(rows):
        sheet += record(0x208, struct.pack("<H10xI", at, 0x100 | 0x20 * (at in hidden)))
        for column, value in cells:
            place = struct.pack("<HHH", at, column, 0)
            if isinstance(value, str):
                sheet += record(0x204, place + struct.pack("<HB", len(value), 1) + value.encode("utf-16-le"))
            else:
                sheet += record(0x203, place + struct.pack("<d", value))
    for top, left, bottom, right in merges:
        sheet += record(0xE5, struct.pack("<5H", 1, top, bottom, left, right))
    return write_compound(path, "Workbook", opening(len(opening(0))) + sheet + record(0x0A))


def write_compound(path, name, stream):
    """A compound file: the allocation table, the directory, then one stream of up to 63 KB."""
    end, free = 0xFFFFFFFE, 0xFFFFFFFF
    count = max(-(-len(stream) // 512), 8)
    header = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + struct.pack("<16x5H6x", 0x3E, 3, 0xFFFE, 9, 6)
    header += struct.pack("<10I", 0, 1, 1, 0, 4096, end, 0, end, 0, 0)
    table = struct.pack(f"<{count + 2}I", 0xFFFFFFFD, end, *range(3, count + 2), end)

    def entry(title, kind, child, first, size):
        fields = (2 * len(title) + 2, kind, 1, free, free, child, first, size)
        return title.encode("utf-16-le").ljust(64, b"\0") + struct.pack("<HBB3I36xIQ", *fields)

    directory = entry("Root Entry", 5, 1, end, 0) + entry(name, 2, free, 2, 512 * count)
    sectors = header.ljust(512, b"\xff") + table.ljust(512, b"\xff") + directory.ljust(512, b"\0")
    path.write_bytes(sectors + stream.ljust(512 * count, b"\0"))
    return path


WORKBOOK_WRITERS = {"xlsx": write_xlsx, "xls": write_xls, "xlsb": write_xlsb, "ods": write_ods}
