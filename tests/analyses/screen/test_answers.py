import numpy as np
import pytest

from analyses.screen.ordinal_scales import usual_order
from analyses.screen.prepare.answers import with_answers_listed
from analyses.screen.prepare.encoding import read_answers
from analyses.screen.settings.scheme import SchemeRow
from messages import LANGUAGES, Problem


@pytest.mark.parametrize(
    "order",
    [
        "no|yes",
        "Нет|Скорее нет|Скорее да|Да",
        "None|Several|Most",
        "Никогда|Редко|Иногда|Часто|Всегда",
        "Strongly disagree|Disagree|Neither agree nor disagree|Agree|Strongly agree",
        "Совершенно не согласен(на)|Скорее не согласна|Скорее согласен (а)|Полностью согласен",
        "Poor|Fair|Good|Vgood|Excellent",
        "5 - Poor|3 - Good|1 - Excellent",
        "плохое|удовлетворительное|хорошее|отличное",
        "низкий|средний|высокий",
        "8th Grade|9 - 11th Grade|High School|Some College|College Grad",
        "среднее|среднее специальное|высшее",
        "0_hrs|0_to_1_hr|1_hr|4_hr|More_4_hr",
        "менее 6 часов|6–7 часов|8 часов|более 8 часов",
        "30 minutes|1 hour|2 hours",
        "6 месяцев|1 год|3 года",
        "никогда|раз в месяц|1–2 раза в неделю|каждый день|3 раза в день",
        "never|once a month|twice a week|daily",
        "до 10 000|10 000–20 000|свыше 20 000",
    ],
)
def test_usual_scales_are_put_in_order(order):
    answers = order.split("|")
    assert usual_order([*sorted(answers), "Затрудняюсь ответить"]) == tuple(answers)


@pytest.mark.parametrize(
    "answers", ["red|green", "23:30|00:15|22:00", "yes|teacher", "раз в 2 недели|раз в неделю"]
)
def test_other_answers_are_given_no_order(answers):
    assert usual_order(answers.split("|")) == ()


def values(table_of, cells, **fields):
    table = table_of({"n": list(range(len(cells))), "q": cells})
    return read_answers(
        table, with_answers_listed(table.column("q"), SchemeRow("q", "item", **{"scale": "higher"} | fields))
    )


def test_spellings_of_one_answer_agree_and_dont_know_is_skipped(table_of):
    read = values(table_of, ["Yes", " yes ", "YES.", "no", "Don't know", None, "да"])
    assert read.values == pytest.approx([2, 2, 2, 1, np.nan, np.nan, 2], nan_ok=True)
    assert not len(read.unlisted_rows)


def test_answers_that_state_amounts_keep_them_for_a_healthy_range(table_of):
    assert values(table_of, ["5 hours", "7-8 hours", "9 hours"]).values == pytest.approx([5, 7.5, 9])


def test_bands_and_open_ends_among_numbers(table_of):
    read = values(table_of, [0, 1, 2, 3, 1, 2, 0, 1, 2, 3, "4-6", "7 or more", "не знаю"])
    assert read.values[-3:] == pytest.approx([5, 7.5, np.nan], nan_ok=True, abs=0.5)


def test_a_new_answer_of_the_same_scale_finds_its_place(table_of):
    read = values(table_of, ["never", "sometimes", "always", "often", "blue"], order=("never", "often"))
    assert read.values[0] < read.values[1] < read.values[3] == read.values[2]
    assert list(read.unlisted_rows) == [4]


@pytest.mark.parametrize(
    ("cells", "fields", "code", "quoted"),
    [
        ([1, 2, 3, *"abcdefg"], {"blank": "0", "order": ("1", "2", "3", *"abcdefg")}, "unknown_blank", "“0”"),
        ([1, 2, 1, 2, 1, 2, 1], {"order": ("no", "yes")}, "other_answers", "B2"),
        ([1, 2, 1e200], {}, "huge_number", "B4"),
    ],
)
def test_unreadable_answers_are_named(table_of, cells, fields, code, quoted):
    with pytest.raises(Problem) as raised:
        values(table_of, cells, **fields)
    assert raised.value.code == code
    assert quoted in LANGUAGES["en"](raised.value.text)


def test_a_word_among_numbers_is_skipped_but_a_column_of_words_is_refused(table_of):
    read = values(table_of, [1, 2, 3, "all day", 5, 6, 7, 8, 9, 10])
    assert np.isnan(read.values[3]) and list(read.unlisted_rows) == [3]
    table = table_of({"n": list(range(10)), "q": [1, 2, 3, *"abcdefg"]})
    with pytest.raises(Problem, match="text_among_numbers") as raised:
        read_answers(table, SchemeRow("q", "item"))
    assert "B5" in LANGUAGES["en"](raised.value.text)


def test_a_blank_counts_as_the_answer_that_it_is_said_to_mean(table_of):
    assert list(values(table_of, [3, None, 2], blank="0").values) == [3, 0, 2]
    assert list(values(table_of, ["often", None, "never"], blank="Never").values) == [2, 1, 1]


def test_the_worded_ends_of_a_list_of_numbers_are_read(table_of):
    read = values(table_of, [*range(11, 21), *range(11, 21), *["10 or younger"] * 5, "30 minutes"])
    assert list(read.values[20:25]) == [10] * 5 and list(read.unlisted_rows) == [25]
