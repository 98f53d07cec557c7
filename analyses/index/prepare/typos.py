"""Finds likely typing errors: lost decimal points and changed units of measure."""

import numpy as np

from algorithms.arrays import Bools, Floats, Ints
from analyses.index.model import Observations, chosen
from analyses.index.prepare.observations import first_cells
from messages import Notice, msg, plural
from tables.table import Table

# A lost decimal point makes a value ten times off, give or take its true change.
_FAR_OFF = np.log(8)
# A typo is also this many times further off than nine in ten of the indicator's values.
_TIMES_USUAL = 8


def likely_typos(
    table: Table, data: Observations, names: tuple[str, ...], asked: tuple[str, ...]
) -> tuple[Ints | None, list[Notice]]:
    """Rows of period, unit and indicator, and their notices. Such values may be true, so they are used.

    Units with gaps are passed over. Zeros in the `asked` indicators have a question of their own.
    """
    whole = np.flatnonzero(~np.isnan(data.values).any(axis=(0, 2)))
    if len(whole) == 0 or len(data.periods) < 2:
        return None, []
    notices = []
    typos = np.zeros(data.values.shape, dtype=bool)
    panel = data.values[:, whole]
    for position, (name, levels) in enumerate(zip(names, np.median(panel, axis=1).T, strict=True)):
        values = panel[..., position]
        if values.min() < 0 or levels.min() == 0:
            continue
        steps = np.abs(np.diff(np.log(levels)))
        if steps.max() > max(_FAR_OFF, _TIMES_USUAL * steps.min()):
            step = int(steps.argmax())
            text = msg(
                "Typical values of “{name}” jump from {before} in {first} to {after} in {second}. "
                "Check that its unit of measure is the same.",
                name=name,
                before=float(levels[step]),
                after=float(levels[step + 1]),
                first=data.periods[step],
                second=data.periods[step + 1],
            )
            for_readers = msg(
                "The unit of measure of “{name}” may have changed between {first} and {second}.",
                name=name,
                first=data.periods[step],
                second=data.periods[step + 1],
            )
            notices.append(Notice("level_jump", text, "warning", for_readers))
        is_open = (values != 0) | (name not in asked)
        typos[:, whole, position] = _far_from_own_series(values, levels) & is_open
    cells = None
    if (typos := typos & ~data.filled & (data.rows >= 0)[..., None]).any():
        cells = _by_urgency(np.argwhere(typos), data.values)
        text = plural(
            "{count:,} value is many times off the same unit’s other periods. Check it for a typo: {cells}.",
            "{count:,} values are many times off the same units’ other periods. "
            "Check them for typos, starting with {cells}.",
            count=int(typos.sum()),
            cells=first_cells(table, data, names, cells),
        )
        for_readers = msg(
            "Some values are many times off their other periods, and may be typos, for: {names}.",
            names=chosen(data.units, np.asarray(typos.any(axis=(0, 2)))),
        )
        notices.append(Notice("suspect_values", text, "warning", for_readers))
    return cells, notices


def _by_urgency(cells: Ints, values: Floats) -> Ints:
    """The latest period first, since its places are shown; then those furthest off, for their indicator."""
    periods, units, indicators = cells.T
    concerned, position = np.unique(indicators, return_inverse=True)
    # Scaled, so that the squares of huge values do not overflow.
    values = values[..., concerned] / np.nanmax(np.abs(values[..., concerned]), axis=(0, 1))
    spreads = np.nanstd(values, axis=(0, 1))[position]
    off = np.abs(values[periods, units, position] - np.median(values[:, units, position], axis=0))
    return cells[np.lexsort((-off / spreads, -periods))]


def _far_from_own_series(values: Floats, levels: Floats) -> Bools:
    with np.errstate(divide="ignore", invalid="ignore"):
        logs = np.log(values) - np.log(levels)[:, None]
        if np.ptp(logs, axis=0).max() <= _FAR_OFF:
            return np.zeros(values.shape, dtype=bool)
        # A zero counts as ten times off, and a unit that is mostly zero as not off at all.
        off = np.nan_to_num(np.abs(logs - np.median(logs, axis=0)), posinf=np.log(10))
    return np.asarray(off > max(_FAR_OFF, _TIMES_USUAL * float(np.quantile(off, 0.9))))
