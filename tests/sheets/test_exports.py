"""What forms, gradebooks and statistical offices export."""

import pytest

from sheets.panels import ReadingChoices, read_panel
from sheets.source import book_source, open_source, rows_source
from tests.sheets.writers import from_rows, notices, records, values, write_csv, write_xlsx

REGIONS = ["Омская область", "Томская область", "Республика Коми", "Пермский край", "Тульская область"]
REGIONS += ["Курская область", "Тверская область", "Брянская область", "Амурская область", "Алтайский край"]


def answers(cells, **choices):
    rows = [[f"Person {at}", cell, f"{60 + at}.5"] for at, cell in enumerate(cells)]
    return from_rows([["Name", "Answer", "Mark"], *rows], **choices)


def panel(rows):
    return read_panel(rows_source("test", rows), ReadingChoices())


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["15 / 20", "7.5 / 20", "20.00 / 20", "-- / 20"], [15, 7.5, 20, None]),
        (["85/100", "9/100", None], [85, 9, None]),
        (["7 из 12", "11 из 12", "3 из 12"], [7, 11, 3]),
        (["4", "5 - Strongly agree", "2", "1 - Strongly disagree"], [4, 5, 2, 1]),
        (["Никогда (0)", "1", "2", "Часто (3)", "Часто (3)", "Часто (3)"], [0, 1, 2, 3, 3, 3]),
        (["4.5", ".a", ".", ".m", "3"], [4.5, None, None, None, 3]),
        (["4.5 bep", "3.1 de", ": bc", "2.2 bdep", "1.5 f", "7"], [4.5, 3.1, None, 2.2, 1.5, 7]),
        (["96,9 2", "101,25 3", "(N/A)", "7"], [96.9, 101.25, None, 7]),
        (["3,5", "4,5", "4", "3,5"], [3.5, 4.5, 4, 3.5]),
        (["1,6", "1,8", "1,7"], [1.6, 1.8, 1.7]),
        (["1,4", "3,2", "2,6"], [1.4, 3.2, 2.6]),
    ],
)
def test_answers_that_are_numbers(cells, numbers):
    table = answers(cells)
    assert (values(table, "Answer"), table.column("Answer").strays) == (numbers, ())


@pytest.mark.parametrize(
    "cells",
    [
        ["126/80", "130/80", "118/80"],
        ["15 / 20", "7 / 10", "3 / 5"],
        ["1/21", "2/21", "3/21"],
        ["1 - Physics", "2 - Law", "3 - History"],
        ["10 b", "10 c", "11 d"],
        ["1,4", "2,6", "1", "3,5"],
        ["1,2,5", "3,5", "4"],
        ["NA", "NB", "KA", "MC", "NA"],
        ["NA", "NB", "KA", "MC", "Other"],
    ],
)
def test_answers_that_are_text(cells):
    assert values(answers(cells), "Answer") == cells


def test_no_opinion_is_no_point_of_the_scale():
    column = answers(["2", "3", "4", "5 - Agree", "6 - Don't know"]).column("Answer")
    assert (column.numbers[3], column.strays) == (5, ((4, "6 - Don't know"),))


def test_lists_of_options_are_numbers_only_where_commas_are_decimal():
    cells = ["1,4", "2,6", "1", "3,5"]
    assert "“1,4”" in notices(answers(cells))["option_lists"]
    assert values(answers(cells, decimal_mark=","), "Answer") == [1.4, 2.6, 1, 3.5]
    assert values(answers(cells, column_kinds=(("Answer", "number"),)), "Answer") == [1.4, 2.6, 1, 3.5]
    assert values(from_rows([["A", "B"], *([cell, "7,25"] for cell in cells)]), "A") == [1.4, 2.6, 1, 3.5]


def test_na_is_missing_among_codes_where_it_is_among_numbers():
    rows = [["UG", 1], ["PG", "NA"], ["NA", 3], ["EX", 4]]
    assert values(from_rows([["Level", "Mark"], *rows]), "Level") == ["UG", "PG", None, "EX"]


@pytest.mark.parametrize("label", ["    Points Possible", "Максимальный балл"])
def test_the_row_of_full_marks_is_no_student(label):
    students = [[name, 5000 + at, 10 + at, 70.5] for at, name in enumerate(["Max", "Ann", "Bo", "Cy"])]
    table = from_rows([["Student", "ID", "Task", "Score"], [label, None, 20, "(read only)"], *students])
    assert records(table) == students
    assert label.strip() in notices(table)["maximum_left_out"]


def test_an_empty_form_beside_the_data(tmp_path):
    def add_data(book, _):
        sheet = book.add_worksheet("Autumn")
        for at, row in enumerate([["Name", "Mark"], *([f"Student {at}", 50 + at] for at in range(12))]):
            sheet.write_row(at, 0, row)

    path = write_xlsx(tmp_path / "a.xlsx", [["Name", "Mark"]], merges=[(0, 0, 1, 0)], finish=add_data)
    assert len(read_panel(open_source(path), ReadingChoices())) == 12


def test_aggregates_are_set_aside_in_a_short_panel():
    units = ["AT", "BE", "EU28", "BG", "EA19", "CY", "EU27_2020", "CZ"]
    table = panel(
        [["Code", "Year", "Pay"], *([unit, year, 5.5] for unit in units for year in range(2018, 2023))]
    )
    assert table.columns[0].labels.names == ("AT", "BE", "BG", "CY", "CZ")


def test_a_dated_district_is_a_total_and_a_university_is_not():
    names = [*REGIONS, "University Center of the Federal District"]
    rows = [[name, 1.5] for name in ["Южный федеральный округ (с 29.07.2016)", *names]]
    assert values(from_rows([["Name", "Score"], *rows]), "Name") == names


def test_the_key_column_of_eurostat_is_split(tmp_path):
    codes, units = [f"C{at:02}" for at in range(12)], ["AT", "EU27_2020", "BE", "EL"]
    rows = [[f"A,{code},{unit}", f"{at}.5 bep", "7 "] for at, code in enumerate(codes) for unit in units]
    path = write_csv(tmp_path / "a.tsv", [["freq,nace_r2,geo\\TIME_PERIOD", "2018 ", "2019 "], *rows], "\t")
    table = read_panel(open_source(path), ReadingChoices())
    assert table.names == ("geo", "Year", "freq", *codes)
    assert values(table, "geo") == ["AT", "AT", "BE", "BE", "EL", "EL"]
    assert values(table, "C01") == [1.5, 7] * 3
    assert (table.address(3, "C01"), table.address(3, "geo")) == ("C8", "A4")


def test_names_on_one_row_and_numbers_on_the_next():
    title = "23110000100030200002 Численность на 1 января"
    rows = [[None, None, *[title] * 3], [None, None, *(f"январь {year} г." for year in (2018, 2019, 2020))]]
    rows.append(["все население", "w2:p_mest:11"])
    for at, name in enumerate(["Российская Федерация", "Южный федеральный округ", *REGIONS]):
        rows += [[name, f"{at:02}000"], ["Раздел 1", "00000", at + 0.5, at + 1.5, at + 2.5]]
    rows += [["Лесной сельсовет", "11601", 1, 2, 3], ["Речной сельсовет", "11602", 4, 5, 6]]
    table = panel(rows)
    assert table.names == ("Название", "Год", "Столбец B", "Численность на 1 января")
    assert table.columns[0].labels.names == tuple(REGIONS)
    assert records(table)[1] == [REGIONS[0], "2019", "02000", 3.5]
    assert table.address(1, table.names[3]) == "D9"
    assert "Лесной сельсовет" in notices(table)["parts_left_out"]


def test_names_above_several_indicators():
    rows = [[None, "Код", 2018, 2019]]
    for at, name in enumerate(["Российская Федерация", *REGIONS]):
        rows += [[name, f"{at:02}000"], ["Город", None, at + 0.5, 1], ["Село", None, at + 0.25, 2]]
    table = panel(rows)
    assert table.columns[0].labels.names == tuple(REGIONS)
    assert (values(table, "Город")[:2], values(table, "Село")[:2]) == ([1.5, 1], [1.25, 2])


def test_groups_that_share_only_their_total_keep_their_rows():
    rows = [["Студент", "Физика", "Химия"]]
    for group in "АБВГ":
        rows += [
            [f"Группа {group}:"],
            [f"Иванов {group}.", 4, 5],
            [f"Петров {group}.", 3, 4],
            ["Итого", 7, 9],
        ]
    assert len(from_rows(rows)) == 8


LONG = [["Region", "Year", "Value"], *([name, year, 1.5] for name in REGIONS for year in (2019, 2020))]
WIDE = [["Region", 2019, 2020], *([name, 1.5, 2.5] for name in REGIONS)]


@pytest.mark.parametrize("rows", [LONG, WIDE], ids=["long", "wide"])
def test_a_bare_value_is_named_by_its_title_sheet_or_file(tmp_path, rows):
    def name(source):
        return read_panel(source, ReadingChoices()).names[-1]

    assert name(book_source("a", {"Sheet1": [["Poverty, %"], [], *rows]})) == "Poverty, %"
    assert name(book_source("a", {"Poverty": rows})) == "Poverty"
    assert name(open_source(write_csv(tmp_path / "poverty_2019_2020 (1).csv", rows))) == "poverty"
    assert name(open_source(write_csv(tmp_path / "data.csv", rows))) == "Value"
    assert name(rows_source("Clipboard", rows)) == "Value"


def test_comments_on_the_export_do_not_name_the_indicator(tmp_path):
    notes = [["# Exported: 2024-11-05"], ["# Source: Ministry"]]
    rows = [["Country", 2020, 2021, 2022], *([name, 1.5, 2.5, 3.5] for name in ("Chile", "Italy", "Japan"))]
    source = open_source(write_csv(tmp_path / "income.csv", [*notes, *rows]))
    assert read_panel(source, ReadingChoices()).names[2:] == ("income",)


def test_the_workbook_of_eurostat():
    notes = [["Dataset: ", "Unemployment [une_rt_a]"], [], ["Age class", None, "15 to 74"], []]
    top = [["TIME", "2019", None, "2020", None, "2021", None], ["GEO (Labels)"]]
    units = ["European Union - 27 countries (from 2020)", "Belgium", "Czechia", "Denmark", "Estonia"]
    rows = [[unit, 5.5, "b" * (at == 2), 6.5, None, ":", "c" * (at == 1)] for at, unit in enumerate(units)]
    table = panel([*notes, *top, *rows, [], ["Special value"], [":", "not available"]])
    assert table.names[2:] == ("Unemployment",)
    assert records(table)[:2] == [["Belgium", "2019", 5.5], ["Belgium", "2020", 6.5]]


def test_countries_across_are_units():
    table = panel(
        [["Year", "World", "France", "Chad", "Peru"], *([year, 9, 1, 2, 3] for year in (2019, 2020))]
    )
    assert table.columns[0].labels.names == ("France", "Chad", "Peru")


def test_a_title_that_repeats_its_chapter_still_names_the_sheet():
    book = {
        "9.1.": [["9. Продукт"], ["9.1. Продукт"], ["(млн рублей)"], *WIDE],
        "9.2.": [["9. Продукт"], ["9.2. Продукт на душу"], ["(рублей)"], *WIDE],
    }
    assert read_panel(book_source("a", book), ReadingChoices()).names[2:] == ("Продукт", "Продукт на душу")
