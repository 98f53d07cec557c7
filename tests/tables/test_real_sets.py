"""Sets of files as users have them. They are not part of the project, so these tests skip without them."""

from pathlib import Path

import numpy as np
import pytest

from sheets.panels import read_panel
from sheets.reading import ReadingChoices, read_table
from sheets.source import open_source
from tables.column_matches import arrange
from tables.propose import propose

SHARED = Path(__file__).parents[3] / "shared"


def read(*patterns, reader=read_table):
    paths = [path for pattern in patterns for path in sorted(SHARED.glob(pattern))]
    if not paths:
        pytest.skip("There is no 'shared' folder beside the project")
    return [reader(open_source(path), ReadingChoices()) for path in paths]


@pytest.mark.parametrize("files", [("admissions", "gradebook"), ("long_letters",)])
def test_exams_become_students_with_their_faculties_effects(files):
    tables = read(*(f"cases/curve/{name}.xlsx" for name in files))
    result = propose(tables, "person", answers={"repeats1": "mean"} if len(files) == 1 else {}).table
    assert len(result) == 1440
    scores = result.matrix(["Total"] if result.find("Total") else ["Maths", "Russian", "Profile subject"])
    faculties = result.column("Faculty").labels
    design = np.column_stack([np.eye(6)[faculties.codes], scores.sum(axis=1)])
    effects = np.linalg.lstsq(design, result.column("Grade (mean)").numbers)[0][:6]
    effects = dict(zip(faculties.names, effects - effects.mean(), strict=True))
    assert (effects["Law"], effects["Physics"]) == pytest.approx((0.3, -0.3), abs=0.13)


def test_a_form_joins_its_lab_results_and_next_years_form_gets_the_same_columns():
    tables = read("cases/screen/google_ru_2026.csv", "cases/screen/lab_2026.xlsx")
    proposal = propose(tables, "person")
    # Of 700 people 25 sent the form again, and of the 280 measured, 10.
    assert (len(proposal.table), proposal.table.column("Глюкоза, ммоль/л").present.sum()) == (725, 290)
    new = arrange([each.names for each in tables], read("cases/screen/google_ru_2027.csv"))
    scored = propose(new, None, proposal.steps, partial=True).table
    assert len(scored) == 625
    assert set(proposal.table.names) - set(scored.names) == set(tables[1].names[1:])


def test_five_regional_files_become_one_panel():
    result = propose(read("data/regions/*", reader=read_panel), "unit_period").table
    numbers = result.matrix([column.name for column in result.columns if column.kind == "number"])
    complete = (result.column(result.period_column).numbers == 2018) & ~np.isnan(numbers).any(axis=1)
    names = np.array(result.column(result.unit_column).labels.texts())[complete]
    assert len(set(names)) == len(names) >= 85
    assert all(any(part in name for name in names) for part in ("Москва", "Петербург", "Татарстан"))
    assert not any("федеральный округ" in name for name in names)


def test_five_years_of_a_ranking_become_one_table():
    tables = read("data/rankings/the_202?.csv")
    result = propose(tables[::-1], "institution_year", answers={"names1": "all"}).table
    assert len(result) == sum(map(len, tables))
    assert result.column(result.period_column).labels.names == ("2021", "2022", "2023", "2024", "2025")
    assert result.address(len(tables[0]), "Teaching") == "the_2022.csv!E2"


@pytest.mark.parametrize(("name", "added"), [("msforms_2026", 6), ("bp_slash", 7)])
def test_multi_select_answers_and_pressures_are_split(name, added):
    tables = read(f"cases/screen/{name}.xlsx")
    assert len(propose(tables, "person").table.names) == len(tables[0].names) + added
