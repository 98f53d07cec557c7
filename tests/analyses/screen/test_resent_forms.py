"""A questionnaire that some people sent twice, joined to their measurements; and two years of it."""

from dataclasses import replace

import numpy as np
import pytest

from algorithms.progress import SILENT
from analyses.screen.prepare.training_data import prepare
from analyses.screen.settings import Question, Settings
from analyses.screen.settings.rules import RuleRow
from analyses.screen.settings.scheme import SchemeRow
from projects.applying import applied, scored
from projects.dataset import assembled, for_new_sources, with_added
from projects.project import Project, fitted, guessed
from projects.sharing import shared_result
from sheets.source import rows_source
from tables.source_removal import after_sources
from tables.steps import Latest
from tests.workbooks import reopened, saved

PEOPLE = 150
SCHEME = (
    SchemeRow("Mark", "outcome", scale="higher"),
    *(SchemeRow(name, "item", "Habits", "learn") for name in ("Sport", "Sleep", "Diet")),
)


def year_of(year, resent, remeasured=0):
    """The first `resent` people speak of harm in their first form only. Every form has its own ID."""
    random = np.random.default_rng(year)
    numbers = (year * 1000 + random.choice(1000, PEOPLE, replace=False)).tolist()
    who = [*range(PEOPLE), *range(resent)]
    answers = random.integers(0, 5, (len(who), 3))
    form = [["ID", "Sent", "Staff number", "Sport", "Sleep", "Diet", "Harm"]]
    for row, person in enumerate(who):
        sent = f"{year}-03-{1 + row // 10:02} 10:{row % 60:02}"
        harm = "Yes" if row < resent else "No"
        form.append([900_000 + 7 * row, sent, numbers[person], *answers[row].tolist(), harm])
    marks = (50 + 6 * answers[:PEOPLE, 0] + 3 * random.normal(size=PEOPLE)).round(1).tolist()
    lab = [["Staff number", "Taken", "Mark"]]
    lab += [[numbers[one], f"{year}-04-01", marks[one]] for one in range(100)]
    lab += [[numbers[one], f"{year}-05-01", marks[one] + 1] for one in range(50, 50 + remeasured)]
    return rows_source(f"form {year}", form), rows_source(f"lab {year}", lab), list(map(str, numbers))


def screened(*sources):
    settings = Settings(scheme=SCHEME, rules=(RuleRow("Harm", "Yes"),), confirmed=True)
    project, read = with_added(Project("screen", settings, Question(appointments=30)), (), sources)
    project, proposal = assembled(project, read)
    return fitted(guessed(project, proposal.table), proposal.table)


def invited(result):
    return list(result.report.table("invitations").column("name").values)


def codes(result):
    return {notice.code for notice in result.report.notices}


@pytest.mark.parametrize(("resent", "remeasured"), [(1, 0), (12, 0), (12, 4)])
@pytest.mark.parametrize("way", [1, -1])
def test_a_rule_reads_every_form_and_each_person_counts_once(resent, remeasured, way):
    *sources, numbers = year_of(2026, resent, remeasured)
    result = screened(*sources[::way])
    names = invited(result)
    assert set(names[:resent]) == set(numbers[:resent]) and len(set(names)) == len(names) == 30
    assert len(set(result.model.people.persons)) == PEOPLE and "rule_without_earlier_forms" not in codes(
        result
    )
    # One row for each person measured, so that nobody weighs more or stands in two folds.
    sample = prepare(result.table, result.project.settings, SILENT).sample
    assert len(sample) == len(set(sample.persons)) == result.model.evaluation.persons == 100


@pytest.mark.parametrize("resent_before", [0, 12])
@pytest.mark.parametrize("files", [1, 2])
def test_a_saved_model_reads_every_form_of_the_next_year(resent_before, files):
    form, lab, _ = year_of(2026, resent_before)
    model = screened(lab, form)
    *sources, numbers = year_of(2027, 9)
    result = scored(model, *for_new_sources(model.project, sources[:files]))[2]
    assert set(invited(result)[:9]) == set(numbers[:9])
    assert len(set(result.model.people.persons)) == PEOPLE


def test_a_step_of_the_users_own_that_hides_an_answer_is_named():
    form, lab, _ = year_of(2026, 12)
    project, read = with_added(screened(form, lab).project, (), (form, lab))
    project, proposal = assembled(replace(project, steps=(Latest(("Staff number",), "Sent"),)), read)
    assert "rule_without_earlier_forms" in codes(fitted(project, proposal.table))


def both_years(old, new):
    """As "Learn from both" does: each year keeps its own steps."""
    first = screened(*old).project
    project, read = with_added(first, (), (*old, *new))
    steps = (*first.steps, *after_sources(first.steps, len(old)))
    project, proposal = assembled(replace(project, steps=steps), read)
    return fitted(guessed(project, proposal.table), proposal.table)


def test_after_learning_from_both_years_the_list_holds_this_years_people(tmp_path, shown):
    (*old, before), (*new, numbers) = year_of(2026, 12), year_of(2027, 9)
    result = both_years(old, new)
    assert result.model.evaluation.persons == 200
    again = reopened(saved(result, tmp_path / "both.xlsx"))
    for one in (result, again, fitted(again.project, again.table)):
        assert set(invited(one)[:9]) == set(numbers[:9]) and set(invited(one)[9:]) <= set(numbers[100:])
        assert set(one.report.table("follow_up").column("name").values) <= set(numbers)
    assert "are not invited for it: 12" in shown(result.report)
    assert shared_result(result).model.totals.everyone.people[0] == PEOPLE
    assert set(invited(result.asked(Question(appointments=30, include_earlier=True)))) >= set(before[:12])


def test_someone_measured_only_last_year_can_be_invited_this_year(survey):
    header, rows = list(survey.columns), list(zip(*survey.columns.values(), strict=True))
    unmeasured = [(*row[:-1], None) for row in rows[:60]]
    sources = [rows_source("forms 2026", [header, *rows]), rows_source("forms 2027", [header, *unmeasured])]
    project, read = with_added(survey.fit(id="Name").project, (), sources)
    project, proposal = assembled(project, read)
    result = fitted(project, proposal.table).asked(Question(appointments=500))
    assert sorted(invited(result)) == survey.columns["Name"][:60]


def test_files_with_no_dates_are_all_listed_until_the_last_is_chosen(survey):
    header, rows = list(survey.columns), list(zip(*survey.columns.values(), strict=True))
    sources = [rows_source("north", [header, *rows[:100]]), rows_source("south", [header, *rows[100:]])]
    project, read = with_added(survey.fit().project, (), sources)
    project, proposal = assembled(project, read)
    result = fitted(project, proposal.table).asked(Question(appointments=500))
    assert len(invited(result)) == 200
    last = result.asked(Question(appointments=500, last_file_only=True))
    assert sorted(invited(last)) == survey.columns["Name"][100:]


def test_a_shared_copy_does_not_claim_that_people_are_new_to_it(survey, table_of, shown):
    result = survey.fit()
    shared = shared_result(result)
    same = applied(shared, survey.table())
    assert same.model.recheck is None and "training_table" in codes(same)
    assert same.model.latest.concordance == result.model.evaluation.concordance
    part = table_of({name: values[:150] for name, values in survey.columns.items()})
    some = applied(shared, part)
    assert "overlap_unknown" in codes(some) and "150 people that the model did not" not in shown(some.report)
    assert "150 people that the model did not" in shown(applied(result, part).report)


def test_the_comparison_in_force_is_named(survey):
    assert survey.fit(by=("Faculty",)).report.in_force == {"fair_by": "Faculty"}
