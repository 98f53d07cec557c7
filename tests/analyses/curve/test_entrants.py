"""New entrants under the earlier students in one table, and their results when these arrive."""

import re

import numpy as np
import pytest

from analyses.analysis import NeedsAnswer
from analyses.curve import ANALYSIS
from analyses.curve.settings import Question, Settings
from tests.analyses.curve.test_decisions import ENGLISH, ROWS, cohort, rows_of, said
from tests.analyses.curve.test_shared_decisions import shared

QUESTION = Question(pass_mark=60)


def entrants(shift=0, count=400):
    new = {name: np.array(values[:count]) for name, values in cohort(1, years=(2025,)).items()}
    totals, unknown = new["Total"] + shift, np.full(count, np.nan)
    return new | {"Student ID": new["Student ID"] + 1_000_000, "Total": totals, "Average": unknown}


@pytest.fixture(scope="module")
def earlier():
    data = cohort(0)
    data["Average"][:20] = np.nan
    return data


@pytest.fixture(scope="module")
def alone(earlier, table_of, fit):
    return fit(table_of(**earlier))


@pytest.fixture(scope="module")
def together(earlier, table_of, fit):
    def make(new):
        columns = {name: np.r_[values, new[name]] for name, values in earlier.items()}
        return fit(table_of(**columns), input="Total", factors=("Faculty",), exams=("Maths", "Russian"))

    return make


def test_added_entrants_get_the_list_that_applying_gives_and_change_no_other_page(alone, together, table_of):
    new = entrants()
    new["Total"][:2] = 20, 0
    report, before = (ANALYSIS.present(model, QUESTION) for model in (together(new), alone))
    applied = ANALYSIS.present(ANALYSIS.apply(alone, table_of(**new)), QUESTION)
    listed = [row["name"] for row in rows_of(report, "list")]
    assert listed == [row["name"] for row in rows_of(applied, "list")]
    assert listed[0] == str(new["Student ID"][0]) and str(new["Student ID"][1]) not in listed
    for page in ("curves", "faculties", "trend", "cutoff", "exam"):
        assert said(report.page(page)) == said(before.page(page))
    assert rows_of(report, "value_added") == rows_of(before, "value_added")
    [blanks] = [ENGLISH(notice.text) for notice in report.notices if notice.code == "missing_results"]
    assert blanks.startswith("20 rows")


@pytest.mark.parametrize("shift", [0, 15])
def test_a_shift_in_added_entrants_scores_is_told(together, shift):
    report = ANALYSIS.present(together(entrants(shift)), QUESTION)
    assert ("The scores have moved" in said(report.page("help"))) == bool(shift)


def test_a_shared_copy_keeps_the_entrants_totals_but_for_a_small_group(together):
    new = entrants()
    new["Faculty"] = np.where(new["Faculty"] == "Law", "Arts", new["Faculty"])
    new["Faculty"][:3] = "Law"
    model = together(new)
    whole, report = (ANALYSIS.present(one, QUESTION) for one in (model, shared(model, QUESTION)))
    assert ENGLISH(report.page("help").sentence).startswith("Of 397 entrants with no result yet")
    assert "smallest groups are not counted" in ENGLISH(report.page("help").sentence)
    assert "not counted" not in said(report.page("cutoff")) + said(whole.page("help"))
    own = {row["level"]: row for row in rows_of(whole, "help_groups")}
    rows = rows_of(report, "help_groups")
    assert {row["level"] for row in rows} == {"Arts", "Physics", "Sport"}
    for row in rows:
        assert row["students"] == (new["Faculty"] == row["level"]).sum()
        assert row["failures"] == pytest.approx(own[row["level"]]["failures"], abs=0.5)


def test_with_no_pass_mark_the_chart_counts_the_list(together):
    report = ANALYSIS.present(together(entrants()), Question(places=30))
    [bars] = next(chart for chart in report.charts if chart.id == report.page("help").charts[0]).series
    assert bars.values.sum() == 30


def test_the_faculty_that_misses_its_forecast_is_named_and_the_check_is_the_headline(alone, table_of):
    new = cohort(2, years=(2023,))
    new["Average"] -= 6 * (new["Faculty"] == "Physics")
    report = ANALYSIS.present(ANALYSIS.apply(alone, table_of(**new)), QUESTION)
    page = report.page("check")
    assert report.headline == page.sentence
    assert "Physics" in ENGLISH(page.details[0]) and "Law" not in said(page)


def test_a_cut_off_that_nobody_chose_is_no_advice_and_unlike_faculties_are_named(alone):
    page, chosen = (
        ANALYSIS.present(alone, Question(pass_mark=60, risk=r)).page("cutoff") for r in (None, 30)
    )
    assert "starting point" in said(page) and "starting point" not in said(chosen)
    assert "in “Law”, but only at" in said(chosen)


def test_faculty_lists_head_the_students_numbers_with_their_own_title(together):
    sheets = ANALYSIS.present(together(entrants()), QUESTION).handouts
    assert [column.label for column in sheets[0].columns] == ["Student ID", "Name"]
    names = [re.findall(r"\w+", name.lower()) for name in sheets[0].columns[1].values]
    assert len(names) > 5 and names == sorted(names)


@pytest.mark.parametrize(("marks", "floor"), [((0, 2, 3, 4), None), ((0, 2, 3, 4, 5), 0)])
def test_an_f_is_a_grade_and_a_zero_among_marks_of_2_to_5_is_a_no_show(earlier, table_of, fit, marks, floor):
    steps = np.digitize(earlier["Average"], np.nanquantile(earlier["Average"], [0.05, 0.3, 0.7, 0.9]))
    grades = np.array(marks)[np.minimum(steps, len(marks) - 1)]
    heap = fit(table_of(x=earlier["Total"], y=grades)).blocks[0].forecast.heap
    assert (heap and heap.value) == floor


def test_a_yes_or_no_about_college_is_not_taken_for_the_faculty(earlier, table_of):
    columns = {"Entrance score": earlier["Total"], "GPA": earlier["Average"]}
    table = table_of(**columns, CollegeBound=np.arange(ROWS) % 2)
    assert ANALYSIS.guess(table, Settings()).factors == ()


def test_the_score_on_another_scale_is_no_students_number(earlier, table_of):
    table = table_of(**earlier, Scaled=earlier["Total"] + 25)
    assert ANALYSIS.guess(table, Settings(input="Total", outcome=("Average",))).name == "Student ID"


def test_a_few_mistyped_totals_leave_the_total_the_entrance_score(earlier, table_of):
    totals = np.r_[earlier["Total"][:-24], np.full(24, 5.0)]
    settings = ANALYSIS.guess(table_of(**earlier | {"Total": totals}), Settings())
    assert (settings.input, settings.exams) == ("Total", ("Maths", "Russian"))


def test_entrants_of_a_new_faculty_are_in_the_groups_total(together):
    new = entrants()
    new["Faculty"][:9] = "Music"
    rows = rows_of(ANALYSIS.present(together(new), QUESTION), "help_groups")
    assert (rows[-1]["level"], rows[-1]["students"]) == ("other", 9)
    assert sum(row["students"] for row in rows) == 400


def test_with_several_blocks_the_users_table_gets_the_forecast_of_the_block_shown(earlier, table_of, fit):
    table = table_of(**earlier, Second=earlier["Average"] + np.arange(ROWS) % 9)
    model = ANALYSIS.apply(fit(table, input="Total", outcome=("Average", "Second")), table_of(**entrants()))
    report = ANALYSIS.present(model, Question(pass_mark=60, block="Second"))
    assert {"block", "expected", "chance_below"} <= set(report.table("by_risk").beside_source)
    blocks = report.table("by_risk").column("block").values
    assert {blocks.labels[code] for code in blocks.codes} == {"Second"}


def test_a_total_that_only_the_entrants_have_is_not_offered(earlier, table_of, fit):
    new, old = entrants(), earlier | {"Total": np.full(ROWS, np.nan)}
    table = table_of(**{name: np.r_[values, new[name]] for name, values in old.items()})
    with pytest.raises(NeedsAnswer) as asked:
        fit(table)
    assert [answer.label for answer in asked.value.answers] == ["Maths", "Russian"]


@pytest.mark.parametrize("small", [0, 1])
def test_a_shared_total_of_applied_entrants_is_whole_or_says_that_it_is_not(alone, table_of, small):
    new = entrants()
    new["Faculty"] = np.where(new["Faculty"] == "Law", "Arts", new["Faculty"])
    new["Faculty"][:small] = "Law"
    model = shared(ANALYSIS.apply(alone, table_of(**new)), QUESTION)
    sentence = ENGLISH(ANALYSIS.present(model, QUESTION).page("help").sentence)
    assert sentence.startswith(f"Of {400 - small} students") and ("not counted" in sentence) == bool(small)


@pytest.mark.parametrize("namesakes", [1, 800])
def test_a_telephone_that_two_students_gave_is_no_name_and_the_list_has_their_codes(
    earlier, table_of, namesakes
):
    def spelled(number):
        return "".join(chr(ord("a") + int(digit)) for digit in str(number))

    columns = {
        "Call": [f"+7 913 {max(row, 1):04}-{max(row, 1) % 97:03}" for row in range(ROWS)],
        "Card": [f"SB{number}" for number in earlier["Student ID"]],
        "Name": [f"K{spelled(row % (ROWS - namesakes))} A.B." for row in range(ROWS)],
    }
    settings = ANALYSIS.guess(table_of(**columns, Total=earlier["Total"], GPA=earlier["Average"]), Settings())
    assert settings.name != "Call" and {settings.name, *settings.carry} == set(columns)


def test_in_one_facultys_report_every_finding_says_whom_it_is_about(earlier, table_of, fit):
    early = (earlier["Faculty"] == "Law") & (earlier["Year"] == 2022)
    model = fit(table_of(**earlier | {"Year": np.where(early, 2023, earlier["Year"])}))
    report = ANALYSIS.present(model, Question(pass_mark=60, focus="Law"))
    sentences = {page.id: ENGLISH(page.sentence) for page in report.pages if page.kind == "answer"}
    general = {page for page, text in sentences.items() if "Law" not in text}
    assert general == {"trend", "exam"}
    assert all(sentences[page].startswith("All groups together.") for page in general)


def test_with_no_year_of_entry_a_shared_copy_still_says_whom_to_help(earlier, table_of, fit):
    new = entrants()
    columns = {name: np.r_[earlier[name][20:], new[name]] for name in ("Total", "Average", "Faculty")}
    model = fit(table_of(**columns), input="Total", outcome=("Average",), factors=("Faculty",))
    whole, report = (ANALYSIS.present(one, QUESTION) for one in (model, shared(model, QUESTION)))
    sentence = ENGLISH(report.page("help").sentence)
    assert report.page("help").kind == "answer" and sentence.startswith("Of 400 entrants with no result yet")
    assert sentence in said(whole.page("help"))
    counts = {row["level"]: row["students"] for row in rows_of(report, "help_groups")}
    assert counts == dict(zip(*np.unique(new["Faculty"], return_counts=True), strict=True))
