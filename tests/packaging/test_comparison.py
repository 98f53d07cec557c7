import pytest

from comparison import differences, screening_differences

ANSWER = {"headline": "Север", "rows": [{"place": 2_000_000, "score": 71.3, "low": None}]}


def with_row(**changes):
    return {**ANSWER, "rows": [{**ANSWER["rows"][0], **changes}]}


def screening(*values, name="Student"):
    columns = ("predicted", "low", "high", "risk")
    return [{"tables": {"rows": [{"name": name, **dict.fromkeys(columns, value)} for value in values]}}]


def test_rounding_is_no_difference():
    assert not list(differences(ANSWER, with_row(score=71.3 + 1e-11)))


@pytest.mark.parametrize(
    ("other", "where"),
    [
        (with_row(score=71.301), "answer.rows[0].score"),
        (with_row(place=2_000_001), "answer.rows[0].place"),
        (with_row(low=0.0), "answer.rows[0].low"),
        (with_row(extra=1), "answer.rows[0]"),
        ({**ANSWER, "rows": []}, "answer.rows"),
        ({**ANSWER, "headline": "?????"}, "answer.headline"),
    ],
)
def test_anything_else_is_named(other, where):
    (found,) = differences(ANSWER, other)
    assert found.startswith(f"{where} is ")


def test_screening_may_move_less_with_the_system_than_with_the_seed():
    linux, reseeded = screening(0.5, 0.7), screening(0.52, 0.69)
    assert not list(screening_differences(linux, screening(0.501, 0.7), reseeded))
    assert len(list(screening_differences(linux, screening(0.55, 0.7), reseeded))) == 4
    assert list(screening_differences(linux, screening(0.5, 0.7, name="?"), reseeded)) == ["the rows differ"]
