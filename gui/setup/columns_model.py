"""The table's columns as rows: name, role, sample values, and their fields in the column grid."""

from collections.abc import Callable, Collection
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor

from analyses.options import Option, Remark, changed
from gui.forms.grid_model import GridModel
from gui.setup.roles import ROLE_FIELD, Role, column_grid, holders, roles_of
from gui.tables.model import DISPLAY, EDIT, FOREGROUND, READ_ONLY, TOOLTIP, Index
from gui.widgets.builders import tooltip
from gui.widgets.look import look, tr
from gui.widgets.numbers import typed_form
from messages import Message, msg, plural
from tables.name_keys import folded
from tables.table import Column, Table

ROLE, SAMPLE = range(2)
_SAMPLE_VALUES, _SAMPLED_ROWS = 4, 200


def _shown(label: Message) -> tuple[str, Option]:
    return "", Option(None, Remark(), label, None, advanced=False, when=None, flag=False, resets=())


class ColumnsModel(GridModel):
    # The whole new settings, after an edit of a cell.
    edited = Signal(object)

    def __init__(self, settings_type: type, selected: Callable[[], list[int]], parent: QObject) -> None:
        self._grid, self.roles = column_grid(settings_type), roles_of(settings_type)
        own = map(_shown, (msg("Role"), msg("Sample values")))
        others = (each for each in self._grid.fields.items() if each[0] != ROLE_FIELD) if self._grid else ()
        super().__init__((*own, *others), selected, parent, names_rows=True)
        # The columns in view, which `rows` follows.
        self.names: list[str] = []
        self.roles_by_name: dict[str, list[Role]] = {}
        self.editable = True
        self._table: Table | None = None
        self._settings: Any = None
        self._used: Collection[str] = ()
        self._search = ""
        self._samples: dict[str, str] = {}

    def show_settings(self, settings: Any, table: Table | None, used: Collection[str]) -> None:
        if table is not self._table:
            self._samples = {}
        self._settings, self._table, self._used = settings, table, used
        self.roles_by_name = {}
        for role in self.roles:
            for name in holders(settings, role):
                self.roles_by_name.setdefault(name, []).append(role)
        self._list()

    def search(self, text: str) -> None:
        self._search = folded(text)
        self._list()

    def column(self, name: str) -> Column | None:
        """None for a column that the method computes, and in a shared copy."""
        return None if self._table is None else self._table.find(name)

    def _grid_rows(self) -> dict[str, Any]:
        grid = self._grid
        return (
            {getattr(row, grid.key): row for row in getattr(self._settings, grid.field) or ()} if grid else {}
        )

    def _list(self) -> None:
        rows = self._grid_rows()
        every = dict.fromkeys((*(self._table.names if self._table else ()), *self.roles_by_name, *rows))
        names = [name for name in every if not self._search or self._matches(name)]
        if names != self.names:
            self.names = names
            self.replace_rows([rows.get(name) for name in names])
        elif names:
            # The selection and the place in the list stay, so that the user can go on editing.
            self.rows = [rows.get(name) for name in names]
            self.dataChanged.emit(self.index(0, 0), self.index(len(names) - 1, len(self.fields) - 1))

    def _matches(self, name: str) -> bool:
        return self._search in folded(name) or self._search in folded(self._role_text(name))

    def _role_text(self, name: str) -> str:
        if roles := self.roles_by_name.get(name):
            return ", ".join(tr(role.label) for role in roles)
        return tr(msg("In a calculation") if name in self._used else msg("Not used"))

    def applies(self, row: int, field: int) -> bool:
        return field <= SAMPLE or super().applies(row, field)

    def is_idle(self, field: int) -> bool:
        return field > SAMPLE and super().is_idle(field)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        if orientation == Qt.Orientation.Horizontal:
            return super().headerData(section, orientation, role)
        return self.names[section] if role == DISPLAY else None

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        field, name = index.column(), self.names[index.row()]
        if field > SAMPLE:
            return super().data(index, role)
        if role == FOREGROUND:
            if field == SAMPLE or not (name in self.roles_by_name or name in self._used):
                return QColor(look().theme.quiet)
            return QColor(look().theme.accent) if field == ROLE else None
        if role not in (DISPLAY, TOOLTIP):
            return None
        if field == ROLE:
            return f"{self._role_text(name)} ▾" if role == DISPLAY else tooltip(self._role_text(name))
        column = self.column(name)
        if column is None:
            return None
        if name not in self._samples:
            self._samples[name] = _sample(column)
        if role == DISPLAY:
            return self._samples[name]
        empty = int((~column.present).sum()) - len(column.strays)
        count = plural("{count:,} empty cell", "{count:,} empty cells", count=max(empty, 0))
        return tooltip(f"{self._samples[name]}\n{tr(count)}")

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) if self.editable else READ_ONLY

    def setData(self, index: Index, value: Any, role: int = EDIT) -> bool:
        assert self._grid is not None
        before = self._grid_rows()
        super().setData(index, value, role)
        rows = before | {
            name: row for name, row in zip(self.names, self.rows, strict=True) if row is not None
        }
        if rows != before:
            self.edited.emit(changed(self._settings, self._grid.field, tuple(rows.values())))
        return True


def _sample(column: Column) -> str:
    rows = np.flatnonzero(column.present)[:_SAMPLED_ROWS]
    if column.text is None and column.low is None:
        numbers = list(dict.fromkeys(column.numbers[rows].tolist()))[:_SAMPLE_VALUES]
        # A long code keeps its digits.
        return "; ".join(typed_form(each if abs(each) >= 1e5 else float(f"{each:.5g}")) for each in numbers)
    codes = list(dict.fromkeys(column.labels.codes[rows].tolist()))[:_SAMPLE_VALUES]
    return "; ".join(" ".join(column.labels.names[code].split()) for code in codes)
