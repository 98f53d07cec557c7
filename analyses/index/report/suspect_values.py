"""The values that may be typos: all of them in a table, and those that bear on the unit in focus."""

import numpy as np

from algorithms.arrays import Floats, Ints
from analyses.index.report.place_tables import cell_columns
from analyses.index.report.view import View
from analyses.index.report.wording import value_format
from messages import Message, msg
from reports.report import ResultColumn, ResultTable


def tables(view: View) -> list[ResultTable]:
    if (cells := view.model.suspect_cells) is None:
        return []
    periods, units, indicators = cells.T
    values, usual = _values(view, cells)
    columns = (
        *cell_columns(view, units, periods, indicators),
        ResultColumn("value", msg("Value"), values, value_format(values)),
        ResultColumn("usual", msg("Its median over the periods"), usual, value_format(usual)),
    )
    note = msg("These are many times off the same unit’s other periods, and are used as they stand.")
    return [ResultTable("suspect_values", msg("Possible typos"), columns, focus=("focus", "unit"), note=note)]


def about_focus(view: View, *, since_too: bool = False) -> list[Message]:
    """Of its values with weight in the period shown and, if asked, in the one compared with it."""
    if (cells := view.model.suspect_cells) is None or view.focus is None:
        return []
    shown = [view.at, view.since] if since_too and view.since is not None else [view.at]
    cells = cells[cells[:, 1] == view.focus]
    cells = cells[np.isin(cells[:, 0], shown) & (view.model.formula.weights[cells[:, 2]] != 0)]
    named = tuple(
        msg(
            "“{name}” in {period} ({value:g}, against a usual {usual:g})",
            name=view.short_names[indicator],
            period=view.model.data.periods[period],
            value=float(f"{value:.4g}"),
            usual=float(f"{usual:.4g}"),
        )
        for (period, _, indicator), value, usual in zip(cells.tolist(), *_values(view, cells), strict=True)
    )
    unit = view.model.data.units[view.focus]
    text = msg("The result of {unit} rests on what may be a typo: {values}.", unit=unit, values=named)
    return [text] if named else []


def _values(view: View, cells: Ints) -> tuple[Floats, Floats]:
    series = view.model.data.values[:, cells[:, 1], cells[:, 2]]
    return series[cells[:, 0], np.arange(len(cells))], np.median(series, axis=0)
