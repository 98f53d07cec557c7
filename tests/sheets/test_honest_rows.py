"""Rows that look like headings, notes or totals, and are data."""

import pytest

from tests.sheets.writers import from_rows, notices, records

HEADER = ["ФИО", "Математика", "Физика", "Химия"]
MARKS = [
    [f"Студент {letter}", *marks]
    for letter, marks in zip("АБВГД", ([4, 5, 3], [3, 3, 4], [5, 5, 5], [4, 3, 4], [4, 4, 4]), strict=True)
]
EXCUSES = ["Студент Ж", "не допущен по болезни", "перезачтено ранее", "перенесена на осень"]


@pytest.mark.parametrize("at", [0, 2, 5])
def test_a_student_with_no_marks(at):
    rows = [*MARKS[:at], ["Студент Е", None, None, None], *MARKS[at:]]
    assert records(from_rows([HEADER, *rows])) == rows


def test_group_headings_among_students_are_still_left_out():
    table = from_rows([HEADER, ["Группа А"], *MARKS[:2], ["Студент Е"], ["Группа Б"], *MARKS[2:]])
    assert (len(table), [run.label for run in table.skipped]) == (6, ["Группа А", "Группа Б"])


def test_a_doubtful_last_label_is_named_in_a_notice():
    assert (
        "Заочное отделение"
        in notices(from_rows([HEADER, *MARKS, ["Заочное отделение"]]))["headings_left_out"]
    )


@pytest.mark.parametrize(
    "rows",
    [
        [*MARKS, ["Студент Е"], ["Студент Ж", "неявка", "н", "н/б"]],
        [*MARKS, [], ["Студент Е", 4]],
        [*MARKS[:3], [], EXCUSES, *MARKS[3:]],
        [EXCUSES, *MARKS],
        [*MARKS, [None, 4, 4, 4]],
        [[None, 4], *MARKS],
    ],
)
def test_odd_students_stay(rows):
    table = from_rows([HEADER, *rows])
    assert (list(table.names), len(table)) == (HEADER, sum(map(bool, rows)))


def test_small_counts_add_up_by_chance_and_large_ones_do_not():
    counts = list(zip([7, 1, 2, 1, 0, 0, 3, 0, 0, 0, 0], [9, 2, 0, 0, 1, 1, 5, 0, 0, 0, 0], strict=True))
    for scale, kept in ((1, 11), (137, 10)):
        rows = [[f"Вуз {at}", first * scale, second * scale] for at, (first, second) in enumerate(counts)]
        assert len(from_rows([["Вуз", "Патенты", "Гранты"], *rows])) == kept


def test_an_unnamed_row_of_means_counts_zeros():
    rows = [[f"Вуз {at}", score, score + 1] for at, score in enumerate([0, 10.5, 20, 31, 45])]
    assert records(from_rows([["Вуз", "А", "Б"], *rows, [None, 21.3, 22.3]])) == rows


@pytest.mark.parametrize("numbered", [False, True])
def test_answers_that_start_like_totals(numbered):
    often = ["Всего один раз", "Нет", "Часто", "В среднем"]
    remarks = ["Всего хватает", *(f"мнение {at}" for at in range(19))]
    rows = [[at] * numbered + [often[at % 4], often[at % 3], remarks[at]] for at in range(20)]
    assert records(from_rows([["№"] * numbered + ["Сон", "Спорт", "Отзыв"], *rows])) == rows


def test_a_total_that_says_what_it_counts():
    assert records(from_rows([HEADER, *MARKS, ["Всего оценок", 5, 5, 5]])) == MARKS


def test_where_a_person_is_from_is_no_total():
    homes = ["Europe", "China", "India", "Asia", "Brazil", "Peru", "ЦФО"]
    assert (
        len(from_rows([["ID", "From", "Score"], *([at, homes[at % 7], 50 + at] for at in range(21))])) == 21
    )


def test_a_group_with_a_letter_among_numbered_groups_keeps_its_rows():
    groups = [101, "101а", 102, "101А", 102, None, 101]
    table = from_rows([["Группа", "Балл"], *([group, 4] for group in groups)])
    assert table.column("Группа").labels.texts() == ("101", "101а", "102", "101а", "102", "", "101")


def test_a_rule_above_the_footnotes_is_no_name():
    assert notices(from_rows([HEADER, *MARKS, ["¾¾¾¾¾"], ["1) Оценка."]])) == {}


def beside(header, rows):
    right = [header, *rows, *[[]] * (len(MARKS) - len(rows))]
    return from_rows([[*left, None, *more] for left, more in zip([HEADER, *MARKS], right, strict=True)])


@pytest.mark.parametrize(
    ("header", "rows"),
    [
        (["ФИО", "Балл"], [*([f"Студент {letter}", 3] for letter in "КЛМН"), ["Итого", 12]]),
        (["Предмет", "Часы"], [["Физика", 72], ["Химия", 36]]),
    ],
)
def test_a_table_beside_the_first_is_not_mixed_in(header, rows):
    table = beside(header, rows)
    assert records(table) == MARKS
    assert "F1" in notices(table)["table_beside"]


@pytest.mark.parametrize(("name", "labels"), [("ФИО", "Студент {}"), ("Руководитель", "Доцент {}")])
def test_an_empty_column_does_not_split_one_table(name, labels):
    table = beside([name, "Балл"], [[labels.format(letter), 3] for letter in "АБВГД"])
    assert (len(table.names), notices(table)) == (6, {})
