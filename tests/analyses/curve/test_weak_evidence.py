"""Tables that cannot bear a confident answer, and sentences that must agree with each other."""

import re

import numpy as np
import pytest

from analyses.analysis import NeedsAnswer
from analyses.curve import ANALYSIS
from analyses.curve.settings import Question, Settings
from messages import Problem
from tests.analyses.curve.test_decisions import ENGLISH, said

COUNT = 600
RANDOM = np.random.default_rng(3)
MATH, VERBAL = RANDOM.normal(600, 80, (2, COUNT)).round(-1)
FACULTY = RANDOM.choice(["Law", "Arts"], COUNT)
NOISE = RANDOM.normal(70, 10, COUNT).round()
GRADE = (NOISE + (MATH - 600) / 10).round()
MARK = Question(pass_mark=60)


@pytest.fixture(scope="module")
def model(table_of, fit):
    return fit(table_of(x=MATH, y=GRADE, Faculty=FACULTY), factors=("Faculty",))


def warnings(report):
    return [notice.code for notice in report.notices if notice.severity == "warning"]


def test_one_of_two_entrance_exams_is_not_taken_for_the_total(table_of, fit):
    columns = {"sat_math": MATH, "hours": NOISE[::-1], "sat_verbal": VERBAL, "gpa_term": GRADE}
    with pytest.raises(NeedsAnswer) as asked:
        fit(table_of(**columns))
    assert [answer.label for answer in asked.value.answers] == ["sat_math", "sat_verbal"]
    assert fit(table_of(**columns, sat_all=MATH + VERBAL + 8 * NOISE)).input == "sat_all"


def test_a_score_that_tells_nothing_is_said_to_on_the_pages_that_rely_on_it(model, table_of, fit):
    assert "score_tells_nothing" not in warnings(ANALYSIS.present(model, MARK))
    useless = fit(table_of(x=VERBAL, y=NOISE))
    report = ANALYSIS.present(useless, MARK)
    assert "score_tells_nothing" in warnings(report)
    assert ENGLISH(report.page("cutoff").sentence).startswith("No cut-off on “x”")
    report = ANALYSIS.present(ANALYSIS.apply(useless, table_of(x=MATH)), MARK)
    assert "little better than chance" in said(report.page("help"))


def test_new_rows_with_no_faculty_are_told_so(model, table_of):
    with pytest.raises(Problem, match="no_complete_rows") as refused:
        ANALYSIS.apply(model, table_of(x=MATH, Faculty=np.full(COUNT, np.nan)))
    assert ENGLISH(refused.value.text).endswith("Fill in: Faculty.")


@pytest.mark.parametrize(("beyond", "is_warned"), [(1, False), (30, True)])
def test_a_new_lowest_score_is_a_warning_only_if_many_have_one(model, table_of, beyond, is_warned):
    scores = np.r_[np.full(beyond, model.grid[0] - 20), MATH[beyond:].clip(400, 800)]
    report = ANALYSIS.present(ANALYSIS.apply(model, table_of(x=scores, Faculty=FACULTY)), MARK)
    assert "beyond_range" in [notice.code for notice in report.notices]
    assert ("beyond_range" in warnings(report)) == is_warned


def test_the_list_and_the_total_expect_the_same_number_of_failures(model, table_of):
    scored = ANALYSIS.apply(model, table_of(x=np.tile(MATH, 10), Faculty=np.tile(FACULTY, 10)))
    for mark in (55.5, 60, 61.3, 67.7):
        page = said(ANALYSIS.present(scored, Question(pass_mark=mark)).page("help"))
        assert re.search(r"of the ([\d,]+) expected", page)[1] == re.search(r", about ([\d,]+) ", page)[1]


def test_a_shared_copy_says_why_its_cut_off_is_not_the_one_asked_for(model):
    question = Question(pass_mark=60, cutoff=400)
    shared = ANALYSIS.without_people(Settings(), model, question=question)[1]
    report = ANALYSIS.present(shared, question)
    shown = re.match(r"A cut-off of (\d+)", ENGLISH(report.page("cutoff").sentence))[1]
    assert f"the counts are for {shown}, not 400." in said(report.page("cutoff"))
    assert "fewer than five" not in said(ANALYSIS.present(model, question).page("cutoff"))
