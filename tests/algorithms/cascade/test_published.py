"""The paper's printed tables, and Harrington's function."""

import json

import numpy as np
import pytest

from algorithms.cascade.coding import Scale, plain_curve
from algorithms.cascade.desirability import BAND_EDGES, bands, coded_for, geometric_mean, log_desirability
from algorithms.cascade.ensemble import ARCHITECTURES, hit_share, kept_by_hits


@pytest.fixture(scope="module")
def printed(shared):
    return json.loads(shared("papers/printed_tables.json").read_text(encoding="utf-8"))["cascade"]


def test_table_1_outcome_scores(printed):
    table = printed["table_1"]
    scores = geometric_mean(np.log([row["d"] for row in table["rows"]]))
    for row, score in zip(table["rows"], scores, strict=True):
        assert score == pytest.approx(row["D_computed"], abs=1e-6)
        if row["row"] in table["D_oracle_rows"]:
            tight = row["row"] in table["D_tight_rows"]
            assert score == pytest.approx(
                row["D_printed"], abs=table["D_tight_abs_tol" if tight else "D_abs_tol"]
            )
        if row["row"] in table["product_oracle_rows"]:
            assert score**11 == pytest.approx(row["product_printed"], rel=table["product_rel_tol"])


def test_table_3_networks_hit_shares_and_filter(printed):
    table = printed["table_3"]
    assert [tuple(row["hidden_activations"]) for row in table["rows"]] == list(ARCHITECTURES)
    errors = [np.where(np.arange(table["test_points"]) < row["hits"], -0.049, 0.051) for row in table["rows"]]
    shares = np.array([hit_share(own, table["epsilon"]) for own in errors])
    assert shares == pytest.approx([row["share_printed"] for row in table["rows"]])
    kept = kept_by_hits(shares)
    assert list(np.flatnonzero(~kept) + 1) == table["dropped"]
    assert shares[kept].mean() == pytest.approx(table["mean_share_kept_computed"], abs=1e-6)


def test_band_edges(printed):
    assert list(BAND_EDGES) == printed["harrington"]["band_edges_printed"]
    expected = printed["harrington"]["y_at_band_edges_computed"]
    assert [coded_for(edge) for edge in BAND_EDGES] == pytest.approx(expected, abs=1e-5)


def test_a_score_on_an_edge_takes_the_better_band():
    assert list(bands(np.array([0.1, 0.2, 0.5, 0.63, 0.8, np.nan]))) == [0, 1, 2, 3, 4, -1]


def test_the_filter_keeps_a_network_even_when_none_hits():
    assert kept_by_hits(np.zeros(10)).all()
    assert list(kept_by_hits(np.array([0.02, 0.1]))) == [False, True]


def test_published_coding_stretches_the_range_over_minus_six_to_six():
    values = np.array([10.0, 15.0, 20.0])
    assert plain_curve(values, Scale("higher"), published=True).code(values) == pytest.approx([-6, 0, 6])
    assert plain_curve(values, Scale("lower"), published=True).code(values) == pytest.approx([6, 0, -6])
    assert np.exp(log_desirability(np.zeros(1))) == pytest.approx(1 / np.e)


def test_a_geometric_mean_passes_over_gaps():
    scores = geometric_mean(np.log([[0.25, np.nan, 1.0], [np.nan] * 3]))
    assert scores == pytest.approx([0.5, np.nan], nan_ok=True)
