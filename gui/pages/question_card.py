"""A question about the data: its evidence, and a button for each answer."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QWidget

from gui.actions.data_commands import DataCommands
from gui.dialogs.questions import AnswerButtons
from gui.session.state import State
from gui.widgets.builders import column, label, tooltip
from gui.widgets.look import look, tr
from messages import Text, msg

if TYPE_CHECKING:
    from tables.propose import DataQuestion


@dataclass(frozen=True)
class _Reply:
    label: Text
    act: Callable[[], object]


class QuestionCard(QFrame):
    def __init__(self, question: DataQuestion, state: State, commands: DataCommands, style: str = "") -> None:
        super().__init__()
        self.setObjectName(style)
        self.question = question
        text = question.text
        if question.id == "labels":
            text = msg("Some columns have long names. Should they be shortened?")
        styles = {"required": "lead", "advised": "warning", "optional": ""}
        mark = "⚠ " if question.urgency == "advised" else ""
        caption = label(mark + tr(text), styles[question.urgency], selectable=True)
        whole = look().language.unabridged(question.text)
        caption.setToolTip("" if whole == tr(text) else tooltip(whole))
        if is_on_proved_names(question):
            review = _Reply(
                msg("Review the pairs…"), partial(_review_proved, self, question, state, commands)
            )
            answers = AnswerButtons([review], lambda reply: reply.act(), lambda _: True)
        else:
            answers = reply_buttons(question, state, commands)
        margins = (12, 8, 12, 8) if style else (0, 0, 0, 0)
        self.setLayout(column(caption, answers, spacing=5 if style else 2, margins=margins))


def is_on_proved_names(question: DataQuestion) -> bool:
    return bool(question.pairs) and question.urgency == "optional"


def _review_proved(parent: QWidget, question: DataQuestion, state: State, commands: DataCommands) -> None:
    """Pairs that stay ticked are not recorded, so they can be reviewed again."""
    from gui.data.name_matches import NameMatchesDialog
    from tables.steps import NamePair

    assert state.proposal is not None
    dialog = NameMatchesDialog(parent.window(), state.proposal, question)
    dialog.tick_all(Qt.CheckState.Checked)
    if commands.run_over_this_table(dialog):
        shown, ticked = {NamePair(pair.name, pair.same_as): pair for pair in question.pairs}, dialog.pairs
        if wrong := tuple(shown[pair] for pair in shown if pair not in ticked):
            corrected = (pair for pair in ticked if pair not in shown)
            commands.take(state, state.proposal.accepting(replace(question, pairs=wrong), corrected))


def reply_buttons(question: DataQuestion, state: State, commands: DataCommands) -> AnswerButtons:
    """The question's own choices, and those that open a dialog."""
    replies = [_Reply(each.label, partial(commands.take, state, each.steps)) for each in question.choices]
    if question.pairs:
        # Some likely pairs are wrong, so none is accepted unseen.
        replies = [_Reply(msg("Review the pairs…"), partial(commands.review_names, question)), replies[-1]]
    elif question.id.startswith("combine"):
        replies.append(_Reply(msg("Choose the key myself…"), commands.join))
    elif question.id.startswith("column:") and question.urgency == "required":
        replies.append(_Reply(msg("Another column…"), partial(commands.map_column, question)))
        if state.scorer is None and question.column in state.needs:
            replies.append(_Reply(msg("Set up again without it"), commands.set_up_again))
    return AnswerButtons(replies, lambda reply: reply.act(), lambda _: True)
