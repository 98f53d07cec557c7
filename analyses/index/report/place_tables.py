"""The tables about units: the standings, and every period."""

import numpy as np

from algorithms.arrays import Floats, Ints
from analyses.index.report.groups import group_columns
from analyses.index.report.live_formulas import index_formula, place_formula, score_id, standing_formulas
from analyses.index.report.view import View
from analyses.index.report.wording import since, when
from messages import Message, msg
from reports.report import Coded, Excerpt, ResultColumn, ResultTable

_VERDICTS = (
    msg("Real rise"),
    msg("Real fall"),
    msg("Within noise"),
    msg("Data filled in"),
    msg("Depends on prices"),
    msg("Depends on a doubtful 0"),
    msg("Too few periods to tell"),
)
_VERDICT_IDS = ("rose", "fell", "within_noise", *["not_judged"] * 4)


def standings_table(view: View) -> ResultTable:
    data, order = view.model.data, view.standing
    shown, row = np.full(len(order), view.at), int((_row_order(view)[0] == view.at).argmax())
    columns = [
        unit_column(view, order),
        *_score_columns(view, shown, order, 0, standing_formulas(view, 0, row)),
    ]
    printed = ["unit", "place", "index"]
    if view.since is not None:
        change = view.scores[0, view.at] - view.scores[0, view.since]
        earlier = msg("Place {when}", when=when(view, view.since))
        label = msg("Index change {since}", since=since(view, view.since))
        columns[3:3] = [ResultColumn("earlier_place", earlier, view.places[0, view.since, order], ".0f")]
        columns += _change_columns(view, label, change[order], view.verdicts(view.since, view.at)[order])
        printed += ["earlier_place", "change"]
    top = view.tree.blocks_in(0)
    for score in sorted(range(1, len(view.scores)), key=lambda block: block not in top):
        columns += _score_columns(view, shown, order, score, standing_formulas(view, score, row))[:2]
    printed += [score_id(block, "index") for block in top if len(printed) + len(top) < 8]
    filled = data.filled[view.at, order].sum(axis=-1)
    if filled.any():
        columns.append(ResultColumn("filled", msg("Values filled in"), filled.astype(float), ".0f"))
    if (zeros := view.doubtful_zeros[view.at, order].sum(axis=-1)).any():
        columns.append(ResultColumn("doubtful_zeros", msg("Doubtful zeros"), zeros.astype(float), ".0f"))
    columns += group_columns(view)
    return ResultTable(
        "standings",
        msg("Standings"),
        tuple(columns),
        focus=("focus", "unit"),
        note=msg("Places {when}.", when=when(view, view.at)),
        focus_row=view.focus_row,
        excerpt=Excerpt(tuple(printed), view.rows_around(12)),
    )


def _row_order(view: View) -> tuple[Ints, Ints]:
    """The period and unit of each row, in the file's order. A row that the file lacks joins its neighbour."""
    data = view.model.data
    periods, units = np.nonzero(~np.isnan(data.values).any(axis=-1))
    latest = np.maximum.accumulate(data.rows, axis=0)
    first = np.where(data.rows >= 0, data.rows, np.iinfo(np.int64).max).min(axis=0)
    positions = np.where(data.rows >= 0, data.rows, np.where(latest >= 0, latest + 0.5, first - 0.5))
    order = np.argsort(positions[periods, units], kind="stable")
    return periods[order], units[order]


def rows_table(view: View) -> ResultTable:
    data = view.model.data
    periods, units = _row_order(view)
    columns = [unit_column(view, units), ResultColumn("period", msg("Period"), Coded(periods, data.periods))]
    columns += _score_columns(view, periods, units, 0, (index_formula(view, 0), place_formula(view, 0)))
    steps = np.arange(len(data.periods))
    verdicts = view.verdicts(np.maximum(steps - 1, 0), steps)
    verdicts[0] = -1
    changes = np.diff(view.scores[0], axis=0, prepend=np.nan)
    label = msg("Change from the period before")
    columns += _change_columns(view, label, changes[periods, units], verdicts[periods, units])
    for score in range(1, len(view.scores)):
        columns += _score_columns(
            view, periods, units, score, (index_formula(view, score), place_formula(view, score))
        )
    filled = data.filled.sum(axis=-1)[periods, units]
    columns.append(ResultColumn("filled", msg("Values filled in"), filled.astype(float), ".0f"))
    scaled = view.scaled[periods, units]
    columns += [
        ResultColumn(f"scaled_{position + 1}", msg("{name}, scaled", name=name), scaled[:, position], ".3f")
        for position, name in enumerate(view.model.formula.names)
    ]
    return ResultTable(
        "rows",
        msg("All periods"),
        tuple(columns),
        marked=filled > 0,
        focus=("focus", "unit"),
        note=msg(
            "In a workbook, indices and places follow the weights. Intervals and changes stay as saved."
        ),
        source_rows=data.rows[periods, units],
        beside_source=("index", "place", *(score_id(block, "index") for block in view.tree.blocks_in(0))),
    )


def cell_columns(view: View, units: Ints, periods: Ints, indicators: Ints) -> tuple[ResultColumn, ...]:
    return (
        unit_column(view, units),
        ResultColumn("period", msg("Period"), Coded(periods, view.model.data.periods)),
        ResultColumn("indicator", msg("Indicator"), Coded(indicators, view.model.formula.names)),
    )


def unit_column(view: View, units: Ints) -> ResultColumn:
    return ResultColumn("unit", view.model.unit_column, Coded(units, view.model.data.units))


def _score_columns(
    view: View, periods: Ints, units: Ints, score: int, formulas: tuple[str | None, str | None]
) -> list[ResultColumn]:
    """The value and the place, with these formulas, and once resampled the interval of places."""
    if score == 0:
        prefix = ""
        labels = (msg("Index"), msg("Place"), msg("Best likely place"), msg("Worst likely place"))
    else:
        prefix, block = f"block_{score}_", view.block_labels[score - 1]
        labels = (
            msg("{block}: index", block=block),
            msg("{block}: place", block=block),
            msg("{block}: best likely place", block=block),
            msg("{block}: worst likely place", block=block),
        )
    columns = [
        ResultColumn(
            f"{prefix}index", labels[0], view.scores[score, periods, units], f".{view.digits}f", formulas[0]
        ),
        ResultColumn(f"{prefix}place", labels[1], view.places[score, periods, units], ".0f", formulas[1]),
    ]
    if view.model.resampling is not None:
        help_text = msg("The place lies in this interval in 95% of resamples.")
        best, worst = view.bounds[score][:, periods, units]
        columns.append(ResultColumn(f"{prefix}place_low", labels[2], best, ".0f", help=help_text))
        columns.append(ResultColumn(f"{prefix}place_high", labels[3], worst, ".0f", help=help_text))
    return columns


def _change_columns(view: View, label: Message, changes: Floats, verdicts: Ints) -> list[ResultColumn]:
    return [
        ResultColumn("change", label, changes, f"+.{view.digits}f"),
        ResultColumn(
            "change_verdict",
            msg("Is the change real?"),
            Coded(verdicts, _VERDICTS, _VERDICT_IDS),
            help=msg(
                "A change is real if the unit’s usual ups and downs give one as large less than 1 time in 20."
            ),
        ),
    ]
