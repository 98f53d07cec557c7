import zipfile

import numpy as np
import pytest

from analyses.applying import applied
from analyses.saving import load_result, save_result
from analyses.screen.presenting import present
from analyses.screen.scoring import apply
from analyses.screen.settings import Question
from analyses.screen.sharing import without_people
from messages import LANGUAGES, Problem
from sheets.source import open_source

say = LANGUAGES["en"]


def test_questionnaires_alone_get_the_same_scores_in_any_order_and_company(survey, table_of):
    model = survey.fit().model
    new = table_of({name.upper(): survey.columns[name][9::-1] for name in ("luck", "smoking", "sport")})
    report = present(apply(model, new), Question())
    assert report.table("rows").column("predicted").values == pytest.approx(model.people.predicted[9::-1])
    assert report.figure("r2") == model.evaluation.cascade.r2


def test_next_years_file_is_checked(survey):
    model = survey.fit().model
    survey.columns["smoking"] = [answer + 50 for answer in survey.columns["smoking"]]
    survey.columns["luck"] = [None] * 200
    scored = apply(model, survey.table())
    assert {"other_units", "unanswered_questions"} <= {notice.code for notice in scored.table_notices}
    assert scored.people.unusual.all()
    del survey.columns["sport"]
    with pytest.raises(Problem) as raised:
        apply(model, survey.table())
    assert "sport" in say(raised.value.text)


@pytest.mark.parametrize("form", ["project", "shared"])
def test_a_saved_model_gives_the_same_predictions(example, tmp_path, shown, form):
    save_result(example, tmp_path / "result.xlsx", say, form)
    loaded = load_result(open_source(tmp_path / "result.xlsx"))
    assert say(loaded.report.headline) == say(example.report.headline)
    if form == "project":
        assert shown(loaded.report) == shown(example.report)
    again = applied(loaded, example.table).report.table("rows")
    for name in ("predicted", "low", "high", "risk"):
        expected = example.report.table("rows").column(name).values
        assert again.column(name).values == pytest.approx(expected, abs=1e-10)


def test_a_shared_workbook_holds_nothing_about_a_person(survey, tmp_path):
    survey.columns["town"] = ["Upper", "Lower"] * 99 + ["Hermitage"] * 2
    survey.columns["sport"][5] = "ask my coach"
    survey.columns["luck"][0], survey.columns["mark"][0] = 5.4321, 98.7654
    survey.change("town", scale="categories")
    result = survey.fit().asked(Question(person="Person 007", faculty="Tiny"))
    save_result(result, tmp_path / "shared.xlsx", say, "shared")
    with zipfile.ZipFile(tmp_path / "shared.xlsx") as book:
        text = "".join(book.read(part).decode(errors="ignore") for part in book.namelist())
    assert "North" in text
    for secret in ("Person 0", "Person 1", "Tiny", "Hermitage", "coach", "5.4321", "98.7654"):
        assert secret not in text


def test_small_faculties_cannot_be_recovered_by_subtraction(survey, shown):
    result = survey.fit()
    _, model = without_people(result.project.settings, result.model)
    report = present(model, Question(person="Person 007", faculty="Tiny"))
    assert list(report.table("faculties").column("people").values) == [100, 100, 200]
    assert np.diff(model.totals.invited).min() >= 5
    assert not any(table.personal for table in report.tables)
    assert not any(series.personal for chart in report.charts for series in chart.series)
    assert "Tiny" not in shown(report) and "Person 007" not in shown(report)


def test_a_handful_of_people_leaves_no_totals(survey, table_of, shown):
    result = survey.fit()
    few = apply(result.model, table_of({name: cells[:3] for name, cells in survey.columns.items()}))
    _, model = without_people(result.project.settings, few)
    assert model.totals is None
    assert "ready to score" in shown(present(model, Question()))


def test_all_that_names_a_person_is_marked_personal(example):
    report = example.asked(Question(person="Student 014")).report
    assert {table.id for table in report.tables if table.personal} == {"invitations", "rows", "person"}
    for series in (series for chart in report.charts for series in chart.series):
        assert series.personal or not any("Student" in say(name) for name in getattr(series, "names", ()))


def test_a_shared_report_on_a_faculty_leads_with_that_faculty(example):
    _, model = without_people(example.project.settings, example.model)
    report = present(model, Question(faculty="Music"))
    assert say(report.headline).startswith("Music: ")
    assert say(report.findings[0]) == f"Everyone: {say(example.report.headline)}"
