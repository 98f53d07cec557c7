"""Always-invite rules: their order, and that none falls silent without a warning."""

from dataclasses import replace

import numpy as np
import pytest

from analyses.screen.prepare.rule_gaps import rule_warnings
from analyses.screen.prepare.rules import rows_meeting
from analyses.screen.settings import Question
from analyses.screen.settings.rules import RuleRow
from messages import LANGUAGES, Problem
from projects.applying import applied
from projects.sharing import shared_result
from tables.table import Labels

say = LANGUAGES["en"]
STEPS = ("not at all", "several days", "more than half the days", "nearly every day")
ANSWERS = [STEPS[0]] * 170 + [STEPS[1]] * 15 + [STEPS[2]] * 9 + [STEPS[3]] * 6
FROM_SEVERAL = RuleRow("harm", STEPS[1], "higher")


@pytest.fixture(scope="module")
def ruled(new_survey):
    survey = new_survey()
    survey.columns["harm"] = ANSWERS
    return survey.fit(rules=(FROM_SEVERAL,))


def listed(report):
    return [int(name[-3:]) for name in report.table("invitations").column("name").values]


def test_where_rules_overrun_the_appointments_the_gravest_answers_come_first(ruled):
    report = ruled.asked(Question(appointments=10)).report
    assert [ANSWERS[row] for row in listed(report)] == ANSWERS[:169:-1]
    why = report.table("invitations").column("why").values
    assert say(why.labels[why.codes[0]]) == "Rule: “nearly every day” in “harm”"
    assert "30 against 10" in say(report.pages[0].details[0])
    assert not [notice for notice in report.notices if "rule" in notice.code]


@pytest.mark.parametrize(
    ("answers", "code", "invited"),
    [
        ([None] * 200, "rule_without_answers", 0),
        ([None] * 100 + ANSWERS[100:], "rule_without_answers", 30),
        (ANSWERS[:194] + ["practically daily"] * 6, "rule_unknown_answers", 24),
        (["not once"] * 170 + ANSWERS[170:], "rule_unknown_answers", 30),
        ([STEPS.index(answer) for answer in ANSWERS], "rule_unknown_answers", 0),
    ],
)
def test_a_rule_that_next_years_file_defeats_says_so_on_the_list_and_in_documents(
    ruled, survey, shown, answers, code, invited
):
    survey.columns["harm"] = answers
    result = applied(ruled, survey.table())
    assert (result.model.people.rule >= 0).sum() == invited
    for report in (result.report, shared_result(result).report):
        assert (report.notices[0].code, report.notices[0].severity) == (code, "warning")
        assert "always-invite rule" in say(report.pages[0].details[0])
    assert "practically" not in shown(shared_result(result).report)


def test_a_rules_question_whose_rarest_step_was_reworded_stops_the_scoring(survey):
    survey.columns["harm"] = ANSWERS
    survey.change("harm", scale="learn")
    result = survey.fit(rules=(FROM_SEVERAL,))
    survey.columns["harm"] = ANSWERS[:194] + ["practically daily"] * 6
    with pytest.raises(Problem, match="new_answers"):
        applied(result, survey.table())


def test_a_rule_for_a_mild_answer_alone_is_questioned(table_of):
    table = table_of({"harm": ANSWERS, "n": range(200)})
    (notice,) = rule_warnings(table, (RuleRow("harm", STEPS[1]),), ())
    assert notice.code == "rule_stops_midway" and STEPS[3] in say(notice.text)
    assert not list(rule_warnings(table, [RuleRow("harm", step) for step in STEPS[1:]], ()))


def test_a_rare_amount_beyond_a_stock_answer_meets_the_rule(table_of):
    column = table_of({"drink": ["never", "daily"] * 20 + ["3 times a day"], "n": range(41)}).column("drink")
    assert rows_meeting(column, RuleRow("drink", "daily", "higher"), ())[-3:].tolist() == [False, True, True]


def test_an_answer_reworded_in_one_of_two_files_is_noticed(table_of):
    table = table_of({"help": ["call me", "leave it"] * 20 + ["ring me", "leave it"] * 20, "n": range(80)})
    rules = (RuleRow("help", "call me"),)
    assert not list(rule_warnings(table, rules, ()))
    (notice,) = rule_warnings(replace(table, sheets=Labels(np.arange(80) // 40, ("old", "new"))), rules, ())
    assert say(notice.text).startswith("Nobody in new meets")


def test_unasked_the_places_by_risk_come_on_top_of_the_rules(ruled, survey):
    by_risk = len(listed(survey.fit().report))
    assert len(listed(ruled.report)) == 30 + by_risk
    assert f"30 of {30 + by_risk}" in say(shared_result(ruled).report.pages[0].details[1])


def test_a_list_that_is_mostly_the_rules_says_that_it_reveals_answers(ruled):
    def told(places):
        notices = ruled.asked(Question(appointments=places)).report.notices
        return [say(notice.text) for notice in notices if notice.code == "revealing_list"]

    assert "30 of 59" in told(59)[0]
    assert not told(60)


def test_nobody_in_the_list_is_given_a_certain_risk(ruled):
    report = ruled.asked(Question(appointments=200)).report
    exact, shown = (report.table(name).column("risk").values for name in ("rows", "invitations"))
    assert exact.min() < 0.005 and (shown.min(), shown.max()) == (0.01, min(exact.max(), 0.99))


def test_ids_that_stand_in_for_names_keep_their_own_header_in_the_faculties_lists(survey):
    survey.columns["Number"] = [f"N{number}" for number in range(200)]
    assert survey.fit(name="Number", id="Number").report.handouts[0].columns[0].label == "Number"


def test_the_length_of_a_shared_list_does_not_tell_that_three_met_a_rule(survey):
    plain = survey.fit()
    survey.columns["harm"] = [STEPS[0]] * 197 + [STEPS[3]] * 3
    result = survey.fit(rules=(FROM_SEVERAL,))
    assert len(listed(result.report)) == len(listed(plain.report))
    assert say(shared_result(result).report.headline) == say(result.report.headline)


def test_the_shared_page_says_that_its_chart_and_its_table_count_different_people(survey):
    survey.columns["mark"][:60] = [None] * 60
    report = shared_result(survey.fit()).report
    [chart] = (each for each in report.charts if each.id in report.pages[0].charts)
    assert "can be invited (60)" in say(chart.caption)
