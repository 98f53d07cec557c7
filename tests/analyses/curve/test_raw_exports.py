"""An admissions table, a gradebook with a row for each exam, and a list of new entrants."""

import re
from dataclasses import replace

import numpy as np
import pytest

from algorithms.progress import SILENT
from analyses.curve.settings import Question
from messages import Problem
from projects.applying import applied
from projects.dataset import assembled, with_added, with_steps
from projects.project import guessed, new_project, run
from sheets.source import rows_source
from tables.steps import Compute
from tests.analyses.curve.test_decisions import ENGLISH, rows_of, said

COUNT, NEW = 300, 40
RANDOM = np.random.default_rng(0)
ABILITY = RANDOM.normal(size=COUNT + NEW)
SCORES = np.round(65 + 9 * ABILITY[:, None] + RANDOM.normal(0, 5, (COUNT + NEW, 2))).tolist()
IDS = RANDOM.choice(np.arange(100_000, 999_999), COUNT + NEW, replace=False).tolist()
GRADES = np.clip(np.round(3.8 + 0.5 * ABILITY[:COUNT, None] + RANDOM.normal(0, 0.6, (COUNT, 4))), 2, 5)
FAILED_SPORT = RANDOM.random(COUNT) < 0.1
FAILED = int(((GRADES == 2).any(axis=1) | FAILED_SPORT).sum())
TOTAL = Compute("Total", "[Maths] + [Physics]")


def people(name, rows, year):
    lines = ([IDS[at], year, ("Law", "Arts", "IT")[at % 3], *SCORES[at]] for at in rows)
    return rows_source(name, [["Student ID", "Year", "Faculty", "Maths", "Physics"], *lines])


def exams(at):
    yield from zip(("Algebra", "History", "Logic", "English"), GRADES[at].tolist(), strict=True)
    yield "Sport", "не зачтено" if FAILED_SPORT[at] else "зачтено"


ADMISSIONS, ENTRANTS = people("admitted", range(COUNT), 2024), people("new", range(COUNT, COUNT + NEW), 2025)
MARKS = [(at, exam) for at in range(COUNT) for exam in exams(at)]
GRADEBOOK = rows_source("marks", [["Student ID", "Course", "Grade"], *([IDS[at], *e] for at, e in MARKS)])
LONG = rows_source(
    "long", [["Student ID", "Total", "Course", "Grade"], *([IDS[at], sum(SCORES[at]), *e] for at, e in MARKS)]
)


def prepared(*sources, method="curve", **options):
    project, read = with_added(new_project(method), (), sources)
    return *assembled(project, read, **options), read


def answered(project, proposal):
    return run(guessed(project, proposal.table), proposal.table, SILENT).asked(Question(pass_mark=3))


@pytest.mark.parametrize(
    ("sources", "options"),
    [
        ((ADMISSIONS, GRADEBOOK), {"then": [TOTAL]}),
        ((GRADEBOOK, ADMISSIONS), {"then": [TOTAL], "answers": {"summaries": "each-exam"}}),
        ((LONG,), {}),
        ((LONG,), {"answers": {"repeats1": "mean"}}),
    ],
)
def test_one_failed_exam_or_pass_fail_subject_is_a_failure_and_the_curves_use_the_mean(sources, options):
    project, proposal, _ = prepared(*sources, **options)
    result = answered(project, proposal)
    report, [block] = result.report, result.model.blocks
    text = " ".join(map(ENGLISH, report.findings))
    assert FAILED > (GRADES == 2).any(axis=1).sum() > (GRADES.mean(axis=1) < 3).sum()
    assert f"{FAILED} of {COUNT} students had at least one result below 3" in text
    assert "any result below 3 in “Grade”" in said(report.page("cutoff"))
    if result.model.factors != ("Course",):
        assert int(re.search(r"students, about (\d+) ", text)[1]) == pytest.approx(FAILED, abs=4)
    assert f"go from {FAILED / COUNT:.1%}" in said(report.page("cutoff"))
    assert np.average(block.raw_means, weights=block.curve_counts) == pytest.approx(GRADES.mean())
    checked = applied(result, proposal.table).report
    assert f"Failures: {FAILED}," in said(checked.page("check")) and checked.pages[0].id == "check"


def test_an_answer_keeps_the_lowest_grade_and_a_formula_may_use_it():
    project, proposal, read = prepared(ADMISSIONS, GRADEBOOK)
    [offers] = (question for question in proposal.questions if question.id == "summaries")
    assert "lowest" not in [choice.id for choice in offers.choices]
    table = assembled(with_steps(project, offers.choices[0].steps), read)[1].table
    assert (table.column("Grade (lowest)").numbers < 3).sum() == FAILED
    table = prepared(ADMISSIONS, GRADEBOOK, then=[Compute("Gap", "3 - [Grade (lowest)]"), TOTAL])[1].table
    assert table.column("Gap").numbers.max() == 1 and table.find("Total")


def test_screening_gets_no_second_column_of_grades_to_learn_from():
    table = prepared(ADMISSIONS, GRADEBOOK, method="screen")[1].table
    assert [name for name in table.names if "Grade" in name] == ["Grade (mean)"]


def test_entrants_added_after_a_computed_column_get_it_and_are_not_reported_as_unmatched():
    project, proposal, read = prepared(ADMISSIONS, GRADEBOOK, then=[TOTAL])
    project, proposal = assembled(*with_added(with_steps(project, proposal.steps), read, [ENTRANTS]))
    assert proposal.steps == prepared(ADMISSIONS, GRADEBOOK, ENTRANTS, then=[TOTAL])[1].steps
    assert proposal.table.column("Total").numbers.tolist() == list(map(sum, SCORES))
    assert not proposal.table.listed
    assert [notice.code for notice in proposal.table.notices if notice.severity == "warning"] == []
    report = answered(project, proposal).report
    assert len(rows_of(report, "by_risk")) == NEW
    assert (report.pages[0].id, report.pages[0].sentence) == ("faculties", report.headline)


def test_an_earlier_student_who_is_not_in_the_gradebook_is_still_listed():
    table = prepared(people("all", range(COUNT + 1), 2024), GRADEBOOK)[1].table
    assert [rows.keys for rows in table.listed] == [(str(IDS[COUNT]),)]


def test_means_by_block_are_each_judged_by_their_own_lowest_grade():
    blocks = {"Algebra": "Exact", "Logic": "Exact", "History": "Verbal", "English": "Verbal"}
    rows = ([IDS[at], name, blocks[name], grade] for at, (name, grade) in MARKS if name in blocks)
    marks = rows_source("marks", [["Student ID", "Course", "Block", "Grade"], *rows])
    project, proposal, _ = prepared(ADMISSIONS, marks, then=[TOTAL], answers={"summaries": "by:Block"})
    chosen = replace(project.settings, outcome=("Grade (mean): Verbal", "Grade (mean): Exact"))
    result = answered(replace(project, settings=chosen), proposal)
    for block, own in (("Exact", GRADES[:, ::2]), ("Verbal", GRADES[:, 1::2])):
        failed, question = (own == 2).any(axis=1), Question(pass_mark=3, block=f"Grade (mean): {block}")
        assert failed.sum() > (own.mean(axis=1) < 3).sum()
        page = said(result.asked(question).report.page("cutoff"))
        assert f"go from {failed.mean():.1%}" in page and f"any result below 3 in “Grade: {block}”" in page
        checked = applied(result, proposal.table).asked(question).report
        assert f"Failures: {failed.sum()}," in said(checked.page("check"))


def test_lowest_grades_of_the_users_own_are_paired_in_order(table_of, fit):
    columns = {"x": ABILITY[:COUNT], "a": GRADES[:, :2].mean(axis=1), "b": GRADES[:, 2:].mean(axis=1)}
    table = table_of(**columns, p=GRADES[:, :2].min(axis=1), q=GRADES[:, 2:].min(axis=1))
    model = fit(table, input="x", outcome=("a", "b"), lowest=("p", "q"))
    assert model.people.lowest.tolist() == table.matrix(("p", "q")).tolist()
    with pytest.raises(Problem, match="lowest_of_several"):
        fit(table, input="x", outcome=("a", "b"), lowest=("q",))


@pytest.mark.parametrize(("answer", "failed"), [("missing", 0), ("fail", 30)])
def test_an_absence_among_points_is_asked_about(answer, failed):
    rows = (
        [IDS[at], name, "absent" if at < 30 and name == "Logic" else 15 * grade + at % 7]
        for at, (name, grade) in MARKS
        if name != "Sport"
    )
    marks = rows_source("marks", [["Student ID", "Course", "Grade"], *rows])
    asked = [one.id for one in prepared(ADMISSIONS, marks)[1].questions if one.urgency == "advised"]
    assert asked == ["absent:Grade"]
    proposal = prepared(ADMISSIONS, marks, answers={"absent:Grade": answer})[1]
    assert (proposal.table.column("Grade (lowest)").numbers == 0).sum() == failed
    assert "advised" not in [one.urgency for one in proposal.questions]
