"""How this method's stored classes changed from each saved format to the next."""

from statistics import NormalDist

import numpy as np

from algorithms.arrays import Floats
from analyses.format_changes import Added, Converted, Record, Renamed, RenamedClass, Upgrades


def _gaps_against_rest(block: Record) -> Floats | None:
    """Format 1 worked these out from the curves whenever it showed them, so they are stored once here."""
    curves, drawn = block["curves"], ~np.isnan(block["curves"])
    groups = int(drawn.any(axis=1).sum())
    if block["latent"] is None or groups < 3:
        return None
    points, thirds, errors = np.arange(drawn.shape[1]), block["thirds"], block["latent"]["errors"]
    middle = drawn & (points >= thirds[:, :1]) & (points <= thirds[:, 3:])
    weights = block["curve_counts"][:, None] * middle
    others = weights.sum(axis=0) - weights
    compared, others = middle & (others > 0), np.maximum(others, 1)
    weighted, squares = weights * np.nan_to_num(curves), (weights * errors) ** 2
    gaps = curves - (weighted.sum(axis=0) - weighted) / others
    margins = np.sqrt(errors**2 + np.abs(squares.sum(axis=0) - squares) / others**2)
    margins *= NormalDist().inv_cdf(1 - 0.025 / groups)
    lengths = np.where(compared.any(axis=1), compared.sum(axis=1), np.nan)
    return np.column_stack([np.where(compared, one, 0).sum(axis=1) / lengths for one in (gaps, margins)])


UPGRADES: Upgrades = {
    1: (
        Added("Question", "one_row_each", False),
        Added("Settings", "admission", "unknown"),
        Added("Variant", "gaps", None),
        Added("Latent", "admission", None),
        Added("Latent", "reading_shift", None),
        Added("Latent", "median_gaps", None),
        Added("Latent", "has_cutoffs", False),
        Added("Latent", "overall_cutoff", None),
        Added("Forecast", "yes_no", False),
        Added("Block", "worst", None),
        Converted("Block", "heap_count"),
        Added("People", "persons", None),
        Added("Model", "distinct_students", None),
        Added("Model", "block_gaps", ()),
        Added("Model", "mean_input", None),
        Renamed("Block", "landmarks", "thirds"),
        Renamed("Latent", "stray_share", "outlier_share"),
        Renamed("SpanSearch", "sound_shares", "valid_shares"),
        RenamedClass("People", "StudentRows"),
        RenamedClass("Scatter", "ResidualDistribution"),
        RenamedClass("Surface", "CellCurves"),
        Added("Block", "gaps_against_rest", _gaps_against_rest),
        *(Added("Settings", name, ()) for name in ("hold_equal", "exams", "carry")),
        Added("Settings", "cohort", ""),
        Added("Settings", "lowest", ()),
        Added("StudentRows", "lowest", None),
        Added("Block", "grades_name", ""),
        Added("Block", "small_heaps_hidden", False),
        Added("Model", "lowest_columns", ()),
        Added("Settings", "better", "auto"),
        *(Added("Question", name, None) for name in ("block", "cutoff", "risk", "places")),
        Added("Question", "sharing", "risk"),
        Added("Cohort", "intakes", None),
        *(Added("Block", name, False) for name in ("lower_is_better", "has_repeats")),
        *(Added("Block", name, None) for name in ("raw_means", "explained", "trend", "check", "bands")),
        Added("StudentRows", "carried", ()),
        *(Added(name, "entrants", None) for name in ("Block", "StudentRows")),
        *(Added("Model", name, ()) for name in ("held", "carry")),
        *(Added("Model", name, None) for name in ("last_intake", "exams")),
        Added("Model", "cohort_column", ""),
    ),
}
