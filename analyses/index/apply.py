"""Scores a new table with frozen weights and scales, and adds it to the saved periods."""

from dataclasses import replace

import numpy as np

from algorithms.arrays import Bools, Ints
from algorithms.index.coverage import uncollected, well_covered
from algorithms.index.gaps import fill_gaps
from algorithms.index.sensitivity import Sensitivity
from algorithms.progress import SILENT, Progress
from analyses.index.model import Model, Observations, SetAside, Unranked, chosen
from analyses.index.prepare.checks import require_positive
from analyses.index.prepare.nested_units import overlap_notices, whole_notices, wholes
from analyses.index.prepare.observations import observations, periods_of, unranked
from analyses.index.prepare.panel_columns import guess_unit
from analyses.index.prepare.placeholders import (
    code_notices,
    doubtful_zeros,
    without_blank_zeros,
    without_placeholders,
)
from analyses.index.prepare.rescaled_columns import require_same_measures
from analyses.index.prepare.saved_differences import (
    beyond_scale_notices,
    compare_with_saved,
    new_and_absent_unit_notices,
)
from analyses.index.prepare.saved_periods import published_periods, still_set_aside, with_saved_periods
from analyses.index.prepare.set_aside import few_have, set_aside_notices
from analyses.index.prepare.typos import likely_typos
from analyses.index.prepare.unit_names import name_positions, unit_positions
from analyses.index.refine import place_bounds, sensitivity_of
from messages import Message, Notice, Problem, msg
from tables.period_axis import PeriodAxis, spacing
from tables.table import Table

_LEAST_OBSERVED = 0.5
# Scoring cannot be cancelled, so a very large table gets fewer draws: about half a second of them.
_PLACES_DRAWN = 6_000_000
_DRAWS = (40, 1000)


def apply(model: Model, table: Table, progress: Progress = SILENT) -> Model:
    """The model with the periods of `table` scored and added. Its formula stays as it is."""
    formula = model.formula
    if not formula.has_signal:
        raise Problem("no_signal", msg("The saved index found no signal, so it has no weights to apply."))
    period = (
        model.period_column
        if model.period_column and table.find(model.period_column)
        else table.period_column
    )
    unit = model.unit_column if table.find(model.unit_column) else guess_unit(table, period)
    axis = periods_of(table, period)
    wanted = _wanted_periods(model, axis)
    source, rules = table, model.rules
    measured = (name for row in formula.indicators for name in (row.column, row.divide_by, row.deflator))
    table, codes = without_placeholders(source, measured, rules)
    data, notices = observations(table, unit or model.unit_column, axis, wanted, formula.indicators)
    if not wanted.all():
        text = msg(
            "These periods were not part of the saved index, and are not scored: {names}.",
            names=chosen(axis.names, ~wanted),
        )
        notices.append(Notice("period_range", text))
    data, zeros = without_blank_zeros(table, data, formula.indicators, rules, model.data.values)
    data, totals = _without_wholes(model, data)
    require_same_measures(model, table, data, published_periods(model, data.periods, data.times))
    new, set_aside = _completed(model, data)
    require_positive(formula, new)
    left_out = _unranked(model, data, new)
    data = with_saved_periods(model, new)
    doubtful, about_zeros = doubtful_zeros(table, data, formula.indicators, rules)
    suspect, about_typos = likely_typos(table, data, formula.names, (*doubtful, *rules.zero_is_real))

    units = unit_positions(data.units, model.data.units)
    noise = np.where(units >= 0, model.noise[:, units], np.sqrt((model.noise**2).mean(axis=1, keepdims=True)))
    unchanged, comparison = compare_with_saved(model, data)
    notices = [
        *code_notices(source, codes),
        *about_zeros,
        *comparison,
        *new_and_absent_unit_notices(model, new),
        *beyond_scale_notices(model, new),
        *set_aside_notices(set_aside),
        *whole_notices(totals),
        *overlap_notices(new.units),
        *zeros,
        *about_typos,
        *notices,
    ]
    applied = replace(
        model,
        data=data,
        noise=noise,
        set_aside=(*set_aside, *totals, *still_set_aside(model, data, (*set_aside, *totals))),
        notices=tuple(notices),
        doubtful_zeros=tuple(dict.fromkeys((*model.doubtful_zeros, *doubtful))),
        answers=(),
        unranked=left_out,
        suspect_cells=suspect,
    )
    periods = published_periods(model, data.periods, data.times)
    if model.sensitivity is not None:
        found = saved = _laid_out(model.sensitivity, periods, units)
        if not unchanged.all():
            found = sensitivity_of(applied, progress.part(0.1, 0.3))
        # A period that was published keeps its ranges of places.
        places = np.where(unchanged[:, None], saved.places, found.places)
        applied = replace(applied, sensitivity=replace(found, places=places))
    if model.resampling is None:
        return applied
    bounds = np.where(units >= 0, model.resampling.place_bounds[:, :, periods][..., units], np.nan)
    if not unchanged.all():
        fresh = data.part(~unchanged, _every(data.units), _every(formula.names))
        count = np.clip(_PLACES_DRAWN // (fresh.rows.size * len(noise)), *_DRAWS)
        draws = np.resize(model.resampling.draws, (count, len(formula.names)))
        random = np.random.default_rng(model.seed)
        bounds[:, :, ~unchanged] = place_bounds(
            replace(applied, data=fresh), draws, random, progress.part(0.3, 1)
        )
    return replace(applied, resampling=replace(model.resampling, place_bounds=bounds))


def _laid_out(saved: Sensitivity, periods: Ints, units: Ints) -> Sensitivity:
    """For these of the saved periods and units. A new unit, -1, has no places."""
    places, changed = (
        np.where(units >= 0, each[:, periods][..., units], np.nan)
        for each in (saved.places, saved.changed_places)
    )
    first, total = saved.first_order[periods], saved.total[periods]
    return replace(saved, places=places, changed_places=changed, first_order=first, total=total)


def _unranked(model: Model, given: Observations, scored: Observations) -> Unranked:
    """The given rows that have no place in a scored period, after the saved ones of other periods."""
    periods, units = name_positions(given.periods, scored.periods), name_positions(given.units, scored.units)
    placed = (units >= 0) & ~np.isnan(scored.values[..., 0])[np.ix_(periods, units)]
    new, saved = unranked(given, ~placed & (periods >= 0)[:, None] & (given.rows >= 0)), model.unranked
    if saved is None:
        return new
    kept = ~np.isin(
        name_positions(saved.periods, model.data.periods),
        published_periods(model, scored.periods, scored.times),
    )
    return Unranked(
        chosen(saved.units, kept) + new.units,
        chosen(saved.periods, kept) + new.periods,
        np.concatenate([saved.values[kept], new.values]),
    )


def _every(names: tuple[str, ...]) -> Bools:
    return np.ones(len(names), dtype=bool)


def _wanted_periods(model: Model, axis: PeriodAxis) -> Bools:
    """Beside published periods, only later ones are new: the rest were left out on purpose."""
    published = published_periods(model, axis.names, axis.times) >= 0
    if not published.any():
        return ~published
    return np.asarray(published | (np.arange(len(published)) > np.flatnonzero(published)[-1]))


def _completed(model: Model, data: Observations) -> tuple[Observations, tuple[SetAside, ...]]:
    """Fills gaps, with the published values where there are any, and drops what cannot be scored."""
    periods = published_periods(model, data.periods, data.times)
    units = unit_positions(data.units, model.data.units)
    missing = np.isnan(data.values)
    saved = np.where((units >= 0)[:, None], model.data.values[:, units], np.nan)

    past = _recent_past(model, data)
    history = np.where(model.data.filled[:, units], np.nan, saved)[past]
    times = spacing(np.concatenate([model.data.times[past], data.times]))
    values = fill_gaps(np.concatenate([history, data.values]), times, model.longest_gap)[len(history) :]
    published = (periods >= 0)[:, None] & ~np.isnan(saved[periods]).any(axis=-1)
    values = np.where(missing & published[..., None], saved[periods], values)

    enough = (~missing).mean(axis=-1) >= _LEAST_OBSERVED
    enough &= well_covered((~missing).sum(axis=(1, 2)))[:, None]
    lacking = uncollected(~missing)
    enough &= ~lacking.any(axis=1, keepdims=True)
    # Letting in a unit that the published index set aside would move the published places.
    left_out = tuple(item.name for item in model.set_aside if item.kind == "unit")
    excluded = (units >= 0) | (unit_positions(data.units, left_out) >= 0)
    scored = published | (enough & ~np.isnan(values).any(axis=-1) & ~((periods >= 0)[:, None] & excluded))
    if not scored.any():
        raise Problem("nothing_to_score", _why_unscored(model, data, lacking))
    values[~scored] = np.nan
    aside = [
        SetAside(
            "period",
            data.periods[period],
            few_have(names) if names else msg("Too few of its values are given."),
        )
        for period in np.flatnonzero(~scored.any(axis=1))
        for names in [chosen(model.formula.names, lacking[period])]
    ]
    unscored = ~scored & scored.any(axis=1)[:, None] & (data.rows >= 0)
    for unit in np.flatnonzero(unscored.any(axis=0)):
        reason = msg("Not scored in: {periods}.", periods=chosen(data.periods, unscored[:, unit]))
        aside.append(SetAside("unit", data.units[unit], reason))
    data = replace(data, values=values, filled=missing & scored[..., None])
    return data.part(scored.any(axis=1), scored.any(axis=0), np.ones(missing.shape[-1], bool)), tuple(aside)


def _why_unscored(model: Model, data: Observations, lacking: Bools) -> Message:
    names = model.formula.names
    if lacking[-1].any():
        return msg(
            "{period} cannot be scored: few units or none have values for {names}, and such values are never "
            "filled in. Add them, or fit the index anew without these indicators.",
            period=data.periods[-1],
            names=chosen(names, lacking[-1]),
        )
    return msg(
        "No row has enough values to be scored. The emptiest column is “{name}”.",
        name=names[int(np.isnan(data.values).sum(axis=(0, 1)).argmax())],
    )


def _without_wholes(model: Model, data: Observations) -> tuple[Observations, list[SetAside]]:
    """A region that the saved index ranked keeps its place, even if its parts now have data."""
    given = chosen(data.units, np.asarray(~np.isnan(data.values).all(axis=(0, 2))))
    totals = [item for item in wholes(given) if unit_positions((item.name,), model.data.units)[0] < 0]
    kept = name_positions(data.units, tuple(item.name for item in totals)) < 0
    periods, _, indicators = data.values.shape
    return data.part(np.ones(periods, bool), kept, np.ones(indicators, bool)), totals


def _recent_past(model: Model, data: Observations) -> Bools:
    """The published periods that lead up to the new table, and so may fill its gaps."""
    times = model.data.times
    if np.isnan(times).any() or np.isnan(data.times).any():
        return np.full(len(times), (name_positions(data.periods, model.data.periods) < 0).all())
    past = times < data.times[0] - 1e-9
    step = np.diff(times).max() if len(times) > 1 else 1.0
    return np.asarray(past & (data.times[0] - times[past].max(initial=-np.inf) <= 1.5 * step))
