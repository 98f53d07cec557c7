"""The findings about single rows."""

from collections.abc import Iterator

import numpy as np

from algorithms.audit.result import Reason, consistent, deviating
from algorithms.audit.typos import TypoKind
from analyses.audit.model import AuditedTable
from analyses.audit.report.formats import names_of, printed, shown
from analyses.audit.report.view import excluded_rows
from messages import Message, msg, plural


def about_row(table: AuditedTable, row: int) -> Message:
    standing, league, name = table.standings, table.league, table.labels[row]
    if np.isnan(standing.fair_scores[row]) and table.typos.kinds[row] == TypoKind.OUT_OF_SCALE:
        typed = float(table.typos.shown[row])
        return msg(
            "{name} has {shown:,} for “{part}”, far outside that column. Its score needs {meant}.",
            name=name,
            shown=int(typed) if typed.is_integer() else typed,
            part=table.part_columns[table.typos.cells[row]],
            meant=round(float(table.typos.meant[row]), 10),
        )
    fair, place = shown(table, standing.fair_scores[row]), standing.places[row]
    if np.isnan(standing.fair_places[row]):
        if table.audit.reasons[row] != Reason.GAP:
            return msg("{name} is not listed where the formula puts it: score {fair}.", name=name, fair=fair)
        return msg(
            "{name} has a score of {score}; the formula gives {fair}.",
            name=name,
            score=printed(table, league.scores[row]),
            fair=fair,
        )
    best, worst = int(standing.best_places[row]), int(standing.worst_places[row])
    fair_place = msg("{low}–{high}", low=best, high=worst) if best < worst else best
    if table.audit.reasons[row] != Reason.GAP:
        return msg(
            "{name} is not listed where the formula puts it: score {fair}, place {fair_place}.",
            name=name,
            fair=fair,
            fair_place=fair_place,
        )
    return msg(
        "{name} has a score of {score} and place {place}; the formula gives {fair} and place {fair_place}.",
        name=name,
        score=printed(table, league.scores[row]),
        place=int(place),
        fair=fair,
        fair_place=fair_place,
    )


def order_findings(table: AuditedTable) -> Iterator[Message]:
    audit = table.audit
    if (wrong := audit.out_of_order & ~deviating(audit.reasons)).any():
        names = names_of(table, np.flatnonzero(wrong))
        yield msg("The place is out of order with the row’s own published score for: {names}.", names=names)


def band_findings(table: AuditedTable) -> Iterator[Message]:
    if table.audit.method != "order" and (count := table.audit.count(Reason.FITS_BAND, Reason.FITS_ORDER)):
        yield plural(
            "Another {count:,} row has only a band or a place, which agrees with the formula.",
            "Another {count:,} rows have only a band or a place, which agrees with the formula.",
            count=count,
        )


def exclusion_findings(table: AuditedTable) -> Iterator[Message]:
    audit, rows = table.audit, excluded_rows(table)
    if not len(rows):
        yield msg("The stepwise method excluded no row.")
        return
    yield plural(
        "The stepwise method excluded {count:,} row and stopped at step {steps}: {names}.",
        "The stepwise method excluded {count:,} rows and stopped at step {steps}: {names}.",
        count=len(rows),
        steps=len(audit.history),
        names=names_of(table, rows),
    )
    if audit.doubt != "none":
        yield msg("With no exact formula, being excluded says nothing against a row.")
    elif len(cleared := rows[consistent(audit.reasons)[rows]]):
        yield plural(
            "Of these, {count:,} row fits the formula to within rounding and is not in question: {names}.",
            "Of these, {count:,} rows fit the formula to within rounding and are not in question: {names}.",
            count=len(cleared),
            names=names_of(table, cleared),
        )
