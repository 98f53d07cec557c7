"""Stands in for the pages while there is no answer, and says why and what to do."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QPushButton, QWidget

from analyses.analysis import NeedsAnswer, NeedsConfirmation
from gui.actions.commands import Commands
from gui.dialogs.questions import AnswerButtons
from gui.pages.question_card import reply_buttons
from gui.session.place import DATA, SET_UP
from gui.session.session import Session
from gui.session.state import State
from gui.widgets.builders import button, clear, column, frame, label, row, scrolling
from gui.widgets.look import look, tr
from messages import Message, Text, msg

if TYPE_CHECKING:
    from tables.propose import DataQuestion

Offer = tuple[Message, Callable[[], object]]


class StatusPage(QWidget):
    def __init__(self, session: Session, commands: Commands) -> None:
        super().__init__()
        self._session, self._commands = session, commands
        self.title, self.text = label("", "headline"), label("", "lead", selectable=True)
        self.buttons: list[QPushButton] = []
        self._answers, self._offers = column(), row()
        content = column(
            self.title,
            self.text,
            self._answers,
            row(self._offers, None),
            None,
            spacing=12,
            margins=(28, 24, 28, 20),
        )
        self.setLayout(column(frame(column(scrolling(content)), "card")))

    def say_working(self) -> None:
        self._say(msg("Working…"), offers=[(msg("Cancel"), self._session.fitter.cancel)])

    def explain(self, state: State) -> None:
        problem, session, commands = state.problem, self._session, self._commands
        set_up: Offer = (msg("Open Set-up"), partial(session.turn_to, SET_UP))
        if problem is None:
            text = msg("The work was stopped before it gave an answer. Your set-up is kept.")
            self._say(msg("Stopped"), text, [(msg("Run again"), session.resume)])
        elif isinstance(problem, NeedsAnswer):
            self._say(msg("Merilo needs your answer"), look().language.unabridged(problem.text))
            self._answers.addWidget(AnswerButtons(problem.answers, session.take_answer, session.can_take))
            if problem.code == "columns_needed" and state.proposal is not None:
                text = msg("None of these: compute it, for example as their sum…")
                compute = partial(self._compute_sum, tuple(tr(answer.label) for answer in problem.answers))
                self._answers.addWidget(frame(row(button(text, compute, "link"), None)))
        elif isinstance(problem, NeedsConfirmation):
            self._say(msg("Check which way is better"), problem.text, [set_up])
        elif (question := _about_words(state)) is not None:
            self._say(msg("Merilo needs your answer"), question.text)
            self._answers.addWidget(reply_buttons(question, state, commands.data))
        else:
            offers = [set_up] if state.table is not None else []
            offers += [(msg("Preview…"), commands.data.preview)] if len(state.files) == 1 else []
            offers += [(msg("Files and steps"), partial(session.turn_to, DATA))] if state.files else []
            offers += [(msg("Undo"), session.undo)] if session.can_undo else []
            self._say(msg("No answer yet"), problem.text, offers)

    def _compute_sum(self, names: tuple[str, ...]) -> None:
        from gui.data.step_forms.formulas import sum_form

        self._commands.data.add_step(sum_form(names))

    def _say(self, title: Message, text: Text = "", offers: Sequence[Offer] = ()) -> None:
        self.title.setText(tr(title))
        self.text.setText(tr(text))
        clear(self._answers)
        clear(self._offers)
        self.buttons = [
            button(name, act, "" if index else "primary") for index, (name, act) in enumerate(offers)
        ]
        for each in self.buttons:
            self._offers.addWidget(each)


def _about_words(state: State) -> DataQuestion | None:
    """The question that settles the words among numbers at which the analysis stopped."""
    from projects.dataset import question_about

    return question_about(state.problem, state.proposal) if state.problem and state.proposal else None
