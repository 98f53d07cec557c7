"""Several league tables side by side: their verdicts, and the drift of their weights."""

from collections.abc import Iterator

import numpy as np

from algorithms.arrays import Floats
from algorithms.ranking.verdict import consistent, deviating
from analyses.audit.display import VERDICTS, names_of
from analyses.audit.model import AuditModel
from analyses.audit.sentences import largest_gaps
from messages import Message, msg, plural
from reports.charts import Axis, Chart, Line, Points, RowLink, Series
from reports.report import Coded, ResultColumn, ResultTable

# Smaller changes of weight are not worth a sentence.
_NOTABLE_DRIFT = 0.005


def overview_findings(model: AuditModel) -> Iterator[Message]:
    verdicts = [table.audit.verdict for table in model.tables]
    yield plural(
        "{count:,} table was audited. Following their formula: {consistent}. With unexplained rows: "
        "{deviations}. With no single weighted sum: {not_weighted_sum}.",
        "{count:,} tables were audited. Following their formula: {consistent}. With unexplained rows: "
        "{deviations}. With no single weighted sum: {not_weighted_sum}.",
        count=len(verdicts),
        consistent=verdicts.count("consistent"),
        deviations=verdicts.count("deviations"),
        not_weighted_sum=verdicts.count("not_weighted_sum"),
    )
    exact = [index for index, verdict in enumerate(verdicts) if verdict != "not_weighted_sum"]
    if not model.over_time or len(exact) < 2:
        return
    parts, weights, margins = _weights(model)
    weights, margins = np.nan_to_num(weights[exact]), np.nan_to_num(margins[exact])
    changes = np.abs(np.diff(weights, axis=0))
    notable = changes > np.maximum(2 * np.hypot(margins[1:], margins[:-1]), _NOTABLE_DRIFT)
    if not notable.any():
        yield msg("No weight changed noticeably from one table to the next.")
        return
    step, part = np.unravel_index(np.argmax(changes * notable), changes.shape)
    yield msg(
        "The weights changed in {groups}; most of all “{part}”, from {before:.1%} to {after:.1%}.",
        groups=tuple(
            model.tables[exact[index + 1]].group or "" for index in np.flatnonzero(notable.any(axis=1))
        ),
        part=parts[part],
        before=float(weights[step, part]),
        after=float(weights[step + 1, part]),
    )


def overview_tables(model: AuditModel) -> Iterator[ResultTable]:
    audits = [table.audit for table in model.tables]
    verdicts = np.array([list(VERDICTS).index(audit.verdict) for audit in audits])
    named = np.array([deviating(audit.reasons).sum() for audit in audits], dtype=np.float64)
    fitting = np.array([consistent(audit.reasons).sum() for audit in audits], dtype=np.float64)
    sizes = np.array([len(audit.reasons) for audit in audits], dtype=np.float64)
    parts, weights, _ = _weights(model)
    columns = (
        ResultColumn("group", msg("League table"), _groups(model)),
        ResultColumn("verdict", msg("Verdict"), Coded(verdicts, tuple(VERDICTS.values()), tuple(VERDICTS))),
        ResultColumn("consistent", msg("Consistent"), fitting, ",.0f"),
        ResultColumn("deviates", msg("Not explained"), named, ",.0f"),
        ResultColumn("not_judged", msg("Not judged"), sizes - fitting - named, ",.0f"),
        *(
            ResultColumn(f"weight_{index + 1}", part, weights[:, index], ".1%")
            for index, part in enumerate(parts)
        ),
    )
    yield ResultTable("overview", msg("All tables"), columns, marked=verdicts > 0, focus=("group", "group"))
    if named.any():
        yield _all_deviations(model)


def drift_chart(model: AuditModel) -> Chart:
    parts, weights, margins = _weights(model)
    groups = _groups(model)
    positions = np.arange(len(groups), dtype=np.float64)
    series: list[Series] = []
    for tone, part in enumerate(parts):
        rows = np.flatnonzero(~np.isnan(weights[:, tone]))
        weight, margin = weights[rows, tone], margins[rows, tone]
        if model.over_time:
            series.append(Line(positions, weights[:, tone], label=part, tone=tone))
        names, link = tuple(groups[row] for row in rows), RowLink("overview", rows)
        series.append(
            Points(
                positions[rows], weight, names, link, weight - margin, weight + margin, label=part, tone=tone
            )
        )
    return Chart(
        "drift",
        msg("Drift of weights"),
        Axis(msg("League table"), categories=groups),
        Axis(msg("Weight"), format=".1%"),
        tuple(series),
        caption=msg("Each part’s weight in each table; approximate where a table has no exact formula."),
        table="overview",
    )


def _groups(model: AuditModel) -> tuple[str, ...]:
    return tuple(table.group or "" for table in model.tables)


def _weights(model: AuditModel) -> tuple[list[str], Floats, Floats]:
    """Every part, with its weight and margin in each table; NaN where a table lacks it."""
    parts = list(dict.fromkeys(part for table in model.tables for part in table.part_columns))
    weights, margins = np.full((2, len(model.tables), len(parts)), np.nan)
    for index, table in enumerate(model.tables):
        present = [parts.index(part) for part in table.part_columns]
        weights[index, present], margins[index, present] = (
            table.audit.formula.weights,
            table.audit.weight_margins,
        )
    return parts, weights, margins


def _all_deviations(model: AuditModel) -> ResultTable:
    found = [(table, largest_gaps(table)) for table in model.tables if deviating(table.audit.reasons).any()]
    scores = np.concatenate([table.league.scores[rows] for table, rows in found])
    fair = np.concatenate([table.standings.fair_scores[rows] for table, rows in found])
    columns = (
        ResultColumn(
            "group", msg("League table"), [table.group or "" for table, rows in found for _ in rows]
        ),
        ResultColumn("name", msg("Name"), [name for table, rows in found for name in names_of(table, rows)]),
        ResultColumn("score", msg("Published score"), scores),
        ResultColumn("fair_score", msg("Fair score"), fair, ".2f"),
        ResultColumn("gap", msg("Gap"), scores - fair, "+.2f"),
    )
    return ResultTable("all_deviations", msg("All unexplained rows"), columns, focus=("group", "group"))
