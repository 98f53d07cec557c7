"""Several files, and the steps between them and the answer."""

import zipfile

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from gui.shell.self_check import settle
from tables.steps import Filter, Join, MatchNames, NewName, Rename
from tables.table import CellEdit
from tests.gui.test_recovery import crash, recover

STUDENTS = 120
WORDS = {5: "отлично", 4: "хорошо", 3: "удовлетворительно"}


class Cohort:
    """Admissions and a gradebook. The last three who were admitted took no exam."""

    def __init__(self, user, year=2025, score="Entrance score"):
        random = np.random.default_rng(year)
        self.scores = random.integers(150, 300, STUDENTS)
        self.marks = np.clip(
            np.round(self.scores[:, None] / 75 + 1 + random.normal(0, 0.5, (STUDENTS, 4))), 3, 5
        )
        ids = year * 10_000 + random.permutation(5000)[:STUDENTS]
        self.ids, self.means = ids, self.marks.mean(axis=1)
        people = [[ids[i], ("Law", "Physics", "Arts")[i % 3], self.scores[i]] for i in range(STUDENTS)]
        exams = [
            [f"00{ids[i]}", f"Course {'ABCD'[j]}", j + 1, WORDS[self.marks[i, j]]]
            for i in range(STUDENTS - 3)
            for j in range(4)
        ]
        self.admissions = user.write([["Student ID", "Faculty", score], *people], f"admitted_{year}.csv")
        self.gradebook = user.write(
            [["Record book", "Course", "Credits", "Grade"], *exams], f"marks_{year}.csv"
        )
        self.files = [self.admissions, self.gradebook]


@pytest.fixture
def cohort(user):
    cohort = Cohort(user)
    user.tab("curve")
    user.drop(*cohort.files)
    return cohort


def add_step(user, title):
    next(each for each in user.data_page().step_menu.actions() if each.text().startswith(title)).trigger()
    settle()


def column(user, name):
    return user.session.state.table.column(name).numbers


def step_entry(page, start):
    return next(each for each in page.entries.values() if each.title.text().startswith(start))


def test_two_dropped_files_give_an_answer_with_no_choice(user, cohort):
    assert user.report.headline
    np.testing.assert_allclose(column(user, "Grade (mean)")[:-3], cohort.means[:-3])
    assert (user.messages, user.session.shows_data) == ([], False)


def test_the_page_lists_who_did_not_match_and_knows_each_cell(user, cohort):
    page = user.data_page()
    cells = page.view.cells
    assert page.view.viewport().height() >= 15 * page.view.rowHeight(0)
    assert "admitted_2025.csv!C3" in cells.data(cells.index(1, 2), Qt.ItemDataRole.ToolTipRole)
    step_entry(page, "Join").chosen.emit()
    page.tabs.setCurrentIndex(1)
    assert [cells.data(cells.index(row, 0)) for row in range(cells.rowCount())] == [
        *map(str, cohort.ids[-3:])
    ]
    page.copy.click()
    settle()
    assert QApplication.clipboard().text().splitlines()[1].startswith(f"{cohort.ids[-3]}\t")


def test_a_file_is_added_removed_and_brought_back(user):
    cohort = Cohort(user)
    user.open("curve", cohort.admissions)
    user.replies = ["Add to the data"]
    user.drop(cohort.gradebook)
    project = user.session.result.project
    user.data_page().entries["file", 0].tools["remove"].click()
    settle()
    assert len(user.session.state.table) == 4 * (STUDENTS - 3)
    user.menu("Undo")
    assert user.session.result.project == project


def test_an_added_indicator_joins_a_confirmed_index_and_is_confirmed_in_turn(user):
    random = np.random.default_rng(1)

    def file(*names):
        units = [f"{first}{second} land" for first in ("Ar", "Bel", "Cor", "Dun") for second in "aeiouy"]
        rows = (
            [unit, year, *random.uniform(10, 90, len(names)).round(1)]
            for unit in units
            for year in range(2018, 2024)
        )
        return user.write([["Region", "Year", *names], *rows], f"{names[0]}.csv")

    user.open("index", file("Income", "Life expectancy", "Literacy"))
    user.data_page()
    user.drop(file("Unemployment"))
    state = user.session.state
    assert state.project.settings.indicators == ("Income", "Life expectancy", "Literacy", "Unemployment")
    assert state.problem.code == "unconfirmed_directions"


def test_next_years_files_take_the_same_steps_and_a_renamed_column_is_asked_about(user, cohort):
    steps, following = user.session.state.project.steps, Cohort(user, 2026, "Entrance points")
    user.menu("Repeat on other files…", following.files[::-1])
    assert user.session.shows_data
    assert user.session.result is None
    user.choose("Entrance points")
    assert user.report.headline
    assert not user.session.shows_data
    assert user.session.state.project.steps[: len(steps)] == steps
    np.testing.assert_equal(column(user, "Entrance score"), following.scores)


def test_a_model_scores_a_file_whose_column_is_picked_by_hand(user, cohort, in_dialog):
    following = Cohort(user, 2026, "Сумма")
    user.menu("Apply this model to new rows…", following.admissions)
    in_dialog(lambda dialog: dialog.columns.choose((0, "Сумма")))
    user.choose("Another column")
    assert user.session.result.applied
    np.testing.assert_equal(column(user, "Entrance score"), following.scores)


def test_one_file_is_replaced(user, cohort):
    rows = [line.split(",") for line in cohort.admissions.read_text().splitlines()]
    user._path = user.write([rows[0], *([*row[:2], int(row[2]) + 1] for row in rows[1:])], "corrected.csv")
    user.data_page().entries["file", 0].tools["replace"].click()
    settle()
    np.testing.assert_equal(user.session.result.table.column("Entrance score").numbers, cohort.scores + 1)


def test_a_formula_is_built_by_clicks_and_its_fault_is_shown_first(user, cohort, in_dialog):
    said = []

    def write(dialog):
        form = dialog.form
        form.name.setText("Double")
        form.columns.itemClicked.emit(form.columns.findItems("Entrance score", Qt.MatchFlag.MatchExactly)[0])
        form.formula.insertPlainText(" *")
        dialog.accept()
        settle()
        said.append((dialog.isVisible(), dialog.verdict.text()))
        form.formula.insertPlainText(" 2")

    in_dialog(write)
    add_step(user, "Compute")
    assert said == [(True, "The expression is unfinished: a value or a closing bracket is missing.")]
    np.testing.assert_equal(column(user, "Double"), 2 * cohort.scores)


def test_a_filter_on_courses_comes_before_the_roll_up(user, cohort, in_dialog):
    in_dialog(lambda dialog: dialog.form.formula.setPlainText('[Course] <> "Course A"'))
    add_step(user, "Keep only")
    np.testing.assert_allclose(column(user, "Grade (mean)")[:-3], cohort.marks[:-3, 1:].mean(axis=1))


def test_a_roll_up_is_changed_to_weigh_by_credits(user, cohort, in_dialog):
    in_dialog(lambda dialog: dialog.form.summaries[0].weight.choose("Credits"))
    step_entry(user.data_page(), "Make one row").tools["edit"].click()
    settle()
    expected = np.average(cohort.marks[:-3], axis=1, weights=[1, 2, 3, 4])
    np.testing.assert_allclose(column(user, "Grade (mean)")[:-3], expected)


def test_the_set_up_follows_a_renamed_column(user, cohort, in_dialog):
    user.set("reliability", 0.9)
    in_dialog(lambda dialog: dialog.form.names.cells.item(2, 1).setText("Score"))
    add_step(user, "Rename")
    settings = user.session.result.project.settings
    assert (settings.input, settings.reliability) == ("Score", 0.9)


def test_answers_and_typed_over_cells_follow_a_rename_and_its_undoing(user):
    user.example("index")
    session, steps = user.session, user.session.state.project.steps
    name = session.state.project.settings.indicators[0]
    session.edit_cell(CellEdit(0, name, 30.0))
    settle()
    session.ask("current_prices", (name,))
    settle()
    codes = [notice.code for notice in user.report.notices]
    for act, now in (
        (lambda: session.change_steps((*steps, Rename((NewName(name, "Pay"),)))), "Pay"),
        (lambda: session.change_steps(steps), name),
        (session.undo, "Pay"),
        (session.undo, name),
    ):
        act()
        settle()
        project = session.result.project
        assert (project.question.current_prices, project.edits) == ((now,), (CellEdit(0, now, 30.0),))
        assert {notice.code for notice in user.report.notices} - {"step"} == set(codes) - {"step"}


def test_words_are_recoded_and_a_column_is_split_by_hand(user, in_dialog):
    rows = [[("never", "often", "?!")[i % 3], f"{i}/{i + 7}"] for i in range(30)]
    user.open("screen", user.write([["Smokes", "Pair"], *rows]))

    def recode(dialog):
        dialog.form.column.choose("Smokes")
        cells = dialog.form.words.cells
        for row in range(3):
            cells.item(row, 1).setText({"never": "0", "often": "2,5", "?!": "-"}[cells.item(row).text()])

    in_dialog(recode)
    add_step(user, "Turn words")
    in_dialog(lambda dialog: dialog.form.column.choose("Pair"))
    add_step(user, "Split")
    np.testing.assert_equal(column(user, "Smokes")[:3], [0, 2.5, np.nan])
    np.testing.assert_equal(column(user, "Pair (2)"), np.arange(30) + 7)


def test_files_that_only_number_their_rows_wait_for_a_chosen_key(user, in_dialog):
    first = user.write([["No", "Score"], *([i, 150 + i * 7 % 90] for i in range(1, 61))], "a.csv")
    second = user.write([["N", "GPA"], *([i, 3 + i % 9 / 5] for i in range(1, 61))], "b.csv")
    user.tab("curve")
    user.drop(first, second)
    assert (user.session.shows_data, user.session.state.table) == (True, None)
    in_dialog(lambda dialog: (dialog.form.keys[0][0].choose("No"), dialog.form.keys[1][0].choose("N")))
    user.choose("Choose the key myself")
    assert user.session.state.project.steps == (Join((0, 1), ("No",), ("N",)),)
    assert len(user.session.state.table) == 60


def test_a_stray_word_takes_one_click(user):
    rows = user.example_rows("audit")
    at = rows[0].index("Teaching")
    rows[5][at] = "see note"
    user.open("audit", user.write(rows))
    if user.session.result is not None:
        user.data_page()
    user.choose("Count them as missing")
    assert user.session.result is not None
    assert np.isnan(column(user, "Teaching")[4])


def test_likely_names_are_accepted_in_a_table(user, in_dialog):
    header, *rows = user.example_rows("audit")
    at = next(index for index, cell in enumerate(rows[0]) if isinstance(cell, str) and len(cell) > 8)
    files = []
    for year, name in (
        (2024, "Saint Brendan Polytechnic University"),
        (2025, "Saint Brendon Polytechnic University"),
    ):
        # Far from its earlier place, or its values would prove the pair.
        rows[3][at], rows[60][at] = (name, rows[60][at]) if year == 2024 else (rows[60][at], name)
        files.append(user.write([header, *rows], f"league_{year}.csv"))
    user.tab("audit")
    user.drop(*files)
    in_dialog(lambda dialog: dialog.model.item(0).setCheckState(Qt.CheckState.Checked))
    user.checks_page()
    user.choose("Review the pairs")
    state = user.session.state
    assert isinstance(state.project.steps[0], MatchNames)
    assert sum("Saint Brend" in name for name in state.table.column(header[at]).labels.names) == 1


def test_a_file_that_cannot_be_read_is_named_and_can_be_removed(user):
    cohort = Cohort(user)
    user.tab("curve")
    user.drop(cohort.admissions, user.write([["Only a title"]], "empty.csv"), cohort.gradebook)
    assert user.session.shows_data
    assert "empty.csv" in str(user.session.state.problem)
    user.data_page().entries["file", 1].tools["remove"].click()
    settle()
    assert len(user.session.result.table) == STUDENTS


def test_steps_are_saved_and_come_back_after_a_crash(user, cohort):
    user.session.change_steps((*user.session.state.project.steps, Filter("[Entrance score] > 160")))
    settle()
    project = user.session.result.project
    crash(user)
    recover(user)
    assert user.session.result.project == project
    user.menu("Save everything", user.folder / "saved.xlsx")
    user.menu("Open…", user.folder / "saved.xlsx")
    assert step_entry(user.data_page(), "Keep the rows where")
    user.menu("Reload")
    step_entry(user.data_page(), "Keep the rows where").tools["remove"].click()
    settle()
    assert len(user.session.result.table) == STUDENTS


def test_no_export_replaces_a_source_and_a_shared_one_names_none(user, cohort):
    exports, before = user.commands.exports, [path.read_bytes() for path in cohort.files]
    user.tab("audit")
    exports.write_grid((), cohort.gradebook)
    user.tab("curve")
    for path in cohort.files:
        exports.write_workbook(path, "shared")
    exports.write_workbook(user.folder / "shared.xlsx", "shared")
    settle()
    assert ([path.read_bytes() for path in cohort.files], len(user.messages)) == (before, 3)
    with zipfile.ZipFile(user.folder / "shared.xlsx") as book:
        text = b"".join(map(book.read, book.namelist())).decode(errors="ignore")
    assert not [each for each in ("admitted_", "marks_", *map(str, cohort.ids)) if each in text]
