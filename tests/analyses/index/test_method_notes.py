from datetime import date

import numpy as np
import pytest

from tests.analyses.index.panels import EN, answer, column, model_of, notices, rows_of, simulated


def test_the_printed_method_gives_the_printed_index():
    values = simulated(noise=0)
    values[:, 0, 2] += 40
    model = model_of(values, {"xa": {"direction": "lower"}, "xb": {"logarithm": True}})
    report = answer(model)
    notes = list(map(EN, report.method))

    def named(start):
        note = next(note for note in notes if note.startswith(start))
        return np.array([f"“{name}”" in note for name in model.formula.names])

    values = np.where(named("The logarithm"), np.log(values), values) * np.where(named("Lower is"), -1, 1)
    low, high = np.quantile(values, [0.25, 0.75], axis=(0, 1))
    fenced = np.clip(values, low - 1.5 * (high - low), high + 1.5 * (high - low))
    drawn_in = fenced + (high - low) * (values - fenced) / (high - low + np.abs(values - fenced))
    values = np.where(named("Extreme values"), drawn_in, values)
    index = 100 * ((values - values.min((0, 1))) / np.ptp(values, (0, 1))) @ model.formula.weights
    assert column(report, "standings", "index") == pytest.approx(np.sort(index[-1])[::-1])
    assert any("√(spread² + 0.05²)" in note for note in notes)


@pytest.mark.parametrize("years_ahead", [0, 2])
def test_future_periods_are_called_forecasts(years_ahead):
    rows = rows_of(simulated(), first_year=date.today().year - 5 + years_ahead)
    assert ("future_periods" in notices(answer(model_of(rows)))) == bool(years_ahead)


def test_gaps_of_units_that_were_set_aside_are_not_laid_on_the_index():
    values = simulated()
    values[:, :3, 0] = np.nan
    sentence = answer(model_of(values)).page("missing").sentence
    assert EN(sentence) == "Only participants that were set aside lack values."
