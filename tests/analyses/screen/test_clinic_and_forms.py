"""A questionnaire for everyone, and a clinic's file for some, under another header for the ID."""

from dataclasses import replace

import numpy as np
import pytest

from analyses.analysis import NeedsAnswer
from analyses.screen.guess import guess
from analyses.screen.prepare.persons import persons_and_duplicates
from analyses.screen.report.rule_chart import rule_preview
from analyses.screen.settings import Question, Settings
from analyses.screen.settings.rules import RuleRow
from analyses.screen.settings.scheme import SchemeRow, with_role
from messages import LANGUAGES, Problem
from projects.applying import applied
from projects.dataset import assembled, with_added
from projects.project import Project, fitted, guessed
from projects.sharing import shared_result
from sheets.source import rows_source

say = LANGUAGES["en"]
AGES = ("less than 40", "40-49", "50-59", "60 or older")
DRINKS = (0, "1-2", "3-6", "7+")
PEOPLE, MEASURED = 300, 200


def files_of(year, copies=0):
    """The first `copies` forms and results stand again under the next people's IDs."""
    random = np.random.default_rng(year)
    answers = random.integers(0, 4, (PEOPLE, 12))
    ill = answers[:, 0] + answers[:, 1] + random.normal(size=PEOPLE) > 4
    answers[copies : 2 * copies], ill[copies : 2 * copies] = answers[:copies], ill[:copies]
    ids = [f"E{year}{number:03}" for number in range(PEOPLE)]
    form = [["Staff ID", "Faculty", "Age", "Drinks", "Sex", "Worry", *(f"Habit {one}" for one in "abcdefgh")]]
    for row, (age, drinks, sex, *rest) in enumerate(answers.tolist()):
        form.append([ids[row], ("North", "South")[row % 2], AGES[age], DRINKS[drinks], "FM"[sex % 2], *rest])
    clinic = [["Employee no", "Pressure", "Ill"]]
    for row in range(MEASURED):
        clinic.append([ids[row], ("low", "normal", "high")[row % 3], "yes" if ill[row] else "no"])
    return rows_source(f"clinic {year}", clinic), rows_source(f"form {year}", form), answers, ill


def opened(*sources):
    project, read = with_added(Project("screen", Settings(), Question(appointments=100)), (), sources)
    project, proposal = assembled(project, read)
    return guessed(project, proposal.table), proposal.table


def screened(*sources):
    project, table = opened(*sources)
    settings = guess(table, replace(project.settings, outcomes=("Ill",)))
    scheme = tuple(replace(row, scale="lower") if row.column == "Ill" else row for row in settings.scheme)
    rules = (RuleRow("Worry", "3"),)
    settings = replace(settings, scheme=scheme, rules=rules, compare=("Sex",), confirmed=True)
    return fitted(replace(project, settings=settings), table)


@pytest.fixture(scope="module")
def year():
    *sources, answers, ill = files_of(2026, copies=40)
    return screened(*sources), answers, ill


def test_measured_people_whom_a_rule_invites_are_no_cases_to_find(year):
    result, answers, _ = year
    rows = result.report.table("rows")
    names, risks = list(rows.column("name").values), rows.column("risk").values
    new = {name: risk for name, risk in zip(names, risks, strict=True) if int(name[-3:]) >= MEASURED}
    invited = result.report.table("invitations").column("name").values
    known, expected = np.sum(answers[:MEASURED, 3] == 3), sum(new.values())
    for report in (result.report, shared_result(result).report):
        assert report.figure("reached") == pytest.approx(sum(new.get(name, 0) for name in invited))
        # A hundred places at random would hold everyone who is not measured.
        assert f"{expected:.0f} new cases; inviting at random would find {expected:.0f}." in say(
            report.headline
        )
        assert f"already measured: {known}." in " ".join(map(say, report.findings))
    everyone = result.asked(Question(include_measured=True)).report
    assert "include the people who were already measured" in " ".join(map(say, everyone.findings))


def test_what_only_the_measured_have_is_no_question(year):
    result = year[0]
    assert {"Pressure", "Age"} & {row.column for row in result.model.scorer.items} == {"Age"}
    scheme = (*result.project.settings.scheme, SchemeRow("Pressure", "item", scale="categories"))
    project = replace(result.project, settings=replace(result.project.settings, scheme=scheme))
    kept = fitted(guessed(project, result.table), result.table)
    assert "measured_items" in {notice.code for notice in kept.report.notices}


def test_questions_stay_though_people_who_never_answered_lack_them_and_the_outcome(survey):
    survey.columns["sex"] = ["F", "M"] * 100
    for name in ("sport", "smoking", "luck", "mark"):
        survey.columns[name][120:] = [None] * 80
    scheme = guess(survey.table(), Settings(outcomes=("mark",))).scheme
    assert {row.column for row in with_role(scheme, "item")} == {"sport", "smoking", "luck", "sex"}


def test_bands_are_quoted_as_they_were_answered(year):
    report = year[0].report
    matters = report.table("matters")
    ends = zip(*(matters.column(name).values for name in ("question", "worse", "better")), strict=True)
    assert set(list(ends)[:2]) == {("Age", AGES[-1], AGES[0]), ("Drinks", "7+", "0")}
    reasons = set(map(say, report.table("invitations").column("reason_1").values.labels))
    assert {one for one in reasons if one.endswith("Age")} <= {f"“{age}” — Age" for age in AGES}


def test_fairness_counts_the_people_of_the_test_and_says_why_they_are_fewer(year):
    result = year[0]
    again = applied(result, opened(*files_of(2027, copies=40)[:2])[1])
    for report in (result.report, again.report):
        table = report.table("fairness")
        assert sum(table.column("people").values) == report.figure("people") == MEASURED - 40
        assert sum(table.column("at_risk").values) == report.figure("found") + report.figure("missed")
    page = next(page for page in shared_result(result).report.pages if page.id == "fair")
    assert "Of 200 rows measured, 40 are exact copies" in " ".join(map(say, page.details))


def test_a_shared_copy_does_not_tell_the_result_of_one_copied_row():
    totals = shared_result(screened(*files_of(2026, copies=1)[:2])).model.totals
    assert not np.isnan(totals.breakdowns[0].measured_at_risk).any()
    assert np.isnan(next(one for one in totals.fairness if one.column == "Faculty").at_risk).all()


@pytest.mark.parametrize(("shared_part", "copies"), [(0.0, 100), (0.0, 0), (0.8, 0)])
def test_many_copies_show_in_a_short_form_and_like_answers_are_none(shared_part, copies):
    random, rows = np.random.default_rng(0), np.arange(400)
    values = shared_part * random.normal(size=(400, 1)) + (1 - shared_part) * random.normal(size=(400, 19))
    values[:copies] = values[copies : 2 * copies]
    persons = persons_and_duplicates(rows, rows, ((values > 0) * 1.0,))[0]
    assert len(set(persons.tolist())) == pytest.approx(400 - copies, abs=1)


@pytest.mark.parametrize("way", [1, -1])
def test_the_clinics_columns_are_the_first_outcomes_on_offer(way):
    with pytest.raises(NeedsAnswer) as asked:
        fitted(*opened(*files_of(2026)[:2][::way]))
    assert {say(answer.label).split("”")[0] for answer in asked.value.answers[:2]} == {"“Ill", "“Pressure"}


def test_next_years_forms_keep_their_ids_under_a_joined_year(year):
    sources = (*files_of(2026, copies=40)[:2], files_of(2027)[1])
    project, proposal = assembled(*with_added(year[0].project, (), sources))
    assert not [one for one in proposal.questions if one.urgency != "optional"]
    assert proposal.table.column(project.settings.id).present.sum() == 2 * PEOPLE
    assert assembled(*with_added(project, (), sources))[0].steps == project.steps


def test_the_preview_refuses_a_rule_that_the_fit_would(table_of):
    table = table_of({"Travel": ["bus", "car", "tram"] * 10})
    assert "10 of 30" in say(rule_preview(table, Settings(), RuleRow("Travel", "bus")).caption)
    with pytest.raises(Problem, match="higher or lower"):
        rule_preview(table, Settings(), RuleRow("Travel", "bus", "lower"))
