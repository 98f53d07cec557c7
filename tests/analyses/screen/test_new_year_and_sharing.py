import zipfile

import numpy as np
import pytest

from algorithms.screen.coding import usual_span
from analyses.screen.apply import apply
from analyses.screen.prepare.encoding import read_answers
from analyses.screen.report.present import present
from analyses.screen.settings import Question
from analyses.screen.share import without_people
from messages import LANGUAGES, Problem
from projects.applying import applied
from projects.saving import load_result, save_result
from sheets.source import open_source

say = LANGUAGES["en"]


def test_questionnaires_alone_get_the_same_scores_in_any_order_and_company(survey, table_of):
    model = survey.fit().model
    new = table_of({name.upper(): survey.columns[name][9::-1] for name in ("luck", "smoking", "sport")})
    report = present(apply(model, new), Question())
    assert report.table("rows").column("predicted").values == pytest.approx(model.people.predicted[9::-1])
    assert report.figure("r2") == model.evaluation.accuracy.r2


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
    assert {table.id for table in report.tables if table.personal} == {
        "invitations",
        "follow_up",
        "rows",
        "person",
    }
    for series in (series for chart in report.charts for series in chart.series):
        assert series.personal or not any("Student" in say(name) for name in getattr(series, "names", ()))


def test_a_shared_report_on_a_faculty_leads_with_that_faculty(example):
    _, model = without_people(example.project.settings, example.model)
    report = present(model, Question(faculty="Music"))
    assert say(report.headline).startswith("Music: ")
    counts, everyone = (
        {one.id: one.values[row] for one in example.report.table("faculties").columns}
        for row in (example.report.table("faculties").column("level").values.index("Music"), -1)
    )
    own, overall = (one["measured_at_risk"] / one["people"] for one in (counts, everyone))
    assert f"{own:.0%} were at risk, against {overall:.0%} overall" in say(report.findings[0])
    assert say(report.findings[1]) == f"Everyone: {say(example.report.headline)}"
    for page in ("appointments", "trust", "matters"):
        assert say(report.page(page).sentence).startswith("All groups together. ")


def shared_model(result):
    return without_people(result.project.settings, result.model)[1]


def shared_text(result, path):
    save_result(result, path, say, "shared")
    with zipfile.ZipFile(path) as book:
        return "".join(book.read(part).decode(errors="ignore") for part in book.namelist())


def test_a_small_group_cannot_be_had_as_a_faculty_less_its_other_groups(survey):
    survey.columns["Faculty"] = ["North"] * 100 + ["South"] * 100
    survey.columns["Group"] = ["N1"] * 50 + ["N2"] * 49 + ["N3"] + ["S1"] * 50 + ["S2"] * 46 + ["S3"] * 4
    survey.columns["Year"] = [1, 2] * 100
    model = shared_model(survey.fit(by=("Faculty", "Group", "Year")))
    assert [counts.column for counts in model.totals.breakdowns] == ["Faculty", "Year"]
    assert "omitted_counts" in [notice.code for notice in model.table_notices]


def test_blank_counts_cannot_be_worked_out_from_the_total(survey):
    places = np.argsort(np.argsort(survey.columns["mark"]))
    faculties = np.array(["C", "D"])[places % 2]
    # A and B each have one person at risk, and E has one person measured.
    for name, members in (("A", [0, *range(100, 110)]), ("B", [1, *range(110, 120)]), ("E", range(120, 130))):
        faculties[np.isin(places, members)] = name
    for row in (*np.flatnonzero(faculties == "E")[1:], *np.flatnonzero(places >= 160)):
        survey.columns["mark"][row] = None
    survey.columns["Faculty"] = faculties.tolist()
    totals = shared_model(survey.fit()).totals
    counts = dict(zip(totals.breakdowns[0].names, totals.breakdowns[0].measured_at_risk, strict=True))
    assert np.isnan([counts[name] for name in "ABE"]).all()
    assert 5 <= totals.everyone.measured_at_risk[0] - np.nansum(list(counts.values())) < 30


def test_the_published_coding_shares_nobodys_extreme_value(survey, tmp_path):
    survey.columns["mark"][0], survey.columns["luck"][0] = 98.7654, 5.4321
    result = survey.fit(coding="published")
    text = shared_text(result, tmp_path / "shared.xlsx")
    assert "98.7654" not in text and "5.4321" not in text and "rounded in this copy" in text
    assert result.model.scorer.cascade.outcome_curves[0].values[-1] == 98.7654
    again = apply(shared_model(result), survey.table()).people.predicted
    assert np.corrcoef(again, result.model.people.predicted)[0, 1] > 0.98


def test_a_nearly_constant_answer_shares_nobodys_extreme_value():
    days = np.append(np.zeros(993), [1, 2, 2, 3, 5, 8, 49])
    assert usual_span(days) == (0, 10)


def test_rare_answers_are_not_shared_and_the_others_score_the_same(survey, tmp_path):
    survey.columns["sleep"] = ["under 7 hours", "7 hours", "over 7 hours"] * 66 + [
        "3 hours, twins",
        "7 hours",
    ]
    survey.columns["home"] = ["hall", "flat"] * 99 + ["Hermitage", "flat"]
    survey.columns["nap"] = ["under 10 min", "over 20 min"] * 99 + ["over 20 min", "15 min in chapel"]
    survey.change("sleep", scale="higher")
    survey.change("home", scale="higher", order=("hall", "Hermitage", "flat"))
    survey.change("nap", scale="higher", order=("under 10 min", "15 min in chapel", "over 20 min"))
    result = survey.fit()
    assert read_answers(survey.table(), result.model.scorer.items[3]).values[198] == pytest.approx(3)
    save_result(result, tmp_path / "project.xlsx", say, "project")
    text = shared_text(load_result(open_source(tmp_path / "project.xlsx")), tmp_path / "shared.xlsx")
    assert "7 hours" in text and not any(secret in text for secret in ("twins", "Hermitage", "chapel"))
    again = apply(shared_model(result), survey.table()).people.predicted
    assert again[:198] == pytest.approx(result.model.people.predicted[:198])


def test_next_years_headers_may_be_punctuated_and_numbered_otherwise(survey, table_of):
    model = survey.fit().model
    spelling = {"Name": "Full name", "Faculty": "Department", "sport": "3. Sport?", "smoking": "1) smoking:"}
    people = apply(model, table_of({spelling.get(k, k): cells for k, cells in survey.columns.items()})).people
    assert np.array_equal(people.predicted, model.people.predicted)
    assert people.names == model.people.names and people.divisions[0].column == "Department"
    twice = {"1. sport": survey.columns["sport"], "2. sport": survey.columns.pop("sport")}
    with pytest.raises(Problem, match="missing_questions"):
        apply(model, table_of(survey.columns | twice))


def test_row_numbers_that_stand_for_names_are_announced(survey):
    model = survey.fit().model
    del survey.columns["Name"]
    assert "nameless_rows" in [notice.code for notice in apply(model, survey.table()).people.notices]


def test_a_reworded_step_of_a_scale_is_refused_and_not_averaged(survey):
    model = survey.fit().model
    survey.columns["sport"] = [answer.replace("never", "not for me") for answer in survey.columns["sport"]]
    with pytest.raises(Problem, match="new_answers") as raised:
        apply(model, survey.table())
    assert "not for me" in say(raised.value.text)
    survey.change("sport", order=("rarely", "sometimes", "often", "always"))
    assert apply(survey.fit().model, survey.table()).applied


def test_codes_shifted_by_one_are_noticed(survey):
    model = survey.fit().model
    assert not apply(model, survey.table()).table_notices
    survey.columns["smoking"] = [answer + 1 for answer in survey.columns["smoking"]]
    assert [notice.code for notice in apply(model, survey.table()).table_notices] == ["shifted_answers"]


def test_the_shared_headline_agrees_with_the_full_one_between_steps_of_five(survey):
    result = survey.fit(risk_share=0.19)
    model = shared_model(result)
    assert 38 in model.totals.invited and np.diff(model.totals.invited).min() >= 5
    assert say(present(model, Question()).headline) == say(result.report.headline)
