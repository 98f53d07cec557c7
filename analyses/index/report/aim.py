"""What the unit in focus can change, the place that it aims for, and the plan that brings it."""

from dataclasses import dataclass, replace
from functools import lru_cache, partial
from importlib import import_module

import numpy as np

from algorithms.arrays import Floats
from algorithms.index.lasting import changes_beyond_usual, lasting_shares
from algorithms.index.single_gains import single_gains
from algorithms.places import TIE, Cutoffs, cutoffs_among, next_round_place
from analyses.index.model import IndexFormula, Model
from analyses.index.report.view import View
from analyses.index.report.wording import value_format
from analyses.index.settings import Question
from analyses.places.plan import Plan, Position, make_plan

# A plan's step is between this share of the indicator's standard deviation and a tenth of that.
_STEP = 0.02
_PEERS, _YEARS = 30, 5
# It takes more units to tell how much of a change lasts.
_MANY_PEERS = 200


@dataclass(frozen=True, eq=False)
class Aim:
    position: Position
    # Against the others as they stand in the period shown.
    cutoffs: Cutoffs
    place: int
    target: int
    plan: Plan
    # Whether the plan stops at what the best tenth of the units have.
    modest: bool
    # For each indicator, the change that would bring the target by itself, or NaN.
    alone: Floats


def aim_of(view: View) -> Aim | None:
    if view.focus is None:
        # The first report is built in the background, so the first choice of a unit need not wait for this.
        import_module("scipy.special")
        return None
    data, asked = view.model.data, view.question
    question = Question(
        data.units[view.focus], at=data.periods[view.at], target_place=asked.target_place, limits=asked.limits
    )
    return _aim(view.model, question)


# A dragged slider asks for the same plan again and again.
@lru_cache(1)
def _aim(model: Model, question: Question) -> Aim:
    view = View(model, question)
    unit, table = view.profiled, model.data.values[view.at, view.standing]
    position, scores = _position(view, table), view.scores[0, view.at]
    cutoffs = cutoffs_among(np.delete(scores, unit))
    place = cutoffs.place(scores[unit])
    target = question.target_place or _usual_target(view, cutoffs, place)
    needed = cutoffs.needed(target) if target < place else -np.inf
    gains, lasting = _history(view)
    # A plan that sets a record is no easy plan, however much the indicator varies from year to year.
    usual = _up_to_best_tenth(position, table)
    within_reach = usual.scorer(usual.best[None])[0] >= needed - TIE
    plan = make_plan(usual, needed, question.limits, table, gains, lasting) if within_reach else None
    modest = True
    if plan is None or plan.values is None or plan.basis == "costs":
        plan, modest = make_plan(position, needed, question.limits, table, gains, lasting), False
    alone = single_gains(position.scorer, position.values, position.best, position.steps, needed)
    return Aim(position, cutoffs, place, target, plan, modest, alone)


def _usual_target(view: View, cutoffs: Cutoffs, place: int) -> int:
    """The next round place that chance would not bring: a smaller gain than the noise needs no plan."""
    least = np.fmax(view.model.noise[0, view.profiled], 10.0**-view.digits)
    target = next_round_place(place)
    while target > 1 and cutoffs.needed(target) < view.scores[0, view.at, view.profiled] + least:
        target = next_round_place(target)
    return target


def _position(view: View, table: Floats) -> Position:
    """No indicator is taken past the best value on record, or its goalpost or optimum."""
    data, formula = view.model.data, view.model.formula
    values, orientation = data.values[view.at, view.profiled], formula.orientation
    improvable = (formula.weights > 0) & (orientation.oriented(values) < formula.scales.best)
    best = np.where(improvable, orientation.values(formula.scales.best), values)
    # In units of the largest value, since the squares of very large ones would overflow.
    size = np.where(table.any(axis=0), np.abs(table).max(axis=0), 1.0)
    spread = (table / size).std(axis=0)
    steps = 10.0 ** np.floor(np.log10(_STEP * size * np.where(spread > 1e-9, spread, 1.0)))
    scorer = partial(_index, formula)
    return Position(
        data.units[view.profiled],
        formula.names,
        values,
        best,
        steps,
        scorer,
        value_format(np.array([values, values + steps])),
    )


def _up_to_best_tenth(position: Position, table: Floats) -> Position:
    values, best = position.values, position.best
    low, high = np.quantile(table, [0.1, 0.9], axis=0)
    usual = np.clip(np.where(best > values, high, low), np.minimum(values, best), np.maximum(values, best))
    return replace(position, best=usual)


def _index(formula: IndexFormula, values: Floats) -> Floats:
    return formula.points * formula.structure.tree.score(formula.scaled(values), formula.weights)


def _history(view: View) -> tuple[Floats, Floats]:
    """Yearly changes near the unit's place, and the share of them that lasts in each indicator.

    They count beyond each year's median: what all gain brings no place.
    """
    data = view.model.data
    starts = np.flatnonzero(np.diff(data.times[: view.at + 1]) == 1)[-_YEARS:]
    peers, many = (
        np.where(data.filled[:, units], np.nan, data.values[:, units])
        for units in (view.standing[view.rows_around(count)] for count in (_PEERS, _MANY_PEERS))
    )
    changes = changes_beyond_usual(peers, starts)
    return changes[~np.isnan(changes).all(axis=1)], lasting_shares(many, starts)
