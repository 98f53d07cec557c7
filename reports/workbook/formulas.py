"""Turns a result column's placeholders into references that stay right when a sheet is sorted."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from xlsxwriter.utility import xl_col_to_name

from reports.report import ResultTable
from reports.workbook.book import Book, Sheet
from reports.workbook.cells import THIS_ROW

_PLACEHOLDER = re.compile(r"\{([^{}.]+)(?:\.([^{}.]+))?(?:\.(\d+))?\}")
_LONGEST_FORMULA = 8_192


@dataclass(frozen=True, eq=False)
class Placed:
    """Where a result table stands in the workbook."""

    table: ResultTable
    sheet: Sheet
    header_row: int

    def letter(self, column_id: str | None) -> str:
        """With no id, the column of row numbers that follows the table's own."""
        ids = [column.id for column in self.table.columns]
        return str(xl_col_to_name(len(ids) if column_id is None else ids.index(column_id)))

    def span(self, column_id: str | None, seen_from: Sheet | None = None) -> str:
        letter = self.letter(column_id)
        prefix = "" if seen_from is self.sheet else f"'{self.sheet.name}'!"
        return f"{prefix}${letter}${self.header_row + 2}:${letter}${self.header_row + 1 + len(self.table)}"


class Formulas:
    """The formulas among one report's tables. `suffix` keeps its names apart from another report's."""

    def __init__(self, book: Book, placed: Iterable[Placed], suffix: str) -> None:
        self._book = book
        self._placed = {place.table.id: place for place in placed}
        self._suffix = suffix
        self._names: dict[tuple[str, str, int], str] = {}

    def needs_row_numbers(self, table: ResultTable) -> bool:
        """Known once every formula has been resolved."""
        return any(table_id == table.id for table_id, _, _ in self._names)

    def resolve(self, formula: str | None, home: Placed) -> str | None:
        """None where the formula needs a table that was left out, or is too long for Excel."""
        if formula is None:
            return None
        tables = {table for table, column, _ in _PLACEHOLDER.findall(formula) if column}
        if not all(table in self._placed and len(self._placed[table].table) for table in tables):
            return None

        def reference(found: re.Match[str]) -> str:
            first, column, row = found.groups()
            if column is None:
                return home.letter(first) + THIS_ROW
            if row is None:
                return self._placed[first].span(column, home.sheet)
            return self._name(first, column, int(row))

        resolved = _PLACEHOLDER.sub(reference, formula)
        longest = len(resolved.replace(THIS_ROW, str(home.header_row + 1 + len(home.table))))
        return resolved if longest <= _LONGEST_FORMULA else None

    def _name(self, table: str, column: str, row: int) -> str:
        """A plain address would point at another row after a sort, so the name looks its row up by number."""
        if (table, column, row) not in self._names:
            name = re.sub(r"\W", "_", f"{table}_{column}_{row + 1}{self._suffix}", flags=re.ASCII)
            place = self._placed[table]
            lookup = f"=INDEX({place.span(column)},MATCH({row + 1},{place.span(None)},0))"
            self._book.workbook.define_name(name, lookup)
            self._names[table, column, row] = name
        return self._names[table, column, row]
