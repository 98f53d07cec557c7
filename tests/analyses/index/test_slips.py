import numpy as np
import pytest

from analyses.index import ANALYSIS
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

WARNINGS = {"false_zeros", "far_zeros", "suspect_values", "level_jump"}


@pytest.mark.parametrize("cells", [np.s_[5, 3], np.s_[5, :, 0]], ids=["row", "period"])
def test_zeros_typed_for_no_data_equal_blanks(cells):
    zeros, blanks = simulated(), simulated()
    zeros[cells], blanks[cells] = 0, np.nan
    report = answer(model_of(zeros))
    assert by_row(report) == by_row(answer(model_of(blanks)))
    assert "in 2015" in notices(report)["false_zeros"]


def test_a_row_of_zeros_in_a_new_year_gets_no_place():
    values = simulated(periods=7)
    values[6, 3] = 0
    applied = ANALYSIS.apply(model_of(values[:6]), table_of(rows_of(values[6:], first_year=2016)))
    assert ("Land 03", "2016") not in by_row(answer(applied)) and "false_zeros" in notices(answer(applied))


def test_true_zeros_among_counts_are_kept_with_no_warning():
    counts = np.random.default_rng(0).poisson(np.exp(simulated(real=3, noise=0) - 10)).astype(float)
    model = model_of(counts)
    assert (counts == 0).all(axis=-1).any() and not model.data.filled.any()
    assert not WARNINGS & set(notices(answer(model)))


@pytest.mark.parametrize("factor", [0.01, 1000])
def test_a_lost_decimal_point_is_named_by_cell(factor):
    values = simulated()
    assert not WARNINGS & set(notices(answer(model_of(values))))
    values[5, 3, 0] *= factor
    assert notices(answer(model_of(values)))["suspect_values"].endswith("Land 03 in 2015 (C25).")


def test_every_likely_typo_is_listed_and_those_of_the_unit_in_focus_stand_beside_its_result():
    values = simulated()
    values[1, 8, 2] *= 1000
    values[5, 3, 0] *= 100
    model = model_of(values)
    report = answer(model, focus="Land 03")
    listed = zip(
        *(column(report, "suspect_values", name) for name in ("unit", "period", "value")), strict=True
    )
    assert list(listed) == [("Land 03", "2015", values[5, 3, 0]), ("Land 08", "2011", values[1, 8, 2])]
    assert "“xa” in 2015" in notices(report)["focus_suspect"]
    assert notices(report)["focus_suspect"] in map(EN, report.page("profile").details)
    assert "focus_suspect" not in notices(answer(model, focus="Land 08", since="2014"))
    assert "“xc” in 2011" in notices(answer(model, focus="Land 08", since="2011"))["focus_suspect"]


def test_being_worse_than_most_is_no_strength_though_a_few_drag_the_average_lower():
    values = simulated(real=3, noise=0)
    values[:, :, 0] = 100 + np.arange(30)
    values[:, :6, 0] = 1
    values[:, 8, 1:] = values[..., 1:].min(axis=1)
    report = answer(model_of(values, method="fixed"), focus="Land 08")
    leads = dict(zip(column(report, "profile", "indicator"), column(report, "profile", "lead"), strict=True))
    assert leads["xa"] > 0 and "no clear strength" in EN(report.page("profile").sentence)


def test_a_change_in_the_unit_of_measure_is_named_once():
    values = simulated()
    values[4:, :, 1] *= 1000
    found = notices(answer(model_of(values)))
    assert WARNINGS & set(found) == {"level_jump"}
    assert all(word in found["level_jump"] for word in ("“xb”", "2013", "2014"))


@pytest.mark.parametrize(("year", "severity"), [(2011, "info"), (2013, "warning"), (2016, "warning")])
def test_zeros_are_a_warning_only_in_or_next_to_the_periods_used(year, severity):
    values = simulated(periods=9)
    values[:4, :, 1:] = np.nan
    values[year - 2010, :, 0] = 0
    report = answer(model_of(values))
    assert {each.severity for each in report.notices if each.code == "false_zeros"} == {severity}
