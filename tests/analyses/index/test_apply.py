import numpy as np
import pytest

from analyses.index import ANALYSIS
from messages import Problem
from tests.analyses.index.panels import (
    EN,
    answer,
    by_row,
    column,
    model_of,
    notices,
    rows_of,
    simulated,
    table_of,
)


@pytest.fixture(scope="module")
def values():
    values = simulated(periods=7)
    values[5, 2, 0] = values[6, 3, 1] = values[:4, 8, 2] = np.nan
    return values


@pytest.fixture(scope="module")
def model(values):
    return model_of(values[:6], refine=True)


def applied(model, rows):
    return answer(ANALYSIS.apply(model, table_of(rows)))


@pytest.mark.parametrize("name", ["index", "place", "place_low", "place_high"])
def test_a_new_year_rewrites_no_published_figure(model, values, name):
    published, report = by_row(answer(model), name), applied(model, rows_of(values))
    now = by_row(report, name)
    assert {key: value for key, value in now.items() if key[1] != "2016"} == pytest.approx(published)
    assert sum(period == "2016" for _, period in now) == 30
    assert "revised_data" not in notices(report)


def test_one_new_year_alone_is_scored_the_same_and_filled_from_the_past(model, values):
    together = by_row(applied(model, rows_of(values)))
    report = applied(model, rows_of(values[6:], first_year=2016))
    assert by_row(report) == pytest.approx(
        {key: value for key, value in together.items() if key[1] == "2016"}
    )
    assert column(report, "filled", "value") == pytest.approx([values[5, 3, 1]])


def test_a_table_with_no_period_column_is_one_new_period(model, values):
    rows = rows_of(values[6:], first_year=2016)
    report = applied(model, [row[:1] + row[2:] for row in rows])
    assert column(report, "rows", "index") == pytest.approx(column(applied(model, rows), "rows", "index"))


def test_a_distant_year_is_not_filled_from_the_past(model, values):
    report = applied(model, rows_of(values[6:], first_year=2030))
    assert column(report, "set_aside", "name") == ("Land 03",)


def test_revised_data_and_values_beyond_the_scale_are_pointed_out(model, values):
    revised = values.copy()
    revised[1, 0] = 99
    report = applied(model, rows_of(revised))
    assert "for 2011," in notices(report)["revised_data"] and "beyond_scale" in notices(report)
    assert by_row(report)["Land 00", "2011"] == pytest.approx(100)


def test_earlier_periods_that_were_left_out_stay_out(values):
    report = applied(model_of(values, from_="2012", to="2015"), rows_of(values))
    assert sorted({period for _, period in by_row(report)}) == ["2012", "2013", "2014", "2015", "2016"]


def test_a_missing_indicator_is_named(model, values):
    with pytest.raises(Problem) as raised:
        applied(model, rows_of(values[..., :4]))
    assert "“xe”" in EN(raised.value.text)


def test_noise_has_no_weights_to_apply(values):
    with pytest.raises(Problem, match="no_signal"):
        applied(model_of(simulated(real=0, noise=6)), rows_of(values))


def test_a_renamed_unit_is_pointed_out(model, values):
    rows = rows_of(values[6:], first_year=2016)
    rows[1][0] = "New Land"
    found = notices(applied(model, rows))
    assert "Land 00" in found["units_gone"] and "New Land" in found["units_new"]


def test_applying_an_applied_index_again_moves_no_place(model, values):
    table = table_of(rows_of(values))
    once = ANALYSIS.apply(model, table)
    twice = ANALYSIS.apply(once, table)
    assert "Land 08" in [item.name for item in once.set_aside]
    np.testing.assert_array_equal(twice.data.values, once.data.values)
    assert "revised_data" not in [notice.code for notice in twice.notices]
