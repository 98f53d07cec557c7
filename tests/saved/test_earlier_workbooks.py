import json

import pytest

from analyses.applying import applied
from analyses.catalog import METHODS
from analyses.stored.layout import FORMAT_VERSION
from tests.workbooks import assert_close, reopened, saved
from tools.saved_fixtures import FOLDER, stored_numbers

WORKBOOKS = sorted(FOLDER.glob("v*/*.xlsx"))


def test_every_method_has_a_workbook_of_every_version():
    found = {(path.parent.name, path.stem) for path in WORKBOOKS}
    names = [*(f"{method}-project" for method in METHODS), "curve-shared", "screen-shared"]
    assert found >= {(f"v{version + 1}", name) for version in range(FORMAT_VERSION) for name in names}


@pytest.mark.parametrize("path", WORKBOOKS, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_it_opens_whole_and_saves_again(path, tmp_path):
    expected = json.loads(path.with_suffix(".json").read_text())
    result = reopened(path)
    assert (result.table is None) == path.stem.endswith("shared")
    assert_close(stored_numbers(result), expected)
    assert_close(stored_numbers(reopened(saved(result, tmp_path / "again.xlsx"))), expected)


@pytest.mark.parametrize("shared_form", [path for path in WORKBOOKS if "shared" in path.stem])
def test_a_shared_model_scores_rows_as_the_whole_project_does(shared_form):
    whole = reopened(shared_form.with_stem(shared_form.stem.replace("shared", "project")))
    found, expected = (stored_numbers(applied(r, whole.table)) for r in (reopened(shared_form), whole))
    main = "predicted" if whole.project.method == "screen" else "expected"
    assert_close(found[0]["tables"]["rows"][main], expected[0]["tables"]["rows"][main])
