"""The grid in which a scheme is edited, and the preview of a sheet."""

import pytest
import xlsxwriter
from PySide6.QtCore import QItemSelectionModel, Qt
from PySide6.QtWidgets import QApplication

from gui.dialogs.base import Dialog
from gui.forms.base import Editor
from gui.shell.self_check import settle


def in_dialog(monkeypatch, act):
    """Do `act` in the next dialog that opens, and accept it."""

    def run(dialog):
        dialog.show()
        settle()
        act(dialog)
        settle()
        dialog.accept()
        return dialog.result()

    monkeypatch.setattr(Dialog, "exec", run)


def field_column(dialog, name):
    return [field for field, _ in dialog.model.fields].index(name)


def test_one_edit_changes_every_selected_row_and_accepting_confirms(user, monkeypatch, qtbot):
    user.open("screen", user.write(user.example_rows("screen")), confirm=False)
    scheme = user.session.state.project.settings.scheme
    items = [index for index, row in enumerate(scheme) if row.group][:3]

    def regroup(dialog):
        cell = dialog.model.index(items[0], field_column(dialog, "group"))
        dialog.view.setCurrentIndex(cell)
        for row in items:
            flags = QItemSelectionModel.SelectionFlag.Select | QItemSelectionModel.SelectionFlag.Rows
            dialog.view.selectionModel().select(dialog.model.index(row, 0), flags)
        qtbot.mouseClick(
            dialog.view.viewport(), Qt.MouseButton.LeftButton, pos=dialog.view.visualRect(cell).center()
        )
        qtbot.waitUntil(lambda: dialog.view.findChild(Editor) is not None)
        line = dialog.view.findChild(Editor).line
        line.selectAll()
        qtbot.keyClicks(line, "Mine")
        qtbot.keyClick(line, Qt.Key.Key_Return)

    in_dialog(monkeypatch, regroup)
    user.commands.edit_grid("scheme")
    settle()
    changed = user.session.result.project.settings.scheme
    assert [index for index, row in enumerate(changed) if row.group == "Mine"] == items


def test_a_scheme_goes_to_excel_and_comes_back(user, monkeypatch):
    user.example("screen")
    seen = []

    def save_spoil_and_load(dialog):
        seen.append([(row.column, row.role, row.group, row.order) for row in dialog.model.rows])
        dialog.save_to(user.folder / "scheme.xlsx")
        settle()
        dialog.view.selectAll()
        dialog.model.setData(dialog.model.index(0, field_column(dialog, "role")), "ignore")
        dialog.load_from(user.folder / "scheme.xlsx")
        settle()
        seen.append([(row.column, row.role, row.group, row.order) for row in dialog.model.rows])

    in_dialog(monkeypatch, save_spoil_and_load)
    user.commands.edit_grid("scheme")
    assert seen[0] == seen[1]


def test_the_preview_marks_rows_and_a_click_brings_a_total_back(user, monkeypatch):
    header, *rows = user.example_rows("curve")
    total = ["Итого", *[None if isinstance(cell, str) else 200 for cell in rows[0][1:]]]
    user.open("curve", user.write([["First session"], [], header, *rows, total]))
    assert len(user.session.state.table) == len(rows)

    def bring_back(dialog):
        last = len(rows) + 3
        assert [dialog.model.preview.role(row) for row in (0, 2, 3, last)] == [
            "skipped",
            "header",
            "data",
            "total",
        ]
        assert dialog.left_out.count() >= 2
        dialog.model.setData(
            dialog.model.index(last, 0), Qt.CheckState.Checked, Qt.ItemDataRole.CheckStateRole
        )

    in_dialog(monkeypatch, bring_back)
    user.menu("Preview…")
    assert len(user.session.state.table) == len(rows) + 1


def test_another_sheet_with_other_columns_is_guessed_afresh(user):
    header, *rows = user.example_rows("curve")
    with xlsxwriter.Workbook(user.folder / "two.xlsx") as book:
        for name, table in (("A", [header, *rows]), ("B", [[f"{each} 2" for each in header], *rows[:200]])):
            sheet = book.add_worksheet(name)
            for number, cells in enumerate(table):
                sheet.write_row(number, 0, cells)
    user.open("curve", user.folder / "two.xlsx")
    user.setup_page().source.sheets.activated.emit(1)
    settle()
    assert len(user.report.table("rows")) == 200
    assert user.session.result.project.settings.input == "Entrance score 2"


def test_escape_does_not_throw_away_an_edited_grid_unasked(user, monkeypatch):
    user.example("audit")
    still_open = []

    def edit_and_escape(dialog):
        dialog.model.setData(dialog.model.index(0, 1), 30.0)
        user.replies = ["Go on editing"]
        dialog.reject()
        still_open.append(dialog.isVisible())

    in_dialog(monkeypatch, edit_and_escape)
    user.commands.edit_grid("stated_weights")
    assert still_open == [True]
    assert user.session.state.project.settings.stated_weights[0].weight == 30


@pytest.mark.parametrize(("last_key", "kept"), [(Qt.Key.Key_Return, 25), (Qt.Key.Key_Escape, 30)])
def test_typing_over_a_cell_keeps_every_digit_and_escape_none(user, monkeypatch, qtbot, last_key, kept):
    user.example("audit")

    def type_over(dialog):
        dialog.activateWindow()
        dialog.model.setData(dialog.model.index(0, 1), 30.0)
        dialog.view.setCurrentIndex(dialog.model.index(0, 1))
        dialog.view.setFocus()
        qtbot.waitUntil(dialog.view.hasFocus)
        for key in (Qt.Key.Key_2, Qt.Key.Key_5, last_key):
            qtbot.keyClick(QApplication.focusWidget(), key)

    in_dialog(monkeypatch, type_over)
    user.commands.edit_grid("stated_weights")
    assert user.session.state.project.settings.stated_weights[0].weight == kept


def test_a_file_still_opening_does_not_replace_the_table_under_a_dialog(user, monkeypatch):
    user.example("curve")
    user.menu("Save everything", user.folder / "saved.xlsx")
    source = user.session.state.source
    user.commands.open(user.folder / "saved.xlsx")
    in_dialog(monkeypatch, lambda dialog: dialog.correct("last_row", 301))
    user.commands.data.preview()
    settle()
    assert user.session.state.source is source
    assert len(user.report.table("rows")) == 300


def test_an_unset_pass_mark_says_so(user):
    user.example("curve")
    user.session.ask("pass_mark", None)
    settle()
    line = user.show("controls", "pass_mark").field.line
    assert (line.text(), line.placeholderText()) == ("", "Not set")
