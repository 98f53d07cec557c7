"""The dialog in which an index's blocks, weights and means are edited as a tree."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from analyses.index import structure_edits as edits
from analyses.index.grid_rows import Indicator
from analyses.index.model import Model
from analyses.index.prepare.block_rows import check_blocks
from analyses.index.settings import Settings, periods_in
from analyses.index.structure import why_fixed
from analyses.index.structure_edits import WHOLE, Member
from analyses.options import check_options
from gui.dialogs.base import Dialog, choose_table, choose_target
from gui.session.worker import Runner
from gui.setup.structure_tree import MEAN, NAME, StructureTree
from gui.widgets.builders import ask, button, column, frame, label, row, without_mnemonics
from gui.widgets.look import tr
from gui.widgets.numbers import parse_number
from messages import Notice, Problem, msg
from projects.grid_files import read_grid
from tables.table import Table


class StructureDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        table: Table,
        settings: Settings,
        model: Model | None,
        write: Callable[[tuple[Any, ...], Path], None],
    ) -> None:
        super().__init__(parent, msg("Blocks and weights"), (1000, 640))
        self._table, self._write = table, write
        self._periods = len(model.formula.periods) if model else periods_in(table, settings)
        self._first = self._settings = edits.as_tree(settings)
        self._files = Runner(self)
        self._files.failed.connect(self._show_problem)
        self.tree = StructureTree()
        # Queued, since each change rebuilds the tree, with the editor or the drag that asked for it.
        self.tree.entered.connect(self.enter, Qt.ConnectionType.QueuedConnection)
        self.tree.dropped.connect(self.move_to, Qt.ConnectionType.QueuedConnection)
        self.tree.itemSelectionChanged.connect(self._enable)
        self.move_menu = QMenu(self)
        self.move_menu.aboutToShow.connect(self._offer_blocks)
        self._mover = button(msg("Move to"), style="menu")
        self._mover.setMenu(self.move_menu)
        self._ungrouper = button(msg("Ungroup"), self.ungroup)
        tools = row(button(msg("New block"), self.group), self._mover, self._ungrouper, None)
        hint = msg(
            "Select rows and press “New block”, or drag them onto a block. Double-click a weight or a "
            "block’s name to change it. Weights count within their block, where an empty one is 1."
        )
        files = button(msg("Save to Excel…"), self._save), button(msg("Load from Excel…"), self._load)
        card = frame(column(self.tree, margins=(3, 3, 3, 3)), "card")
        layout = column(label(hint, "quiet"), tools, card, self.footer(msg("OK"), *files), margins=(12,) * 4)
        layout.setStretch(2, 1)
        self.setLayout(layout)
        self._show(self._settings)

    @property
    def settings(self) -> Settings:
        return edits.without_empty_blocks(self._settings)

    def _show(self, settings: Settings) -> None:
        self._settings, rows = settings, settings.preparation or ()
        fixed = settings.method == "fixed" or bool(
            rows and why_fixed(self._periods, rows, self.settings.blocks)
        )
        self.tree.show_settings(settings, edits.shares(settings, fixed=fixed))
        self._enable()

    def _enable(self) -> None:
        chosen = self.tree.chosen
        self._mover.setEnabled(bool(chosen))
        self._ungrouper.setEnabled(any(member.is_block for member in chosen))

    def group(self) -> None:
        names = (tr(msg("Block {number}", number=number)) for number in count(1))
        name = next(name for name in names if edits.is_free(self._table, self._settings, name))
        self._show(edits.grouped(self._settings, self.tree.chosen, name))
        item = self.tree.by_member[Member(name, True)]
        self.tree.setCurrentItem(item, NAME)
        self.tree.editItem(item, NAME)

    def ungroup(self) -> None:
        settings = self._settings
        for member in self.tree.chosen:
            settings = edits.ungrouped(settings, member.name) if member.is_block else settings
        self._show(settings)

    def move_to(self, block: str) -> None:
        moving = edits.movable(self._settings, self.tree.chosen, block)
        self._show(edits.edited(self._settings, moving, parent=block))

    def _offer_blocks(self) -> None:
        self.move_menu.clear()
        for member in (member for member in self.tree.by_member if member.is_block):
            action = self.move_menu.addAction(without_mnemonics(member.name or tr(msg("The top level"))))
            action.setEnabled(bool(edits.movable(self._settings, self.tree.chosen, member.name)))
            action.triggered.connect(partial(self._move_from_menu, member.name))

    def _move_from_menu(self, block: str, *_: object) -> None:
        self.move_to(block)

    def enter(self, member: Member, field: int, text: str) -> None:
        """A weight goes to all the selected rows, if its own is among them."""
        member, settings, chosen = Member(*member), self._settings, self.tree.chosen
        try:
            if field == NAME:
                settings = edits.renamed(self._table, settings, member.name, text)
            elif field == MEAN and member == WHOLE:
                settings = replace(settings, mean="geometric" if text == "geometric" else "arithmetic")
            elif field == MEAN:
                settings = edits.edited(settings, [member], mean=text)
            else:
                settings = edits.edited(
                    settings, chosen if member in chosen else [member], weight=_weight(text)
                )
            check_options(settings)
        except Problem as problem:
            self._show_problem(problem)
        else:
            self._show(settings)

    def _save(self) -> None:
        if (path := choose_target(self, f"{self.windowTitle()}.xlsx")) is not None:
            self.save_to(path)

    def save_to(self, path: Path) -> None:
        self._write(edits.sheet_rows(self._table, self._settings, tr(msg("Index"))), path)

    def _load(self) -> None:
        if (path := choose_table(self)) is not None:
            self.load_from(path)

    def load_from(self, path: Path) -> None:
        self._files.start(partial(_read, path, self._table, self._settings), self._take)

    def _take(self, loaded: tuple[Settings, tuple[Notice, ...]]) -> None:
        self._show(loaded[0])
        for notice in loaded[1]:
            ask(self, notice.text)

    def _show_problem(self, problem: Problem) -> None:
        ask(self, problem.text)

    def accept(self) -> None:
        # A cell that is still being typed in counts.
        self.tree.setFocus()
        QApplication.sendPostedEvents(None, QEvent.Type.MetaCall)
        try:
            check_blocks(self.settings.preparation or (), self.settings.blocks)
        except Problem as problem:
            self._show_problem(problem)
        else:
            super().accept()

    def reject(self) -> None:
        question = msg("Your changes to this table will be lost.")
        if (
            self._settings == self._first
            or ask(self, question, msg("Discard"), msg("Go on editing"), default=1) == 0
        ):
            super().reject()


def _weight(text: str) -> float | None:
    if text and (weight := parse_number(text.strip().removesuffix("%"))) is not None:
        return weight
    if text:
        raise Problem("bad_option", msg("Type a number."))
    return None


def _read(path: Path, table: Table, settings: Settings, _: object) -> tuple[Settings, tuple[Notice, ...]]:
    rows, notices = read_grid(path, Indicator)
    return edits.from_sheet(table, settings, rows), notices
