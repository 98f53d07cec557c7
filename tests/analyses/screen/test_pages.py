"""What the pages say, against known truth, and next year's file."""

import numpy as np
import pytest

from algorithms.screen.proportions import expected_auc, found_interval, lowest_beyond_chance
from algorithms.screen.risk import roc_auc
from analyses.screen.settings import Question
from analyses.screen.settings.scheme import SchemeRow
from messages import LANGUAGES, Problem
from projects.applying import applied
from projects.sharing import shared_result

say = LANGUAGES["en"]
EXTRA = ("noise 1", "noise 2")


def cohort(seed, people=600, blind=False):
    """`mark` rises by 4 a step of `sport`. With `blind`, men's answers tell nothing of their marks."""
    random = np.random.default_rng(seed)
    sport, smoking, *noise = random.integers(0, 5, (4, people))
    men, signal = random.random(people) < 0.4, 4 * sport - 3 * smoking
    signal = np.where(men & blind, random.permutation(signal), signal)
    return {
        "Name": [f"Person {seed}-{number:03}" for number in range(people)],
        "Sex": np.where(men, "man", "woman").tolist(),
        "Faculty": random.choice(["North", "South", "Tiny"], people, p=[0.6, 0.39, 0.01]).tolist(),
        "sport": sport.tolist(),
        "smoking": smoking.tolist(),
        **{name: values.tolist() for name, values in zip(EXTRA, noise, strict=True)},
        "mark": (60 + signal + 3 * random.normal(size=people)).round(2).tolist(),
    }


def fitted(survey, columns, outcome=None):
    survey.columns = columns
    items = (SchemeRow(name, "item", "Life") for name in ("sport", "smoking", *EXTRA))
    return survey.fit(scheme=(outcome or SchemeRow("mark", "outcome", scale="higher"), *items))


@pytest.fixture(scope="module")
def result(new_survey):
    return fitted(new_survey(), cohort(0))


def values(report, table, column):
    return list(report.table(table).column(column).values)


def codes(report):
    return {notice.code for notice in report.notices}


def test_every_chart_and_table_is_on_one_page_and_no_sentence_stands_twice(result):
    asked = result.asked(Question(person="Person 0-001", faculty="North"))
    for report in (result.report, asked.report, shared_result(result).report, shared_result(asked).report):
        assert [one for page in report.pages for one in page.charts] == [one.id for one in report.charts]
        assert [one for page in report.pages for one in page.tables] == [one.id for one in report.tables]
        sentences = [say(text) for page in report.pages for text in (page.sentence, *page.details)]
        assert len(set(sentences)) == len(sentences)
        assert sum("“At risk” means" in text for text in sentences) == 1


def test_counts_agree_across_pages(result):
    for report in (result.report, shared_result(result).report):
        assert dict(report.headline.values)["at_risk"] == 120
        assert report.figure("found") + report.figure("missed") == 120
        assert (
            sum(values(report, "fairness", "at_risk")) == values(report, "faculties", "measured_at_risk")[-1]
        )
        assert sum(values(report, "fairness", "found")) == pytest.approx(report.figure("found"), abs=1)
        assert np.mean(values(report, "calibration", "at_risk")) == pytest.approx(0.2)
        further = report.table("further")
        assert further.column("found").values[further.focus_row] == dict(report.headline.values)["found"]
    assert len(result.report.table("follow_up")) == 120


def test_what_matters_is_in_the_outcomes_own_units(result):
    report = result.report
    assert values(report, "matters", "question")[:2] == ["sport", "smoking"]
    assert values(report, "matters", "effect")[:2] == pytest.approx([-16, -12], abs=1.2)
    assert "“mark” is 16 lower with “0” than with “4”" in say(report.page("matters").sentence)


def test_a_yes_or_no_outcome_speaks_of_cases_and_its_risks_are_calibrated(survey, shown):
    columns = cohort(1)
    columns["mark"] = ["Yes" if mark < 55 else "No" for mark in columns["mark"]]
    report = fitted(survey, columns, SchemeRow("mark", "outcome", scale="lower", order=("No", "Yes"))).report
    assert f"of the {columns['mark'].count('Yes')} cases" in say(report.headline)
    assert "one guess" not in shown(report) and report.page("trust").charts == ("calibration",)
    assert values(report, "calibration", "risk") == pytest.approx(
        values(report, "calibration", "at_risk"), abs=0.1
    )
    assert "percentage points" in say(report.page("matters").sentence)


def test_a_group_that_the_list_misses_is_named_and_small_groups_are_joined(result, survey):
    assert "chance can explain" in say(result.report.page("fair").sentence)
    unfair = fitted(survey, cohort(2, blind=True))
    for report in (unfair.report, shared_result(unfair).report):
        assert "where “Sex” is “man”" in say(report.page("fair").sentence)
    by_faculty = result.asked(Question(fair_by="Faculty")).report
    assert [say(one) for one in values(by_faculty, "fairness", "level")] == [
        "North",
        "South, with small groups",
    ]


def test_shared_fairness_has_no_count_of_under_five(survey):
    for seed in range(3):
        totals = shared_result(fitted(survey, cohort(seed, people=120))).model.totals
        for counts in totals.fairness:
            parts = (counts.found, counts.at_risk - counts.found, counts.tested - counts.at_risk)
            assert not (np.concatenate(parts) < 4.5).any()


def test_next_years_file_is_judged_on_its_own_measurements(result, table_of):
    columns = cohort(3, people=400)
    report = applied(result, table_of(columns)).report
    risk, at_risk = report.table("rows").column("risk").values, report.table("rows").column("at_risk").values
    assert (report.figure("people"), report.figure("auc")) == (400, roc_auc(risk, at_risk.codes == 1)[0])
    assert not {"accuracy_fell", "risks_shifted"} & codes(report)

    columns["mark"] = np.random.default_rng(0).permutation(columns["mark"]).tolist()
    shuffled = applied(result, table_of(columns))
    for report in (shuffled.report, shared_result(shuffled.asked(Question(one_row_each=True))).report):
        assert report.figure("auc") < 0.6 and report.figure("verdict") == "not_predictive"
        assert "no better than chance" in say(report.headline)


def test_measuring_only_the_invited_does_not_count_against_the_model(result, table_of):
    columns = cohort(4)
    marks = columns.pop("mark")
    invited = applied(result, table_of(columns)).asked(Question(appointments=150)).report.table("rows").marked
    columns["mark"] = [mark if came else None for mark, came in zip(marks, invited, strict=True)]
    report = applied(result, table_of(columns)).report
    assert report.figure("people") == 150 and report.figure("verdict") == "predictive"
    assert not (report.table("rows").marked & invited).any()


def test_rows_that_the_model_learnt_from_do_not_flatter_it(result):
    assert applied(result, result.table).report.figure("r2") == pytest.approx(result.report.figure("r2"))


def test_a_dropped_question_is_skipped_at_the_cost_stated_and_a_reworded_one_asked_about(result, table_of):
    columns = cohort(5, people=3000)
    smoking = columns.pop("smoking")
    report = applied(result, table_of(columns)).report
    [notice] = [one for one in report.notices if one.code == "unanswered_questions"]
    assert dict(notice.text.values)["after"] == pytest.approx(report.figure("r2"), abs=0.05)
    with pytest.raises(Problem, match="missing_questions"):
        applied(result, table_of(columns | {"Do you smoke?": smoking}))


def test_the_headlines_interval_covers_nine_times_in_ten():
    random, covered = np.random.default_rng(0), []
    for _ in range(400):
        # The risks of ten equal groups are learnt from 300 people, and 60 of 600 others are invited.
        truth = np.linspace(0.6, 0.02, 10)
        learnt = random.binomial(30, truth) / 30
        low, high = found_interval(60 * learnt[0], 60, 60 * learnt.sum(), 600, tested=300)
        covered.append(low <= random.binomial(60, truth[0]) <= high)
    assert 0.86 <= np.mean(covered) <= 0.95


def test_where_everyone_is_measured_it_covers_the_lists_true_share_of_the_cases():
    random, covered, truth = np.random.default_rng(0), [], np.linspace(0.6, 0.02, 10)
    for cases in random.binomial(60, truth, (1000, 10)):
        low, high = found_interval(cases[0], 60, cases.sum(), 600, tested=None)
        covered.append(low <= cases.sum() * truth[0] / truth.sum() <= high)
    assert 0.86 <= np.mean(covered) <= 0.95


def test_equal_groups_are_seldom_called_unequal_and_the_expected_roc_area_is_the_observed_one():
    random, cases = np.random.default_rng(0), np.array([8.0, 15, 30, 60])
    alarms = [
        lowest_beyond_chance(random.binomial(cases.astype(int), 0.6) * 1.0, cases) >= 0 for _ in range(500)
    ]
    assert np.mean(alarms) <= 0.05
    risk = random.beta(1, 4, 40_000)
    assert expected_auc(risk) == pytest.approx(roc_auc(risk, random.random(len(risk)) < risk)[0], abs=0.01)
