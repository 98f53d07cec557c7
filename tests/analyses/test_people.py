import numpy as np
import pytest

from algorithms.progress import SILENT
from analyses.people.columns import is_personal, person_columns
from analyses.people.identity import identity_of
from analyses.people.privacy import PersonSettings
from sheets.reading import ReadingChoices, read_table
from sheets.source import rows_source

RANDOM = np.random.default_rng(0)
WHO = np.repeat(np.arange(60), 4)
ROWS = np.arange(len(WHO))
SCORES = RANDOM.normal(200, 25, 60).round()[WHO]


def table_of(**columns):
    cells = (np.asarray(column).tolist() for column in columns.values())
    return read_table(
        rows_source("t", [list(columns), *map(list, zip(*cells, strict=True))]), ReadingChoices(), SILENT
    )


def coded(prefix, numbers):
    return [f"{prefix}{number}" for number in numbers]


@pytest.mark.parametrize("codes", [coded("user", WHO), WHO + 1, WHO * 7919 % 100_000 + 400_000])
def test_a_person_is_known_by_a_constant_entrance_score_under_any_header(codes):
    table = table_of(a=coded("rec", ROWS), b=codes, c=SCORES, d=RANDOM.normal(70, 9, len(WHO)).round())
    first = person_columns(table, "c")[0]
    assert (first.name, first.values, first.repeats_people) == ("b", 60, True)


def test_row_numbers_times_comments_and_amounts_name_nobody():
    table = table_of(
        a=ROWS + 1,
        b=[f"2026-03-01 {row // 60}:{row % 60:02}" for row in ROWS],
        c=[f"I think that the canteen needs {row} more tables" for row in ROWS],
        d=RANDOM.normal(172, 8, len(ROWS)).round(),
        e=RANDOM.random(len(ROWS)),
    )
    assert person_columns(table) == ()
    assert not any(identity_of(table, PersonSettings({"id": name})).known for name in ("", "a", "b", "c"))


def test_a_unique_code_proves_nothing_beside_a_column_that_may_repeat_people():
    table = table_of(a=coded("rec", ROWS), b=coded("user", WHO), c=RANDOM.random(len(ROWS)))
    identity = identity_of(table, PersonSettings({"id": "a"}))
    assert not identity.known and [one.name for one in identity.doubtful] == ["b"]
    assert identity_of(table.only(["a", "c"]), PersonSettings({"id": "a"})).known
    assert identity_of(table, PersonSettings({"id": "b"})).persons.tolist() == WHO.tolist()


def test_namesakes_beside_a_students_number_count_once_and_need_no_question():
    def names(numbers):
        return [f"{chr(65 + number % 26)}{chr(97 + number // 26)}ov A.B." for number in numbers]

    numbers, scores = 2_200_000 + 7 * ROWS, RANDOM.normal(200, 25, len(ROWS)).round()
    chosen = PersonSettings({"name": "a"}, "c")
    identity = identity_of(table_of(a=numbers, b=names(ROWS % 180), c=scores), chosen)
    assert identity.known and identity.persons.max() + 1 == 180 and identity.evidence == ("b",)
    # So few names may be teachers', or those of students with a row for each subject.
    assert not identity_of(table_of(a=numbers, b=names(WHO), c=scores), chosen).known


@pytest.mark.parametrize("first", [1, 57, 2_500_001])
def test_consecutive_numbers_may_number_a_databases_records(first):
    table = table_of(a=first + ROWS, c=RANDOM.random(len(ROWS)))
    assert not identity_of(table, PersonSettings({"name": "a"})).known


def test_an_answer_does_not_undo_repeats_that_the_data_prove():
    table = table_of(b=coded("user", WHO), c=SCORES)
    assert identity_of(table, PersonSettings({"name": ""}, "c"), one_row_each=True).persons.max() == 59


def test_rows_joined_by_either_key_are_one_person():
    first, second = coded("a", ROWS), coded("b", ROWS)
    first[1], second[2], first[3] = first[0], second[1], first[2]
    persons = identity_of(table_of(a=first, b=second), PersonSettings({"id": "a", "name": "b"})).persons
    assert persons[:6].tolist() == [0, 0, 0, 0, 1, 2]


@pytest.mark.parametrize(
    "text",
    [
        "Ivanov A. B.",
        "И.И. Петров",
        "Орлова Анна Петровна",
        "a.b@example.org",
        "Dr Abbott",
        "доц. Орлова А. П.",
    ],
)
def test_a_name_is_personal(text):
    assert is_personal(text)


@pytest.mark.parametrize("text", ["Applied Mathematics", "Group A", "Высшая Школа Экономики", "B.Sc."])
def test_a_group_is_not(text):
    assert not is_personal(text)


def test_a_faculty_is_no_person_in_a_table_sorted_by_year():
    random = np.random.default_rng(1)
    faculties = random.choice(16, 4_000, p=np.r_[0.4, np.full(15, 0.04)])
    table = table_of(a=coded("College ", faculties), b=np.repeat([3, 5, 8, 9], 1_000))
    assert person_columns(table) == ()
