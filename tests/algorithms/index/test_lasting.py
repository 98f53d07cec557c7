import numpy as np
import pytest

from algorithms.index.lasting import lasting_shares


def panel(units=2000):
    """A random walk, noise, and their sum, in which a third of a change's variance lasts."""
    random = np.random.default_rng(0)
    walk, noise = random.normal(size=(6, units)).cumsum(axis=0), random.normal(size=(6, units))
    return np.stack([walk, noise, walk + noise], axis=-1)


def test_shares_are_those_of_the_simulation_whatever_all_units_gain():
    values = panel() + 10 * np.arange(6)[:, None, None] ** 2
    values[2, ::7] = np.nan
    assert lasting_shares(values, np.arange(5)) == pytest.approx([1, 0, 1 / 3], abs=0.06)


@pytest.mark.parametrize(("units", "starts"), [(2000, [4]), (2000, [0, 2, 4]), (2000, []), (7, range(5))])
def test_with_too_few_successive_changes_all_of_a_change_counts(units, starts):
    assert lasting_shares(panel(units), np.array(starts, dtype=int)).tolist() == [1, 1, 1]
