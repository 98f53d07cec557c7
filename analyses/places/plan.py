"""A plan to reach a score under the user's limits, with its sentences, chart and table."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from algorithms.arrays import Floats
from algorithms.movement import points_by_part
from algorithms.place_forecast import FEWEST_MOVES
from algorithms.places import TIE, Scorer
from algorithms.plan import Effort, least_effort, rarity_by_spread, rarity_of_gains
from analyses.places.options import PartLimit
from analyses.places.shortlist import scorer_of, shortlist
from messages import Message, Notice, msg, plural
from reports.charts import Axis, Bars, Chart, RowLink
from reports.report import Answer, Excerpt, ResultColumn, ResultTable
from tables.name_keys import name_key

_PARTS_IN_WORDS = 3
# A part that adds less than this share of what the leading one adds is left to the table.
_MINOR_SHARE = 0.05
_PRINTED_ROWS = 10


@dataclass(frozen=True, eq=False)
class Position:
    """What a unit can change. The arrays are (parts,), in the parts' own units."""

    name: str
    parts: Sequence[str]
    values: Floats
    # The better end of each part's scale: below the value where lower is better, the value if fixed.
    best: Floats
    # What a plan is rounded to.
    steps: Floats
    scorer: Scorer
    # Of the parts' values, such as ".1f".
    format: str = ""


@dataclass(frozen=True, eq=False)
class Plan:
    position: Position
    # None where the score cannot be reached within the limits. `furthest` is then as far as they allow.
    values: Floats | None
    furthest: Floats
    basis: Literal["history", "spread", "costs"]
    # Each part's effort, which is its cost where the user gave costs.
    efforts: Floats
    # The yearly gains of peers (moves, parts), positive towards the better end.
    peer_gains: Floats
    notices: tuple[Notice, ...]
    # The parts that the user locked or capped.
    limited: tuple[str, ...] = ()
    # Whether it was sought among only the most promising of many parts.
    shortlisted: bool = False

    @property
    def shown(self) -> Floats:
        return self.furthest if self.values is None else self.values

    @cached_property
    def changes(self) -> Floats:
        return np.nan_to_num(self.shown - self.position.values)

    @cached_property
    def points(self) -> Floats:
        values, points, parts = self.position.values, np.zeros(len(self.shown)), np.flatnonzero(self.changes)
        if len(parts):
            scorer = scorer_of(self.position.scorer, values, parts)
            points[parts] = points_by_part(scorer, values[parts], self.shown[parts])
        return points


def make_plan(
    position: Position,
    needed: float,
    limits: Sequence[PartLimit],
    table: Floats,
    peer_changes: Floats,
    lasting: Floats | float = 1.0,
) -> Plan:
    """`table` (rows, parts) has every unit's parts; `peer_changes` (moves, parts) may have no rows.

    Only the share `lasting` (parts,) of those changes shows what can be attained. The rest is noise.
    """
    signs = np.where(position.best < position.values, -1.0, 1.0)
    room, costs = np.nan_to_num(np.abs(position.best - position.values)), np.full(len(signs), np.nan)
    keys, notices, scale = [name_key(part) for part in position.parts], [], room.copy()
    for limit in limits:
        if name_key(limit.part) in keys:
            part = keys.index(name_key(limit.part))
            room[part] = 0 if limit.locked else min(room[part], np.inf if limit.most is None else limit.most)
            costs[part] = np.nan if limit.cost is None else limit.cost
        elif limit.part:
            notices.append(
                Notice("no_such_name", msg("No single name matches “{name}”.", name=limit.part), "warning")
            )
    gains = peer_changes * signs
    effort: Effort
    basis: Literal["history", "spread", "costs"]
    priced, unpriced = not np.isnan(costs).all(), np.flatnonzero(np.isnan(costs) & (room > 0))
    furthest = position.values + signs * room
    if priced and not len(unpriced):
        # A free part is still raised no further than the plan needs.
        rates = np.fmax(costs, 1e-9 * (np.nanmax(costs) or 1.0))
        parts = np.arange(len(signs))
        basis, effort = "costs", lambda gained: gained * rates
    elif len(gains) >= FEWEST_MOVES:
        # A part that is new this year has no history.
        by_spread, new = rarity_by_spread(table, position.steps), np.asarray(np.isnan(gains).all(axis=0))
        kept = gains * lasting
        usual = np.where(new, by_spread.spread, np.nanmean(np.abs(np.where(new, 0.0, kept)), axis=0))
        parts = shortlist(position.scorer, position.values, furthest, np.fmax(usual, position.steps), needed)
        by_gains = rarity_of_gains(kept[:, parts], position.steps[parts])
        by_gains.spread[new[parts]] = by_spread.spread[parts][new[parts]]
        basis, effort = "history", by_gains
    else:
        usual = rarity_by_spread(table, position.steps).spread
        parts = shortlist(position.scorer, position.values, furthest, usual, needed)
        basis, effort = "spread", rarity_by_spread(table[:, parts], position.steps[parts])
    if priced and len(unpriced):
        lacking = tuple(position.parts[part] for part in unpriced.tolist())
        text = msg(
            "The plan does not use your costs yet. Give a cost for these, or lock them: {parts}.",
            parts=lacking,
        )
        readers = msg("The plan does not use costs, since none is given for: {parts}.", parts=lacking)
        notices.append(Notice("costs_incomplete", text, "warning", readers))
    scorer, start = scorer_of(position.scorer, position.values, parts), position.values[parts]
    found = least_effort(scorer, start, furthest[parts], position.steps[parts], needed, effort)
    values, efforts = position.values.copy(), np.zeros(len(signs))
    values[parts] = furthest[parts] if found is None else found
    efforts[parts] = effort(np.nan_to_num(np.abs(values[parts] - start))[None])[0]
    limited = tuple(position.parts[part] for part in np.flatnonzero(room < scale).tolist())
    reached, shortlisted = None if found is None else values, len(parts) < int(np.count_nonzero(room))
    return Plan(position, reached, furthest, basis, efforts, gains, tuple(notices), limited, shortlisted)


def plan_sentence(plan: Plan, target: int, *, held: bool = False) -> Message:
    """`held` is for a target that the unit has today, and would lose as the cut-off rises."""
    name = plan.position.name
    if plan.values is None:
        return msg(
            "{name} cannot reach place {target} within the limits on its gains.", name=name, target=target
        )
    used = _used(plan)
    if not used:
        return msg("{name} already has the score for place {target}.", name=name, target=target)
    points = plan.points
    main = [part for part in used if points[part] >= _MINOR_SHARE * points.max()][:_PARTS_IN_WORDS]
    changes = tuple(
        msg("{part} {change:+g}", part=plan.position.parts[part], change=float(f"{plan.changes[part]:.6g}"))
        for part in main
    )
    if held:
        return msg(
            "To keep place {target}, {name} needs above all: {changes}.",
            name=name,
            target=target,
            changes=changes,
        )
    if plan.basis == "costs":
        changes = changes if main == used else (*changes, msg("smaller gains in the rest"))
        return msg(
            "The cheapest way for {name} to reach place {target} is: {changes}.",
            name=name,
            target=target,
            changes=changes,
        )
    if main == used:
        return msg(
            "The easiest way for {name} to reach place {target} is: {changes}.",
            name=name,
            target=target,
            changes=changes,
        )
    return msg(
        "The easiest way for {name} to reach place {target} rests mostly on: {changes}.",
        name=name,
        target=target,
        changes=changes,
    )


def plan_details(plan: Plan) -> Iterator[Message]:
    if plan.values is None or not _used(plan):
        return
    position = plan.position
    if plan.limited:
        yield msg("The plan keeps within the limits set for: {parts}.", parts=plan.limited)
    if plan.shortlisted:
        yield msg("To stay short, the plan uses only those indicators in which a usual gain adds most.")
    if len(plan.peer_gains) >= FEWEST_MOVES:
        signs = np.where(position.best < position.values, -1.0, 1.0)
        scores = position.scorer(position.values + np.nan_to_num(plan.peer_gains) * signs)
        enough = scores >= position.scorer(plan.values[None])[0] - TIE
        yield plural(
            "Peers gained as much overall within a year in {count:,} case of {cases:,}.",
            "Peers gained as much overall within a year in {count:,} cases of {cases:,}.",
            count=int(enough.sum()),
            cases=len(enough),
        )
    if plan.basis == "costs":
        yield msg(
            "By the costs given, this is the cheapest mix: {cost:,.2f} in all.",
            cost=float(plan.efforts.sum()),
        )
    elif plan.basis == "history":
        yield msg("A gain counts as easier the more often peers made it within a year.")
    else:
        yield msg("With no earlier years to go by, a gain counts as easier where values differ more widely.")


def plan_table(plan: Plan, part_label: Message, score_format: str) -> ResultTable:
    position, changes = plan.position, plan.changes
    columns = [
        ResultColumn("indicator", part_label, position.parts),
        ResultColumn("now", msg("Now"), position.values, position.format),
        ResultColumn(
            "planned",
            msg("At the limit") if plan.values is None else msg("Plan"),
            plan.shown,
            position.format,
        ),
        ResultColumn("gain", msg("Change"), changes, position.format and f"+{position.format}"),
        ResultColumn("points", msg("Adds to the score"), plan.points, f"+{score_format}"),
    ]
    if plan.basis == "costs":
        columns.append(ResultColumn("cost", msg("Cost"), plan.efforts, ",.2f"))
    if len(plan.peer_gains) >= FEWEST_MOVES:
        known = (~np.isnan(plan.peer_gains)).sum(axis=0)
        shares = (plan.peer_gains >= np.abs(changes) - TIE).sum(axis=0) / np.where(
            known * changes, known, np.nan
        )
        explanation = msg("How often peers gained at least this much within a year.")
        columns.append(ResultColumn("peers_share", msg("Peers who did it"), shares, ".0%", help=explanation))
    printed = np.array(_used(plan) or range(len(changes)), dtype=np.int64)[:_PRINTED_ROWS]
    return ResultTable("plan", msg("Plan"), tuple(columns), excerpt=Excerpt(rows=printed))


def plan_chart(plan: Plan, score_format: str) -> Chart:
    """In points of the overall score, so that parts in different units can stand together."""
    position, changes = plan.position, plan.changes
    used = np.argsort(-plan.points, kind="stable")[:_PRINTED_ROWS]
    if changes[used].any():
        used = used[changes[used] != 0]
    points = np.where(changes, plan.points, np.nan)[used]
    texts = [
        msg("{before} → {after}", before=float(position.values[part]), after=float(plan.shown[part]))
        if changes[part]
        else ""
        for part in used
    ]
    caption = msg("Beside each bar are today’s value and the planned one.")
    if unseen := np.count_nonzero(changes) - np.count_nonzero(changes[used]):
        caption = plural(
            "{caption} The plan has {count:,} more gain, which adds {points:g}.",
            "{caption} The plan has {count:,} more gains, which add {points:g}.",
            caption=caption,
            count=int(unseen),
            points=float(f"{plan.points.sum() - plan.points[used].sum():.2g}"),
        )
    return Chart(
        "plan",
        msg("Plan"),
        Axis(msg("Points added to the overall score"), format=score_format),
        Axis("", tuple(position.parts[part] for part in used)),
        (Bars(points, link=RowLink("plan", used), texts=texts, label=position.name, tone="focus"),),
        caption=caption,
        table="plan",
    )


def plan_actions(plan: Plan, limits: Sequence[PartLimit]) -> Iterator[Answer]:
    """For a question with the fields `what_if` and `limits`."""
    parts = plan.position.parts
    if plan.values is not None and (used := _used(plan)):
        values = tuple((parts[part], float(plan.values[part])) for part in sorted(used))
        yield Answer(msg("Try this plan in the what-if"), {"what_if": values})
    if not limits:
        yield Answer(msg("Set limits or costs"), {"limits": tuple(map(PartLimit, parts))})


def _used(plan: Plan) -> list[int]:
    """The parts that change, those that add most first."""
    changes = plan.changes
    return [part for part in np.argsort(-plan.points, kind="stable").tolist() if changes[part]]
