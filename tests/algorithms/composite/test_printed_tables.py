"""The paper's tables 1, 3, 5 and 6, from the sums that it prints."""

import json

import numpy as np
import pytest

from algorithms.composite.components import informativeness, prior_informativeness
from algorithms.composite.weights import shares


@pytest.fixture(scope="module")
def printed(shared):
    return json.loads(shared("papers/printed_tables.json").read_text(encoding="utf-8"))["composite"]


def numbers(row):
    return np.array([value or 0.0 for value in row])


def test_table_1_prior_informativeness(printed):
    table = printed["table_1"]
    looser = {row["snr"]: row["abs_tol"] for row in table["exceptions"]}
    for snr, value in zip(table["snr"], table["informativeness_printed"], strict=True):
        assert prior_informativeness(snr) == pytest.approx(value, abs=looser.get(snr, table["abs_tol"]))


def test_table_3_snr_informativeness(printed):
    table = printed["table_3"]
    found = informativeness(numbers(table["active_snr"]), numbers(table["all_snr"]), np.ones(5))
    rows = {
        "cum_active_snr": found.active_snr,
        "cum_all_snr": found.all_snr,
        "snr_informativeness": found.snr,
    }
    for name, values in rows.items():
        assert values == pytest.approx(table[name], abs=table["abs_tol"][name]), name


def test_table_5_choice_of_components(printed):
    table = printed["table_5"]
    found = informativeness(*(numbers(table[name]) for name in ("active_snr", "all_snr", "eigenvalues")))
    rows = {
        "cum_active_snr": found.active_snr,
        "cum_all_snr": found.all_snr,
        "cum_eigenvalues": found.variance * table["eigenvalue_sum"],
        "snr_informativeness": found.snr,
        "variance_informativeness": found.variance,
        "overall_percent": 100 * found.overall,
    }
    for name, values in rows.items():
        assert values == pytest.approx(table[name], abs=table["abs_tol"][name]), name
    assert found.chosen == table["best_components"]


def test_table_6_block_weights(printed):
    table = printed["table_6"]
    active, every = numbers(table["active_snr"]), numbers(table["all_snr"])
    assert shares(active) == pytest.approx(table["weights_printed"], abs=table["abs_tol"])
    first, _, whole = informativeness(active, every, np.ones(3)).snr
    assert first == pytest.approx(table["block_1_snr_informativeness"]["printed"], abs=table["abs_tol"])
    assert whole == pytest.approx(table["overall_snr_informativeness"]["printed"], abs=table["abs_tol"])
