"""How do we move up? The easiest mix of gains, and the gain in each part that would do alone."""

from collections.abc import Iterator

import numpy as np

from algorithms.arrays import Floats
from algorithms.audit.what_if import WhatIf
from algorithms.place_forecast import FEWEST_MOVES
from analyses.audit.model import AuditedTable
from analyses.audit.report.content import Content
from analyses.audit.report.formats import decimals, fair_format, parts_format, shown
from analyses.audit.report.peers import Peers
from analyses.audit.report.target import Target, next_target
from analyses.audit.report.view import View
from analyses.places import plan as shared
from messages import Message, Notice, msg
from reports.report import Coded, Figure, Range, ResultColumn, ResultTable


def position_of(table: AuditedTable, scenario: WhatIf) -> shared.Position:
    audit, values = table.audit, table.league.parts[scenario.row]
    shown_steps = [
        10.0 ** -decimals(step, part) for step, part in zip(audit.steps, table.usable_parts.T, strict=False)
    ]
    steps = np.maximum(audit.steps[:-1], shown_steps)
    floors = np.minimum(steps, values) if audit.formula.geometric else scenario.floors
    rising = audit.sense * audit.formula.coefficients
    best = np.select([rising > 0, rising < 0], [np.fmax(scenario.ceilings, values), floors], values)
    return shared.Position(
        table.labels[scenario.row],
        table.part_columns,
        values,
        best,
        steps,
        scenario.oriented_scores,
        parts_format(table),
    )


def plan_for(view: View, position: shared.Position, target: Target, peers: Peers) -> shared.Plan | None:
    if np.isnan(target.cutoff):
        return None
    needed = target.needed(view.question.plan_chance / 100)
    return shared.make_plan(
        position, needed, view.question.limits, view.table.usable_parts, _peer_changes(view, peers)
    )


def _peer_changes(view: View, peers: Peers) -> Floats:
    """Those of the chosen peers, if they are enough, and else of the institutions near the same place."""
    history, table = view.history, view.table
    moves = history.moves(view.index) if history.years else None
    if moves is None or not len(peers.rows):
        return np.empty((0, len(table.part_columns)))
    chosen = moves.only(np.isin(moves.units, history.editions[view.index].units[peers.rows]))
    if not peers.chosen or len(chosen) < FEWEST_MOVES:
        place = table.places[view.row].item()
        chosen = moves.near(float(np.nanmedian(table.places[peers.rows])) if np.isnan(place) else place)
    return chosen.part_changes[:, history.columns(table)]


def plan_page(
    view: View, scenario: WhatIf, target: Target, plan: shared.Plan | None, what_if: Floats
) -> Content:
    table, row, best = view.table, scenario.row, scenario.cutoffs.first
    now, content = scenario.place(table.league.parts[row]), Content()
    content.domains["target_place"] = Range(
        best, max(now, best + 1, target.place), next_target(table, row, scenario.cutoffs), 1
    )
    content.figures.append(Figure("target_place", msg("Target place"), target.place, ".0f"))
    if plan is None:
        text = msg(
            "These rows start at place {best}, so they do not show what place {target} takes.",
            best=best,
            target=target.place,
        )
        content.details.append(text)
        return content
    content.details += [
        shared.plan_sentence(plan, target.place, held=now <= target.place),
        *(notice.for_readers or notice.text for notice in plan.notices if notice.code == "costs_incomplete"),
        *_scores(table, scenario, target),
    ]
    content.notices += plan.notices
    content.actions += shared.plan_actions(plan, view.question.limits)
    content.domains["limits"] = table.part_columns
    if table.audit.doubt != "none":
        text = msg("The weights are approximate, so the advice on moving up is only a rough guide.")
        content.notices.append(Notice("rough_advice", text, "warning"))
    if target.surprises is not None:
        content.domains["plan_chance"] = Range(50, 95, 50, 5)
    if plan.values is None:
        text = msg(
            "With every part at its limit, it would take place {place} today.",
            place=scenario.place(plan.furthest),
        )
        content.details.append(text)
    elif plan.changes.any() and not np.isnan(
        chance := target.chance(scenario.oriented_scores(plan.values[None])[0])
    ):
        content.figures.append(Figure("plan_chance", msg("Chance of the target"), chance, ".0%"))
        text = msg(
            "If the plan is met, give or take a year’s usual scatter, the chance of place {target} or better "
            "next year is about {chance:.0%}.",
            target=target.place,
            chance=chance,
        )
        content.details.append(text)
    history = view.history
    if (
        history.years
        and any(step <= view.index for step in history.changed)
        and not history.steady(view.index)
    ):
        content.details.append(msg("The earlier years are no guide, since the method changed between them."))
    content.details += shared.plan_details(plan)
    if plan.changes.any():
        content.charts.append(shared.plan_chart(plan, fair_format(table)))
    content.tables.append(shared.plan_table(plan, msg("Partial score"), fair_format(table)))
    if scenario.place(what_if) > target.place:
        content.tables.append(_single_gains(table, scenario, what_if, target.place))
    return content


def _scores(table: AuditedTable, scenario: WhatIf, target: Target) -> Iterator[Message]:
    if np.isinf(target.cutoff):
        return
    own, sense = shown(table, scenario.score(table.league.parts[scenario.row])), table.audit.sense
    cutoff = shown(table, sense * target.cutoff)
    if shown(table, target.heading - target.cutoff) >= table.audit.steps[-1]:
        yield msg(
            "By the formula it has {own}, and place {target} takes {cutoff} today, heading for {heading}.",
            own=own,
            target=target.place,
            cutoff=cutoff,
            heading=shown(table, sense * target.heading),
        )
    elif target.drift is None:
        yield msg(
            "By the formula it has {own}, and place {target} takes {cutoff}, if the others stand still.",
            own=own,
            target=target.place,
            cutoff=cutoff,
        )
    else:
        yield msg(
            "By the formula it has {own}, and place {target} takes {cutoff}, which has not risen in years "
            "with an unchanged method.",
            own=own,
            target=target.place,
            cutoff=cutoff,
        )


def _single_gains(table: AuditedTable, scenario: WhatIf, values: Floats, target: int) -> ResultTable:
    needed, spec = scenario.needed(values, target), parts_format(table)
    labels = msg("Not by this part alone"), msg("Within the scale")
    columns = (
        ResultColumn("indicator", msg("Partial score"), table.part_columns),
        ResultColumn("now", msg("Now"), values, spec),
        ResultColumn("needed", msg("Needed"), needed, spec),
        ResultColumn("gain", msg("Gain"), needed - values, f"+{spec}"),
        ResultColumn(
            "reachable",
            msg("Can it be done?"),
            Coded(scenario.reachable(needed).astype(np.int64), labels, (False, True)),
        ),
    )
    note = msg("Each line alone would bring place {target}, if the others stand still.", target=target)
    return ResultTable("gains", msg("By one part alone"), columns, note=note)
