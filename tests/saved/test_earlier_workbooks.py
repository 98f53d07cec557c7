import json
from fnmatch import fnmatch

import numpy as np
import pytest

from analyses.catalog import METHODS
from projects.applying import applied
from projects.saving import project_from_text
from projects.stored.project_sheet import read_tree
from projects.stored.version import FORMAT_VERSION, PROJECT_SHEET
from tests.workbooks import EN, RU, assert_close, reopened, saved, sheet_values
from tools.saved_fixtures import FOLDER, stored_numbers
from tools.saved_schema import recorded

WORKBOOKS = sorted(FOLDER.glob("v*/*.xlsx"))


def numbers_that_still_hold(path):
    """What the saving release showed, less what `corrected/<method>.json` lists, each with its reason.

    Its keys are patterns such as "figures/failing" or "rows/chance_*", after an optional "workbook:".
    """
    corrected = json.loads((FOLDER / "corrected" / f"{path.stem.split('-')[0]}.json").read_text())
    patterns = [key if ":" in key else f"*:{key}" for key in corrected]

    def kept(group, items):
        names = {name: f"{path.stem}:{group}/{name}" for name in items}
        return {name: items[name] for name in items if not any(fnmatch(names[name], p) for p in patterns)}

    reports = json.loads(path.with_suffix(".json").read_text())
    for report in reports:
        tables = {name: kept(name, columns) for name, columns in report["tables"].items()}
        report["figures"] = kept("figures", report["figures"])
        report["tables"] = {name: columns for name, columns in tables.items() if columns}
    return reports


def test_every_method_has_a_workbook_of_every_version():
    found = {(path.parent.name, path.stem) for path in WORKBOOKS}
    names = [*(f"{method}-project" for method in METHODS), "curve-shared", "screen-shared"]
    assert found >= {(f"v{version}", name) for version in range(1, FORMAT_VERSION + 1) for name in names}


@pytest.mark.parametrize("path", WORKBOOKS, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_it_opens_whole_and_saves_again(path, tmp_path):
    expected = numbers_that_still_hold(path)
    result = reopened(path)
    assert (result.table is None) == path.stem.endswith("shared")
    assert_close(stored_numbers(result), expected)
    assert_close(stored_numbers(reopened(saved(result, tmp_path / "again.xlsx"))), expected)


@pytest.mark.parametrize("shared_form", [path for path in WORKBOOKS if path.stem.split("-")[1] == "shared"])
def test_a_shared_model_scores_rows_as_the_whole_project_does(shared_form):
    whole = reopened(shared_form.with_stem(shared_form.stem.replace("shared", "project")))
    found, expected = (stored_numbers(applied(r, whole.table)) for r in (reopened(shared_form), whole))
    main = "predicted" if whole.project.method == "screen" else "expected"
    found, expected = (each[0]["tables"]["rows"][main] for each in (found, expected))
    if getattr(whole.model, "without_trees", None):
        # A shared copy holds no trees.
        assert np.corrcoef(found, expected)[0, 1] > 0.95
    else:
        assert_close(found, expected)


def records_in(tree):
    if isinstance(tree, dict):
        yield tree
    for part in tree.values() if isinstance(tree, dict) else tree if isinstance(tree, list) else ():
        yield from records_in(part)


def stored_tree(path):
    return read_tree(sheet_values(path)[PROJECT_SHEET])


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_the_workbooks_use_every_stored_class(version):
    schema, used = recorded(version), {}
    for path in (FOLDER / f"v{version}").glob("*.xlsx"):
        tree = stored_tree(path)
        used.setdefault(tree["project"]["method"], {"Result"}).update(r.get("$") for r in records_in(tree))
    used["common"] = set().union(*used.values())
    assert [(scope, name) for scope in schema for name in schema[scope] if name not in used[scope]] == []


@pytest.mark.parametrize(
    "path", [path for path in WORKBOOKS if "-ru" in path.stem], ids=lambda path: path.stem
)
def test_its_stored_messages_still_show_in_russian(path):
    report = reopened(path).report
    texts = [report.headline, *report.findings, *(notice.text for notice in report.notices)]
    assert [EN(text) for text in texts if RU(text) == EN(text)] == []


def test_skipped_rows_and_typed_over_cells_survive():
    result = reopened(FOLDER / "v1" / "audit-edited-ru.xlsx")
    assert result.table.skipped[0].label == "Рейтинг вымышленных вузов"
    assert [(edit.row, edit.value) for edit in result.project.edits] == [(2, 70.5)]


def test_a_recovery_file_of_the_first_release_opens():
    project = project_from_text((FOLDER / "v1" / "audit-recovery.txt").read_text())
    assert project == reopened(FOLDER / "v1" / "audit-edited-ru.xlsx").project
