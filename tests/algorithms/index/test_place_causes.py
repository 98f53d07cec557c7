from itertools import combinations
from math import comb

import numpy as np
import pytest

from algorithms.index.place_causes import split_by_indicator
from algorithms.places import competition_places


def split(first, gains, unit):
    return split_by_indicator(np.array([first, first + gains.sum(axis=1)]), gains, unit)


def by_subsets(first, gains, unit):
    """Shapley's own formula, with every place counted afresh."""
    count = gains.shape[1]

    def place(moved):
        return competition_places(first + gains[:, list(moved)].sum(axis=1))[unit]

    return [
        sum(
            (place((*moved, part)) - place(moved)) / (count * comb(count - 1, size))
            for size in range(count)
            for moved in combinations(set(range(count)) - {part}, size)
        )
        for part in range(count)
    ]


@pytest.mark.parametrize(("indicators", "slack"), [(2, 1e-9), (5, 1e-9), (9, 0.25)])
def test_places_by_indicator_are_shapley_values_in_any_order_of_columns(indicators, slack):
    random = np.random.default_rng(indicators)
    first, gains = random.normal(50, 10, 80), random.normal(1, 2, (80, indicators))
    for unit in (3, 40):
        movement = split(first, gains, unit)[0]
        assert movement.own_places[:-1] == pytest.approx(by_subsets(first, gains, unit), abs=slack)
        assert movement.own_places.sum() == pytest.approx(movement.after - movement.before)
        turned = split(first, gains[:, ::-1], unit)[0]
        assert turned.own_places[-2::-1] == pytest.approx(movement.own_places[:-1])


def test_a_leader_is_not_blamed_where_only_those_far_behind_had_room_to_gain():
    first = np.r_[90 - np.arange(10) / 10, 40 - np.arange(50) / 10]
    gains = np.zeros((60, 2))
    gains[10:, 0], gains[1:5, 1] = 20, 1
    movement, rivals = split(first, gains, 0)
    assert movement.own_places.tolist() == [0, 4, 0]
    assert np.flatnonzero(rivals).tolist() == [1, 2, 3, 4]


def test_those_who_entered_or_left_are_no_indicators_doing():
    scores = np.array([[5, 9, np.nan, np.nan, 1], [5, np.nan, 8, 7, 1]])
    movement, rivals = split_by_indicator(scores, np.zeros((5, 2)), 0)
    assert (movement.before, movement.after, movement.newcomers, movement.leavers) == (2, 3, 2, -1)
    assert not movement.own_places.any() and np.flatnonzero(rivals).tolist() == [4]
