"""The answer in words: the headline, the first findings, and every warning."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame, QLabel, QMenu

from gui.look import tr
from gui.widgets import button, clear, column, label, row
from messages import msg, plural
from reports.report import Report

_FINDINGS_SHOWN = 2
_WARNINGS_SHOWN = 2


class AnswerCard(QFrame):
    def __init__(self, export_menu: QMenu, show_details: Callable[[], None]) -> None:
        super().__init__()
        self.setObjectName("card")
        self.headline = label("", "headline", selectable=True)
        self._lines = column(spacing=2)
        self.export = button(msg("Export"), style="menu")
        self.export.setMenu(export_menu)
        self.more = button("", show_details, "link")
        layout = row(
            column(self.headline, self._lines, spacing=3),
            column(self.export, None, self.more, spacing=2),
            spacing=14,
            margins=(14, 9, 10, 8),
        )
        layout.setStretch(0, 1)
        self.setLayout(layout)

    def show_report(self, report: Report) -> None:
        self.headline.setText(tr(report.headline))
        clear(self._lines)
        warnings = [notice for notice in report.notices if notice.severity == "warning"]
        lines: list[QLabel] = [label(text, selectable=True) for text in report.findings[:_FINDINGS_SHOWN]]
        lines += [
            label(f"⚠ {tr(each.text)}", "warning", selectable=True) for each in warnings[:_WARNINGS_SHOWN]
        ]
        if (hidden := len(warnings) - _WARNINGS_SHOWN) > 0:
            text = plural(
                "{count} more warning is under Details.",
                "{count} more warnings are under Details.",
                count=hidden,
            )
            lines.append(label(text, "warning"))
        for line in lines:
            self._lines.addWidget(line)
        notes = len(report.notices)
        self.more.setText(
            tr(plural("{count} note", "{count} notes", count=notes) if notes else msg("Details"))
        )
