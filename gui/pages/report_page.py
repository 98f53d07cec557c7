"""One page of a report: its sentence, details and controls, over its chart and table."""

from functools import partial
from itertools import pairwise

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QApplication, QLabel, QMenu, QSizePolicy, QSplitter, QWidget

from analyses.options import Number, options_of
from gui.actions.commands import Commands
from gui.pages.chart_panel import ChartPanel
from gui.pages.controls import Controls
from gui.pages.page_footer import PageFooter
from gui.pages.welcome import method_picture
from gui.session.place import SET_UP
from gui.session.session import Session
from gui.session.state import State
from gui.tables.panel import TablePanel
from gui.widgets.builders import button, column, frame, label, restyle, row, scrolling
from gui.widgets.look import look, scaled, tr
from gui.widgets.paint_delay import PaintDelay
from messages import msg, plural
from reports.charts import Areas, RowLink
from reports.report import Page, Report
from reports.values import cell_text

_MOST_DETAILS, _LONG_SENTENCE = 3, 170
# What a table of 15 rows needs, with its tabs, header and note. Details beyond the first give way to it.
_TABLE_HEIGHT = 460
# Of the width: the least, the most, and the most for a list of long names.
_TABLE_SHARES = (0.38, 0.5, 0.6)
_LONG_NAME, _WRAPPED_NAMES_HEIGHT = 360, 70


class ReportPage(QWidget):
    def __init__(self, session: Session, commands: Commands, export_menu: QMenu) -> None:
        super().__init__()
        self._session = session
        self.page: Page | None = None
        self._report: Report | None = None
        self.sentence = label("", "headline", selectable=True)
        self._fields: list[QWidget] = []
        self.details: list[QLabel] = []
        self._detail_lines = column(spacing=1)
        self.more = button("", self._fit_details, "link")
        self.more.setCheckable(True)
        self.controls = Controls(session, commands)
        self.charts, self.tables = ChartPanel(commands), TablePanel(commands.copier)
        self.footer = PageFooter(session, export_menu)
        self._ways_on = frame(
            row(
                button(msg("Add files…"), commands.data.add),
                button(msg("Open Set-up"), partial(session.turn_to, SET_UP)),
                None,
            )
        )
        self._paint_delay = PaintDelay(self)
        self._lay_out()
        self.charts.view.picked.connect(self._select)
        self.charts.view.chosen.connect(self._focus_on)
        self.charts.view.dragged.connect(self._dragged_to)
        self.charts.table_wanted.connect(self.tables.tabs.choose)
        self.tables.selected.connect(self.charts.view.highlight)
        self.tables.chosen.connect(self._focus_on)
        self.tables.widen.toggled.connect(self._show_panels)
        self.tables.model.edited.connect(session.edit_cell, Qt.ConnectionType.QueuedConnection)
        self.tables.arranger.failed.connect(session.refused)
        session.replaced.connect(self.tables.forget_choices)

    def _lay_out(self) -> None:
        details = row(self._detail_lines, column(None, self.more), spacing=10)
        details.setStretch(0, 1)
        self._words = column(self.sentence, details, self.controls, self._ways_on)
        self._picture = method_picture(self._session.method)
        head = row(self._picture, column(None, self._words, None, spacing=0), spacing=24)
        head.setStretch(1, 1)
        self._head = frame(head)
        self._splitter = QSplitter(handleWidth=8, childrenCollapsible=False)
        for panel in (self.charts, self.tables):
            panel.setMinimumWidth(scaled(200))
            self._splitter.addWidget(panel)
        self._body = frame(row(self.controls.sliders, self._splitter, spacing=8))
        # It takes the room that is left. Only on a small screen does the page scroll.
        self._body.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._body.setMinimumHeight(scaled(300))
        # In a layout of its own, or its least height would not count and tall words would be cut short.
        content = column(self._head, column(self._body), spacing=6)
        content.setStretch(1, 1)
        self.setLayout(column(scrolling(content), self.footer, spacing=6))

    def show_page(self, page: Page, report: Report, state: State) -> None:
        self.controls.show_page(page, report, state)
        self._keep_tab_order()
        # Where there is nothing to choose, the page waits for data.
        self._ways_on.setVisible(page.kind == "prompt" and not self.controls.offers_a_choice)
        self.footer.show_page(page, report, state.project.document)
        if page is self.page and report is self._report:
            return
        turned = self.page is None or page.id != self.page.id
        self.page, self._report = page, report
        if turned:
            self.more.setChecked(False)
        self._show_words(page)
        self.tables.show_tables(tuple(map(report.table, page.tables)), turned=turned)
        self.charts.offer(page, report, turned=turned)
        self._show_panels()
        self._fit_details()
        if turned:
            self._share_width()
        # A chart that is resized after it is drawn has to be arranged and painted twice.
        QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        self.charts.draw()
        self._paint_delay.begin()

    @property
    def _has_long_names(self) -> bool:
        return self.tables.view.usual_name > scaled(_LONG_NAME)

    def _share_width(self) -> None:
        """The table takes what its columns need, within limits that leave the chart readable."""
        room = self.width() - (0 if self.controls.sliders.isHidden() else self.controls.sliders.width())
        least, usual, most = (round(share * room) for share in _TABLE_SHARES)
        table = max(self.tables.view.wanted_width + scaled(24), least)
        table = min(table, most if self._has_long_names else usual)
        self._splitter.setSizes([room - table, table])

    def _keep_tab_order(self) -> None:
        """Controls are made when first needed, and would otherwise come after everything else."""
        fields = self.controls.fields()
        if fields != self._fields:
            self._fields = fields
            for before, after in pairwise([self.more, *fields]):
                QWidget.setTabOrder(before, after)

    def _show_words(self, page: Page) -> None:
        invites = page.kind == "prompt"
        restyle(self._head, "invitation" if invites else "")
        self._head.setContentsMargins(*((24, 14, 24, 16) if invites else (4, 0, 0, 0)))
        self._picture.setVisible(invites and not (page.charts or page.tables))
        self._words.setSpacing(10 if invites else 4)
        restyle(self.sentence, "longHeadline" if len(tr(page.sentence)) > _LONG_SENTENCE else "headline")
        self.sentence.setText(tr(page.sentence))
        while len(self.details) < len(page.details):
            self.details.append(label(selectable=True))
            self._detail_lines.addWidget(self.details[-1])

    def _show_panels(self) -> None:
        has_chart, has_table = bool(self.charts.tabs.ids), bool(self.tables.tabs.ids)
        self.tables.widen.setVisible(has_chart)
        self.charts.setVisible(has_chart and not (has_table and self.tables.widen.isChecked()))
        self.tables.setVisible(has_table)

    def _fit_details(self) -> None:
        if self.page is None:
            return
        texts, opened = self.page.details, self.more.isChecked()
        language = look().language.unabridged if opened else look().language
        for line, text in zip(self.details, texts, strict=False):
            line.setText(language(text))
        alone = self.page.kind == "prompt" or not (self.page.charts or self.page.tables)
        shown = len(texts) if opened or alone else self._details_that_fit(len(texts))
        for index, line in enumerate(self.details):
            line.setVisible(index < shown)
        hidden = plural("{count} more", "{count} more", count=len(texts) - shown)
        self.more.setText(tr(msg("Fewer") if opened else hidden))
        self.more.setVisible(opened or shown < len(texts))

    def _details_that_fit(self, count: int) -> int:
        width = self.width() - 4
        room = self.height() - scaled(_TABLE_HEIGHT) - self.footer.sizeHint().height() - 20
        room -= scaled(_WRAPPED_NAMES_HEIGHT) if self._has_long_names else 0
        room -= self.sentence.heightForWidth(width) + self.controls.heightForWidth(width)
        for index, line in enumerate(self.details[: min(count, _MOST_DETAILS)]):
            room -= line.heightForWidth(width - scaled(70)) + 1
            if index and room < 0:
                return index
        return min(count, _MOST_DETAILS)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_details()
        self._share_width()

    def _dragged_to(self, field: str, value: float) -> None:
        if self._session.state is not None:
            kind = dict(options_of(self._session.state.project.question))[field].kind
            assert isinstance(kind, Number)
            value = min(max(value, kind.low), kind.high)
            self._session.ask(field, round(value) if kind.whole else value)

    def _select(self, link: RowLink) -> None:
        """A point whose row is in another page's table brings that table here."""
        assert self.page is not None and self._report is not None
        if link.table not in self.tables.tabs.ids:
            self.tables.show_tables(tuple(map(self._report.table, (*self.page.tables, link.table))))
            self._show_panels()
        self.tables.select(link)
        if (chart := self.charts.chart) and any(isinstance(each, Areas) for each in chart.series):
            self._focus_on(link)

    def _focus_on(self, link: RowLink) -> None:
        """A double click on a row or on its point in a chart, or a click on a map."""
        state, tables = self._session.state, self._report.tables if self._report else ()
        table = next((each for each in tables if each.id == link.table), None)
        if state is None or table is None or table.focus is None:
            return
        field, column_id = table.focus
        if name := cell_text(table.column(column_id), int(link.rows[0]), look().language):
            before = getattr(state.project.question, field)
            several = isinstance(before, tuple)
            self._session.ask(field, tuple(dict.fromkeys([*before, name])) if several else name)
            if field != state.project.analysis.unit_field:
                self._turn_to_page_with(field)

    def _turn_to_page_with(self, field: str) -> None:
        """Otherwise a choice that only another page shows, such as a person, would seem to do nothing."""
        pages = [page.id for page in self._report.pages if field in page.controls] if self._report else []
        if pages and self.page is not None and self.page.id not in pages:
            self._session.turn_to(pages[0])
