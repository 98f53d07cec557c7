from dataclasses import replace

import numpy as np
import pytest

from algorithms.audit.stepwise import stepwise
from analyses.audit.settings import Question, Settings, StatedWeight
from main import main
from messages import LANGUAGES
from projects.project import Project, run
from sheets.reading import ReadingChoices, read_table
from sheets.source import book_source
from tables.table import CellEdit
from tests.analyses.audit.leagues import (
    EN,
    PARTS,
    WEIGHTS,
    audited,
    command,
    league_columns,
    sheet,
    values,
    words,
)
from tests.workbooks import example_result, needs_libreoffice, reopened, resaved, saved, sheet_values


def test_a_score_typed_over_in_the_example_is_caught():
    result = example_result("audit")
    assert result.report.figure("deviates") == 3
    rows = result.report.table("rows")
    score = rows.column("score")
    edit = CellEdit(int(rows.source_rows[80]), score.edits, score.values[80] + 0.5)
    report = run(replace(result.project, edits=(edit,)), result.table).report
    assert values(report, "rows", "status")[80] == "deviates"
    assert report.figure("deviates") == 4


def test_the_report_names_the_row_its_gap_and_those_it_passed():
    columns = league_columns()
    columns["Overall"][20] = columns["Overall"][14] + 0.1
    columns["Place"][14:20] += 1
    columns["Place"][20] = 15
    report = audited(columns).report
    assert EN(report.headline) == "1 score of the 60 checked is not explained by the formula."
    assert values(report, "deviations", "name") == ["University 020"]
    assert values(report, "deviations", "fair_place") == [21]
    assert values(report, "passes", "passed")[0] == "University 014"
    assert "manipul" not in words(report)
    assert "cannot be seen this way" in EN(report.limits[0])


def test_places_alone_are_used_when_there_is_no_score():
    columns = league_columns(100)
    del columns["Overall"]
    report = audited(columns).report
    assert report.figure("method") == "order"
    assert values(report, "weights", "weight") == pytest.approx(WEIGHTS, abs=0.005)


def test_the_headline_counts_only_scores_that_were_checked_exactly():
    columns = league_columns()
    assert EN(audited(columns).report.headline) == "All 60 exact scores in the table follow one formula."
    columns["Overall"][40:] = np.nan
    columns["Place"] = [*columns["Place"][:40], *["41-50"] * 10, *["51-60"] * 10]
    text = words(audited(columns).report)
    assert text.startswith("All 40 exact scores")
    assert "Another 20 rows have only a band or a place" in text
    columns["Income"][5] = np.nan
    assert EN(audited(columns).report.headline).startswith("The score follows one formula in 39 rows;")


def test_the_russian_headline_counts_participants_not_points():
    headline = LANGUAGES["ru"](example_result("audit").report.headline)
    assert headline == "У 3 участников из 100 балл не объясняется формулой."


@pytest.mark.parametrize(
    ("header", "holders", "otherwise"),
    [("Штраф", [7], np.nan), ("Штраф", [7, 20, 41], np.nan), ("Количество взысканий", [7, 20, 41], 0.0)],
)
def test_a_penalty_that_few_rows_have_accuses_none_of_them(header, holders, otherwise):
    columns = league_columns()
    del columns["Place"]
    columns[header] = np.full(60, otherwise)
    columns[header][holders] = 5
    columns["Overall"][holders] -= 5
    report = audited(columns).report
    assert report.figure("verdict") == "consistent"
    assert values(report, "weights", "coefficient") == pytest.approx([*WEIGHTS, -1], abs=0.02)
    assert "is the sum of: 0.4 × Teaching" in words(report)
    assert "weighted mean" not in words(report)


def test_a_rare_column_that_does_not_count_is_left_out():
    columns = league_columns(edited_share=0.05)
    columns["Footnote"] = np.where(np.arange(60) % 15 == 0, 1.0, np.nan)
    report = audited(columns).report
    assert (values(report, "weights", "indicator"), report.figure("deviates")) == (list(PARTS), 3)


def test_rounding_down_is_not_called_rescaling():
    columns = league_columns()
    columns["Overall"] = np.floor(10 * np.column_stack([columns[part] for part in PARTS]) @ WEIGHTS) / 10
    assert "rounded down" in words(audited(columns).report)


def test_stepwise_lists_every_row_that_the_published_rule_excludes():
    columns = league_columns(100, edited_share=0.1, edit_steps=(10, 50))
    order = np.argsort(-columns["Overall"], kind="stable")
    parts = np.column_stack([columns[part] for part in PARTS])
    expected = order[stepwise(parts[order], columns["Overall"][order]).excluded_at > 0]
    report = audited(columns, method="stepwise").report
    assert sorted(values(report, "excluded", "name")) == [f"University {row:03}" for row in sorted(expected)]
    assert EN(report.findings[0]).startswith(f"The stepwise method excluded {len(expected)} rows")
    drawn = [series for series in report.charts[0].series if series.label and "Excluded" in EN(series.label)]
    assert sum(len(series.x) for series in drawn) == len(expected)


def test_stepwise_clears_the_honest_rows_that_it_excludes():
    # In a close field, rounding alone breaks the order.
    parts = np.random.default_rng(0).uniform(50, 60, (200, 4))
    columns = {**dict(zip(PARTS, parts.round(1).T, strict=True)), "Overall": (parts @ WEIGHTS).round(1)}
    report = audited(columns, method="stepwise").report
    assert set(values(report, "excluded", "reason")) == {"fits"}
    assert "not in question" in EN(report.findings[1])


def audited_sheets(sheets, question=None):
    book = book_source("book", {name: sheet(columns) for name, columns in sheets.items()})
    table = read_table(book, ReadingChoices(all_sheets=True))
    return run(Project("audit", Settings(), question or Question()), table).report


def test_the_headline_tells_of_unexplained_rows_in_another_table():
    sheets = {"Law": league_columns(), "Art": league_columns(seed=1, edited_share=0.05)}
    report = audited_sheets(sheets, Question(group="Law"))
    assert EN(report.headline).endswith("1 other table has unexplained rows.")
    assert EN(report.findings[1]) == "1 of the 2 tables has unexplained rows: Art."


def test_drift_runs_forward_in_time_when_the_latest_sheet_comes_first():
    later = league_columns(seed=2, weights=np.array([0.25, 0.4, 0.25, 0.1]))
    report = audited_sheets({"2026": later, "2025": league_columns(seed=1)})
    assert report.group == "2026"
    assert "changed in 2026; most of all “Teaching”, from 40.0% to 25.0%" in words(report)


def test_many_subjects_are_compared_part_by_part():
    report = audited_sheets({f"Subject {seed}": league_columns(30, seed=seed) for seed in range(9)})
    assert "Each of the 9 tables audited follows its formula." in words(report)
    chart = report.charts[-1]
    assert chart.y.categories == PARTS
    for series in chart.series:
        assert series.x == pytest.approx(WEIGHTS[series.y.round().astype(int)], abs=0.005)


def test_stepwise_shows_its_steps():
    report = audited(league_columns(100, edited_share=0.1, edit_steps=(10, 50)), method="stepwise").report
    excluded, fitted = values(report, "steps", "excluded"), values(report, "steps", "rows")
    assert fitted == [100 - sum(excluded[:step]) for step in range(len(fitted))]
    assert [chart.id for chart in report.charts] == ["residuals", "places", "weights", "steps"]


@pytest.mark.parametrize(
    ("stated", "outcome"), [((40, 30, 20, 10), "match"), ((0.3, 0.4, 0.2, 0.1), "differ")]
)
def test_stated_weights_are_tested_and_accuse_nobody(stated, outcome):
    report = audited(league_columns(), stated_weights=tuple(map(StatedWeight, PARTS, stated))).report
    assert (report.figure("stated_weights"), report.figure("verdict")) == (outcome, "consistent")


def test_half_entered_stated_weights_ask_for_the_rest():
    report = audited(league_columns(), stated_weights=(StatedWeight("Teaching", 40),)).report
    assert "Research, Careers, Income" in words(report)


def test_stated_weights_on_the_command_line(capsys, tmp_path):
    path = tmp_path / "league.csv"
    path.write_text("\n".join(",".join(map(str, row)) for row in sheet(league_columns())), encoding="utf-8")
    for typed in (("40%", 30, 20, 10), ("income=0,1", "Careers=.2", "Teaching=.4", "Research=.3")):
        assert command(capsys, path, "--stated-weights", *typed)[0]["figures"]["stated_weights"] == "match"
    assert main(["audit", str(path), "--stated-weights", "40", "60", "--lang", "en"]) == 2
    assert "Teaching, Research, Careers, Income" in capsys.readouterr().err


def test_following_the_advice_reaches_the_target():
    question = Question(focus="university 030", rivals=("University 010",), target_place=25)
    result = audited(league_columns(), question)
    report = result.report
    assert report.subject == "University 030"
    fair = values(report, "rows", "fair_score")
    assert values(report, "rivals", "lead") == pytest.approx([fair[10] - fair[30]])
    assert report.figure("what_if_place") == 31
    assert report.domains["what_if"]["Teaching"].start == values(report, "rows", "part_1")[30]
    for part, needed in zip(PARTS, values(report, "gains", "needed"), strict=True):
        assert result.asked(replace(question, what_if=((part, needed),))).report.figure("what_if_place") <= 25


def test_unknown_names_get_a_notice():
    question = Question(focus="University 003", rivals=("Nowhere",), what_if=(("Sport", 1.0),))
    result = audited(league_columns(), question)
    assert [notice.code for notice in result.report.notices].count("no_such_name") == 2
    assert result.asked(Question(focus="University")).report.subject is None


def test_rows_with_one_name_can_each_be_picked():
    columns = league_columns()
    columns["University"][40] = columns["University"][4]
    result = audited(columns)
    question = Question(focus=result.report.domains["focus"][40])
    assert result.asked(question).report.figure("what_if_place") == 41


def test_no_advice_is_given_on_columns_that_explain_little():
    report = audited(league_columns(noise=30.0), Question(focus="University 030")).report
    assert "what_if" not in report.domains
    assert np.isnan(values(report, "rows", "fair_place")).all()


def test_years_are_audited_apart_and_their_drift_is_told():
    years = [league_columns(seed=1), league_columns(seed=2, weights=np.array([0.25, 0.4, 0.25, 0.1]))]
    columns = {name: np.concatenate([year[name] for year in years[::-1]]) for name in years[0]}
    result = audited({"Year": [2026] * 60 + [2025] * 60} | columns)
    assert [report.group for report in result.reports()] == ["2025", "2026"]
    assert result.report.group == "2026"
    assert "“Teaching”, from 40.0% to 25.0%" in words(result.report)
    assert values(result.report, "overview", "weight_2") == pytest.approx([0.3, 0.4], abs=0.002)
    assert result.asked(Question(group="2025")).report.table("rows").source_rows[0] == 60


def test_each_sheet_has_its_own_parts_and_a_bad_one_is_reported():
    fewer = league_columns(weights=np.array([0.5, 0.3, 0.2, 0.0]), edited_share=0.05)
    del fewer["Income"]
    sheets = {"Law": sheet(league_columns()), "Art": sheet(fewer), "Tiny": sheet(league_columns(5))}
    table = read_table(book_source("subjects", sheets), ReadingChoices(all_sheets=True))
    result = run(Project("audit", Settings(), Question()), table)
    assert [values(report, "weights", "indicator") for report in result.reports()] == [[*PARTS], [*PARTS[:3]]]
    assert values(result.report, "all_deviations", "group") == ["Art"] * 3
    assert "“Tiny” was not audited" in words(result.report)
    assert EN(result.reports()[0].headline) == "60 exact scores follow one formula. 1 table was not audited."


def with_missing_parts(rule, **options):
    columns = league_columns(**options)
    parts = np.column_stack([columns[part] for part in PARTS])
    rows = np.arange(3, 60, 6)
    columns["Income"][rows] = np.nan
    weights = WEIGHTS[:3] / (0.9 if rule == "renormalised" else 1)
    geometric = options.get("geometric")
    total = np.exp(np.log(parts[rows, :3]) @ weights) if geometric else parts[rows, :3] @ weights
    if rule != "unknown":
        columns["Overall"][rows] = (options["scale"] * total + options.get("intercept", 0)).round(1)
    return columns


@needs_libreoffice
def test_fair_scores_recalculate_in_a_spreadsheet(tmp_path):
    paths, results = [], []
    for rule in ("unknown", "zero", "renormalised"):
        for options in ({"scale": 1.05, "intercept": -2.0}, {"scale": 1.05, "geometric": True}):
            result = audited(with_missing_parts(rule, **options))
            assert values(result.report, "formula", "missing") == [rule]
            assert result.report.table("rows").column("fair_score").formula
            results.append(result)
            paths.append(saved(result, tmp_path / f"{len(paths)}.xlsx"))
    for result, path, again in zip(results, paths, resaved(paths, tmp_path), strict=True):
        for cached, computed in zip(
            sheet_values(path)["All rows"], sheet_values(again)["All rows"], strict=True
        ):
            assert computed == pytest.approx(cached, abs=1e-9)
        assert words(reopened(again).report) == words(result.report)


@pytest.mark.parametrize(
    ("dropped", "title"), [(None, "Published place"), ("Place", "Place by the published score")]
)
def test_a_counted_place_is_not_called_published(dropped, title):
    columns = {name: cells for name, cells in league_columns().items() if name != dropped}
    report = audited(columns, Question(focus="University 007")).report
    labels = [EN(axis.title) for chart in report.charts for axis in (chart.x, chart.y)]
    labels += [EN(column.label) for table in report.tables for column in table.columns]
    assert {"Published place", "Place by the published score"} & set(labels) == {title}
