"""The dialog in which a grid, such as a questionnaire's scheme, is checked, edited and confirmed."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QWidget

from analyses.options import Grid, OneColumn, Words, changed, check_options, options_of
from gui.dialogs.base import Dialog, choose_target, choose_workbook
from gui.forms.base import Context
from gui.forms.grid_editor import GridEditor
from gui.forms.grid_model import GridModel
from gui.session.worker import Runner
from gui.widgets.builders import ask, button, column, frame, label, row
from gui.widgets.chart_view import ChartView
from gui.widgets.look import look, scaled
from messages import Notice, Problem, msg
from projects.grid_files import read_grid
from projects.project import Project
from reports.charts import Chart
from tables.name_keys import name_key
from tables.table import Table


class GridDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        table: Table,
        project: Project,
        name: str,
        write: Callable[[tuple[Any, ...], Path], None],
    ) -> None:
        settings = project.settings
        option = dict(options_of(settings))[name]
        assert isinstance(option.kind, Grid)
        super().__init__(parent, option.label, (1120, 640))
        self._table, self._settings, self._name, self._grid = table, settings, name, option.kind
        self._write, self._preview = write, project.analysis.previews.get(name)
        self._files, self._previewer = Runner(self), Runner(self)
        self._files.failed.connect(self._show_problem)
        self._previewer.failed.connect(self._explain_no_preview)
        self.view = GridEditor(option.label, self._context)
        fields = options_of(self._grid.row)
        self.model = GridModel(fields, self.view.selected_rows, self, names_rows=not self._grid.growable)
        self.model.replace_rows(getattr(settings, name) or ())
        self.view.show_model(self.model)
        self._fit_columns()
        self.view.selectionModel().currentRowChanged.connect(self._draw_preview)
        self.model.dataChanged.connect(self._draw_preview)
        self._chart, self._caption = ChartView(), label("", "quiet")
        plot = row(self._chart, self._chart.scroll_bar, spacing=0)
        preview = frame(column(plot, self._caption, margins=(6, 6, 6, 6)), "card")
        splitter = QSplitter(Qt.Orientation.Vertical)
        splitter.addWidget(frame(column(self.view, margins=(3, 3, 3, 3)), "card"))
        splitter.addWidget(preview)
        splitter.setSizes([360, 200])
        preview.setVisible(self._preview is not None)

        hint = msg("Select several rows, then change one cell, to change them all.")
        growing = [button(msg("Add a row"), self.add_row), button(msg("Remove"), self.remove_rows)]
        tools = [button(msg("Save to Excel…"), self._save), button(msg("Load from Excel…"), self._load)]
        accept = msg("Confirm") if self._grid.confirms else msg("OK")
        footer = self.footer(accept, *(growing if self._grid.growable else ()), *tools)
        layout = column(label(option.help or ""), label(hint, "quiet"), splitter, footer, margins=(12,) * 4)
        layout.setStretch(2, 1)
        self.setLayout(layout)
        self.view.setCurrentIndex(self.model.index(0, 0))

    def _fit_columns(self) -> None:
        self.view.fit_columns(widest=220, narrowest=84)
        # Names of questions often differ only at their end, so they get the room that is left.
        named = [
            at for at, (_, each) in enumerate(self.model.fields) if isinstance(each.kind, OneColumn | Words)
        ]
        spare = self.width() - scaled(60) - self.view.horizontalHeader().length()
        for at in named if spare > 0 else ():
            self.view.setColumnWidth(at, self.view.columnWidth(at) + spare // len(named))

    @property
    def settings(self) -> Any:
        """The settings with the grid as it stands, confirmed."""
        settings, rows = self._settings, tuple(self.model.rows)
        if rows != getattr(settings, self._name):
            settings = changed(settings, self._name, rows)
        return replace(settings, **{self._grid.confirms: True}) if self._grid.confirms else settings

    def _context(self) -> Context:
        """Rows that the user adds stand alone, so a cell offers what suits its own row."""
        settings, current = self.settings, self.view.currentIndex().row()
        if self._grid.growable and current >= 0:
            settings = replace(settings, **{self._name: (self.model.rows[current],)})
        return Context(self._table, settings)

    def add_row(self) -> None:
        self.model.replace_rows([*self.model.rows, self._grid.row()])
        self.view.setCurrentIndex(self.model.index(len(self.model.rows) - 1, 0))

    def remove_rows(self) -> None:
        gone = set(self.view.selected_rows())
        self.model.replace_rows([each for index, each in enumerate(self.model.rows) if index not in gone])

    def _draw_preview(self) -> None:
        current, preview = self.view.currentIndex().row(), self._preview
        if preview is not None and 0 <= current < len(self.model.rows):
            work = partial(preview, self._table, self.settings, self.model.rows[current])
            self._previewer.start(lambda _: work(), self._show_preview)

    def _show_preview(self, chart: Chart | None) -> None:
        self._chart.setVisible(chart is not None)
        if chart is not None:
            self._chart.show_chart(chart)
        else:
            self._chart.scroll_bar.hide()
        caption = msg("This row has nothing to draw.") if chart is None else chart.caption or ""
        self._caption.setText(look().language(caption))

    def _explain_no_preview(self, problem: Problem) -> None:
        self._chart.hide()
        self._chart.scroll_bar.hide()
        self._caption.setText(look().language(problem.text))

    def _show_problem(self, problem: Problem) -> None:
        ask(self, problem.text)

    def _save(self) -> None:
        if (path := choose_target(self, f"{self.windowTitle()}.xlsx")) is not None:
            self.save_to(path)

    def save_to(self, path: Path) -> None:
        self._write(tuple(self.model.rows), path)

    def _load(self) -> None:
        if (path := choose_workbook(self)) is not None:
            self.load_from(path)

    def load_from(self, path: Path) -> None:
        row_type = self._grid.row
        self._files.start(lambda _: read_grid(path, row_type), self._take_rows)

    def _take_rows(self, loaded_grid: tuple[tuple[Any, ...], tuple[Notice, ...]]) -> None:
        rows, notices = loaded_grid
        if not self._grid.growable:
            # Columns that the file does not mention stay in the grid, where they can still be chosen.
            key = self.model.fields[0][0]
            loaded = {name_key(getattr(each, key)) for each in rows}
            rows = (*rows, *(each for each in self.model.rows if name_key(getattr(each, key)) not in loaded))
        self.model.replace_rows(rows)
        self._fit_columns()
        for notice in notices:
            ask(self, notice.text)

    def accept(self) -> None:
        # A cell that is still being typed in counts.
        self.view.setFocus()
        try:
            check_options(self.settings)
        except Problem as problem:
            self._show_problem(problem)
        else:
            super().accept()

    def reject(self) -> None:
        edited = tuple(self.model.rows) != (getattr(self._settings, self._name) or ())
        question = msg("Your changes to this table will be lost.")
        if not edited or ask(self, question, msg("Discard"), msg("Go on editing"), default=1) == 0:
            super().reject()
