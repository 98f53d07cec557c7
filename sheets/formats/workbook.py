"""Workbooks: calamine reads the values, once a survey has shown that the sheet is safe to allocate."""

import io
import re
import struct
import threading
import zipfile
import zlib
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from functools import reduce
from itertools import chain, repeat
from typing import TypeVar
from xml.etree.ElementTree import ParseError
from xml.parsers.expat import ExpatError

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from algorithms.progress import Progress
from sheets import limits
from sheets.cells import text as form
from sheets.cells.arrays import Cells
from sheets.formats import binary, ods, xlsx
from sheets.formats.sniffing import Format, damaged, encrypted
from sheets.grid import Merge, SheetGrid, Survey, gather

T = TypeVar("T")

_DAMAGE = (
    *(CalamineError, zipfile.BadZipFile, zlib.error, ParseError, ExpatError, struct.error),
    *(EOFError, LookupError, NotImplementedError, OSError, OverflowError, RuntimeError, ValueError),
)


@contextmanager
def damage_reported() -> Iterator[None]:
    try:
        yield
    except PasswordError as error:
        raise encrypted() from error
    except _DAMAGE as error:
        raise damaged() from error
    except BaseException as error:
        # A panic in calamine's Rust code is no Exception, and its class cannot be imported.
        if type(error).__name__ == "PanicException":
            raise damaged() from error
        raise


class Workbook:
    def __init__(self, data: bytes, kind: Format, progress: Progress) -> None:
        data = data if kind == "xls" else xlsx.with_agreeing_times(data)
        self._data, self._kind = data, kind
        self.xlsx_bytes = data if kind == "xlsx" else None
        # A cancelled read may still be inside calamine when the next one starts.
        self._lock = threading.Lock()
        self._surveys: dict[str, Survey] = {}
        self._paths: dict[str, str] = {}
        self._padded: dict[int, int] = {}
        in_order = binary.survey_xls(data, progress.part(0, 0.5)) if kind == "xls" else []
        if kind == "ods":
            self._surveys = ods.survey_ods(data, progress.part(0, 0.7))
        elif kind == "xlsb":
            self._paths = binary.xlsb_sheet_paths(xlsx.Package(data), progress.part(0, 0.5))
        elif kind == "xlsx":
            package = xlsx.Package(data)
            self._paths, self._padded = xlsx.sheet_paths(package), xlsx.padded_styles(package)
        self._book = _cancellable(lambda: _open(data), progress.part(0.7, 1))
        self._surveys |= zip(self._book.sheet_names, in_order, strict=False)
        sheets = [sheet for sheet in self._book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        self.names = tuple(sheet.name for sheet in sheets)
        self.hidden = frozenset(sheet.name for sheet in sheets if sheet.visible != SheetVisibleEnum.Visible)

    def grid(self, name: str, progress: Progress) -> SheetGrid:
        sheet, survey = self._load(name, progress.part(0, 0.7))
        cells = gather(_rows(sheet), sheet.total_height + 1, survey, progress.part(0.7, 1))
        _pad(cells, survey)
        return SheetGrid(name, cells, survey)

    def raw_rows(self, name: str, progress: Progress) -> Iterator[list[object]]:
        if self._kind == "xlsx" and limits.MOST_CELLS < self._stated_cells(name) <= limits.MOST_STORED_CELLS:
            # A saved result's sheet may be larger than any source, which is all that a survey would report.
            with damage_reported():
                return _rows(_cancellable(lambda: self._sheet(name, None), progress))
        return _rows(self._load(name, progress)[0])

    def _stated_cells(self, name: str) -> int:
        with damage_reported():
            package = xlsx.Package(self._data)
            with package.archive.open(package.part(self._paths[name])) as part:
                corner = re.search(rb'dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"', part.read(4096))
        if corner is None:
            return 0
        return int(corner[2]) * reduce(lambda column, letter: column * 26 + letter - 64, corner[1], 0)

    def _load(self, name: str, progress: Progress) -> tuple[CalamineSheet, Survey]:
        with damage_reported():
            survey, trimmed = self._survey(name, progress.part(0, 0.35))
            sheet = _cancellable(lambda: self._sheet(name, trimmed), progress.part(0.35, 1))
            if self._kind == "xls":
                survey.merges = [Merge(*start, *end) for start, end in sheet.merged_cell_ranges]
        return sheet, survey

    def _survey(self, name: str, progress: Progress) -> tuple[Survey, bytes | None]:
        if self._kind == "xlsx":
            return xlsx.survey_sheet(xlsx.Package(self._data), self._paths[name], self._padded, progress)
        if self._kind == "xlsb":
            return binary.survey_xlsb(xlsx.Package(self._data), self._paths[name], progress), None
        return self._surveys.get(name, Survey()), None

    def _sheet(self, name: str, trimmed: bytes | None) -> CalamineSheet:
        with self._lock:
            book = self._book if trimmed is None else _open(trimmed)
            # For .xlsx, calamine would parse the sheet a second time to find the merges.
            return book.get_sheet_by_name(name, load_merged_cells=self._kind == "xls")


def _open(data: bytes) -> CalamineWorkbook:
    return CalamineWorkbook.from_filelike(io.BytesIO(data))


def _rows(sheet: CalamineSheet) -> Iterator[list[object]]:
    """Rows from A1. calamine gives the empty rows above a sheet's first cell, but not the columns before."""
    if sheet.start is None:
        return
    margin = sheet.start[1]
    for row in sheet.iter_rows(preserve_errors=True, empty_as_none=True):
        yield list(chain(repeat(None, margin), row)) if margin else row  # type: ignore[misc]


def _pad(cells: Cells, survey: Survey) -> None:
    height, width = cells.forms.shape
    for row, column, digits in survey.padded:
        if row < height and column < width and cells.forms[row, column] == form.EXACT:
            text = cells.text(row, column)
            if text.isdigit() and len(text) < digits:
                cells.forms[row, column] = form.CODE
                cells.ids[row, column] = cells.store.add([text.zfill(digits)])[0]


def _cancellable(call: Callable[[], T], progress: Progress) -> T:
    """calamine releases the GIL but cannot be interrupted, so Cancel leaves it to finish on its own."""
    if progress.listener is None:
        return call()
    outcome: Future[T] = Future()

    def run() -> None:
        try:
            outcome.set_result(call())
        except BaseException as error:
            outcome.set_exception(error)

    thread = threading.Thread(target=run, name="calamine", daemon=True)
    thread.start()
    waits = 0
    while not wait([outcome], timeout=0.05).done:
        waits += 1
        progress(waits / (waits + 15))
    thread.join()
    return outcome.result()
