"""The menu bar, which puts every command on the keyboard."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer, QUrl
from PySide6.QtGui import QAction, QActionGroup, QDesktopServices, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar, QWidget

from analyses.catalog import METHODS
from gui.actions.commands import Commands
from gui.actions.document_exports import DocumentExports
from gui.actions.row_exports import RowExports
from gui.dialogs.manual import show_manual
from gui.shell.appearance import Appearance
from gui.widgets.builders import ask, without_mnemonics
from gui.widgets.look import tr
from gui.widgets.preferences import data_folder, preferences
from messages import LANGUAGES, Text, msg
from resources import VERSION


class Menus(QMenuBar):
    def __init__(self, window: QWidget, commands: Commands, appearance: Appearance) -> None:
        super().__init__()
        self._window, self._commands = window, commands
        self._conditions: dict[QAction, Callable[[], object]] = {}
        self.export = QMenu(tr(msg("Export")), self)
        self._fill_export()
        self._fill_file(self.addMenu(tr(msg("&File"))))
        self._fill_edit(self.addMenu(tr(msg("&Edit"))))
        self._fill_view(self.addMenu(tr(msg("&View"))), appearance)
        self._fill_help(self.addMenu(tr(msg("&Help"))))
        commands.switched.connect(self._enable)
        for session in commands.sessions.values():
            session.changed.connect(self._enable)
        self._enable()

    def _add(
        self,
        menu: QMenu,
        text: Text,
        act: Callable[[], object],
        keys: str = "",
        when: Callable[[], object] | None = None,
    ) -> QAction:
        action = menu.addAction(without_mnemonics(tr(text)))
        action.setShortcuts(QKeySequence.listFromString(keys))
        # Put off, since a command may rebuild the very menu that it was chosen from.
        action.triggered.connect(lambda: QTimer.singleShot(0, self._window, act))
        if when is not None:
            self._conditions[action] = when
        return action

    def _can_write(self) -> bool:
        return self._commands.session.result is not None

    def _fill_file(self, menu: QMenu) -> None:
        commands = self._commands

        def can_apply() -> bool:
            result = commands.session.result
            return result is not None and result.project.analysis.apply is not None

        def can_add() -> bool:
            state = commands.session.state
            return state is not None and state.can_refit and bool(state.files or state.project.paths)

        def has_file() -> bool:
            state = commands.session.state
            return state is not None and bool(state.project.paths) and state.can_refit

        self._add(menu, msg("Open…"), commands.choose_and_open, "Ctrl+O")
        self._add(menu, msg("Add files…"), commands.data.add, "Ctrl+Shift+O", can_add)
        self.recent = menu.addMenu(tr(msg("Open recent")))
        self.recent.aboutToShow.connect(self._fill_recent)
        self.recent.triggered.connect(self._open_recent)
        self._add(menu, msg("Try the example"), commands.try_example, "Ctrl+T")
        self._add(menu, msg("Save the example’s files…"), commands.save_example_files)
        self._add(menu, msg("Save the example as a template…"), commands.save_template)
        menu.addSeparator()
        self._add(menu, msg("Reload"), commands.data.reload, "Ctrl+R", has_file)
        elsewhere = menu.addMenu(tr(msg("Use this table in another tab")))
        for method in METHODS.values():
            text = msg("For “{tab}”", tab=method.title)
            self._add(
                elsewhere, text, partial(commands.use_in, method.id), "", partial(self._can_move, method.id)
            )
        self._add(
            menu, msg("Repeat on other files…"), commands.data.repeat_on, "", lambda: commands.session.state
        )
        self._add(menu, msg("Apply this model to new rows…"), commands.data.apply_to, "", can_apply)
        menu.addSeparator()
        self._add(menu, msg("Save everything"), commands.exports.save, "Ctrl+S", self._can_write)
        self._add(menu, msg("Save everything as…"), commands.exports.save_as, "Ctrl+Shift+S", self._can_write)
        menu.addMenu(self.export)
        menu.addSeparator()
        self._add(
            menu, msg("Close the table"), commands.close_table, "Ctrl+W", lambda: commands.session.state
        )
        self._add(menu, msg("Exit"), self._window.close, "Ctrl+Q")

    def _can_move(self, method: str) -> bool:
        state = self._commands.session.state
        return state is not None and state.source is not None and state.project.method != method

    def _fill_export(self) -> None:
        menu, exports = self.export, self._commands.exports

        def has_people() -> bool:
            state = self._commands.session.state
            return self._can_write() and state is not None and state.table is not None

        documents = self.documents = DocumentExports(self._window, exports, lambda: self._commands.session)
        self._add(menu, msg("Title, logo and pages…"), documents.set_up, "Ctrl+Shift+D", self._can_write)
        menu.addSeparator()
        for text, suffix, keys in (
            (msg("Word report…"), ".docx", "Ctrl+Shift+W"),
            (msg("PowerPoint slides…"), ".pptx", "Ctrl+Shift+P"),
            (msg("PDF report…"), ".pdf", "Ctrl+P"),
        ):
            self._add(menu, text, partial(documents.export, suffix), keys, self._can_write)
        self._add(menu, msg("A document for each…"), documents.export_each, "", lambda: documents.has_units)
        menu.addSeparator()
        self.workbook = self._add(menu, "", exports.export_workbook, "Ctrl+E", self._can_write)
        rows = self.rows = RowExports(self._window, exports, lambda: self._commands.session)
        self._add(menu, msg("My own table with the results…"), rows.export_copy, "", lambda: rows.has_files)
        self.handouts = self._add(
            menu, msg("Lists for the faculties…"), rows.export_handouts, "", lambda: rows.has_handouts
        )
        self.named_list = self._add(menu, msg("List with names…"), exports.export_named_list, "", has_people)
        self.named_report = self._add(
            menu, msg("Word report with names…"), documents.export_named, "", has_people
        )
        menu.addSeparator()
        self._add(menu, msg("Copy the plot"), exports.copy_plot, "", self._can_write)
        self._add(menu, msg("Save the plot as PNG…"), exports.save_png, "", self._can_write)
        self._add(menu, msg("Save the plot as SVG…"), exports.save_svg, "", self._can_write)

    def _fill_edit(self, menu: QMenu) -> None:
        commands = self._commands

        def has_source() -> bool:
            state = commands.session.state
            return state is not None and state.source is not None and state.can_refit

        self._add(
            menu, msg("Undo"), lambda: commands.session.undo(), "Ctrl+Z", lambda: commands.session.can_undo
        )
        redo_keys = "Ctrl+Y; Ctrl+Shift+Z"
        self._add(
            menu, msg("Redo"), lambda: commands.session.redo(), redo_keys, lambda: commands.session.can_redo
        )
        menu.addSeparator()
        self._add(menu, msg("Paste a table"), commands.paste, "Ctrl+V")
        self._add(menu, msg("Preview…"), commands.data.preview, "Ctrl+I", has_source)

    def _fill_view(self, menu: QMenu, appearance: Appearance) -> None:
        for number, method in enumerate(METHODS.values(), start=1):
            self._add(menu, method.title, partial(self._commands.switch_to, method.id), f"Ctrl+{number}")
        self._add(
            menu, msg("Data or answer"), self._switch_page, "Ctrl+D", lambda: self._commands.session.state
        )
        menu.addSeparator()
        for text, keys, switch, on in (
            (msg("Presentation mode"), "F5", appearance.present, appearance.presenting),
            (msg("List of pages"), "F9", appearance.show_sidebar, appearance.shows_sidebar),
        ):
            action = self._add(menu, text, partial(switch, not on), keys)
            action.setCheckable(True)
            action.setChecked(on)
        system = msg("As in the system")
        themes = {"": system, "light": msg("Light"), "dark": msg("Dark")}
        self._add_choice(menu.addMenu(tr(msg("Theme"))), themes, appearance.theme, appearance.choose_theme)
        languages: dict[str, Text] = {"": system, **{code: each.name for code, each in LANGUAGES.items()}}
        # In both languages, so that it can be found from the wrong one.
        self._add_choice(
            menu.addMenu("Language / Язык"), languages, appearance.language, appearance.choose_language
        )

    def _switch_page(self) -> None:
        session = self._commands.session
        session.show_data(not session.shows_data)

    def _add_choice(
        self, menu: QMenu, names: Mapping[str, Text], current: str, choose: Callable[[str], None]
    ) -> None:
        group = QActionGroup(menu)
        for key, name in names.items():
            action = group.addAction(self._add(menu, name, partial(choose, key)))
            action.setCheckable(True)
            action.setChecked(key == current)

    def _fill_help(self, menu: QMenu) -> None:
        about = msg(
            "Merilo {version}\n\nRanking audits, grade curves, risk screening and composite indices from a "
            "spreadsheet. It works offline and sends nothing anywhere.",
            version=VERSION,
        )
        self._add(menu, msg("Manual"), self._show_manual, "F1")
        log_folder = QUrl.fromLocalFile(data_folder())
        self._add(menu, msg("Open the log’s folder"), lambda: QDesktopServices.openUrl(log_folder))
        self._add(menu, msg("About Merilo"), lambda: ask(self._window, about))

    def _show_manual(self) -> None:
        session = self._commands.session
        show_manual(self._window, "data" if session.shows_data else session.method.id)

    def _fill_recent(self) -> None:
        self.recent.clear()
        entries = [(method, path) for method, path in preferences().recent() if method in METHODS]
        for method, path in entries:
            text = without_mnemonics(f"{Path(path).name}\t{tr(METHODS[method].title)}")
            self.recent.addAction(text).setData([method, path])
        self.recent.addSeparator()
        self.recent.addAction(tr(msg("Clear the list"))).setEnabled(bool(entries))

    def _open_recent(self, action: QAction) -> None:
        if action.data():
            method, path = action.data()
            self._commands.open(Path(path), method=method)
        else:
            preferences().forget_recent()

    def _enable(self) -> None:
        for action, condition in self._conditions.items():
            action.setEnabled(bool(condition()))
        people = self._commands.exports.about_people
        self.workbook.setText(
            tr(msg("Workbook to share, without people…") if people else msg("Excel workbook…"))
        )
        for action in (self.handouts, self.named_list, self.named_report):
            action.setVisible(people)
