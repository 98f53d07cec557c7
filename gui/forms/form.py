"""A form for some of the declared options of a settings class."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QWidget

from analyses.options import Grid, Option, options_of
from gui.forms.base import Context, Editor
from gui.forms.registry import EDITORS
from gui.widgets.builders import button, column, frame, label
from gui.widgets.look import tr
from messages import msg, plural
from tables.table import Table


class GridButton(Editor):
    """Stands for a grid, which is edited in a dialog of its own."""

    requested = Signal()

    def __init__(self, option: Option) -> None:
        super().__init__(option)
        self.button = button("")
        self.button.clicked.connect(self.requested)
        self.lay_out(self.button)

    def display(self, value: tuple[Any, ...] | None, context: Context) -> None:
        text = (
            plural("Edit {count:,} row…", "Edit {count:,} rows…", count=len(value)) if value else msg("Edit…")
        )
        assert isinstance(self.option.kind, Grid)
        self.button.setText(tr(msg("Edit the tree…") if self.option.kind.tree else text))


def form_options(owner: type, *, advanced: bool | None = None) -> dict[str, Option]:
    """The options that a form shows. A flag that a grid's dialog sets is not among them."""
    declared = dict(options_of(owner))
    set_by_grids = {each.kind.confirms for each in declared.values() if isinstance(each.kind, Grid)}
    return {
        name: each
        for name, each in declared.items()
        if name not in set_by_grids and advanced in (None, each.advanced)
    }


class OptionForm(QWidget):
    # A field's name and its new value.
    edited = Signal(str, object)
    grid_requested = Signal(str)

    def __init__(self, options: Mapping[str, Option], *, across: int = 1) -> None:
        super().__init__()
        self._across, self._cells = across, QGridLayout(self)
        self._cells.setContentsMargins(0, 0, 0, 0)
        self._cells.setHorizontalSpacing(14)
        self._cells.setVerticalSpacing(7)
        for position in range(across):
            self._cells.setColumnStretch(position, 1)
        self._placed: list[QWidget] = []
        self.editors: dict[str, Editor] = {}
        self._rows: dict[str, QWidget] = {}
        for name, option in options.items():
            editor = (
                GridButton(option) if isinstance(option.kind, Grid) else EDITORS[type(option.kind)](option)
            )
            if isinstance(editor, GridButton):
                editor.requested.connect(partial(self.grid_requested.emit, name))
            editor.edited.connect(partial(self.edited.emit, name))
            captions = [] if editor.labels_itself else [label(option.label, "quiet")]
            self.editors[name] = editor
            self._rows[name] = frame(column(*captions, editor, spacing=2))
            self._rows[name].setToolTip(editor.toolTip())
        self._place(list(self._rows.values()))

    def show_settings(self, settings: Any, table: Table | None) -> None:
        for name, editor in self.editors.items():
            shown = editor.option.applies(settings)
            if shown:
                editor.display(getattr(settings, name), Context(table, settings))
            self._rows[name].setVisible(shown)
        self._place([each for each in self._rows.values() if not each.isHidden()])

    @property
    def shows_anything(self) -> bool:
        return not all(each.isHidden() for each in self._rows.values())

    @property
    def takes_one_line(self) -> bool:
        return len(self._rows) <= self._across

    def _place(self, rows: list[QWidget]) -> None:
        """Hidden options leave no gaps."""
        if rows != self._placed:
            for each in self._placed:
                self._cells.removeWidget(each)
            for position, each in enumerate(rows):
                self._cells.addWidget(each, *divmod(position, self._across), Qt.AlignmentFlag.AlignBottom)
            self._placed = rows
