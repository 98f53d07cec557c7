"""Each real method's example through the workbook and back."""

from dataclasses import replace

import numpy as np
import openpyxl
import pytest

from algorithms.progress import SILENT
from analyses.catalog import METHODS
from messages import Problem
from projects.applying import applied
from projects.examples import save_example
from projects.project import new_project, run
from projects.saving import is_result_workbook, project_from_text, project_to_text
from projects.stored.codec import encode
from sheets.reading import ReadingChoices, read_table
from sheets.source import open_source, rows_source
from tests.workbooks import (
    EN,
    RU,
    assert_close,
    assert_same_result,
    example_result,
    needs_libreoffice,
    reopened,
    resaved,
    saved,
    sheet_values,
)

every_method = pytest.mark.parametrize("method", METHODS)


@every_method
def test_a_project_reopens_exactly_with_no_refit(method, tmp_path, monkeypatch):
    result = example_result(method)
    path = saved(result, tmp_path / "a.xlsx", language=RU)
    unable = replace(result.project.analysis, fit=None, refine=None, guess=None)
    monkeypatch.setattr(f"analyses.{method}.ANALYSIS", unable)
    found = reopened(path)
    assert found.project == result.project
    assert encode(found.model) == encode(result.model)
    assert_same_result(found, result)


@every_method
def test_rerun_from_the_workbook_alone_gives_the_same_result(method, tmp_path):
    result = example_result(method)
    again = reopened(saved(result, tmp_path / "a.xlsx"))
    assert_same_result(run(again.project, again.table), result)


@pytest.mark.parametrize("method", ["curve", "screen", "index"])
def test_an_applied_result_is_saved_and_reopened_as_one(method, tmp_path):
    result = example_result(method)
    scored = applied(reopened(saved(result, tmp_path / "model.xlsx")), result.table)
    assert_same_result(scored, applied(result, result.table))
    again = reopened(saved(scored, tmp_path / "scored.xlsx"))
    assert again.applied
    assert_same_result(again, scored)


@needs_libreoffice
def test_libreoffice_recalculates_the_cached_values_and_its_copy_reopens(tmp_path):
    results = [example_result(method) for method in METHODS]
    paths = [saved(result, tmp_path / f"{result.project.method}.xlsx") for result in results]
    for result, path, again in zip(results, paths, resaved(paths, tmp_path), strict=True):
        assert_close(sheet_values(again), sheet_values(path), path.stem)
        assert_same_result(reopened(again), result)


@pytest.mark.parametrize(("method", "column"), [("audit", "fair_score"), ("index", "index")])
def test_fair_scores_and_index_values_are_formulas(method, column, tmp_path):
    result = example_result(method)
    table = result.report.table("rows")
    sheet = openpyxl.load_workbook(saved(result, tmp_path / "a.xlsx"))[EN(table.title)]
    assert sheet.cell(5, table.columns.index(table.column(column)) + 1).data_type == "f"


def test_of_many_tables_each_keeps_its_answer_and_its_flagged_rows_and_all_reopen(tmp_path):
    random, rows = np.random.default_rng(0), [["Subject", "Name", "Overall", "Teaching", "Research"]]
    for subject in range(14):
        parts = random.uniform(20, 100, (40, 2)).round(1)
        scores = (parts @ (0.6, 0.4) + 3 * ((np.arange(40) == 7) & (subject in (4, 9)))).round(1)
        rows += [[f"S{subject}", f"U{n}", *map(float, (scores[n], *parts[n]))] for n in range(40)]
    table = read_table(rows_source("a", rows), ReadingChoices(), SILENT)
    project = new_project("audit")
    settings = replace(project.settings, by="Subject", name="Name", score="Overall")
    result = run(replace(project, settings=settings), table)
    path = saved(result, tmp_path / "a.xlsx")
    sheets = sheet_values(path)
    said = " ".join(str(row[0]) for name in ("Summary", "Other tables") for row in sheets[name])
    assert len(result.reports()) == 14
    assert all(EN(text) in said for each in result.reports() for text in (each.headline, *each.findings))
    assert {name.split(" · ")[0] for name in sheets if " · " in name} == {"S4", "S9"}
    [other] = {"S4", "S9"} - {result.report.group}
    [kept] = [rows for name, rows in sheets.items() if name.startswith(other)]
    assert sum("U7" in row for row in kept) == 1
    assert_same_result(reopened(path), result)


@every_method
def test_the_set_up_is_kept_as_text_without_the_data(method):
    result = example_result(method)
    text = project_to_text(result.project)
    assert project_from_text(text) == result.project
    assert len(text) < 20_000


@pytest.mark.parametrize(
    "text",
    [
        "",
        "[]",
        '{"version": 1}',
        '{"version": -1e308, "project": {"method": "audit"}}',
        '{"version": 1, "project": {"method": "os"}}',
        "[" * 5_000,
    ],
)
def test_damaged_recovery_text_is_a_problem(text):
    with pytest.raises(Problem):
        project_from_text(text)


def test_an_ordinary_workbook_is_not_a_result(tmp_path):
    path = tmp_path / "example.xlsx"
    example = METHODS["curve"].load().example(RU)
    save_example(example, path)
    [rows] = sheet_values(path).values()
    assert rows == [["" if cell is None else cell for cell in row] for row in example.rows]
    assert not is_result_workbook(open_source(path))
    with pytest.raises(Problem) as caught:
        reopened(path)
    assert caught.value.code == "not_a_result"
