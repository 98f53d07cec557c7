"""From a form's export to a list, by the window's buttons."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtWidgets import QAbstractButton

from analyses.screen.settings.rules import RuleRow
from analyses.screen.settings.scheme import SchemeRow
from benchmarks.screen_forms import simulate_form
from gui.dialogs.questions import AnswerButtons
from gui.shell.self_check import settle
from gui.widgets.chart_view import ChartView
from messages import LANGUAGES


def test_the_outcome_and_its_risk_are_asked_before_anything_can_be_confirmed(user):
    made = simulate_form(200, resent=0)
    user.open("screen", user.write([list(made.columns), *zip(*made.columns.values(), strict=True)]))
    status = user.workspace.status
    for label in ("“Symptom score”", "High values"):
        user.commands.confirm()
        settle()
        assert user.session.result is None
        buttons = status.findChildren(AnswerButtons)[-1].buttons
        next(each for each in buttons if each.accessibleName().startswith(label)).click()
        settle()
    user.commands.confirm()
    settle()
    assert made.health[user.report.table("rows").column("invited").values.codes == 1].mean() < -0.7
    assert user.session.state.project.settings.outcomes == ("Symptom score",)


def year(user, name, first, *, strangers=0):
    """Undated forms of 150 people, of whom the first 10 think of harm, and the scores of the last 90."""
    random = np.random.default_rng(first)
    answers, numbers = random.integers(0, 5, (150, 4)), range(first, first + 150)
    harm = ["sometimes", "often"] + ["rarely"] * 8 + ["never"] * 140
    forms = [[f"S{number}", *row, word] for number, row, word in zip(numbers, answers, harm, strict=True)]
    scores = (10 + 3 * answers[:, 0] + 2 * answers[:, 1] + random.normal(size=150)).round(2)
    measured = [[row[0], score] for row, score in zip(forms, scores, strict=True)][60:]
    measured += [[f"S{number}", 20.5] for number in range(strangers)]
    return [
        user.write(
            [["Student ID", "Worry", "Noise", "Walks", "Friends", "Harm"], *forms], f"{name} forms.csv"
        ),
        user.write([["Student ID", "Score"], *measured], f"{name} clinic.csv"),
    ]


def up_to_confirming(user, paths):
    user.open("screen", paths)
    user.choose("“Score”")
    user.choose("High values")


def warnings(user):
    return [LANGUAGES["en"](each.text) for each in user.report.notices if each.severity == "warning"]


@pytest.mark.parametrize("role", ["item", "ignore"])
def test_a_rule_can_be_set_before_confirming_from_its_own_answers_in_order(user, in_dialog, role):
    up_to_confirming(user, year(user, "old", 1000))
    scheme = user.session.state.project.settings.scheme
    user.set("scheme", tuple(SchemeRow("Harm", role) if row.column == "Harm" else row for row in scheme))
    offered = []

    def add_rules(dialog):
        for row, column in enumerate(("Worry", "Harm")):
            dialog.add_row()
            dialog.model.setData(dialog.model.index(row, 0), column)
        cell = dialog.model.index(1, 1)
        dialog.view.setCurrentIndex(cell)
        dialog.view.edit(cell)
        combo = dialog.view.indexWidget(cell).combo
        offered.extend(map(combo.itemText, range(combo.count())))
        # With no parent, it would open as a window of its own.
        assert dialog.findChild(ChartView).scroll_bar.window() is dialog

    in_dialog(add_rules)
    page = user.setup_page()
    assert page.confirm.isVisible() and page.basic.editors["rules"].button.isVisible()
    page.basic.editors["rules"].button.click()
    assert offered == ["never", "rarely", "sometimes", "often"]


def test_measurements_with_no_form_are_warned_of_and_forms_with_no_measurements_are_not(user):
    up_to_confirming(user, year(user, "old", 1000, strangers=2))
    user.confirm()
    [warning] = (text for text in warnings(user) if "no match" in text)
    assert warning.startswith("2 rows of “old clinic.csv”")


def test_the_example_opens_with_no_warning(user):
    user.tab("screen")
    user.menu("Try the example")
    assert not warnings(user)


def test_the_faculties_lists_are_saved_only_after_a_warning_if_rules_fill_them(user):
    up_to_confirming(user, year(user, "old", 1000))
    user.confirm()
    user.set("rules", (RuleRow("Worry", "1", "higher"),))
    path = user.folder / "lists.xlsx"
    user.menu("Lists for the faculties…", path)
    assert "may guess" in user.messages.pop() and not path.exists()
    user.replies = ["Save the lists…"]
    user.menu("Lists for the faculties…", path)
    assert path.exists()


@pytest.mark.parametrize(("files", "learnt_from"), [(1, 90), (2, 180)])
def test_learning_from_both_of_two_undated_years_lists_only_the_new_people(user, files, learnt_from):
    up_to_confirming(user, year(user, "old", 1000))
    user.set("rules", (RuleRow("Harm", "rarely", "higher"),))
    user.confirm()
    user.menu("Apply this model to new rows…", year(user, "new", 2000)[:files])
    assert user.session.result.applied
    [learn] = (each for each in user.window.findChildren(QAbstractButton) if each.text() == "Learn from both")
    assert learn.isVisible()
    learn.click()
    settle()
    result = user.session.result
    assert not result.applied and result.model.evaluation.persons == learnt_from
    assert not [text for text in warnings(user) if "no match" in text or "lacks" in text]
    new = [f"S{number}" for number in range(2000, 2150 if files == 1 else 2060)]
    everyone = result.asked(replace(result.project.question, appointments=500)).report
    invited = everyone.table("invitations").column("name").values
    assert sorted(invited) == new and sorted(invited[:10]) == new[:10]
