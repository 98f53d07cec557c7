import openpyxl
import pytest

from tests.workbooks import saved
from tools.saved_cases import example_result


@pytest.fixture
def user_project(merilo):
    """The example as "own.xlsx", and its result as "saved.xlsx"."""

    def made(method):
        merilo(f"example {method} -o own.xlsx")
        saved(example_result(method), "saved.xlsx")
        return "saved.xlsx"

    return made


def cells(path):
    return {sheet.title: list(sheet.values) for sheet in openpyxl.load_workbook(path)}


@pytest.mark.parametrize("method", ["audit", "curve", "screen", "index"])
def test_a_copy_keeps_the_users_cells_and_gains_results(merilo, user_project, method):
    merilo(["rerun", user_project(method), "own.xlsx", "--copy", "copy.xlsx"])
    ([before], [after]) = (cells(name).values() for name in ("own.xlsx", "copy.xlsx"))
    width = len(before[0])
    assert [row[:width] for row in after] == before
    assert sum(row[width] is not None for row in after) > len(after) / 2
    assert "--replace" in merilo("rerun saved.xlsx own.xlsx --copy copy.xlsx", 2)
    assert "never writes over a source" in merilo("rerun saved.xlsx own.xlsx --copy own.xlsx --replace", 2)


def test_a_copy_needs_the_source_files(merilo, user_project):
    assert "needs the source files" in merilo(["show", user_project("audit"), "--copy", "copy.xlsx"], 2)


def test_the_faculties_lists_hold_the_invited_and_no_risk(merilo, user_project):
    [answer] = merilo(["show", user_project("screen"), "--faculty-lists", "lists.xlsx", "--json"])
    rows = [row for sheet in cells("lists.xlsx").values() for row in sheet[1:]]
    invited = answer["tables"]["invitations"]
    assert sorted(row[0] for row in rows) == sorted(row["name"] for row in invited)
    assert not [cell for row in rows for cell in row if isinstance(cell, float)]


def test_a_question_that_no_column_replaces_can_be_done_without(merilo, user_project):
    project, book = user_project("screen"), openpyxl.load_workbook("own.xlsx")
    name, book.active["E1"] = book.active["E1"].value, "Something else"
    book.save("next.xlsx")
    assert " none" in merilo(["apply", project, "next.xlsx"], 2)
    [answer] = merilo(["apply", project, "next.xlsx", "--answer", f"column:{name}", "none", "--json"])
    assert "unanswered_questions" in [notice["code"] for notice in answer["notices"]]
