"""A page's controls: most in a row that wraps, and sliders in a column beside the chart."""

from collections.abc import Sequence
from dataclasses import astuple
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QMenu, QPushButton, QWidget

from analyses.options import Grid, Option, Pick, Sliders, options_of
from gui.actions.commands import Commands
from gui.forms.base import Combo, Context, Editor
from gui.forms.choice_editors import PickEditor
from gui.forms.form import GridButton
from gui.forms.map_editors import PeriodPlayer
from gui.forms.number_editors import NumberEditor
from gui.forms.registry import EDITORS
from gui.session.session import Session
from gui.session.state import State
from gui.session.usual_unit import unit_of
from gui.widgets.builders import button, column, frame, label, row, scrolling, tooltip, without_mnemonics
from gui.widgets.flow import Flow
from gui.widgets.look import scaled, tr
from messages import msg, plural
from reports.charts import Areas
from reports.report import Answer, Page, Report

_SLIDERS_WIDTH, _WIDEST_NAME = 232, 560
_NAMES_MEASURED = 2000


class _SeveralEditor(Editor):
    """Picks several names on one line: a field adds one, and a menu lists and removes them."""

    def __init__(self, option: Option) -> None:
        super().__init__(option)
        self._picked: tuple[str, ...] = ()
        self.adder = PickEditor(option)
        self.adder.edited.connect(self._add)
        self.menu = QMenu(self)
        self.chosen = button("", style="menu")
        self.chosen.setMenu(self.menu)
        self.lay_out(self.adder, row(self.adder, self.chosen, spacing=4))

    def display(self, value: tuple[str, ...] | None, context: Context) -> None:
        self.adder.display((), context)
        self.chosen.setVisible(bool(value))
        if (value or ()) == self._picked:
            return
        self._picked = value or ()
        self.chosen.setText(tr(plural("{count} chosen", "{count} chosen", count=len(self._picked))))
        self.chosen.setToolTip(tooltip("\n".join(self._picked)))
        self.menu.clear()
        entries = [(f"×  {name}", (name,)) for name in self._picked]
        for text, names in (*entries, (tr(msg("Remove all")), self._picked)):
            action = self.menu.addAction(without_mnemonics(text))
            # Queued, since removing a name refills this menu.
            action.triggered.connect(partial(self._remove, names), Qt.ConnectionType.QueuedConnection)

    def _add(self, names: tuple[str, ...]) -> None:
        self.edited.emit(tuple(dict.fromkeys([*self._picked, *names])))

    def _remove(self, names: tuple[str, ...]) -> None:
        self.edited.emit(tuple(name for name in self._picked if name not in names))


class Controls(Flow):
    """An editor is made when a page first needs it, and is kept, so that a drag or typing goes on."""

    def __init__(self, session: Session, commands: Commands) -> None:
        super().__init__(scaled(16), 4)
        self._session, self._commands = session, commands
        self.editors: dict[str, Editor] = {}
        self.buttons: list[QPushButton] = []
        # Whether there is more than the unit that is already chosen.
        self.offers_a_choice = False
        self._holders: dict[str, QWidget] = {}
        self._actions: tuple[Answer, ...] = ()
        self._slider_column = column(None, margins=(10, 6, 10, 6))
        self.sliders = frame(column(scrolling(self._slider_column), margins=(1, 3, 1, 3)), "card")
        self.sliders.setFixedWidth(scaled(_SLIDERS_WIDTH))

    def show_page(self, page: Page, report: Report, state: State) -> None:
        project = state.project
        declared = dict(options_of(project.question))
        unit = (project.analysis.unit_field,) if unit_of(project) else ()
        names = [
            name
            for name in dict.fromkeys([*unit, *page.controls])
            if name in report.domains and declared[name].applies(project.question)
        ]
        self.offers_a_choice = bool(page.actions or set(names) - set(unit))
        has_map = any(isinstance(each, Areas) for chart in page.charts for each in report.chart(chart).series)
        for name in names:
            kind = declared[name].kind
            played = has_map and isinstance(kind, Pick) and kind.ordered
            if name not in self.editors or played != isinstance(self.editors[name], PeriodPlayer):
                self._make(name, declared[name], played=played)
            value, context = getattr(project.question, name), Context(domain=report.domains[name])
            editor = self.editors[name]
            editor.display(value, context)
            if isinstance(editor, PickEditor):
                editor.line.setPlaceholderText(tr(report.in_force.get(name) or msg("Choose…")))
                editor.line.setToolTip(tooltip(value or ""))
            _widen_lists(editor, context.domain)
            _set_width(editor, value)
        beside = [name for name in self._holders if isinstance(declared[name].kind, Sliders)]
        for name in beside:
            self._holders[name].setVisible(name in names)
        self.sliders.setVisible(any(name in names for name in beside))
        self._offer(page.actions)
        elsewhere = {*beside, *map(self._grid_filled_by, page.actions)}
        items = [*(self._holders[name] for name in names if name not in elsewhere), *self.buttons]
        if items != self._items:
            self.show_only(items)
        self.setVisible(bool(items))

    def fields(self) -> list[QWidget]:
        """Those that take the keyboard, in reading order."""
        return [
            each
            for item in (*self._items, self.sliders)
            for each in (item, *item.findChildren(QWidget))
            if each.focusPolicy() & Qt.FocusPolicy.TabFocus
            and each.focusProxy() is None
            and each.window() is self.window()
        ]

    def _make(self, name: str, option: Option, *, played: bool) -> None:
        """Beside a map, a period is `played` on a slider, which takes the place of its list."""
        editor: Editor
        if name in self._holders:
            self._holders[name].hide()
            self._holders[name].deleteLater()
        if played:
            editor = PeriodPlayer(option)
        elif isinstance(option.kind, Grid):
            editor = GridButton(option)
            editor.requested.connect(partial(self._commands.edit_question_grid, name))
        else:
            several = isinstance(option.kind, Pick) and option.kind.many
            editor = _SeveralEditor(option) if several else EDITORS[type(option.kind)](option)
        editor.edited.connect(partial(self._session.ask, name))
        if isinstance(option.kind, Sliders):
            holder = frame(column(label(option.label, "strong"), editor, spacing=2))
            self._slider_column.insertWidget(self._slider_column.count() - 1, holder)
        else:
            holder = frame(row(*([] if editor.labels_itself else [label(option.label, "quiet")]), editor))
            holder.setMinimumHeight(scaled(26))
            for caption in holder.findChildren(QLabel):
                caption.setWordWrap(False)
                caption.setMinimumWidth(0)
        holder.setToolTip(editor.toolTip())
        holder.setFocusProxy(editor)
        self.editors[name], self._holders[name] = editor, holder

    def _offer(self, actions: tuple[Answer, ...]) -> None:
        if actions != self._actions:
            for old in self.buttons:
                old.deleteLater()
            self._actions = actions
            self.buttons = [button(each.label, partial(self._take, each)) for each in actions]
        for each, action in zip(self.buttons, actions, strict=True):
            each.setEnabled(self._session.can_take(action))

    def _take(self, action: Answer) -> None:
        if (grid := self._grid_filled_by(action)) is None:
            self._session.take_answer(action)
        else:
            self._commands.edit_question_grid(grid, action.changes[grid])

    def _grid_filled_by(self, action: Answer) -> str | None:
        """An action that only names a grid's rows opens its dialog, in place of the grid's own button."""
        assert self._session.state is not None
        for name, option in options_of(self._session.state.project.question):
            rows = action.changes.get(name)
            if isinstance(option.kind, Grid) and isinstance(rows, tuple) and len(action.changes) == 1:
                blank = astuple(option.kind.row())[1:] if option.kind.growable else None
                return name if rows and all(astuple(each)[1:] == blank for each in rows) else None
        return None


def _widen_lists(editor: Editor, names: object) -> None:
    """An empty field is narrow, and names that begin alike could not be told apart in a list of its width."""
    combo = editor.findChild(Combo)
    if combo is None or (completer := combo.completer()) is None or not isinstance(names, Sequence):
        return
    longest = max(names[:_NAMES_MEASURED], key=len, default="")
    width = min(combo.fontMetrics().horizontalAdvance(longest) + scaled(40), scaled(_WIDEST_NAME))
    for view in filter(None, (combo.view(), completer.popup())):
        view.setMinimumWidth(width)


def _set_width(editor: Editor, value: Any) -> None:
    """Wide enough for the chosen name or the longest choice."""
    if isinstance(editor, NumberEditor):
        field = editor.field
        field.slider.setFixedWidth(scaled(120))
        hint = field.line.fontMetrics().horizontalAdvance(field.line.placeholderText())
        field.line.setFixedWidth(max(hint + scaled(22), scaled(66)))
    elif (combo := editor.findChild(Combo)) is not None:
        texts: Sequence[str] = [combo.itemText(index) for index in range(min(combo.count(), 12))]
        if (line := combo.lineEdit()) is not None:
            texts = [value if isinstance(value, str) and value else line.placeholderText()]
        widest = max(map(combo.fontMetrics().horizontalAdvance, texts), default=0)
        combo.setFixedWidth(min(widest + scaled(72 if line else 40), scaled(_WIDEST_NAME)))
