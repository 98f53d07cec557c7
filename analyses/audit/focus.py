"""Answers for one institution: its rivals, what-if values, and the gain that reaches a target place."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.ranking.prospects import Prospect
from algorithms.ranking.standings import passed, point_differences
from algorithms.ranking.verdict import deviating
from analyses.audit.display import REASONS, decimals, fair_format, names_of, shown
from analyses.audit.model import AuditedTable
from analyses.audit.sentences import about_row
from analyses.audit.settings import AuditQuestion
from messages import Message, Notice, msg
from reports.charts import Axis, Bars, Chart, Guide, RowLink, Series
from reports.report import Coded, Domain, Figure, Range, ResultColumn, ResultTable
from sheets.table import name_key

_DEFAULT_RIVALS = 3
_DEFAULT_CLIMB = 5


@dataclass
class Focus:
    """What the institution in focus adds to a report."""

    row: int | None = None
    findings: list[Message] = field(default_factory=list)
    figures: list[Figure] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    tables: list[ResultTable] = field(default_factory=list)
    charts: list[Chart] = field(default_factory=list)
    domains: dict[str, Domain] = field(default_factory=dict)


def focus_on(table: AuditedTable, question: AuditQuestion) -> Focus:
    focus = Focus(domains={"focus": table.labels})
    if not question.focus:
        return focus
    rows = _found([question.focus], table.labels, focus)
    if not rows:
        return focus
    row = focus.row = rows[0]
    if np.isnan(table.standings.fair_scores[row]):
        text = msg(
            "{name} lacks a partial score, so the formula gives no score for it.", name=table.labels[row]
        )
        focus.findings.append(text)
        return focus
    focus.findings += _standing(table, row)
    if not _fit_to_advise(table):
        text = msg("These columns say too little about the score to advise on moving up.")
        focus.notices.append(Notice("no_advice", text, "warning"))
        return focus
    if table.audit.doubt != "none":
        text = msg("The weights are approximate, so the advice on moving up is only a rough guide.")
        focus.notices.append(Notice("rough_advice", text, "warning"))
    prospect = Prospect(table.league, table.audit, table.standings, row)
    values = _add_what_if(focus, table, prospect, question.what_if)
    _add_target(focus, table, prospect, values, question.target_place)
    focus.domains["rivals"] = table.labels
    _add_rivals(focus, table, row, _rivals(focus, table, row, question.rivals))
    return focus


def find(wanted: str, names: Sequence[str]) -> int | None:
    """By the exact name, then whatever its case and spacing, then by a piece that only one name has."""
    if wanted in names:
        return names.index(wanted)
    key, keys = name_key(wanted), list(map(name_key, names))
    if key in keys:
        return keys.index(key)
    holders = [index for index, name in enumerate(keys) if key in name]
    return holders[0] if len(holders) == 1 else None


def _found(wanted: Sequence[str], names: Sequence[str], focus: Focus) -> list[int]:
    rows = [find(name, names) for name in wanted]
    for name in (name for name, row in zip(wanted, rows, strict=True) if row is None):
        text = msg("“{name}” matches no single name in this table.", name=name)
        focus.notices.append(Notice("no_such_name", text, "warning"))
    return [row for row in rows if row is not None]


def _fit_to_advise(table: AuditedTable) -> bool:
    if table.audit.doubt == "none":
        return True
    fair, merits = table.standings.fair_scores, table.standings.merits
    published = -table.standings.places if table.audit.method == "order" else merits
    both = ~np.isnan(fair) & ~np.isnan(published)
    if (
        table.audit.doubt == "chance"
        or (table.audit.formula.coefficients < 0).any()
        or not np.ptp(fair[both])
    ):
        return False
    return bool(abs(np.corrcoef(fair[both], published[both])[0, 1]) > 0.95)


def _standing(table: AuditedTable, row: int) -> Iterator[Message]:
    standing, name = table.standings, table.labels[row]
    if deviating(table.audit.reasons)[row]:
        yield about_row(table, row)
    elif table.audit.doubt == "none":
        yield msg(
            "{name}: fair score {fair}, fair place {place}. {reason}.",
            name=name,
            fair=shown(table, standing.fair_scores[row]),
            place=int(standing.fair_places[row]),
            reason=REASONS[table.audit.reasons[row]],
        )
    overtakers = passed(standing, row)[1]
    if len(overtakers := overtakers[deviating(table.audit.reasons)[overtakers]]):
        yield msg(
            "Published above {name}, though the formula puts them below it: {names}.",
            name=name,
            names=names_of(table, overtakers),
        )


def _add_what_if(
    focus: Focus, table: AuditedTable, prospect: Prospect, what_if: Sequence[tuple[str, float]]
) -> Floats:
    parts, actual = table.league.parts, table.league.parts[prospect.row]
    floors, ceilings = prospect.floors.copy(), prospect.ceilings
    sliders = {}
    for index in np.flatnonzero(~np.isnan(actual)).tolist():
        step = max(
            float(table.audit.steps[index]), 10.0 ** -decimals(table.audit.steps[index], parts[:, index])
        )
        floors[index] = min(step, actual[index]) if table.audit.formula.geometric else floors[index]
        sliders[table.part_columns[index]] = Range(
            float(floors[index]), float(ceilings[index]), float(actual[index]), step
        )
    focus.domains["what_if"] = sliders

    values: Floats = actual.copy()
    for name, value in what_if:
        for position in _found([name], list(sliders), focus):
            index = table.part_columns.index(list(sliders)[position])
            values[index] = max(value, floors[index]) if table.audit.formula.geometric else value
    score, place = prospect.score(values), prospect.place(values)
    focus.figures += [
        Figure("what_if_score", msg("What-if score"), score, fair_format(table)),
        Figure("what_if_place", msg("What-if place"), place, ".0f"),
    ]
    if not np.array_equal(values, actual, equal_nan=True):
        text = msg(
            "With your what-if values, {name} would score {score} and take place {place} instead of {now}.",
            name=table.labels[prospect.row],
            score=shown(table, score),
            place=place,
            now=prospect.place(actual),
        )
        focus.findings.insert(0, text)
    return values


def _add_target(
    focus: Focus, table: AuditedTable, prospect: Prospect, values: Floats, target: int | None
) -> None:
    now = prospect.place(table.league.parts[prospect.row])
    default = max(now - _DEFAULT_CLIMB, 1)
    focus.domains["target_place"] = Range(1, max(now, 2), default, 1)
    target = target or default
    if prospect.place(values) <= target:
        focus.findings.append(msg("That is enough for place {target}.", target=target))
        return
    needed = prospect.needed(values, target)
    gains, reachable = needed - values, prospect.reachable(needed)
    if reachable.any():
        easiest = int(np.argmin(np.where(reachable, np.abs(gains) / np.abs(prospect.ceilings), np.inf)))
        text = msg(
            "To reach place {target} while the others stand still, the smallest single change is “{part}” "
            "from {now} to {needed}.",
            target=target,
            part=table.part_columns[easiest],
            now=float(values[easiest]),
            needed=float(needed[easiest]),
        )
    else:
        text = msg(
            "No single partial score can bring place {target}: several would have to rise.", target=target
        )
    focus.findings.append(text)
    spec = f".{max(map(decimals, table.audit.steps[:-1].tolist(), table.league.parts.T))}f"
    possible = Coded(
        reachable.astype(np.int64), (msg("Not by this part alone"), msg("Within the scale")), (False, True)
    )
    columns = (
        ResultColumn("indicator", msg("Partial score"), table.part_columns),
        ResultColumn("now", msg("Now"), values, spec),
        ResultColumn("needed", msg("Needed"), needed, spec),
        ResultColumn("gain", msg("Gain"), gains, f"+{spec}"),
        ResultColumn("reachable", msg("Can it be done?"), possible),
    )
    note = msg("Each line alone would bring place {target}, if the others stand still.", target=target)
    focus.tables.append(ResultTable("gains", msg("To move up"), columns, note=note, main=True))


def _rivals(focus: Focus, table: AuditedTable, row: int, wanted: Sequence[str]) -> Ints:
    standing = table.standings
    comparable = ~np.isnan(standing.fair_scores) & (np.arange(len(table.names)) != row)
    if wanted:
        rows = np.array(list(dict.fromkeys(_found(wanted, table.labels, focus))), dtype=np.int64)
        if len(lacking := rows[~comparable[rows] & (rows != row)]):
            text = msg(
                "These rivals lack a partial score and cannot be compared: {names}.",
                names=names_of(table, lacking),
            )
            focus.notices.append(Notice("rivals_lack_part", text))
        return np.asarray(rows[comparable[rows]])
    leads = standing.merits - standing.merits[row]
    ahead = comparable & (leads > 0)
    rows = np.flatnonzero(ahead if ahead.any() else comparable)
    return rows[np.argsort(np.abs(leads[rows]), kind="stable")[:_DEFAULT_RIVALS]]


def _add_rivals(focus: Focus, table: AuditedTable, row: int, rivals: Ints) -> None:
    if not len(rivals):
        return
    parts, names = table.league.parts, names_of(table, rivals)
    leads = table.audit.sense * point_differences(table.audit.formula, parts[row], parts[rivals])
    if leads[0].max() > 0:
        text = msg(
            "Against {rival}, {name} loses most on “{part}”: {points} of the overall score.",
            rival=names[0],
            name=table.labels[row],
            part=table.part_columns[int(leads[0].argmax())],
            points=shown(table, leads[0].max()),
        )
        focus.findings.append(text)
    spec = f"+{fair_format(table)}"
    columns = (
        ResultColumn("rival", msg("Rival"), names),
        ResultColumn("lead", msg("Its lead"), leads.sum(axis=1), spec),
        *(
            ResultColumn(f"part_{index + 1}", name, leads[:, index], spec)
            for index, name in enumerate(table.part_columns)
        ),
    )
    note = msg("The points of overall score by which each rival leads, part by part. A minus is your lead.")
    focus.tables.append(ResultTable("rivals", msg("Rivals"), columns, note=note, main=True))
    bars = (
        Bars(lead, link=RowLink("rivals", np.full(len(lead), index)), label=name, tone=index)
        for index, (name, lead) in enumerate(zip(names, leads, strict=True))
    )
    axes = (
        Axis(msg("The rival’s lead in points"), format=spec),
        Axis(msg("Partial score"), table.part_columns),
    )
    caption = msg(
        "A bar to the right is a part where the rival gains on you; a bar to the left is your advantage."
    )
    series: tuple[Series, ...] = (Guide(x=0.0, tone="muted"), *bars)
    focus.charts.append(Chart("rivals", msg("Rivals"), *axes, series, caption, "rivals", main=True))
