"""The Checks page: every open question, warning and note, each with its fix or "This is right"."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QPushButton, QWidget

from gui.actions.commands import Commands
from gui.dialogs.questions import AnswerButtons
from gui.pages.question_card import QuestionCard, is_on_proved_names
from gui.session.checks import Check, Checks
from gui.session.session import Session
from gui.session.state import State
from gui.tables.panel import TablePanel
from gui.widgets.builders import button, clear, column, frame, label, row, scrolling
from gui.widgets.look import look, scaled, tr
from messages import Message, Notice, msg, plural
from reports.report import ResultTable


class ChecksPage(QWidget):
    def __init__(self, session: Session, commands: Commands) -> None:
        super().__init__()
        self._session, self._commands = session, commands
        self._shown: tuple[object, ...] = ()
        self.sentence = label("", "headline")
        self._hint = label("", "quiet")
        # "This is right" for each open check, and "Reopen" for each settled one.
        self.settle_buttons: list[QPushButton] = []
        self.reopen_buttons: list[QPushButton] = []
        self._open, self._settled, self._notes = column(), column(), column(spacing=5)
        self.fold = button("", style="link")
        self.fold.setCheckable(True)
        folded = frame(self._settled)
        folded.hide()
        self.fold.toggled.connect(folded.setVisible)
        self.tables = TablePanel(commands.copier)
        self.tables.widen.hide()
        self.tables.setFixedHeight(scaled(420))
        head = column(self.sentence, self._hint, spacing=2, margins=(4, 0, 0, 0))
        content = column(
            head, self._open, row(self.fold, None), folded, self._notes, self.tables, None, spacing=8
        )
        self.setLayout(column(scrolling(content)))

    def show_checks(self, checks: Checks, state: State) -> None:
        shown = (checks, state.result.report if state.result else None, id(state.proposal))
        if shown == self._shown:
            return
        self._shown = shown
        self.sentence.setText(tr(_summary(checks, state)))
        hint = msg("Mend each one, or say that it is right. Documents print a warning until it is mended.")
        self._hint.setText(tr(hint))
        self._hint.setVisible(bool(checks.open or checks.settled))
        for layout in (self._open, self._settled, self._notes):
            clear(layout)
        self.settle_buttons, self.reopen_buttons = [], []
        for question in checks.questions:
            self._open.addWidget(QuestionCard(question, state, self._commands.data, "check"))
        for check in checks.open:
            self._open.addWidget(self._open_card(check))
        for check in checks.settled:
            reopen = button(msg("Reopen"), partial(self._session.settle, check.key, False))
            self.reopen_buttons.append(reopen)
            self._settled.addWidget(_card(_said(check.notices, "quiet"), reopen, "card"))
        self.fold.setText(tr(msg("Settled: {count}", count=len(checks.settled))) + " ▾")
        self.fold.setVisible(bool(checks.settled))
        for question in filter(is_on_proved_names, state.proposal.questions if state.proposal else ()):
            self._notes.addWidget(QuestionCard(question, state, self._commands.data, "card"))
        if checks.notes:
            notes = column(label(msg("Notes"), "section"), *_said(checks.notes), margins=(12, 2, 12, 10))
            self._notes.addWidget(frame(notes, "card"))
        tables = _on_no_page(state)
        self.tables.show_tables(tables)
        self.tables.setVisible(bool(tables))

    def _open_card(self, check: Check) -> QWidget:
        session, lines = self._session, _said(check.notices)
        if check.answers:
            lines.append(AnswerButtons(check.answers, session.take_answer, session.can_take))
        elif check.notices[0].code == "unanswered_question":
            lines.append(frame(row(button(msg("Read the files again"), self._commands.data.reload), None)))
        words = msg("Leave as it is") if check.answers else msg("This is right")
        self.settle_buttons.append(button(words, partial(session.settle, check.key, True)))
        return _card(lines, self.settle_buttons[-1], "check")


def _summary(checks: Checks, state: State) -> Message:
    if checks.count:
        return plural(
            "{count} thing to check before you rely on the answer.",
            "{count} things to check before you rely on the answer.",
            count=checks.count,
        )
    return msg("Nothing is left to check.") if state.result else msg("There is no answer to check yet.")


def _said(notices: Sequence[Notice], style: str = "") -> list[QWidget]:
    return [label(look().language.unabridged(each.text), style, selectable=True) for each in notices]


def _card(lines: Sequence[QWidget], action: QPushButton, style: str) -> QWidget:
    layout = row(column(*lines, spacing=5), column(action, None), spacing=16, margins=(12, 8, 8, 8))
    layout.setStretch(0, 1)
    return frame(layout, style)


def _on_no_page(state: State) -> tuple[ResultTable, ...]:
    """Such as the rows that a join could not match."""
    if state.result is None:
        return ()
    report = state.result.report
    placed = {table for page in report.pages for table in page.tables}
    return tuple(table for table in report.tables if table.id not in placed)
