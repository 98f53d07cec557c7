"""How do we move up? The easiest mix of changes in the indicators, in their own units."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from analyses.index.model import chosen
from analyses.index.quoting import quoted
from analyses.index.report import suspect_values
from analyses.index.report.aim import Aim
from analyses.index.report.profile import indicator_axis
from analyses.index.report.section import Section
from analyses.index.report.view import View
from analyses.index.report.wording import amount, indicator_column, indicator_labels, points, when
from analyses.places import plan as shared
from messages import Message, msg, plural
from reports.charts import Bars, Chart, RowLink
from reports.report import Domain, Figure, Range, ResultTable

_NAMED = 2


def section(view: View, aim: Aim | None) -> Section:
    question, controls = msg("How do we move up?"), ("focus", "at", "target_place", "limits")
    if aim is None:
        return Section("plan", question, (msg("Choose a participant to see what would raise it."),), controls)
    plan = aim.plan
    domains: dict[str, Domain] = {
        "target_place": Range(1, max(aim.place, aim.target, 2), aim.target, 1),
        "limits": aim.position.parts,
    }
    return Section(
        "plan",
        question,
        (_sentence(view, aim), *_details(view, aim)),
        controls,
        (_chart(view, plan),) if plan.changes.any() else (),
        (_table(view, plan),),
        domains,
        tuple(shared.plan_actions(plan, view.question.limits)),
        (Figure("target_place", msg("Target place"), aim.target, ".0f"),),
        plan.notices,
        ticked=aim.target < aim.place,
    )


def _sentence(view: View, aim: Aim) -> Message:
    plan, name = aim.plan, aim.position.name
    if plan.values is None or not plan.changes.any():
        return shared.plan_sentence(plan, aim.target)
    used = [part for part in np.argsort(-plan.points, kind="stable").tolist() if plan.changes[part]]
    labels = indicator_labels(view, short=True)
    changes = tuple(
        msg("raise “{name}” by {amount}", name=labels[part], amount=amount(plan.changes[part]))
        if plan.changes[part] > 0
        else msg("lower “{name}” by {amount}", name=labels[part], amount=amount(-plan.changes[part]))
        for part in used[:_NAMED]
    )
    if len(used) > _NAMED:
        return plural(
            "{name} can reach place {target} by improving {count} indicator. Above all: {changes}.",
            "{name} can reach place {target} by improving {count} indicators. Above all: {changes}.",
            count=len(used),
            name=name,
            target=aim.target,
            changes=changes,
        )
    return msg("{name} can reach place {target}: {changes}.", name=name, target=aim.target, changes=changes)


def _details(view: View, aim: Aim) -> Iterator[Message]:
    plan = aim.plan
    if aim.target >= aim.place:
        return
    yield msg(
        "Its index is {own}, and place {target} takes {needed} {when}. "
        "The plan’s changes must come on top of whatever the others gain.",
        own=points(view, float(view.scores[0, view.at, view.profiled])),
        target=aim.target,
        needed=points(view, aim.cutoffs.needed(aim.target)),
        when=when(view, view.at),
    )
    if plan.values is None:
        place = aim.cutoffs.place(aim.position.scorer(plan.furthest[None])[0])
        yield msg("With every indicator at its limit, it would take place {place}.", place=place)
    unsure = view.model.data.filled[view.at, view.profiled] | view.doubtful_zeros[view.at, view.profiled]
    if names := chosen(view.model.formula.names, unsure & (plan.changes != 0)):
        yield msg(
            "The plan starts from a value that was filled in, or from a doubtful 0, in: {names}.",
            names=quoted(names),
        )
    yield from suspect_values.about_focus(view)
    if aim.modest:
        yield msg("The plan takes no indicator further than the best tenth of the participants have gone.")
    yield from shared.plan_details(plan)
    if plan.basis == "history":
        yield msg(
            "Peers are those near the same place, and their gains are counted beyond the year’s usual change."
        )
        yield msg("Swings that the next year undoes do not make a gain easier.")


def _chart(view: View, plan: shared.Plan) -> Chart:
    """The shared chart, with only the indicators that change, and values of any size."""
    chart = shared.plan_chart(plan, f".{view.digits + 1}f")
    bars = chart.series[0]
    assert isinstance(bars, Bars) and bars.link is not None
    changing = ~np.isnan(bars.values)
    rows = bars.link.rows[changing]
    texts = [
        msg("{before} → {after}", before=amount(plan.position.values[part]), after=amount(plan.shown[part]))
        for part in rows.tolist()
    ]
    bars = replace(bars, values=bars.values[changing], link=RowLink("plan", rows), texts=texts)
    x = replace(chart.x, title=msg("Index points added"))
    return replace(chart, x=x, y=indicator_axis(view, rows), series=(bars,))


def _table(view: View, plan: shared.Plan) -> ResultTable:
    table = shared.plan_table(plan, msg("Indicator"), f".{view.digits + 1}f")
    columns = (
        replace(column, label=msg("Index points")) if column.id == "points" else column
        for column in table.columns[1:]
    )
    return replace(table, columns=(indicator_column(view), *columns))
