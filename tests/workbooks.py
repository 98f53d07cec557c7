"""What the tests of saved workbooks share: example results, LibreOffice, and ways to look inside a file."""

import html
import shutil
import subprocess
import zipfile
from functools import cache

import pytest
from python_calamine import CalamineWorkbook

from messages import LANGUAGES
from projects.saving import load_result, save_result
from sheets.source import open_source
from tools.saved_cases import example_result as fit_example
from tools.saved_fixtures import report_contents

EN, RU = LANGUAGES["en"], LANGUAGES["ru"]
HOSTILE = ("=1+1", "<b>x</b>", "2020/21", "<r>a&b</r>", "Go!A1", "{x} 100%s", "'quoted'", "@SUM(A1)", "-3+x")

needs_libreoffice = pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")

# Without this, LibreOffice trusts the cached values and the test would prove nothing.
_ALWAYS_RECALCULATE = """<?xml version="1.0" encoding="UTF-8"?>
<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Calc/Formula/Load">
<prop oor:name="OOXMLRecalcMode" oor:op="fuse"><value>0</value></prop></item>
</oor:items>"""

example_result = cache(fit_example)


def resaved(paths, folder):
    """Copies of the workbooks, recalculated and saved again by LibreOffice."""
    profile = folder / "profile"
    (profile / "user").mkdir(parents=True)
    (profile / "user" / "registrymodifications.xcu").write_text(_ALWAYS_RECALCULATE)
    command = ["soffice", f"-env:UserInstallation={profile.as_uri()}", "--headless", "--convert-to", "xlsx"]
    subprocess.run([*command, "--outdir", folder / "again", *paths], check=True, stdout=subprocess.DEVNULL)
    return [folder / "again" / path.name for path in paths]


def saved(result, path, form="project", language=EN):
    save_result(result, path, language, form)
    return path


def reopened(path):
    return load_result(open_source(path))


def sheet_values(path):
    book = CalamineWorkbook.from_path(str(path))
    return {
        name: book.get_sheet_by_name(name, load_merged_cells=False).to_python(
            skip_empty_area=False, preserve_errors=True
        )
        for name in book.sheet_names
    }


def all_text(path):
    """Every part of the file, chart caches and hidden sheets included."""
    with zipfile.ZipFile(path) as archive:
        return html.unescape("\n".join(archive.read(name).decode() for name in archive.namelist()))


def assert_close(found, expected, where=""):
    """Trees of JSON's types are equal but for rounding. `found` may have more keys."""
    if isinstance(expected, dict):
        for key, part in expected.items():
            assert key in found, f"{where}/{key}"
            assert_close(found[key], part, f"{where}/{key}")
    elif isinstance(expected, list):
        assert len(found) == len(expected), where
        for position, part in enumerate(expected):
            assert_close(found[position], part, f"{where}/{position}")
    elif found != expected:
        assert found == pytest.approx(expected, rel=1e-9, abs=1e-9), where


def assert_same_result(found, expected):
    assert_close(report_contents(found), report_contents(expected))
