"""The pages for a dean's decisions, against plain counting and known truth."""

import re

import numpy as np
import pytest

from analyses.curve import ANALYSIS
from analyses.curve.settings import Question, Settings
from analyses.options import options_of
from benchmarks.curve_decisions import covers_risk_score, lowest_grade_risk_score, small_faculty, worst_decile
from messages import LANGUAGES, Problem

ENGLISH = LANGUAGES["en"]
FACULTIES = np.array(["Arts", "Law", "Physics", "Sport"])
ROWS = 2400


def cohort(seed, years=(2022, 2023, 2024)):
    """Law adds 5, a paid place costs 4, and Sport gains 4 a year. Only maths measures what counts."""
    random = np.random.default_rng(seed)
    faculty, year = random.integers(4, size=ROWS), random.choice(years, ROWS)
    paid, ability = random.random(ROWS) < 0.2 + 0.5 * (faculty == 0), random.normal(0, 9, ROWS)
    maths, russian = (70 + ability + random.normal(0, 4.5, (2, ROWS))).round()
    result = 68 + (maths - 70) + 5 * (faculty == 1) - 4 * paid + 4 * (faculty == 3) * (year - 2023)
    return {
        "Student ID": 2_000_000 + 7 * random.permutation(ROWS),
        "Name": ["{}ov {}.{}.".format(*random.choice(list("ABCDEFGHIJ"), 3)) for _ in range(ROWS)],
        "Year": year,
        "Faculty": FACULTIES[faculty],
        "Funding": np.where(paid, "paid", "free"),
        "Maths": maths,
        "Russian": russian,
        "Total": maths + russian,
        "Average": (result + random.normal(0, 7, ROWS)).round(),
    }


@pytest.fixture(scope="module")
def data():
    return cohort(0)


@pytest.fixture(scope="module")
def model(data, table_of, fit):
    return fit(table_of(**data), hold_equal=("Funding",), refine=True)


def rows_of(report, table):
    def plain(values):
        return [values.ids[code] for code in values.codes] if hasattr(values, "codes") else list(values)

    columns = {column.id: plain(column.values) for column in report.table(table).columns}
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def said(page):
    return " ".join(map(ENGLISH, (page.sentence, *page.details)))


def assert_counted(report, scores, groups, failed):
    rows = rows_of(report, "cutoffs")
    for row in rows:
        own = np.ones(len(scores), dtype=bool) if row["level"] == "all" else groups == row["level"]
        below = own & (scores < row["cutoff"])
        counts = (own & ~below).sum(), below.sum(), (below & failed).sum(), (below & ~failed).sum()
        assert (row["admitted"], row["turned_away"], row["failures_avoided"], row["successes_lost"]) == counts
    return rows


def test_every_chart_table_and_control_is_on_a_page(model, table_of):
    applied = ANALYSIS.apply(model, table_of(**cohort(1, (2025,))))
    shared = [ANALYSIS.without_people(Settings(), one)[1] for one in (model, applied)]
    for one in (model, applied, *shared):
        for question in (Question(), Question(pass_mark=60, focus="Law")):
            report = ANALYSIS.present(one, question)
            assert {name for page in report.pages for name in page.charts} == {c.id for c in report.charts}
            assert {name for page in report.pages for name in page.tables} == {t.id for t in report.tables}
            assert {name for page in report.pages for name in page.controls} >= set(report.domains)
            assert set(report.domains) <= dict(options_of(question)).keys()


def test_a_factor_held_equal_splits_no_curve_and_is_not_put_down_to_the_faculty(model, data, table_of, fit):
    report = ANALYSIS.present(model, Question())
    found = rows_of(report, "value_added")
    assert re.search(r"better than the median in “Law” \(\+[\d.]+\)\.$", ENGLISH(report.headline))
    assert [row["gap"] for row in found] == pytest.approx([5, 0, 0, 0], abs=1)
    for row in found:
        own = data["Faculty"] == row["level"]
        assert (row["mean"], row["intake"]) == pytest.approx(
            (data["Average"][own].mean(), data["Total"][own].mean())
        )
    assert rows_of(report, "effects")[0]["effect"] == pytest.approx(-4, abs=0.8)
    assert rows_of(ANALYSIS.present(fit(table_of(**data)), Question()), "levels")[0]["gap"] < -1.2


def test_a_factor_that_follows_from_the_groups_cannot_be_held_equal(data, table_of, fit):
    with pytest.raises(Problem, match="duplicated_column"):
        fit(table_of(**data, Campus=np.where(data["Faculty"] == "Law", "old", "new")), hold_equal=("Campus",))
    by_year = table_of(**data | {"Faculty": [f"Group {year}" for year in data["Year"]]})
    assert ANALYSIS.guess(by_year, Settings()).cohort == ""


def test_the_faculty_that_improves_is_named(model):
    report = ANALYSIS.present(model, Question())
    assert [row["change"] for row in rows_of(report, "trend")] == pytest.approx([2, 0, 0, 0, 8], abs=1.8)
    assert re.search(r"overall one in: .*“Sport” \(\+", said(report.page("trend")))


@pytest.mark.parametrize("sizes", [np.full(19, 60), np.random.default_rng(0).integers(20, 120, 19)])
def test_codes_from_1_to_19_are_groups(table_of, sizes):
    random = np.random.default_rng(1)
    codes = random.permutation(np.repeat(np.arange(1, 20), sizes))
    scores, missed = random.normal(200, 30, len(codes)).round(), random.geometric(0.2, len(codes))
    table = table_of(x=scores, y=scores / 3 + codes, k=codes, m=missed)
    assert ANALYSIS.guess(table, Settings("x", ("y",), ("k", "m"))).quantities == ("m",)


def test_a_small_faculty_keeps_its_whole_gap_in_its_verdict_curve_and_forecast(table_of, fit, column):
    found, covered = np.mean([small_faculty(20, -1.0, 0, seed) for seed in range(10)], axis=0)
    assert (found == pytest.approx(1, abs=0.2)) and covered >= 0.9
    random, groups = np.random.default_rng(0), np.r_[np.zeros(12), 1 + np.arange(1900) % 19]
    scores, noise = random.normal(210, 28, len(groups)).round(), random.normal(0, 8, len(groups))
    table = table_of(
        x=scores, y=scores / 3 - 16 * (groups == 0) + noise - noise[:12].mean() * (groups == 0), g=groups
    )
    expected = column(ANALYSIS.present(fit(table, factors=("g",)), Question()), "levels", "expected")
    assert expected[0] - np.median(expected) == pytest.approx(-16, abs=2)


def test_cut_offs_match_plain_counting(model, data):
    report = ANALYSIS.present(model, Question(pass_mark=60, cutoff=123.5))
    failed, below = data["Average"] < 60, data["Total"] < 123.5
    rows = assert_counted(report, data["Total"], data["Faculty"], failed)
    assert {row["level"] for row in rows} == {"all", *FACULTIES}
    assert f"{below.sum()} of 2,400 students: {(below & failed).sum()} who failed" in said(
        report.page("cutoff")
    )
    assert report.chart("cutoffs").series[-1].sets == "cutoff"
    beyond = rows_of(ANALYSIS.present(model, Question(pass_mark=60, cutoff=1000)), "risk_scores")
    assert [row["failures_avoided"] for row in beyond[1:]] == [
        failed[data["Faculty"] == one].sum() for one in FACULTIES
    ]


def test_a_student_with_many_exams_is_cut_off_once(data, table_of, fit):
    grades = data["Average"][:400, None] + np.random.default_rng(0).normal(0, 5, (400, 3)).round()
    table = table_of(
        **{name: np.repeat(data[name][:400], 3) for name in ("Student ID", "Faculty", "Total")},
        Grade=grades.ravel(),
    )
    report = ANALYSIS.present(fit(table), Question(pass_mark=55))
    assert_counted(report, data["Total"][:400], data["Faculty"][:400], grades.min(axis=1) < 55)


@pytest.mark.parametrize("yes_no", [False, True])
def test_the_interval_holds_the_true_score_at_a_risk(yes_no):
    assert np.mean([covers_risk_score(1000, seed, yes_no=yes_no) for seed in range(15)]) >= 0.9


def test_yes_or_no_risks_are_within_three_points_in_each_decile():
    assert max(worst_decile(5000, seed) for seed in range(3)) < 0.03


def test_a_count_of_debts_has_no_heap_and_more_is_worse(data, table_of, fit, column):
    rates = np.exp((115 - data["Total"]) / 22)
    debts = np.random.default_rng(2).poisson(rates)
    model = fit(table_of(**data, Debts=debts), outcome=("Debts",))
    report = ANALYSIS.present(model, Question(pass_mark=0))
    assert model.blocks[0].forecast.heap is None
    assert_counted(report, data["Total"], data["Faculty"], debts > 0)
    assert np.abs(column(report, "rows", "chance_above") + np.expm1(-rates)).mean() < 0.04
    assert report.figure("expected_above") == pytest.approx((debts > 0).sum(), rel=0.03)
    assert "reversed_scale" not in {notice.code for notice in report.notices}


def test_an_entrance_rank_does_not_turn_the_grades_round(data, table_of, fit):
    table = table_of(x=300 - data["Total"], GPA=data["Average"])
    report = ANALYSIS.present(fit(table, input="x", outcome=("GPA",)), Question(pass_mark=60))
    assert report.figure("expected_below") == pytest.approx((data["Average"] < 60).sum(), rel=0.03)
    assert [one.changes for one in report.answers["reversed_scale"]] == [
        {"better": "lower"},
        {"better": "higher"},
    ]


def test_the_exams_worth_weights_and_reliability_are_found(model, data):
    report = ANALYSIS.present(model, Question())
    total, maths, russian, best, _ = rows_of(report, "explained")
    for row, name in ((total, "Total"), (maths, "Maths"), (russian, "Russian")):
        assert row["share"] == pytest.approx(np.corrcoef(data[name], data["Average"])[0, 1] ** 2, abs=0.005)
    assert (maths["weight"], russian["weight"]) == pytest.approx((2, 0), abs=0.2)
    assert best["share"] == pytest.approx(maths["share"], abs=0.005)
    assert "“Maths” deserves the most weight" in said(report.page("exam"))
    [action] = report.page("exam").actions
    assert action.changes["reliability"] == pytest.approx(4 * 81 / (4 * 81 + 2 * 4.5**2), abs=0.015)


def test_noise_explains_nothing_on_students_left_out(table_of, fit):
    random = np.random.default_rng(3)
    tables = (table_of(x=random.normal(size=30), y=random.normal(size=30)) for _ in range(20))
    assert np.mean([ANALYSIS.present(fit(table), Question()).figure("explained") for table in tables]) < 0


def test_the_list_carries_names_and_has_a_sheet_for_each_faculty(model, table_of):
    new = cohort(1, (2025,))
    applied = ANALYSIS.apply(model, table_of(**{name: new[name] for name in new if name != "Average"}))
    report = ANALYSIS.present(applied, Question(pass_mark=60, places=100))
    listed, names = rows_of(report, "list"), dict(zip(map(str, new["Student ID"]), new["Name"], strict=True))
    assert [row["carried_1"] for row in listed] == [names[row["name"]] for row in listed]
    assert [row["chance_below"] for row in listed] == [
        row["chance_below"] for row in rows_of(report, "by_risk")[:100]
    ]
    assert sorted(name for sheet in report.handouts for name in sheet.column("name").values) == sorted(
        row["name"] for row in listed
    )
    assert report.page("check").kind == "prompt"
    equal = ANALYSIS.present(applied, Question(pass_mark=60, places=100, sharing="equal"))
    assert {ENGLISH(sheet.title): len(sheet) for sheet in equal.handouts} == dict.fromkeys(FACULTIES, 25)


@pytest.mark.parametrize(("drop", "verdict"), [(0, "The forecast held"), (3, "clearly worse than forecast")])
def test_results_that_arrive_are_compared_with_the_forecast(model, table_of, drop, verdict):
    new = cohort(1)
    new["Average"] -= drop
    report = ANALYSIS.present(ANALYSIS.apply(model, table_of(**new)), Question(pass_mark=60))
    assert verdict in said(report.page("check"))
    assert f"Failures: {(new['Average'] < 60).sum()}," in said(report.page("check"))
    assert rows_of(report, "check")[0]["observed"] == pytest.approx(new["Average"].mean())


def test_the_curves_sentence_and_chart_both_set_a_heap_aside(data, table_of, fit):
    results = np.where(np.arange(ROWS) % 4, data["Average"], 0)
    report = ANALYSIS.present(fit(table_of(x=data["Total"], y=results)), Question())
    points, line = report.chart(report.page("curves").charts[0]).series
    weak, strong, low, high = map(float, re.findall(r"(?:from|to) ([\d.]+)", ENGLISH(report.headline)))
    assert np.interp([low, high], line.x, line.y) == pytest.approx([weak, strong], abs=0.5)
    assert "among results above 0" in ENGLISH(report.headline) and points.y.min() > 0
    forecast = ENGLISH(report.findings[0])
    found = re.search(r"expect ([\d.]+),.* of 0, whose chance is (\d+)%.* is ([\d.]+)\.$", forecast)
    expected, chance, without = map(float, found.groups())
    assert expected == pytest.approx(without * (1 - chance / 100), abs=1.5)


@pytest.mark.parametrize("rate", [0.05, 0.4, 1.5])
def test_the_curve_of_a_count_is_its_mean_and_a_faculty_with_more_is_worse(data, table_of, fit, rate):
    rates = rate * np.exp((140 - data["Total"]) / 25)
    debts = np.random.default_rng(4).poisson(rates + 0.4 * rate**0.5 * (data["Faculty"] == "Law"))
    model = fit(table_of(**data, Debts=debts), outcome=("Debts",), reliability=1.0, hold_equal=("Funding",))
    report = ANALYSIS.present(model, Question())
    assert np.interp(120, model.grid, model.blocks[0].curves[0]) == pytest.approx(
        rate * np.exp(0.8), rel=0.2, abs=0.05
    )
    assert re.search(r"is clearly worse than the median in “Law” \(\+[\d.]+\)\.$", ENGLISH(report.headline))


def test_a_risk_that_rises_again_has_no_score_and_the_cut_off_starts_low(table_of, fit):
    random = np.random.default_rng(5)
    scores = random.uniform(100, 300, 4000).round()
    expelled = 1 * (random.random(4000) < 0.1 + 0.5 * ((scores - 200) / 100) ** 2)
    report = ANALYSIS.present(fit(table_of(x=scores, y=expelled), better="lower"), Question(risk=20))
    assert (report.figure("score_at_risk"), report.figure("cutoff")) == (None, pytest.approx(120, abs=3))


def test_a_faculty_that_is_safe_at_every_score_has_no_score_at_the_risk(table_of, fit):
    random = np.random.default_rng(6)
    selective = np.arange(2000) < 300
    scores = np.where(selective, random.uniform(240, 300, 2000), random.uniform(100, 300, 2000)).round()
    results = (0.3 * scores + random.normal(0, 8, 2000)).round()
    model = fit(table_of(x=scores, y=results, g=np.where(selective, "Law", "Arts")), factors=("g",))
    report = ANALYSIS.present(model, Question(pass_mark=50.5, risk=50, focus="Law"))
    table = report.table("risk_scores")
    assert table.column("score").values == pytest.approx([168, 168, np.nan], abs=4, nan_ok=True)
    assert rows_of(report, "risk_scores")[2]["reason"] == "always_lower"
    assert report.figure("score_at_risk") is None and report.figure("cutoff") < 246


def test_a_risk_that_nobody_chose_is_no_advice_beside_a_chosen_cut_off(model):
    assert "starting point" in said(
        ANALYSIS.present(model, Question(pass_mark=60, cutoff=120)).page("cutoff")
    )


@pytest.mark.parametrize("risk", [20, 50, 70])
def test_the_score_at_a_risk_follows_a_scatter_that_changes_shape(risk):
    error, covered = np.mean([lowest_grade_risk_score(3000, risk, seed) for seed in range(40)], axis=0)
    assert abs(error) < 1.2
    assert covered >= 0.85
