"""Workbooks in the XML format of Excel 2003, which many programs give out under the name .xls."""

from collections.abc import Iterator
from dataclasses import replace
from xml.etree.ElementTree import Element, XMLPullParser

from algorithms.progress import SILENT, Progress
from sheets import limits
from sheets.cells.numbering import chunks
from sheets.formats.sniffing import damaged
from sheets.grid import Merge, SheetGrid, Survey, gather

_SS = "{urn:schemas-microsoft-com:office:spreadsheet}"
_VISIBLE = "{urn:schemas-microsoft-com:office:excel}Visible"
_PIECE = 1 << 18


class XmlWorkbook:
    def __init__(self, data: bytes, progress: Progress) -> None:
        self._sheets: dict[str, _Sheet] = {}
        sheet, count = _Sheet(), 0
        for element in _elements(data.lstrip(), progress):
            if element.tag == f"{_SS}Row":
                limits.check_cells(count := count + sheet.add(element))
                element.clear()
            elif element.tag == _VISIBLE:
                sheet.hidden = element.text != "SheetVisible"
            elif element.tag == f"{_SS}Worksheet":
                self._sheets[_attribute(element, "Name") or str(len(self._sheets) + 1)] = sheet
                sheet = _Sheet()
        self.names = tuple(self._sheets)
        self.hidden = frozenset(name for name, sheet in self._sheets.items() if sheet.hidden)

    def grid(self, name: str, progress: Progress) -> SheetGrid:
        sheet = self._sheets[name]
        survey = replace(sheet.survey, far_cells=[])
        return SheetGrid(name, gather(self.raw_rows(name), sheet.height, survey, progress), survey)

    def raw_rows(self, name: str, progress: Progress = SILENT) -> Iterator[list[object]]:
        sheet = self._sheets[name]
        return (sheet.rows.get(row, []) for row in range(sheet.height))


class _Sheet:
    def __init__(self) -> None:
        self.rows: dict[int, list[object]] = {}
        self.height = 0
        self.survey = Survey()
        self.hidden = False

    def add(self, element: Element) -> int:
        """Takes in a row, and gives its number of cells. An index from 1 skips empty rows or cells."""
        at = int(_attribute(element, "Index") or self.height + 1) - 1
        span = int(_attribute(element, "Span") or 0)
        # Such a row would take the place of an earlier one.
        if at < self.height or span < 0:
            raise damaged()
        self.height = at + 1 + span
        limits.check_cells(self.height)
        if _attribute(element, "Hidden") == "1":
            self.survey.hidden_rows.append(at)
        row = self.rows[at] = []
        for cell in element.iterfind(f"{_SS}Cell"):
            column = max(int(_attribute(cell, "Index") or 0) - 1, len(row))
            across, down = (int(_attribute(cell, name) or 0) for name in ("MergeAcross", "MergeDown"))
            limits.check_columns(column + across + 1)
            value = _value(cell.find(f"{_SS}Data"))
            row += [*[None] * (column - len(row)), value, *[None] * across]
            if across or down:
                self.survey.merges.append(Merge(at, column, at + down, column + across))
            if value is None and _attribute(cell, "Formula") and cell.find(f"{_SS}Data") is None:
                self.survey.uncached_formulas.append((at, column))
        return len(row)


def _elements(data: bytes, progress: Progress) -> Iterator[Element]:
    """Each element as it ends."""
    parser: XMLPullParser[Element] = XMLPullParser()
    for part in chunks(len(data), progress, _PIECE):
        parser.feed(data[part])
        yield from (event[-1] for event in parser.read_events() if isinstance(event[-1], Element))
    parser.close()


def _attribute(element: Element, name: str) -> str | None:
    return element.get(f"{_SS}{name}") or element.get(name)


def _value(data: Element | None) -> object:
    text = "" if data is None else "".join(data.itertext())
    if data is None or not text:
        return None
    kind = _attribute(data, "Type")
    if kind == "Number":
        try:
            return float(text)
        except ValueError:
            return text
    if kind == "DateTime":
        return text.partition(".")[0].removesuffix("T00:00:00").replace("T", " ")
    return text == "1" if kind == "Boolean" else text
