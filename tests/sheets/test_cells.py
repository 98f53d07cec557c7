import locale
import math

import numpy as np
import pytest

from messages import Problem
from tests.sheets.writers import english, from_file, from_rows, notices, values, write_csv


def column(cells, name="Value", **choices):
    rows = [
        ["Name", name, "Other"],
        *([f"Unit {index}", cell, 5.5 + index] for index, cell in enumerate(cells)),
    ]
    return from_rows(rows, **choices)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["0.9", "0.900", "1.250"], [0.9, 0.9, 1.25]),
        (["0,9", "0,900", "1,250"], [0.9, 0.9, 1.25]),
        (["1,234.5", "2,000", "1,234,567"], [1234.5, 2000, 1234567]),
        (["1.234,5", "2.000", "1.234.567"], [1234.5, 2000, 1234567]),
        (["1 234,5", "12\u00a0000", "1\u202f000", "1'500"], [1234.5, 12000, 1000, 1500]),
        (["20,152", "980", "2,243"], [20152, 980, 2243]),
        (["4,125", "3", "4"], [4.125, 3, 4]),
        ([1500.0, "2,100", 1800.0], [1500, 2100, 1800]),
        (
            ["−5", "–2,5", "+3", "(4.5)", " 7 ", "1e3", "1,5E-2", ".5"],
            [-5, -2.5, 3, -4.5, 7, 1000, 0.015, 0.5],
        ),
        (["25%", "12,5 %", "3"], [25, 12.5, 3]),
        ([0.25, "30%", 0.5], [0.25, 0.3, 0.5]),
        (["$1,200.50", "-$3", "$ 40"], [1200.5, -3, 40]),
        (["1 200 руб.", "35 ₽", "7 рублей"], [1200, 35, 7]),
        (["1000 баллов", "931 балл", "852 балла"], [1000, 931, 852]),
        (["1,2 млн", "900 тыс.", "350"], [1.2e6, 9e5, 350]),
        (["1.75 m", "1.8"], [1.75, 1.8]),
        (["900k", "1.2m"], [9e5, 1.2e6]),
        (["1,2 млн", "3,4 млн"], [1.2, 3.4]),
        (["12.5*", "13¹", "14 1)", "15,52)", "16[a]", "17.5 (1)"], [12.5, 13, 14, 15.5, 16, 17.5]),
        (["12.5 p", "13", "14", "15 e", "16", ": c"], [12.5, 13, 14, 15, 16, None]),
        (["=45", "33=", "#7", "2nd", "5-е", "8."], [45, 33, 7, 2, 5, 8]),
        (["９１．５", "'12"], [91.5, 12]),
    ],
)
def test_numbers_as_people_type_them(cells, expected):
    table = column(cells)
    assert values(table, "Value") == pytest.approx(expected)
    assert not table.column("Value").strays
    assert "ambiguous_number" not in notices(table)


def test_a_numeric_cell_never_passes_through_text():
    cells = [0.1 + 0.2, 1.234, 1e-300, 2.0**60, np.float32(0.5), np.int64(3)]
    assert values(column(cells, decimal_mark=","), "Value") == cells


def test_a_truly_ambiguous_number_is_reported_and_can_be_settled():
    table = column(["1,234", "2,345"])
    assert values(table, "Value") == [1.234, 2.345]
    assert "“1,234” in cell B2" in notices(table)["ambiguous_number"]
    settled = column(["1,234", "2,345"], decimal_mark=".")
    assert (values(settled, "Value"), notices(settled)) == ([1234, 2345], {})


def test_other_columns_settle_an_ambiguous_one():
    for other, expected in (("0.5", 1234), ("0,5", 1.234)):
        table = from_rows([["A", "B"], ["1,234", other], ["2,345", other]])
        assert (values(table, "A")[0], notices(table)) == (expected, {})


def test_a_point_typed_among_commas_is_not_a_thousand():
    assert values(column(["2,5", "2.345", "3,1"]), "Value") == [2.5, 2.345, 3.1]


@pytest.mark.parametrize("name", ["de_DE.UTF-8", "ru_RU.UTF-8"])
def test_the_system_locale_changes_nothing(tmp_path, monkeypatch, name):
    conventions = locale.localeconv() | {"decimal_point": ",", "thousands_sep": "."}
    monkeypatch.setattr(locale, "localeconv", lambda: conventions)
    monkeypatch.setenv("LC_ALL", name)
    assert locale.atof("0.900") == 900
    english_file = write_csv(tmp_path / "a.csv", [["x", "y"], ["0.900", "1.500"], ["2.5", "3.250"]])
    local_file = write_csv(tmp_path / "b.csv", [["x", "y"], ["0,900", "1,500"], ["2,5", "3,250"]], ";")
    for path in (english_file, local_file):
        assert from_file(path).matrix(["x", "y"]).tolist() == [[0.9, 1.5], [2.5, 3.25]]


@pytest.mark.parametrize(
    "mark",
    [
        None,
        "",
        " ",
        "-",
        "—",
        "…",
        "..",
        "n/a",
        "N/A",
        "NA",
        "н/д",
        "[c]",
        "#DIV/0!",
        "#Н/Д",
        "…1)",
        math.nan,
    ],
)
def test_missing_marks(mark):
    assert values(column([1, mark, 3]), "Value") == [1, None, 3]
    assert values(column(["yes", mark, "no"]), "Value") == ["yes", None, "no"]


def test_none_is_an_answer_among_words_and_missing_among_numbers():
    assert values(column(["None", "Several", "нет", "x"]), "Value") == ["None", "Several", "нет", "x"]
    assert values(column(["нет", "нет"]), "Value") == ["нет", "нет"]
    assert values(column(["+", "-", "+"]), "Value") == ["+", "-", "+"]
    assert "NA" in values(column(["DE", "FR", "NA", "KE", "PE", "JP"]), "Value")
    table = column([1, "None", 3])
    assert values(table, "Value") == [1, None, 3]
    assert "None" in notices(table)["words_as_missing"]


def test_bands_are_intervals():
    found = column(["=45", "201–250", "601+", "1,001-1,200", "2001-2002", "<5", "-"]).numeric("Value")
    np.testing.assert_equal(found.numbers, [45, *[np.nan] * 6])
    np.testing.assert_equal(found.low, [45, 201, 601, 1001, 2001, 0, np.nan])
    np.testing.assert_equal(found.high, [45, 250, np.inf, 1200, 2002, 5, np.nan])
    assert found.labels.texts()[:3] == ("45", "201–250", "601+")
    scores = column(["60,1", "55,9–58,6"]).numeric("Value")
    assert (scores.low[1], scores.high[1]) == (55.9, 58.6)


@pytest.mark.parametrize("word", ["Reporter", "Provisional"])
def test_scores_survive_a_long_tail_of_bands_and_words(word):
    table = column([*(90 - index / 2 for index in range(12)), *["55.9–58.6"] * 50, *[word] * 200])
    assert table.numeric("Value").present.sum() == 62
    assert "200 cells" in notices(table)["words_as_missing"]


@pytest.mark.parametrize("stray", ["about 5", "12 abc", "5 месяцев", "1.2.3", "inf", "1e999", "2024-05-01"])
def test_a_stray_is_named_by_its_cell_and_never_read_as_a_number(stray):
    with pytest.raises(Problem) as caught:
        column([1, 2, stray, 4]).numeric("Value")
    assert f"cell B4 holds “{stray}”" in english(caught.value.text)
    forced = column([1, 2, stray, 4], column_kinds=(("value", "number"),))
    assert values(forced, "Value") == [1, 2, None, 4]
    assert not forced.numeric("Value").strays


@pytest.mark.parametrize(
    "cells",
    [
        ["007", "012", "104"],
        ["12345678901234567890", "12345678901234567891"],
        ["10А", "10Б", "11А"],
        ["10 a", "10 b", "11 a"],
        ["1 Main Street", "2 High Street"],
        ["20-29", "30-39", "70+"],
        ["33 : 67", "45 : 55"],
        ["=1+1", "<b>x</b>", "2020/21 group"],
    ],
)
def test_codes_and_categories_stay_text(cells):
    table = column(cells)
    assert (table.column("Value").kind, values(table, "Value")) == ("text", cells)


def test_a_code_wrapped_for_excel_is_unwrapped():
    assert values(column(['="007"', '="012"']), "Value") == ["007", "012"]


def test_a_column_can_be_made_text_as_it_was_typed():
    table = column(["1.10", "1.1", 7.0], column_kinds=(("Value", "text"),))
    assert values(table, "Value") == ["1.10", "1.1", "7"]


def test_labels_that_differ_in_case_or_spacing_are_one():
    labels = column(["physics ", "Physics", "PHY SICS", "Physics", "Осетия – Алания", "осетия - алания"])
    assert labels.column("Value").labels.names == ("Physics", "Осетия – Алания")


@pytest.mark.parametrize(
    ("cells", "labels", "numbers"),
    [
        ([2020, "2020.0", "2020 г.", "2021 [YR2021]", "2022¹"], ["2020"] * 3 + ["2021", "2022"], None),
        (["2019/20", "2020-2021", "2021–22"], ["2019/20", "2020/21", "2021/22"], [2019, 2020, 2021]),
        (["31.12.2019", "2020-12-31", "31 Dec 2021"], ["2019", "2020", "2021"], None),
        (["2020 Q1", "III кв. 2020"], ["2020 Q1", "2020 Q3"], [2020, 2020.5]),
        (["2011-07", "2011-12"], ["2011-07", "2011-12"], [2011.5, 2011 + 11 / 12]),
        (["январь 2020", "Jul 2020"], ["2020-01", "2020-07"], [2020, 2020.5]),
        (["1/31/2020", "1/2/2020"], ["2020-01-31", "2020-01-02"], [2020 + 30 / 366, 2020 + 1 / 366]),
    ],
)
def test_periods(cells, labels, numbers):
    table = column(cells)
    assert (table.column("Value").kind, values(table, "Value")) == ("period", labels)
    assert table.column("Value").numbers == pytest.approx(numbers or list(map(int, labels)))


def test_bare_years_are_periods_only_under_such_a_header():
    assert column([2019, 2020], "Год").column("Год").kind == "period"
    assert column([1950, 2020], "SAT").column("SAT").kind == "number"
    assert column([1, 2], "Year of study").column("Year of study").kind == "number"


def test_dates_that_read_both_ways_are_reported():
    assert "ambiguous_date" in notices(column(["01/02/2024", "03/04/2024"]))
    assert "ambiguous_date" not in notices(column(["01/02/2024", "13/04/2024"]))


def test_years_shown_with_a_thousands_space():
    table = from_rows([["Год", "Балл"], ["2\u00a0020", 1], ["2 021", 2]])
    assert table.column("Год").labels.names == ("2020", "2021")
