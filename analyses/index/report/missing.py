"""What is missing? Coverage by indicator, what was filled in or set aside, and provisional places."""

from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Bools, Floats
from analyses.index.model import chosen
from analyses.index.prepare.unit_names import name_positions, unit_positions
from analyses.index.quoting import quoted
from analyses.index.report import suspect_values
from analyses.index.report.place_tables import cell_columns
from analyses.index.report.view import View
from analyses.index.report.wording import value_format, when
from messages import Message, msg, plural
from reports.charts import Axis, Bars, Chart, RowLink
from reports.report import Coded, Excerpt, Page, ResultColumn, ResultTable

_MOST_BARS = 15
_LATEST_PERIODS = 40
# A smaller share of missing values is left out of documents, unless it touches the unit in focus.
_WORTH_A_SLIDE = 0.01


@dataclass(frozen=True, eq=False)
class Provisional:
    """The units that have no place in the period shown but most of their data, best first."""

    units: tuple[str, ...]
    # The best and the worst place, (2, units).
    places: Floats
    known_weight: Floats
    lacking: Bools


def provisional(view: View) -> Provisional | None:
    """Each missing value is put at the best and the worst of the ranked units, who keep their places."""
    formula, rows = view.model.formula, view.model.unranked
    if rows is None or not rows.units or not formula.has_signal:
        return None
    known = ~np.isnan(rows.values) @ np.abs(formula.weights)
    kept = (name_positions(rows.periods, view.model.data.periods) == view.at) & (known > 0.5 + 1e-9)
    if not kept.any():
        return None
    scaled, ranked = formula.scaled(rows.values[kept]), view.scaled[view.at, view.standing]
    ends = np.stack([ranked.max(axis=0), ranked.min(axis=0)])
    ends = np.where(formula.weights < 0, ends[::-1], ends)
    scores = formula.points * view.tree.score(
        np.where(np.isnan(scaled), ends[:, None], scaled), formula.weights
    )
    places = np.searchsorted(-view.scores[0, view.at, view.standing], -scores - 1e-9).astype(float) + 1
    order = np.argsort(places.sum(axis=0), kind="stable")
    names = chosen(rows.units, kept)
    return Provisional(
        tuple(names[row] for row in order), places[:, order], known[kept][order], np.isnan(scaled)[order]
    )


def provisional_place(view: View, name: str) -> Message | None:
    found = provisional(view)
    if found is None or (row := int(unit_positions([name], found.units)[0])) < 0:
        return None
    unit, period = found.units[row], when(view, view.at)
    best, worst = (int(place) for place in found.places[:, row])
    if best == worst:
        return msg(
            "{unit} has no place for lack of data. Provisionally, it would be in place {place:,} {when}.",
            unit=unit,
            place=best,
            when=period,
        )
    return msg(
        "{unit} has no place for lack of data. Provisionally, it would be between places {best:,} and "
        "{worst:,} {when}.",
        unit=unit,
        best=best,
        worst=worst,
        when=period,
    )


def page(view: View) -> Page:
    model, found = view.model, provisional(view)
    missing, rows = _missing(view)
    aside = {
        kind: tuple(item.name for item in model.set_aside if item.kind == kind)
        for kind in ("unit", "indicator", "period")
    }
    sentences = [provisional_place(view, view.question.focus)] if view.question.focus else []
    if view.focus is not None and (filled := model.data.filled[:, view.focus]).any():
        text = msg(
            "{unit}: {filled:,} of {values:,} values were filled in from its other periods.",
            unit=model.data.units[view.focus],
            filled=int(filled.sum()),
            values=filled.size,
        )
        sentences.append(text)
    if missing.any() and not model.data.filled.any():
        sentences.append(msg("Only participants that were set aside lack values."))
    elif missing.any():
        share, gaps = float(missing.sum() / (rows.sum() * missing.shape[1])), missing.sum(axis=0)
        text = msg(
            "{share:.1%} of the values are missing, most often those of “{name}”.",
            share=share,
            name=view.short_names[int(gaps.argmax())],
        )
        if (gaps == gaps.max()).sum() > 1:
            text = msg("{share:.1%} of the values are missing.", share=share)
        sentences.append(text)
    elif not aside["unit"]:
        sentences.append(msg("No value is missing among the indicators and periods that the index uses."))
    if aside["unit"]:
        sentences.append(
            msg(
                "Participants that were set aside: {count:,}. The index has {units:,}.",
                count=len(aside["unit"]),
                units=len(model.data.units),
            )
        )
    filled_for_focus = view.focus is not None and model.data.filled[:, view.focus].any()
    if view.focus is not None and not filled_for_focus:
        sentences.append(msg("{unit} has all of its values.", unit=model.data.units[view.focus]))
    if found is not None:
        text = plural(
            "{count:,} participant with most of its data gets a provisional place, which displaces nobody.",
            "{count:,} participants with most of their data get provisional places, which displace nobody.",
            count=len(found.units),
        )
        sentences.append(text)
    if aside["indicator"]:
        sentences.append(msg("Indicators that were set aside: {names}.", names=quoted(aside["indicator"])))
    if aside["period"]:
        sentences.append(msg("Periods that were set aside: {names}.", names=aside["period"]))
    first, *rest = filter(None, sentences)
    tables = ("provisional", "coverage", "filled", "set_aside", "zeros", "suspect_values")
    return Page(
        "missing",
        msg("What is missing?"),
        first,
        tuple(rest),
        ("coverage",),
        tables,
        ("at",),
        ticked=bool(
            missing.sum() >= _WORTH_A_SLIDE * rows.sum() * missing.shape[1] > 0 or found or filled_for_focus
        ),
    )


def charts(view: View) -> tuple[Chart, ...]:
    missing, rows = _missing(view)
    shares = missing.sum(axis=0) / rows.sum()
    order = np.argsort(-shares, kind="stable")[: min(_MOST_BARS, np.count_nonzero(shares))]
    y = Axis(msg("Indicator"), tuple(view.short_names[row] for row in order))
    bars = (Bars(shares[order], link=RowLink("coverage", order)),)
    x = Axis(msg("Share missing"), format=".1%")
    return (Chart("coverage", msg("Coverage"), x, y, bars, table="coverage"),) if len(order) else ()


def tables(view: View) -> list[ResultTable]:
    data, set_aside = view.model.data, view.model.set_aside
    found = [*_provisional_table(view), *_coverage_table(view)]
    units, periods, indicators = np.nonzero(data.filled.swapaxes(0, 1))
    if len(units):
        columns = (
            *cell_columns(view, units, periods, indicators),
            ResultColumn(
                "value",
                msg("Value used"),
                values := data.values[periods, units, indicators],
                value_format(values),
            ),
        )
        note = msg("Each gap is filled from the same unit’s neighbouring periods.")
        found.append(ResultTable("filled", msg("Filled gaps"), columns, focus=("focus", "unit"), note=note))
    units, periods, indicators = np.nonzero((view.doubtful_zeros & ~data.filled).swapaxes(0, 1))
    if len(units):
        columns = cell_columns(view, units, periods, indicators)
        note = msg("These cells hold 0, which may mean “no data”.")
        found.append(ResultTable("zeros", msg("Doubtful zeros"), columns, focus=("focus", "unit"), note=note))
    if set_aside:
        kinds = ("indicator", "period", "unit")
        codes = np.array([kinds.index(item.kind) for item in set_aside])
        columns = (
            ResultColumn("name", msg("Name"), tuple(item.name for item in set_aside)),
            ResultColumn(
                "kind", msg("Kind"), Coded(codes, (msg("Indicator"), msg("Period"), msg("Unit")), kinds)
            ),
            ResultColumn("reason", msg("Reason"), tuple(item.reason for item in set_aside)),
        )
        found.append(ResultTable("set_aside", msg("Set aside"), columns))
    return found + suspect_values.tables(view)


def _missing(view: View) -> tuple[Floats, Floats]:
    """How many units lack each value (periods, indicators), and how many there are (periods,) in all."""
    data, rows = view.model.data, view.model.unranked
    missing, counts = 1.0 * data.filled.sum(axis=1), 1.0 * (~np.isnan(data.values[..., 0])).sum(axis=1)
    if rows is not None:
        periods = name_positions(rows.periods, data.periods)
        np.add.at(missing, periods[periods >= 0], np.isnan(rows.values[periods >= 0]))
        np.add.at(counts, periods[periods >= 0], 1)
    return missing, counts


def _coverage_table(view: View) -> list[ResultTable]:
    missing, rows = _missing(view)
    if not missing.any():
        return []
    periods = view.model.data.periods
    columns = [
        ResultColumn("indicator", msg("Indicator"), view.model.formula.names),
        ResultColumn("share_missing", msg("Share missing"), missing.sum(axis=0) / rows.sum(), ".1%"),
        ResultColumn("missing", msg("Values missing"), missing.sum(axis=0), ",.0f"),
    ]
    shown = range(len(periods))[-_LATEST_PERIODS:] if len(periods) > 1 else ()
    columns += [
        ResultColumn(f"period_{period + 1}", periods[period], missing[period], ",.0f") for period in shown
    ]
    note = msg("How many participants lack each value, counting those that were set aside.")
    printed = tuple(column.id for column in (*columns[:3], *columns[3:][-4:]))
    excerpt = Excerpt(printed, np.argsort(-missing.sum(axis=0), kind="stable")[:12])
    return [ResultTable("coverage", msg("Coverage"), tuple(columns), note=note, excerpt=excerpt)]


def _provisional_table(view: View) -> list[ResultTable]:
    if (found := provisional(view)) is None:
        return []
    names = view.model.formula.names
    columns = [
        ResultColumn("unit", view.model.unit_column, found.units),
        ResultColumn("place_low", msg("Place at best"), found.places[0], ".0f"),
        ResultColumn("place_high", msg("Place at worst"), found.places[1], ".0f"),
        ResultColumn("known_weight", msg("Weight with data"), found.known_weight, ".0%"),
    ]
    if found.lacking.any():
        columns.append(
            ResultColumn(
                "lacking", msg("Lacks"), tuple("; ".join(chosen(names, row)) for row in found.lacking)
            )
        )
    note = msg(
        "Where each would stand {when}, with its missing values at the best and the worst of the others. "
        "It displaces nobody, or withholding data would pay.",
        when=when(view, view.at),
    )
    row = int(unit_positions([view.question.focus], found.units)[0]) if view.question.focus else -1
    excerpt = Excerpt(tuple(column.id for column in columns[:4]))
    title = msg("Provisional places")
    return [
        ResultTable(
            "provisional",
            title,
            tuple(columns),
            note=note,
            focus_row=row if row >= 0 else None,
            excerpt=excerpt,
        )
    ]
