import numpy as np
import pytest

from algorithms.index.panel import Panel
from algorithms.index.robustness import alternative_weights
from algorithms.index.scores import influence, places, scores
from algorithms.index.simulate import simulate_panel
from algorithms.index.uncertainty import place_intervals, unit_noise
from algorithms.index.weights import fit_weights
from benchmarks.index import scaled_panel
from benchmarks.index_accuracy import false_changes, interval_coverage


def test_intervals_hold_the_true_place():
    assert 0.93 <= np.mean([interval_coverage(seed, 200) for seed in range(5)]) <= 0.99


@pytest.mark.parametrize("periods", [3, 8])
def test_about_one_unchanged_unit_in_twenty_is_said_to_change(periods):
    assert 0.03 <= np.mean([false_changes(seed, periods) for seed in range(40)]) <= 0.075


def test_noise_ignores_trends_and_filled_values():
    random = np.random.default_rng(0)
    index = np.arange(10.0)[:, None] * random.normal(0, 5, 400) + random.normal(0, 2, (10, 400))
    share = np.zeros(index.shape)
    index[1:4, :200], share[1:4, :200] = np.linspace(index[0, :200], index[4, :200], 5)[1:4], 1
    assert np.sqrt((unit_noise(index, share) ** 2).mean()) == pytest.approx(2, rel=0.05)


def test_with_no_uncertainty_intervals_are_the_places_ties_included():
    scaled, weights = np.array([[[0.2, 0.2], [1, 1], [0.2, 0.2], [np.nan] * 2, [0, 0]]]), np.array([0.5, 0.5])
    bounds = place_intervals(
        scaled, weights, np.tile(weights, (50, 1)), np.zeros(5), np.random.default_rng(0)
    )
    np.testing.assert_array_equal(bounds, [places(scores(scaled, weights))] * 2)


def test_effective_weights_are_shares_of_variance():
    scaled = np.random.default_rng(0).normal(size=(3, 20_000, 2)) * [0.1, 0.2]
    assert influence(scaled, np.array([0.5, 0.5])).effective_weights == pytest.approx([0.2, 0.8], abs=0.01)


def test_variants_equal_fits_on_the_smaller_panels():
    values = simulate_panel(0).values
    panel = scaled_panel(values)
    found = {
        (v.kind, v.value): v.weights
        for v in alternative_weights(panel, fit_weights(panel, "stable").weights[0], "stable", 2.2)
    }
    assert len(found) == 2 + 3 + 12 + 8
    assert found["without_indicator", 0] == pytest.approx(
        [0, *fit_weights(scaled_panel(values[..., 1:]), "stable").weights[0]]
    )
    assert found["without_period", 7] == pytest.approx(
        fit_weights(scaled_panel(values[:7]), "stable").weights[0], abs=0.01
    )
    assert found["threshold", 3] == pytest.approx(fit_weights(panel, "stable", 3).weights[0])


@pytest.mark.parametrize("samples", [2, 9])
def test_a_resample_has_the_correlations_of_its_own_rows(samples):
    random = np.random.default_rng(0)
    values, drawn = random.random((3, 20, 4)), random.integers(20, size=(samples, 20))
    panel = Panel(values, np.ones(values.shape, bool), np.zeros(4, int))
    counts = np.array([np.bincount(each, minlength=20) for each in drawn], dtype=float)
    expected = [[np.corrcoef(period[each].T) for period in values] for each in drawn]
    assert panel.correlations(counts, 0) == pytest.approx(np.array(expected))
