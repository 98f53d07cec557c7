"""The main window: four tabs over one set of commands."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget

from analyses.catalog import METHODS
from gui.actions.commands import Commands
from gui.pages.method_tab import MethodTab
from gui.session.worker import Runner, stop_all_work
from gui.shell.appearance import Appearance
from gui.shell.menus import Menus
from gui.shell.recovery import Recovery
from gui.shell.status_bar import StatusBar
from gui.widgets.builders import column, frame, row
from gui.widgets.look import tr
from gui.widgets.tabs import IdTabs
from messages import msg
from reports.charts import Chart

if TYPE_CHECKING:
    from gui.pages.workspace import Workspace


class MainWindow(QMainWindow):
    def __init__(self, language: str | None = None) -> None:
        super().__init__()
        self.appearance = Appearance(self, language)
        self.commands = Commands(self, self._current_chart)
        self.recovery = Recovery(self, self.commands)
        self.method_tabs: dict[str, MethodTab] = {}
        # True from a request to close until the files in the queue are written.
        self._closing = False
        self._build()
        self.commands.exports.writes.changed.connect(self._close_if_written)
        self.commands.exports.failed.connect(self._stay_open)
        self.appearance.changed.connect(self._build)
        self.commands.switched.connect(self._show_current)
        for session in self.commands.sessions.values():
            session.changed.connect(self._show_title)
        self.setAcceptDrops(True)
        self.resize(QSize(1340, 860).boundedTo(self.screen().availableSize() - QSize(16, 40)))

    @property
    def workspace(self) -> Workspace | None:
        return self.method_tabs[self.commands.session.method.id].workspace

    def _build(self) -> None:
        """Make every widget afresh, in the look now in force. The sessions hold all that must last."""
        places = {key: tab.workspace.place for key, tab in self.method_tabs.items() if tab.workspace}
        self.menus = Menus(self, self.commands, self.appearance)
        self.setMenuBar(self.menus)
        self.status = StatusBar(self.commands, lambda: self._closing)
        self.setStatusBar(self.status)
        self.tabs = IdTabs(msg("Methods"))
        self.tabs.setObjectName("methods")
        self.tabs.offer({method.id: method.title for method in METHODS.values()})
        self._pages = QStackedWidget()
        for key, session in self.commands.sessions.items():
            tab = self.method_tabs[key] = MethodTab(
                session, self.commands, self.menus.export, page_list=self.appearance.shows_sidebar
            )
            self._pages.addWidget(tab)
            if key in places and tab.workspace is not None:
                tab.workspace.return_to(places[key])
        bar = frame(row(self.tabs, None, margins=(6, 0, 8, 0)), "methodBar")
        self.setCentralWidget(frame(column(bar, self._pages, spacing=0)))
        self._show_current()
        self.tabs.chosen.connect(self._tab_chosen)

    def _tab_chosen(self) -> None:
        self.commands.switch_to(self.tabs.current or "audit")

    def _show_current(self) -> None:
        key = self.commands.session.method.id
        self.tabs.choose(key)
        self._pages.setCurrentWidget(self.method_tabs[key])
        self._show_title()

    def _show_title(self) -> None:
        session = self.commands.session
        name = tr(session.method.title) if session.state is None else session.state.name
        self.setWindowTitle(f"{name}{' •' if session.unsaved else ''} — Merilo")

    def _current_chart(self) -> Chart | None:
        workspace = self.workspace
        return (
            workspace.charts.chart
            if workspace and workspace.shows_answer and self.commands.session.result
            else None
        )

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        dropped = event.mimeData()
        if any(url.isLocalFile() for url in dropped.urls()) or (dropped.hasText() and "\t" in dropped.text()):
            # Never a move: Excel would empty the cells that were dragged.
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self.commands.open_offered(event.mimeData())

    def _close_if_written(self) -> None:
        if self._closing and not self.commands.exports.writes.busy:
            self._closing = False
            QTimer.singleShot(0, self, self.close)

    def _stay_open(self) -> None:
        self._closing = False

    def closeEvent(self, event: QCloseEvent) -> None:
        self._closing = self.commands.exports.writes.busy
        if self._closing:
            self.status.refresh()
            event.ignore()
            return
        if not all(self.commands.may_discard(each, self.close) for each in self.commands.sessions.values()):
            event.ignore()
            return
        self.hide()
        for runner in self.findChildren(Runner):
            runner.cancel()
        self.recovery.close()
        stop_all_work()
        event.accept()
