"""The examples' raw files, from the disk to an answer, with only the choices that the manual names."""

import numpy as np
import pytest
from PySide6.QtWidgets import QFileDialog

from analyses.catalog import METHODS
from analyses.maps import read_outlines
from gui.shell.self_check import settle
from messages import LANGUAGES, msg
from tools.saved_fixtures import report_contents

LANGUAGE = pytest.mark.parametrize("language", ["en", "ru"])


@pytest.fixture
def saved_files(user, monkeypatch):
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(user.folder))

    def save(method, language="en"):
        user.window.appearance.choose_language(language)
        user.tab(method)
        user.commands.save_example_files()
        settle()
        [folder] = (each for each in user.folder.iterdir() if each.is_dir() and any(each.glob("*.xlsx")))
        return sorted(folder.iterdir())

    return save


def contents(user):
    return report_contents(user.session.result)


@pytest.mark.parametrize("method", METHODS)
def test_the_example_opens_its_files_and_answers_at_once(user, method):
    user.tab(method)
    user.menu("Try the example")
    assert len(user.session.state.files) > 1
    assert user.session.state.project.steps
    assert sum(page.kind == "prompt" for page in user.report.pages) <= 1
    assert not user.session.unsaved


@LANGUAGE
def test_the_rankings_give_their_weights_and_the_three_changed_scores(user, saved_files, language):
    user.drop(*saved_files("audit", language))
    reports = contents(user)
    flagged = [sum(row["status"] == "deviates" for row in each["tables"]["rows"]) for each in reports]
    assert flagged == [0, 0, 0, 3]
    weights = [row["weight"] for row in reports[-1]["tables"]["weights"]]
    assert weights == pytest.approx([0.3, 0.25, 0.2, 0.125, 0.075, 0.05], abs=0.002)


@LANGUAGE
def test_the_gradebook_is_joined_and_the_new_entrants_are_listed(user, saved_files, language):
    user.drop(*saved_files("curve", language))
    [report] = contents(user)
    assert report["figures"]["students"] == 900
    assert len(report["tables"]["by_risk"]) == 300


@LANGUAGE
def test_only_those_not_yet_measured_are_invited(user, saved_files, language):
    user.drop(*saved_files("screen", language))
    user.confirm()
    table, words = user.session.state.table, LANGUAGES[language]
    measured = np.isfinite(table.column(words(msg("Resting pulse"))).numbers)
    assert (len(table), measured.sum()) == (600, 420)
    waiting = np.array(table.column(words(msg("Student number"))).labels.texts())[~measured]
    invited = contents(user)[0]["tables"]["invitations"]
    assert set() < {int(row["name"]) for row in invited} <= set(map(int, waiting))


@LANGUAGE
def test_the_indicators_sheets_give_the_one_table_and_the_borders_a_map(user, saved_files, language):
    paths = saved_files("index", language)
    user.drop(*paths)
    user.confirm()
    analysis, table = METHODS["index"].load(), user.session.state.table
    header, *rows = analysis.example(LANGUAGES[language]).rows
    assert len(table) == len(rows)
    for position, name in enumerate(header[2:], 2):
        expected = np.array([row[position] for row in rows], dtype=float)
        np.testing.assert_array_equal(table.column(name).numbers, expected)
    assert next(page for page in user.report.pages if page.id == "map").charts
    [borders] = (read_outlines(path) for path in paths if path.suffix == ".geojson")
    drawn = analysis.example_files(LANGUAGES[language]).question.map
    assert borders.names == drawn.names
    np.testing.assert_array_equal(np.sort(borders.x), np.sort(drawn.x))


def test_borders_alone_are_refused_and_no_saved_file_is_replaced(user, saved_files):
    borders, workbook, *_ = saved_files("index")
    user.drop(borders)
    assert "borders for a map" in user.messages.pop()
    workbook.write_text("the user's own work")
    saved_files("index")
    assert "Choose another folder" in user.messages.pop()
    assert workbook.read_text() == "the user's own work"
