"""Chooses the part of the panel that has enough data, and records what is set aside and why."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from algorithms.arrays import Bools, Ints
from algorithms.index.coverage import Coverage, coverage, covered_range
from algorithms.index.gaps import fill_gaps
from algorithms.progress import Progress
from analyses.index.grid_rows import Indicator
from analyses.index.model import Observations, OfferedAnswer, SetAside, Unranked, chosen
from analyses.index.prepare.nested_units import overlap_notices, whole_notices, wholes
from analyses.index.prepare.observations import observations, periods_of, unranked, with_rate
from analyses.index.prepare.placeholders import doubtful_zeros, rules_of, without_blank_zeros, zero_answers
from analyses.index.prepare.set_aside import (
    absent_units,
    costly_indicator_notices,
    later_start_notices,
    poorly_covered,
    set_aside_notices,
    uncollected_periods,
    uninformative,
    with_reason,
)
from analyses.index.prepare.typos import likely_typos
from analyses.index.prepare.unit_names import name_positions
from analyses.index.settings import Settings
from messages import Notice, Problem, msg, plural
from tables.name_keys import name_key
from tables.period_axis import PeriodAxis, spacing
from tables.table import Table

FEWEST_UNITS = 5


@dataclass(frozen=True, eq=False)
class Selection:
    data: Observations
    indicators: tuple[Indicator, ...]
    set_aside: tuple[SetAside, ...]
    notices: tuple[Notice, ...]
    answers: tuple[OfferedAnswer, ...]
    doubtful_zeros: tuple[str, ...]
    unranked: Unranked
    suspect_cells: Ints | None


def select(table: Table, settings: Settings, unit: str, period: str, progress: Progress) -> Selection:
    indicators, rules = tuple(with_rate(table, row) for row in settings.preparation or ()), rules_of(settings)
    # An index whose indicators have their weights from the user must keep every one of them.
    prescribed = settings.method == "fixed" or any(row.weight is not None for row in indicators)
    axis = periods_of(table, period)
    wanted = _wanted_periods(axis, settings, period)
    data, notices = observations(table, unit, axis, wanted, indicators)
    _require_units(data.units, unit, ())
    as_read = data
    data, zeros = without_blank_zeros(table, data, indicators, rules)
    with_zeros = ((as_read.values == 0) & np.isnan(data.values)).any(axis=(1, 2))

    # An indicator that cannot be used must not cost any unit its place, so these go first.
    useless = partial(
        uninformative, keep_copies=prescribed, keep_constants=settings.scale in ("goalposts", "none")
    )
    aside = useless(data, indicators)
    data, indicators = _without(data, indicators, aside)
    progress(0.3)
    data, outside = _in_covered_range(data, settings, prescribed)
    # Zeros next to the range may be what ended it. Those further off change nothing.
    near = np.convolve(np.isin(as_read.periods, data.periods), [1, 1, 1])[1:-1] > 0
    notices += zeros if (with_zeros & near).any() else [replace(each, severity="info") for each in zeros]
    progress(0.6)
    kept = coverage(
        ~np.isnan(data.values),
        settings.longest_gap,
        (bool(settings.from_), bool(settings.to)),
        whole=prescribed,
    )
    uncollected, about_uncollected, answers = uncollected_periods(data, kept, _names(indicators))
    _require_a_period(data, kept, _names(indicators))
    whole = data.part(kept.periods, np.ones_like(kept.units), kept.indicators)
    reported = ~np.isnan(whole.values).all(axis=(0, 2))
    left_out = unranked(whole, np.broadcast_to(~kept.units & reported, whole.rows.shape))
    whole = replace(whole, values=fill_gaps(whole.values, spacing(whole.times), settings.longest_gap))
    absent, about_absent = absent_units(whole)
    gone = {(item.kind, item.name) for item in absent}
    poor = poorly_covered(data, whole.values, kept, indicators)
    aside += (item for item in poor if (item.kind, item.name) not in gone)
    notices += about_absent
    notices += later_start_notices(data, kept, settings.longest_gap)
    # A region is replaced by its parts only if they have enough data.
    totals = wholes(chosen(data.units, kept.units))
    kept = replace(kept, units=kept.units & (name_positions(data.units, tuple(t.name for t in totals)) < 0))
    data, indicators = _without(data, indicators, aside, kept)
    _require_units(data.units, unit, (*aside, *absent))
    notices += costly_indicator_notices(whole.values, _names(indicators))
    data = replace(data, values=whole.values[:, kept.units], filled=np.isnan(data.values))
    progress(0.8)
    late = useless(data, indicators)
    left_out = replace(
        left_out, values=left_out.values[:, ~np.isin(_names(indicators), [item.name for item in late])]
    )
    data, indicators = _without(data, indicators, late)
    notices += [*whole_notices(totals), *overlap_notices(data.units)]
    doubtful, about_zeros = doubtful_zeros(table, data, indicators, rules)
    suspect, about_typos = likely_typos(table, data, _names(indicators), (*doubtful, *rules.zero_is_real))
    notices += about_typos

    if outside or not wanted.all():
        rows = int(
            np.isin(axis.codes, [code for code, name in enumerate(axis.names) if name in outside]).sum()
        )
        notices.append(_range_notice(data, rows + int((~np.append(wanted, True)[axis.codes]).sum()), outside))
    reason = msg("Outside the range of periods that the data cover well.")
    set_aside = (
        *aside,
        *late,
        *totals,
        *absent,
        *uncollected,
        *(SetAside("period", name, reason) for name in outside),
    )
    notices = [*about_zeros, *about_uncollected, *set_aside_notices((*aside, *late)), *notices]
    answers += zero_answers(doubtful, rules)
    return Selection(data, indicators, set_aside, tuple(notices), tuple(answers), doubtful, left_out, suspect)


def _names(indicators: tuple[Indicator, ...]) -> tuple[str, ...]:
    return tuple(row.column for row in indicators)


def _wanted_periods(axis: PeriodAxis, settings: Settings, column: str) -> Bools:
    first = _position(axis, settings.from_, column) if settings.from_ else 0
    last = _position(axis, settings.to, column) if settings.to else len(axis.names) - 1
    if first > last >= 0:
        text = msg(
            "The first period, {first}, comes after the last, {last}.",
            first=axis.names[first],
            last=axis.names[last],
        )
        raise Problem("bad_period_range", text)
    positions = np.arange(len(axis.names))
    return (positions >= first) & (positions <= last)


def _position(axis: PeriodAxis, name: str, column: str) -> int:
    for spellings in (axis.names, [f"{time:.15g}" for time in axis.times.tolist()]):
        keys = [name_key(spelling) for spelling in spellings]
        if name_key(name) in keys:
            return keys.index(name_key(name))
    text = msg(
        "Column “{column}” has no period “{name}”. It has: {periods}.",
        column=column,
        name=name,
        periods=axis.names,
    )
    raise Problem("no_such_period", text)


def _in_covered_range(
    data: Observations, settings: Settings, prescribed: bool
) -> tuple[Observations, tuple[str, ...]]:
    count, units, indicators = data.values.shape
    ends = (0 if settings.from_ else None, count - 1 if settings.to else None)
    first, last = covered_range(~np.isnan(data.values), settings.longest_gap, *ends, whole=prescribed)
    inside = (np.arange(count) >= first) & (np.arange(count) <= last)
    part = data.part(inside, np.ones(units, dtype=bool), np.ones(indicators, dtype=bool))
    return part, chosen(data.periods, ~inside)


def _range_notice(data: Observations, rows: int, outside: tuple[str, ...]) -> Notice:
    if outside:
        text = plural(
            "The index runs from {first} to {last}, which the data cover well. "
            "{count:,} row of other periods is not used.",
            "The index runs from {first} to {last}, which the data cover well. "
            "{count:,} rows of other periods are not used.",
            count=rows,
            first=data.periods[0],
            last=data.periods[-1],
        )
    else:
        text = plural(
            "{count:,} row lies outside the chosen periods and is not used.",
            "{count:,} rows lie outside the chosen periods and are not used.",
            count=rows,
        )
    return Notice("period_range", text)


def _without(
    data: Observations, indicators: tuple[Indicator, ...], aside: list[SetAside], kept: Coverage | None = None
) -> tuple[Observations, tuple[Indicator, ...]]:
    gone = {item.name: item for item in aside if item.kind == "indicator"}
    rest = tuple(row for row in indicators if row.column not in gone)
    if len(rest) < 2:
        reason = with_reason(list(gone.values())[-1])
        text = msg("Fewer than two indicators are left for the index. {reason}", reason=reason)
        raise Problem("too_few_indicators", text)
    periods = kept.periods if kept else np.ones(len(data.periods), dtype=bool)
    units = kept.units if kept else np.ones(len(data.units), dtype=bool)
    return data.part(periods, units, np.array([row.column not in gone for row in indicators])), rest


def _require_a_period(data: Observations, kept: Coverage, names: tuple[str, ...]) -> None:
    if not kept.periods.any():
        text = msg(
            "No period has values of all the indicators. Few participants or none have these: {names}. "
            "Add the values, or leave those indicators out.",
            names=chosen(names, np.asarray(kept.uncollected.any(axis=0))),
        )
        raise Problem("too_few_periods", text)


def _require_units(units: tuple[str, ...], column: str, aside: tuple[SetAside, ...]) -> None:
    if len(units) >= FEWEST_UNITS:
        return
    first = next((item for item in aside if item.kind == "unit"), None)
    if first is None:
        text = msg(
            "An index needs at least {least} units, and “{column}” names only {count}.",
            least=FEWEST_UNITS,
            column=column,
            count=len(units),
        )
    else:
        text = msg(
            "An index needs at least {least} units with enough data, and “{column}” has {count}. "
            "{reason} Choose fewer periods or indicators, or allow longer gaps.",
            least=FEWEST_UNITS,
            column=column,
            count=len(units),
            reason=with_reason(first),
        )
    raise Problem("too_few_units", text)
