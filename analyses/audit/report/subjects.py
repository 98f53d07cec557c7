"""How do our subjects stand? An institution's place in each of several tables, and the nearest step up."""

import numpy as np

from algorithms.audit.standings import cutoffs_for
from analyses.audit.model import AuditedTable
from analyses.audit.report.content import Content
from analyses.audit.report.formats import (
    best_known_scores,
    place_title,
    published_place,
    score_format,
    two_digits,
)
from analyses.audit.report.target import next_target
from analyses.audit.report.view import View
from messages import msg, plural
from reports.charts import Axis, Chart, Points, RowLink
from reports.report import Excerpt, ResultColumn, ResultTable, yes_or_no

_SHOWN = 8
_NEAREST = 3


def subjects_page(view: View) -> Content:
    found = [(table, row) for table, row in zip(view.model.tables, view.rows, strict=True) if row is not None]
    found.sort(key=lambda each: np.nan_to_num(each[0].places[each[1]], nan=np.inf))
    (best, own), groups = found[0], [table.group or "" for table, _ in found]
    name = best.labels[own]
    places = np.array([table.places[row] for table, row in found])
    targets, gaps = np.array([_step_up(table, row) for table, row in found]).T
    published = [published_place(table, row) for table, row in found]
    text = plural(
        "{name} is in {count:,} table of {total:,}, and stands highest in “{best}”: place {place}.",
        "{name} is in {count:,} tables of {total:,}, and stands highest in “{best}”: place {place}.",
        count=len(found),
        name=name,
        total=len(view.rows),
        best=groups[0],
        place=published[0] or "–",
    )
    content = Content([text])
    nearest = tuple(
        msg(
            "“{group}” (place {target}, {points} short)",
            group=groups[at],
            target=int(targets[at]),
            points=two_digits(gaps[at]),
        )
        for at in np.argsort(gaps, kind="stable")[:_NEAREST]
        if gaps[at] > 0
    )
    if nearest:
        content.details.append(
            msg("Nearest in score to the next band or round place: {subjects}.", subjects=nearest)
        )
    columns = [
        ResultColumn("group", msg("League table"), groups),
        ResultColumn("published", place_title(*(table for table, _ in found)), published),
        ResultColumn("place", msg("Estimated place"), places, ".0f"),
        ResultColumn("target", msg("Next step up"), targets, ".0f"),
        ResultColumn("gap", msg("Points short"), gaps, score_format(best)),
        ResultColumn(
            "score",
            msg("Overall score"),
            np.array([best_known_scores(table)[row] for table, row in found]),
            score_format(best),
        ),
    ]
    if (rough := np.array([table.audit.doubt != "none" for table, _ in found])).any():
        columns.append(ResultColumn("approximate", msg("Approximate"), yes_or_no(rough)))
    rows = np.arange(min(len(found), _SHOWN))
    content.tables.append(
        ResultTable(
            "subjects",
            msg("Our subjects"),
            tuple(columns),
            focus=("group", "group"),
            excerpt=Excerpt(("group", "published", "target", "gap"), rows),
        )
    )
    rows = rows[~np.isnan(places[rows])]
    points = Points(
        places[rows],
        rows.astype(np.float64),
        [published[at] for at in rows],
        RowLink("subjects", rows),
        label=name,
        tone="focus",
    )
    limits = 0.0, 1.15 * float(places[rows].max(initial=1))
    axes = (
        Axis(msg("Place"), reversed=True, format=".0f", limits=limits),
        Axis("", tuple(groups[at] for at in rows)),
    )
    caption = (
        msg("The {shown} best places of {total:,}.", shown=len(rows), total=len(found))
        if len(found) > _SHOWN
        else None
    )
    content.charts.append(Chart("subjects", msg("Our subjects"), *axes, (points,), caption, "subjects"))
    return content


def _step_up(table: AuditedTable, row: int) -> tuple[float, float]:
    """The next band or round place, and the points that it takes."""
    score = table.standings.oriented_scores[row]
    if np.isnan(score + table.places[row]):
        return np.nan, np.nan
    cutoffs = cutoffs_for(table.standings, row)
    target = next_target(table, row, cutoffs)
    gap = cutoffs.needed(target) - score
    return (target, gap) if gap > 0 else (np.nan, np.nan)
