"""The report's tables with a row for each student. They never reach a shared export."""

from collections.abc import Iterator

import numpy as np

from algorithms.arrays import Ints
from analyses.curve.answers import Answers
from analyses.curve.columns import level_column, outcome_title, prospect_columns, score_column
from analyses.curve.model import People
from analyses.curve.roster import FAR_ABOVE, FAR_BELOW, Roster
from analyses.curve.view import View
from messages import msg
from reports.report import Coded, ResultColumn, ResultTable

_STATUSES = {
    "as_expected": msg("as expected"),
    "far_below": msg("far below the forecast"),
    "far_above": msg("far above the forecast"),
    "floor": msg("lowest result"),
    "no_result": msg("no result"),
    "left_out": msg("left out"),
}


def student_tables(answers: Answers) -> Iterator[ResultTable]:
    view, roster, people = answers.view, answers.roster, answers.view.model.people
    if roster is None or people is None:
        return
    far = (roster.statuses == FAR_BELOW) | (roster.statuses == FAR_ABOVE)
    everyone = _columns(view, roster, people, np.arange(len(far)))
    yield ResultTable("rows", msg("Students"), everyone, marked=far, personal=True, source_rows=roster.rows)
    entries = np.flatnonzero(far if view.focus is None else far & (roster.levels == view.focus.index))
    if len(entries):
        entries = entries[np.argsort((roster.outcomes - roster.prospects.above_heap)[entries], kind="stable")]
        columns = _columns(view, roster, people, entries)
        yield ResultTable(
            "unusual", msg("Far from forecast"), columns, personal=True, source_rows=roster.rows[entries]
        )


def _columns(view: View, roster: Roster, people: People, entries: Ints) -> tuple[ResultColumn, ...]:
    model, rows = view.model, roster.rows[entries]
    if people.names is None:
        columns = [
            ResultColumn("row", msg("Row in the file"), people.source_rows[rows].astype(float) + 1, ".0f")
        ]
    else:
        columns = [
            ResultColumn("name", model.name_column, np.array(people.names, dtype=object)[rows].tolist())
        ]
    if model.factors:
        columns.append(level_column(view, roster.levels[entries]))
    if len(model.blocks) > 1:
        blocks = Coded(roster.blocks[entries], [block.name for block in model.blocks])
        columns.append(ResultColumn("block", msg("Later result"), blocks))
    statuses = Coded(roster.statuses[entries], tuple(_STATUSES.values()), tuple(_STATUSES))
    return (
        *columns,
        score_column(view, roster.inputs[entries]),
        ResultColumn("outcome", outcome_title(view), roster.outcomes[entries]),
        *prospect_columns(view, [roster.prospects.take(entries)]),
        ResultColumn("status", msg("Against the forecast"), statuses),
    )
