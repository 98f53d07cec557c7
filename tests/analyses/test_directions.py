import numpy as np
import pytest

from analyses.directions import direction_from_name, propose_directions

LOWER = [
    "Perceptions of corruption",
    "Negative affect",
    "Unemployment, total (% of labor force)",
    "Income inequality",
    "co2_prod",
    "DaysMentHlthBad",
    "absences",
    "Students per teacher",
    "Households without access to water",
    "QS rank",
    "Младенческая смертность",
    "Уровень безработицы, %",
    "Численность населения на одного врача",
    "Доля населения с доходами ниже величины прожиточного минимума",
    "Дома без доступа к сети",
]
HIGHER = [
    "Log GDP per capita",
    "Healthy life expectancy at birth",
    "Employment rate",
    "Control of corruption",
    "Absence of violence",
    "Poverty reduction",
    "Smoke-free homes",
    "Среднедушевые доходы",
    "Число больничных коек на 10 000 человек населения",
    "Снижение смертности",
    "Раскрываемость преступлений",
]


@pytest.mark.parametrize("name", LOWER + HIGHER)
def test_names_give_directions(name):
    assert direction_from_name(name).direction == ("lower" if name in LOWER else "higher")


@pytest.mark.parametrize("name", ["x1", "Spain", "Долгота", "Painting", "Workplace", ""])
def test_a_stem_inside_another_word_says_nothing(name):
    assert direction_from_name(name) is None


def columns(*slopes):
    random = np.random.default_rng(0)
    return random.normal(size=(300, 1)) * slopes + random.normal(size=(300, len(slopes)))


def test_unnamed_columns_follow_the_named_ones():
    values = columns(-2, -2, 2, 0)
    values[::7, 1] = np.nan
    proposals = propose_directions(["Mortality", "a", "b", "c"], values)
    assert [(p.direction, p.basis) for p in proposals] == [
        ("lower", "name"),
        ("lower", "correlation"),
        ("higher", "correlation"),
        ("higher", "none"),
    ]


def test_a_name_outweighs_the_data():
    proposals = propose_directions(["Income", "Wages", "Emissions", "a"], columns(2, 2, 2, 2))
    assert proposals[2].direction == "lower"


def test_with_no_telling_name_the_larger_camp_is_higher():
    proposals = propose_directions(list("abcd"), columns(2, 2, -2, 2))
    assert [p.direction for p in proposals] == ["higher", "higher", "lower", "higher"]


@pytest.mark.parametrize("values", [np.empty((0, 2)), np.ones((5, 2)), np.full((5, 2), np.nan)])
def test_empty_and_constant_columns_tell_nothing(values):
    assert {p.basis for p in propose_directions(["a", "b"], values)} == {"none"}
