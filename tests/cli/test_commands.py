import csv
import json
import os
import shlex
import subprocess
import sys
from dataclasses import fields
from pathlib import Path
from types import SimpleNamespace

import openpyxl
import pytest

import main
from analyses.catalog import METHODS
from cli.commands import COMMANDS, is_batch_call
from resources import VERSION
from tests.workbooks import EN, all_text, assert_close, reopened, sheet_values

MAIN = Path(main.__file__)


def pasted(complaint):
    """The arguments that end a refusal, split as this system's shell would."""
    line = complaint.strip().splitlines()[-1]
    return (
        [word.strip('"') for word in shlex.split(line, posix=False)] if os.name == "nt" else shlex.split(line)
    )


@pytest.mark.parametrize(
    ("method", "figures", "tables"),
    [
        (
            "audit",
            "verdict",
            {"weights": "indicator weight low high", "rows": "name status fair_score fair_place"},
        ),
        ("curve", "", {"curve": "level input fit low high", "rows": "expected"}),
        (
            "screen",
            "r2 r2_baseline hit_rate",
            {"rows": "name predicted low high risk", "groups": "group elasticity"},
        ),
        ("index", "", {"weights": "indicator block weight", "rows": "unit period index place"}),
    ],
)
def test_an_example_runs_saves_and_shows_again(merilo, method, figures, tables):
    merilo(f"example {method} -o пример.xlsx")
    call = [method, "пример.xlsx", "--seed", "3"]
    if method in ("screen", "index"):
        call += pasted(merilo(call, status=2))
    [report] = merilo([*call, "--json", "-o", "итог.xlsx"])
    assert set(figures.split()) <= report["figures"].keys()
    for name, columns in tables.items():
        assert set(columns.split()) <= report["tables"][name][0].keys()
    for again in ("show итог.xlsx", "rerun итог.xlsx"):
        assert_close(merilo(f"{again} --json"), [report])
    assert merilo("show итог.xlsx").startswith(report["headline"])
    [russian] = merilo("show итог.xlsx --json --lang ru")
    assert_close(russian["figures"], report["figures"])
    assert russian["headline"] != report["headline"]


def test_rerun_and_apply_work_from_the_saved_workbook(merilo):
    merilo("example curve -o old.xlsx")
    [first] = merilo("curve old.xlsx --reliability 0,8 --json -o result.xlsx")
    merilo("show result.xlsx --share -o shared.xlsx")
    Path("old.xlsx").rename("new.xlsx")
    for call in ("rerun result.xlsx", "rerun result.xlsx new.xlsx", "rerun shared.xlsx new.xlsx"):
        assert_close(merilo(f"{call} --json")[0]["tables"], first["tables"])
    [changed] = merilo("rerun result.xlsx --reliability 1 --json")
    assert changed["tables"]["curve"] != first["tables"]["curve"]
    for saved in ("result.xlsx", "shared.xlsx"):
        [scored] = merilo(f"apply {saved} new.xlsx --json -o scored.xlsx")
        assert_close(scored["tables"]["rows"], [{"expected": r["expected"]} for r in first["tables"]["rows"]])
    assert reopened("scored.xlsx").project.sources[0].path == str(Path("new.xlsx").absolute())
    assert "“--reliability”" in merilo("rerun scored.xlsx --reliability 1", status=2)
    assert "no data" in merilo("rerun shared.xlsx", status=2)
    assert "need a file" in merilo("rerun result.xlsx --sheet Other", status=2)
    assert "never writes over" in merilo("apply result.xlsx new.xlsx -o result.xlsx", status=2)
    assert "merilo rerun" in merilo("curve result.xlsx", status=2)


def test_rerun_of_scored_rows_keeps_their_places(merilo, shared):
    panel = str(shared("data/panels/world_happiness_panel.xls"))
    merilo(["index", panel, "--lower-is-better", "Negative affect", "--to", "2019", "-o", "index.xlsx"])
    scored = merilo(["apply", "index.xlsx", panel, "--json", "-o", "scored.xlsx"])
    assert_close(merilo("rerun scored.xlsx --json"), scored)


def test_several_league_tables_each_get_an_object_and_their_own_sheets(merilo):
    header, *rows = METHODS["audit"].load().example(EN).rows
    with Path("a.csv").open("w", encoding="utf-8", newline="") as file:
        years = [[year, *row] for year in ("2020/21", "2021/22") for row in rows]
        csv.writer(file).writerows([["Year", *header], *years])
    reports = merilo("audit a.csv --by year --json -o a.xlsx")
    assert [report["group"] for report in reports] == ["2020/21", "2021/22"]
    assert_close(merilo("show a.xlsx --json"), reports)
    sheets = sheet_values("a.xlsx")
    assert {"2020-21 · Weights", "2021-22 · Weights"} <= sheets.keys()
    names = [row[0] for row in sheets["Formula inputs"]]
    assert len(names) == len(set(names)) > 12


def test_progress_shows_on_a_terminal_only(merilo, capsys, monkeypatch):
    monkeypatch.setattr("cli.console._REDRAW_SECONDS", 0)
    Path("a.csv").write_text("a,b\n1,2\n3,5\n")
    for terminal in (False, True):
        monkeypatch.setattr(sys.stderr, "isatty", lambda terminal=terminal: terminal)
        assert main.main(["read", "a.csv", "--json"]) == 0
        out, err = capsys.readouterr()
        assert json.loads(out)
        assert ("Reading the file" in err, bool(err)) == (terminal, terminal)


def test_share_keeps_names_out_of_the_file_and_the_printed_result(merilo):
    merilo("example curve -o a.xlsx")
    name = merilo("curve a.xlsx --json")[0]["tables"]["rows"][13]["name"]
    printed = merilo("curve a.xlsx --share --json -o shared.xlsx --named-list list.xlsx")
    assert name not in str(printed) + all_text("shared.xlsx")
    assert name in all_text("list.xlsx")


def test_a_proposed_scheme_is_saved_for_excel_and_loaded(merilo):
    merilo("example screen -o a.xlsx")
    merilo("screen a.xlsx --save-scheme scheme.xlsx", status=2)
    assert merilo("screen a.xlsx --scheme scheme.xlsx --json")[0]["figures"]["r2"] > 0.2
    assert "never writes over" in merilo("screen a.xlsx --scheme scheme.xlsx -o scheme.xlsx", status=2)


def test_a_proposal_can_be_added_to_a_call_that_already_names_the_outcomes(merilo):
    merilo("example screen -o a.xlsx")
    call = ["screen", "a.xlsx", "--outcomes", "systolic pressure"]
    proposal = shlex.split(merilo(call, status=2).strip().splitlines()[-1].rpartition(": ")[2])
    assert proposal == ["--range", "Systolic pressure", "90", "120"]
    assert merilo([*call, *proposal, "--json"])[0]["tables"]["rows"]


def test_read_keeps_numbers_bands_and_missing_cells_apart(merilo):
    Path("a.csv").write_text("Title;;\nName;Place;Score\n=1+1;1;9,5\nB;2;\nC;201–250;7\n", encoding="utf-8")
    [report] = merilo("read a.csv --header-row 2 --json -o clean.xlsx")
    rows = [["=1+1", 1, 9.5], ["B", 2, None], ["C", "201–250", 7]]
    assert report["tables"]["data"] == [
        dict(zip(("Name", "Place", "Score"), row, strict=True)) for row in rows
    ]
    assert sheet_values("clean.xlsx")["Data"][1:] == [["" if c is None else c for c in row] for row in rows]


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("read", "FILE is missing"),
        ("read gone.csv", "gone.csv"),
        ("read a.csv extra", "“extra”"),
        ("read a.csv --shet x", "“--shet”"),
        ("read a.csv --sheet", "--sheet needs a value"),
        ("read a.csv --header-row 0", "at least 1"),
        ("read a.csv --header-row 1.5", "whole number"),
        ("read a.csv --lang fr", "“fr”"),
        ("read a.csv --table nothing", "“nothing”"),
        ("read a.csv -o out.csv", ".xlsx"),
        ("read a.csv -o gone/out.xlsx", "does not exist"),
        ("raed a.csv", "Try: read"),
        ("example", "is missing"),
        ("example audit", "-o example.xlsx"),
        ("example nothing -o a.xlsx", "“nothing”"),
        ("curve a.csv --input Nothing --outcome y", "“Nothing”"),
        ("curve a.csv --method best", "“best”"),
        ("curve a.csv --reliability high", "needs a number"),
        ("curve a.csv --reliability nan", "needs a number"),
        ("curve a.csv --reliability 7", "at most 1"),
        ("curve a.csv -o b.xlsx --named-list ./b.xlsx", "two different outputs"),
        ("apply a.csv a.csv", "not a workbook saved by Merilo"),
        ("rerun", "RESULT.xlsx is missing"),
    ],
)
def test_a_wrong_call_exits_with_2_and_says_why(merilo, line, named):
    Path("a.csv").write_text("x,y\n1,2\n3,5\n4,9\n")
    assert named in merilo(line, status=2)
    assert [path.name for path in Path().iterdir()] == ["a.csv"]


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help_in_both_languages(merilo, command):
    assert command in merilo("--help")
    assert merilo(f"{command} --help").startswith(f"Usage: merilo {command}")
    assert merilo(f"--lang=ru {command} -h").startswith("Вызов")


@pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)
def test_no_flag_serves_both_a_setting_and_a_question(method):
    analysis = method.load()
    assert not {field.name for field in fields(analysis.settings)} & {
        f.name for f in fields(analysis.question)
    }


@pytest.mark.parametrize(
    "line", ["", "league.xlsx", "league", "--lang ru", "--lang ru a.csv", "a --lang ru", "--self-check"]
)
def test_anything_else_opens_the_window(line, monkeypatch):
    monkeypatch.setitem(
        sys.modules, "gui.shell.app", SimpleNamespace(run=lambda arguments: ["window", *arguments])
    )
    assert not is_batch_call(line.split())
    assert main.main(line.split()) == ["window", *line.split()]


def test_several_files_open_the_window(tmp_path):
    files = [str(tmp_path / name) for name in ("a.csv", "b.csv")]
    assert is_batch_call(files)
    for file in files:
        Path(file).touch()
    assert not is_batch_call(files)


@pytest.mark.parametrize("line", ["league.xlsx --json", "--json audit league.xlsx", "league.xlsx audit"])
def test_a_call_with_no_command_first_lists_them_all(merilo, line):
    assert ", ".join(COMMANDS) in merilo(line, status=2)


def test_a_process_with_no_standard_streams_still_saves(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "stdout", None)
    monkeypatch.setattr(sys, "stderr", None)
    source = tmp_path / "a.csv"
    source.write_text("x,y\n1,2\n3,5\n")
    assert main.main(["read", str(source), "-o", str(tmp_path / "a.xlsx")]) == 0
    assert main.main(["read", str(tmp_path / "gone.csv")]) == 2
    assert list(sheet_values(tmp_path / "a.xlsx").values()) == [[["x", "y"], [1, 2], [3, 5]]]


def test_a_real_process_prints_cyrillic_to_any_pipe_and_imports_only_its_method(merilo):
    assert merilo("--version") == f"Merilo {VERSION}\n"
    merilo("example audit -o a.xlsx --lang ru")
    done = subprocess.run(
        [sys.executable, "-X", "importtime", MAIN, "audit", "a.xlsx", "-o", "b.xlsx", "--lang", "ru"],
        env={**os.environ, "PYTHONIOENCODING": "cp1252"},
        capture_output=True,
        check=True,
    )
    assert "балл" in done.stdout.decode()
    for unwanted in ("PySide6", "pyqtgraph", "analyses.curve", "analyses.screen", "pandas", "sklearn"):
        assert unwanted not in done.stderr.decode()


def test_a_grid_files_unknown_column_is_reported(merilo):
    merilo("example index -o a.xlsx")
    merilo("index a.xlsx --save-preparation grid.xlsx", status=2)
    header, *rows = next(iter(sheet_values("grid.xlsx").values()))
    with Path("grid.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([[*header, "My share"], *([*row, 2] for row in rows)])
    merilo("index a.xlsx --preparation grid.csv")
    assert "not used: My share" in merilo.errors


def test_every_command_that_opens_a_workbook_tells_of_its_edited_weights(merilo):
    merilo("example index -o new.xlsx")
    merilo("index new.xlsx --lower-is-better -o a.xlsx")
    book = openpyxl.load_workbook("a.xlsx")
    book["Weights"].cell(5, [cell.value for cell in book["Weights"][4]].index("Weight") + 1, 0.9)
    book.save("a.xlsx")
    for call in ("show a.xlsx", "rerun a.xlsx", "apply a.xlsx new.xlsx"):
        assert merilo(call).count("“Weights” was changed") == 1


def test_the_examples_files_are_found_by_a_wildcard_that_the_shell_left(merilo):
    merilo("example audit --files rankings[1]")
    Path("rankings[1]/~$Fictional ranking 2025.xlsx").write_text("Excel's lock")
    assert [each["group"] for each in merilo("audit rankings[1]/*.xlsx --json")] == [
        "2022",
        "2023",
        "2024",
        "2025",
    ]
    assert "There is no file" in merilo("audit rankings[1]/*.csv", status=2)
    assert "Choose another folder" in merilo("example audit --files rankings[1]", status=2)


def test_a_model_of_stacked_files_refuses_a_file_that_is_none_of_them(merilo):
    merilo("example curve --files exports")
    merilo("curve exports/Admissions.xlsx exports/New*.xlsx exports/Gradebook.xlsx -o result.xlsx")
    assert "Entrance score" in merilo("apply result.xlsx exports/Gradebook.xlsx", status=2)
