"""Which rows of several stacked files are from earlier years, and so only teach the model."""

import numpy as np

from algorithms.arrays import Bools
from tables.table import Table

# In years. Files nearer in time than this may be the faculties of one survey.
_APART = 0.75
# Smaller periods number courses or terms.
_FIRST_YEAR = 1900


def earlier_years(table: Table) -> Bools | None:
    """By row: whether its file ends before the last one begins, and most of a year before that one ends."""
    if not table.period_column or len(table.sheets.names) < 2:
        return None
    periods, files = table.column(table.period_column).numbers, table.sheets.codes + 1
    dated = periods > _FIRST_YEAR
    begins, ends = np.full((2, len(table.sheets.names) + 1), np.nan)
    np.fmin.at(begins, files[dated], periods[dated])
    np.fmax.at(ends, files[dated], periods[dated])
    if not dated.any():
        return None
    last = np.nanargmax(ends)
    earlier = (ends < begins[last]) & (ends <= ends[last] - _APART)
    # Measurements that matched no form have no date. They follow the forms of their own year.
    above = np.maximum.accumulate(np.where(np.isnan(ends[files]), 0, np.arange(len(table))))
    return earlier[files[above]] if earlier.any() else None


def before_last_file(table: Table) -> Bools | None:
    """By row, for files that no date tells apart."""
    name = table.sheet_column
    codes = table.column(name).labels.codes if name else None
    return codes != codes[-1] if codes is not None and np.ptp(codes) else None
