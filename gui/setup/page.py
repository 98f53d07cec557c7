"""The Set-up page: every column with its role, and the settings that name no column."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from PySide6.QtWidgets import QLineEdit, QWidget

from analyses.analysis import NeedsConfirmation
from analyses.options import Choice, Grid, options_of
from gui.actions.commands import Commands
from gui.dialogs.base import Dialog
from gui.forms.base import Context
from gui.forms.form import OptionForm, form_options
from gui.session.session import Session
from gui.session.state import State
from gui.setup.columns_view import ColumnsView
from gui.setup.roles import Role, column_grid, with_role
from gui.setup.source_bar import SourceBar
from gui.widgets.builders import button, column, frame, label, row, scrolling
from gui.widgets.look import look, scaled, tr
from messages import Message, msg
from tables.table import Table

# The table shows the whole proposal, so the request above it has only its first few lines.
_LEAD_LETTERS = 400


class SetupPage(QWidget):
    def __init__(self, session: Session, commands: Commands) -> None:
        super().__init__()
        self._session, self._commands = session, commands
        settings = session.method.load().settings
        self._shown: tuple[object, Table | None] = (None, None)
        self._instead: dict[str, tuple[str, Message]] | None = None
        self._proposal: tuple[Message, ...] = ()
        self.source = SourceBar(session, commands)
        self.view = ColumnsView(settings, self._context)
        self.view.role_chosen.connect(self.give_role)
        self.view.columns.edited.connect(session.change_settings)
        self.search = QLineEdit(placeholderText=tr(msg("Search names and roles")), clearButtonEnabled=True)
        self.search.setAccessibleName(self.search.placeholderText())
        self.search.setFixedWidth(scaled(230))
        self.search.textChanged.connect(self.view.columns.search)

        in_table = {role.field for role in self.view.columns.roles if role.grid_value is None}
        basic = form_options(settings, advanced=False)
        self.basic = OptionForm({name: basic[name] for name in basic if name not in in_table}, across=4)
        self._forms: list[OptionForm] = []
        self._connect(self.basic)
        self.advanced: OptionForm | None = None
        self._options_column = column()
        self._options = frame(self._options_column, "card")
        self._options.setFixedWidth(scaled(272))
        self._options.hide()
        self.method_options = button(msg("Method options"))
        self.method_options.setCheckable(True)
        self.method_options.toggled.connect(self._show_options)

        self._request = label("", "strong")
        self._lead = label(selectable=True)
        self.confirm = button(msg("Confirm"), commands.confirm, "primary")
        in_words = button(msg("In words…"), self._say_proposal, "link")
        banner = row(
            column(self._request, self._lead, spacing=2), in_words, self.confirm, margins=(12, 6, 8, 6)
        )
        banner.setStretch(0, 1)
        self._banner = frame(banner, "question")

        hint = label(msg("Click a role to change it. Select several rows to change them at once."), "quiet")
        tools = row(self.search, hint, self.method_options, spacing=12)
        tools.setStretch(1, 1)
        self.overruled = label("", "quiet")
        self._others = frame(column(self.basic, self.overruled, margins=(12, 8, 12, 10)), "card")
        body = row(frame(column(self.view, margins=(3, 3, 3, 3)), "card"), self._options, spacing=8)
        body.setStretch(0, 1)
        layout = column(self.source, self._banner, tools, body, self._others, spacing=8, margins=(8, 8, 8, 8))
        layout.setStretch(3, 1)
        self.setLayout(layout)

    def _connect(self, form: OptionForm) -> None:
        form.edited.connect(self._session.change_setting)
        form.grid_requested.connect(self.edit_grid)
        self._forms.append(form)

    def _show_options(self, shown: bool) -> None:
        """Few open them, so their form is made only then."""
        if self.advanced is None and (state := self._session.state) is not None:
            self.advanced = OptionForm(form_options(type(state.project.settings), advanced=True))
            self._connect(self.advanced)
            self._options_column.addWidget(scrolling(column(self.advanced, None, margins=(12, 10, 12, 10))))
            self._instead = None
            self.show_state(state)
        self._options.setVisible(shown)
        self._show_others()

    def _show_others(self) -> None:
        """While the list is to be confirmed it has their room, and they open with the method's options.

        A single line of them stays, since screening's rules are set before its scheme is confirmed.
        """
        wanted = self.method_options.isChecked() or not self._proposal or self.basic.takes_one_line
        self._others.setVisible(wanted and self.basic.shows_anything)

    def show_state(self, state: State) -> None:
        self.source.show_state(state)
        settings, table = state.project.settings, state.table
        editable = table is not None and state.can_refit
        self.view.columns.editable = editable
        for form in self._forms:
            form.setEnabled(editable)
        if self._shown[0] is not settings or self._shown[1] is not table:
            had_rows = any(self.view.columns.rows)
            self.view.columns.show_settings(
                settings, table, set(state.project.analysis.columns_used(settings))
            )
            if self._shown[1] is not table or had_rows != any(self.view.columns.rows):
                self.view.fit()
            self._shown, self._instead = (settings, table), None
        if (instead := _overruled(state)) != self._instead:
            self._instead = instead
            in_force = replace(settings, **{name: value for name, (value, _) in instead.items()})
            for form in self._forms:
                form.show_settings(in_force, table)
            self.overruled.setText(" ".join(tr(reason) for _, reason in instead.values()))
            self.overruled.setVisible(bool(instead))
        self._show_request(state)
        self._show_others()

    def _show_request(self, state: State) -> None:
        if isinstance(state.problem, NeedsConfirmation):
            self._proposal = state.problem.proposal
            self._request.setText(tr(state.problem.text))
            points = [tr(point) for point in self._proposal]
            shown = sum(length <= _LEAD_LETTERS for length in accumulate(map(len, points)))
            self._lead.setText(" ".join(points[: max(shown, 1)]))
        elif state.problem is not None or not self._awaits_confirmation(state):
            self._proposal = ()
        # It stays while an edit is worked out, so that the table does not jump under the pointer.
        self._banner.setVisible(bool(self._proposal))

    @staticmethod
    def _awaits_confirmation(state: State) -> bool:
        grid = column_grid(state.project.settings)
        return grid is not None and not getattr(state.project.settings, grid.confirms)

    def edit_grid(self, name: str) -> None:
        state, commands = self._session.state, self._commands
        assert state is not None
        kind = dict(options_of(state.project.settings))[name].kind
        if not (isinstance(kind, Grid) and kind.tree):
            commands.edit_grid(name)
        elif state.table is not None:
            from gui.setup.structure_dialog import StructureDialog

            model = state.result.model if state.result else None
            dialog = StructureDialog(
                self, state.table, state.project.settings, model, commands.exports.write_grid
            )
            if commands.data.run_over_this_table(dialog):
                self._session.change_settings(dialog.settings)
                self.view.fit()

    def give_role(self, names: Sequence[str], role: Role | None, keep_others: bool = False) -> None:
        assert self._session.state is not None
        settings = self._session.state.project.settings
        self._session.change_settings(with_role(settings, names, role, keep_others=keep_others))

    def _say_proposal(self) -> None:
        dialog = Dialog(self, msg("Set-up"), (720, 480))
        points = (label(look().language.unabridged(point), selectable=True) for point in self._proposal)
        dialog.setLayout(
            column(scrolling(column(*points, None)), dialog.footer(msg("Confirm")), margins=(12,) * 4)
        )
        if dialog.run():
            self.confirm.click()

    def _context(self) -> Context:
        return Context(self._shown[1], self._shown[0])


def _overruled(state: State) -> dict[str, tuple[str, Message]]:
    """By field, the choices that the fit makes in place of the user's, each with its reason."""
    settings, model = state.project.settings, state.result.model if state.result else None
    rules = (
        (name, each.kind.overruled) for name, each in options_of(settings) if isinstance(each.kind, Choice)
    )
    return {
        name: found
        for name, rule in rules
        if rule and state.table is not None and (found := rule(state.table, settings, model))
    }
