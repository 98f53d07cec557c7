"""A tab that has data: the list of its pages, and the one in view. No other page is drawn."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import QTimer
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QMenu, QStackedWidget, QWidget

from gui.actions.commands import Commands
from gui.pages.banner import Banner
from gui.pages.checks_page import ChecksPage
from gui.pages.page_list import Line, PageList
from gui.pages.report_page import ReportPage
from gui.pages.status_page import StatusPage
from gui.session.checks import Checks, checks_of
from gui.session.place import ANSWER, CHECKS, DATA, SET_UP
from gui.session.session import Session
from gui.session.state import State
from gui.widgets.builders import column, row
from gui.widgets.paint_delay import PaintDelay
from messages import msg, plural
from reports.report import Report

if TYPE_CHECKING:
    from gui.pages.data_page import DataPage
    from gui.setup.page import SetupPage

# An answer that comes sooner than this replaces the last one with no flicker in between.
_PATIENCE_MILLISECONDS = 300
W = TypeVar("W", bound=QWidget)


class Workspace(QWidget):
    def __init__(self, session: Session, commands: Commands, export_menu: QMenu) -> None:
        super().__init__()
        self._session, self._commands = session, commands
        # The latest one. Its pages stay in the list while the next is computed.
        self.report: Report | None = None
        self._checks = Checks()
        self.pages = PageList()
        self.pages.chosen.connect(session.turn_to)
        self.banner = Banner(session, commands)
        self._stack = QStackedWidget()
        self.status = self._added(StatusPage(session, commands))
        self.answer = self._added(ReportPage(session, commands, export_menu))
        self.charts, self.tables = self.answer.charts, self.answer.tables
        self.data_page: DataPage | None = None
        self.setup_page: SetupPage | None = None
        self.checks_page: ChecksPage | None = None
        self._paint_delay = PaintDelay(self._stack)
        self._patience = QTimer(self, singleShot=True, interval=_PATIENCE_MILLISECONDS)
        self._patience.timeout.connect(self._say_working)
        session.replaced.connect(self._forget_data)
        for keys, step in (("Ctrl+PgDown", 1), ("Ctrl+PgUp", -1)):
            QShortcut(QKeySequence(keys), self).activated.connect(partial(self.pages.step, step))
        right = column(self.banner, self._stack, spacing=0)
        right.setStretch(1, 1)
        self.setLayout(row(self.pages, right, spacing=0))

    @property
    def shows_answer(self) -> bool:
        return self._stack.currentWidget() is self.answer

    @property
    def place(self) -> tuple[str | None, str | None]:
        """The chart and the table on show."""
        return self.charts.tabs.current, self.tables.tabs.current

    def return_to(self, place: tuple[str | None, str | None]) -> None:
        self.charts.tabs.choose(place[0])
        self.tables.tabs.choose(place[1])

    def show_state(self, state: State) -> None:
        working = state.result is None and self._session.fitter.busy
        if not working:
            self.report = state.result.report if state.result else None
            self._checks = checks_of(state)
        lines = _lines(state, self.report, self._checks)
        page = self._session.page if any(line.page == self._session.page for line in lines) else lines[2].page
        self.pages.offer(lines, page)
        self.answer.footer.export.setEnabled(state.result is not None)
        self.banner.show_state(state, page, self._checks)
        # Data and Set-up have margins of their own.
        self._stack.setContentsMargins(*((0, 0, 0, 0) if page in (DATA, SET_UP) else (10, 5, 10, 6)))
        if not working or page in (DATA, SET_UP):
            self._patience.stop()
            before = self._stack.currentWidget()
            self._show(page, state)
            if self._stack.currentWidget() not in (before, self.answer):
                self._paint_delay.begin()
        elif self._page_drawn() != page:
            self._say_working()
        elif not self._patience.isActive():
            self._patience.start()
        if page != DATA and self.data_page is not None:
            # Out of view, it would keep the steps' large tables.
            self._drop(self.data_page)
            self.data_page = None

    def _page_drawn(self) -> str | None:
        if self._stack.currentWidget() is self.checks_page:
            return CHECKS
        return self.answer.page.id if self.shows_answer and self.answer.page else None

    def _show(self, page: str, state: State) -> None:
        session, commands = self._session, self._commands
        if page == DATA:
            from gui.pages.data_page import DataPage

            self.data_page = self.data_page or self._added(DataPage(session, commands.data))
            self._stack.setCurrentWidget(self.data_page)
            self.data_page.show_state(state)
        elif page == SET_UP:
            from gui.setup.page import SetupPage

            self.setup_page = self.setup_page or self._added(SetupPage(session, commands))
            self._stack.setCurrentWidget(self.setup_page)
            self.setup_page.show_state(state)
        elif page == CHECKS:
            self.checks_page = self.checks_page or self._added(ChecksPage(session, commands))
            self._stack.setCurrentWidget(self.checks_page)
            self.checks_page.show_checks(self._checks, state)
        elif self.report is not None and self.report.pages:
            self._stack.setCurrentWidget(self.answer)
            self.answer.show_page(self.report.page(page), self.report, state)
        else:
            self._stack.setCurrentWidget(self.status)
            self.status.explain(state)

    def _added(self, page: W) -> W:
        self._stack.addWidget(page)
        return page

    def _drop(self, page: QWidget) -> None:
        self._stack.removeWidget(page)
        page.deleteLater()

    def _say_working(self) -> None:
        self._patience.stop()
        self.status.say_working()
        self._stack.setCurrentWidget(self.status)

    def _forget_data(self) -> None:
        self.report, self._checks = None, Checks()
        if self.shows_answer:
            self._stack.setCurrentWidget(self.status)
        if self.setup_page is not None and self._stack.currentWidget() is not self.setup_page:
            self._drop(self.setup_page)
            self.setup_page = None


def _lines(state: State, report: Report | None, checks: Checks) -> list[Line]:
    files = plural("{count} file", "{count} files", count=len(state.open_files or state.project.sources))
    answers = [
        Line(page.id, page.question, quiet=page.kind == "prompt", rule_above=index == 0)
        for index, page in enumerate(report.pages if report else ())
    ]
    stopped = state.problem is not None
    return [
        Line(DATA, msg("Data"), files, warns=state.waits_for_data),
        Line(SET_UP, msg("Set-up")),
        *(answers or [Line(ANSWER, msg("Answer"), "⚠" if stopped else "", warns=stopped, rule_above=True)]),
        Line(CHECKS, msg("Checks"), f"⚠ {checks.count}" if checks.count else "", warns=True, rule_above=True),
    ]
