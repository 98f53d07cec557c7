"""Whole jobs on files as users have them, each with at most five choices. They skip without those files."""

from pathlib import Path

import numpy as np
import pytest
from PySide6.QtWidgets import QPushButton

from gui.shell.self_check import settle
from messages import LANGUAGES
from reports.values import cell_text

SHARED = Path(__file__).parents[3] / "shared"


def drop(user, method, *patterns):
    paths = [path for pattern in patterns for path in sorted(SHARED.glob(pattern))]
    if not paths:
        pytest.skip("There is no 'shared' folder beside the project")
    user.tab(method)
    user.drop(*paths)


def cells(user, table, column):
    [found] = (each for each in user.report.tables if each.id == table)
    return [cell_text(found.column(column), row, LANGUAGES["en"]) for row in range(len(found))]


def test_admissions_and_a_gradebook_give_the_faculties_effects(user, in_dialog):
    drop(user, "curve", "cases/curve/admissions.xlsx", "cases/curve/gradebook.xlsx")

    def total(dialog):
        assert dialog.form.step().expression == "[Maths] + [Russian] + [Profile subject]"

    in_dialog(total)
    next(
        each for each in user.workspace.status.findChildren(QPushButton) if "compute it" in each.text()
    ).click()
    settle()
    user.checks_page()
    user.choose("No grade")
    assert len(cells(user, "rows", "name")) == 1440
    [levels] = (each for each in user.report.tables if each.id == "levels")
    gaps = dict(zip(cells(user, "levels", "level"), levels.column("gap").values, strict=True))
    assert (gaps["Law"], gaps["Physics"]) == pytest.approx((0.3, -0.3), abs=0.13)
    user.data_page()
    user.drop(SHARED / "cases/curve/entrants2025_total.xlsx")
    assert len(cells(user, "by_risk", "name")) == 480


def test_a_form_and_lab_results_give_a_list_that_scores_next_years_form(user):
    drop(user, "screen", "cases/screen/google_ru_2026.csv", "cases/screen/lab_2026.xlsx")
    user.set("outcomes", ("САД, мм рт. ст.",))
    settle()
    user.choose("High values are the risk")
    user.confirm()
    sizes = {each.id: len(each) for each in user.report.tables}
    assert (sizes["rows"], sizes["invitations"] > 0) == (725, True)
    user.menu("Apply this model to new rows…", SHARED / "cases/screen/google_ru_2027.csv")
    sizes = {each.id: len(each) for each in user.report.tables}
    assert (sizes["rows"], sizes["invitations"] > 0, user.session.result.applied) == (625, True, True)


def test_five_regional_files_give_an_index_for_2018(user):
    drop(user, "index", "data/regions/*")
    user.confirm()
    periods, units = np.array(cells(user, "rows", "period")), np.array(cells(user, "rows", "unit"))
    placed = np.array([*map(str.isdigit, cells(user, "rows", "place"))])
    assert len(set(units[placed & (periods == "2018")])) >= 85


def test_five_years_of_a_ranking_give_one_audit(user):
    drop(user, "audit", "data/rankings/the_202[1-5].csv")
    assert len(user.session.result.reports()) == 5
    assert "drift" in " ".join(chart for page in user.report.pages for chart in page.charts)
