"""A workbook under construction: its sheets, styles and long tables, and the writing of the file."""

import io
import re
import zipfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias

import xlsxwriter
from xlsxwriter.utility import xl_rowcol_to_cell

from algorithms.progress import SILENT, Progress
from messages import Language, Problem, Text, msg
from reports.files import atomic_write
from reports.workbook.cells import Body, row_batches, writable
from reports.workbook.stamp import NO_DIGEST, STAMP_PART, STAMP_PROPERTY, parts_digest

# XlsxWriter has no type annotations.
Sheet: TypeAlias = Any
Style: TypeAlias = Mapping[str, object]

MOST_ROWS, MOST_COLUMNS = 1_048_576, 16_384
INK, FAINT_INK, RULE, MARK = "#1F3A5F", "#5F6B7A", "#D9DEE5", "#FDE9D9"
_LONGEST_SHEET_NAME = 31
_A4 = 9
# A larger part needs the ZIP64 format.
_MOST_PART_BYTES = 2**31 - 1


class Book:
    def __init__(self, language: Language) -> None:
        self.language = language
        # In memory, so that people's data never lies in a temporary folder.
        self._skeleton = io.BytesIO()
        self.workbook = xlsxwriter.Workbook(self._skeleton, {"in_memory": True})
        self._styles: dict[tuple[tuple[str, object], ...], Any] = {}
        self._bodies: dict[str, Body] = {}
        # Excel keeps this name for itself.
        self._names = {"history"}
        self._progress = SILENT

    def add_sheet(self, title: Text, side_margin: float = 0.5) -> Sheet:
        """A sheet under the nearest name that Excel allows, set up to print on A4."""
        wanted = " ".join(re.sub(r"[\[\]:*?/\\']", "-", writable(self.language(title))).split()) or "-"
        name, attempt = _shortened(wanted, ""), 1
        while name.casefold() in self._names:
            attempt += 1
            name = _shortened(wanted, f" ({attempt})")
        self._names.add(name.casefold())
        sheet = self.workbook.add_worksheet(name)
        sheet.set_paper(_A4)
        sheet.set_margins(left=side_margin, right=side_margin, top=0.6, bottom=0.7)
        sheet.set_footer("&L&8Merilo · &A&R&8&P / &N")
        return sheet

    def add_chart(self, options: Mapping[str, str]) -> Any:
        """XlsxWriter copies a chart's numbers into it with six calls for each, and cannot be cancelled."""
        chart = self.workbook.add_chart(options)

        def write_numbers(numbers: Sequence[object] | None) -> None:
            self._progress(0.0)
            chart.fh.write(_number_cache(numbers or ()))

        chart._write_num_cache = write_numbers
        return chart

    def print_only(self, chosen: Sheet) -> None:
        """Every other sheet gets an empty cell as its print area, which the user can ignore or clear."""
        for sheet in self.workbook.worksheets():
            if sheet is not chosen and not sheet.hidden:
                sheet.print_area(0, MOST_COLUMNS - 1, 0, MOST_COLUMNS - 1)

    def style(self, *parts: Style) -> Any:
        merged = {name: value for part in parts for name, value in part.items()}
        key = tuple(sorted(merged.items()))
        if key not in self._styles:
            self._styles[key] = self.workbook.add_format(merged)
        return self._styles[key]

    def write(self, sheet: Sheet, row: int, column: int, text: Text, *style: Style, span: int = 1) -> None:
        """Text that stays text, whatever it starts with, merged over `span` columns."""
        if span > 1:
            sheet.merge_range(row, column, row, column + span - 1, "", self.style(*style))
        sheet.write_string(row, column, writable(self.language(text)), self.style(*style))

    def add_body(self, sheet: Sheet, body: Body, styles: Sequence[Style]) -> None:
        """Nothing else may be written in the body's rows."""
        first_row, columns = body.first_row, body.columns
        if first_row + len(body) > MOST_ROWS or len(columns) > MOST_COLUMNS:
            text = msg(
                "The sheet “{sheet}” would need {rows:,} rows and {columns:,} columns, which is more than "
                "Excel can hold. Analyse the table in parts.",
                sheet=sheet.name,
                rows=first_row + len(body),
                columns=len(columns),
            )
            raise Problem("too_large_for_excel", text)
        if not len(body):
            return
        # Two empty rows make XlsxWriter number the styles. The real rows take their place.
        for column, style in enumerate(styles):
            sheet.write_blank(first_row, column, None, self.style(style))
            sheet.write_blank(first_row + 1, column, None, self.style(style, {"bg_color": MARK}))
        self._bodies[_part_name(sheet)] = body

    def body_of(self, sheet: Sheet) -> Body | None:
        return self._bodies.get(_part_name(sheet))

    def save(
        self,
        path: str | Path,
        progress: Progress = SILENT,
        *,
        form: str = "table",
        check: Callable[[Path], None] | None = None,
    ) -> None:
        """`form` goes into the stamp. `check` may refuse the finished file before it replaces the old one."""
        self.workbook.set_custom_property(STAMP_PROPERTY, f"{form} {NO_DIGEST}")
        self._progress = progress
        with atomic_write(path) as temporary:
            self.workbook.close()
            with (
                zipfile.ZipFile(self._skeleton) as skeleton,
                # The fastest level: the next ones take twice the time for a tenth less size.
                zipfile.ZipFile(temporary, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
            ):
                self._write_parts(skeleton, archive, progress)
                stamp = skeleton.read(STAMP_PART).decode().replace(NO_DIGEST, parts_digest(archive))
                with archive.open(STAMP_PART, "w") as part:
                    part.write(stamp.encode())
            if check is not None:
                check(temporary)

    def small_file(self) -> bytes:
        """Of a workbook with no long tables, such as the data behind a chart on a slide."""
        self.workbook.close()
        return self._skeleton.getvalue()

    def _write_parts(self, skeleton: zipfile.ZipFile, archive: zipfile.ZipFile, progress: Progress) -> None:
        total = sum(len(body) * len(body.columns) for body in self._bodies.values()) or 1
        done = 0
        for name in (name for name in skeleton.namelist() if name != STAMP_PART):
            size = 0
            with archive.open(name, "w") as part:
                for cells, content in _parts(skeleton.read(name), self._bodies.get(name)):
                    if (size := size + len(content)) > _MOST_PART_BYTES:
                        raise too_large_to_reopen()
                    part.write(content)
                    done += cells
                    progress(done / total)


def too_large_to_reopen() -> Problem:
    text = msg(
        "The workbook would be too large for Merilo to open again, so it was not saved. "
        "Analyse the table in parts, or with fewer columns."
    )
    return Problem("too_large_to_reopen", text)


def _number_cache(numbers: Sequence[object]) -> str:
    points = "".join(
        [f'<c:pt idx="{at}"><c:v>{each}</c:v></c:pt>' for at, each in enumerate(numbers) if each is not None]
    )
    count = f'<c:ptCount val="{len(numbers)}"/>'
    return f"<c:numCache><c:formatCode>General</c:formatCode>{count}{points}</c:numCache>"


def _part_name(sheet: Sheet) -> str:
    return f"xl/worksheets/sheet{sheet.index + 1}.xml"


def _parts(skeleton: bytes, body: Body | None) -> Iterator[tuple[int, bytes]]:
    """One file of the archive in pieces, each with the number of cells that it adds."""
    if body is None:
        yield 0, skeleton
        return
    xml, width = skeleton.decode(), len(body.columns)
    start, end = xml.index(f'<row r="{body.first_row + 1}"'), xml.index("</sheetData>")
    ids = re.findall(r'<c r="\w+" s="(\d+)"', xml[start:end])
    corner = xl_rowcol_to_cell(body.first_row + len(body) - 1, width - 1)
    yield 0, re.sub(r'<dimension ref="[^"]*"', f'<dimension ref="A1:{corner}"', xml[:start], count=1).encode()
    for rows, text in row_batches(body, (ids[:width], ids[width:])):
        yield rows * width, text.encode()
    yield 0, xml[end:].encode()


def _shortened(name: str, ending: str) -> str:
    room = 2 * (_LONGEST_SHEET_NAME - len(ending))
    return name.encode("utf-16-le")[:room].decode("utf-16-le", errors="ignore").rstrip() + ending
