"""Where do we stand? The published place, and each part beside the peers' median."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.audit.weight_basis import units_differ
from analyses.audit.model import CLEAR_LEANING, AuditedTable
from analyses.audit.report.content import Content
from analyses.audit.report.formats import is_banded, parts_format, published_place
from analyses.audit.report.peers import Peers, places_among, scores_table
from analyses.audit.report.view import View
from messages import Message, msg
from reports.charts import Axis, Bars, Chart, RowLink, Tone
from reports.report import Figure, ResultColumn, ResultTable


@dataclass(frozen=True, eq=False)
class _Profile:
    """The arrays are (parts,). A percentile is the share of ranked rows that do worse; ties count half."""

    own: Floats
    median: Floats
    own_percentiles: Floats
    median_percentiles: Floats
    # 1 where higher is better, else -1.
    signs: Floats


def standing_page(view: View, row: int, peers: Peers) -> Content:
    table = view.table
    profile = _profile(table, row, peers.rows)
    among = list(places_among(table, row, peers))
    content = Content()
    content.details = [
        _sentence(table, row, profile),
        *_other_years(view),
        *(text for text, _ in among),
        *([peers.description] if len(peers.rows) else []),
    ]
    if table.audit.doubt != "none" and is_banded(table, row):
        content.details.insert(
            1, msg("The table follows no exact formula, so a place within a band is only approximate.")
        )
    if not np.isnan(table.places[row]):
        content.figures.append(
            Figure("estimated_place", msg("Estimated place"), float(table.places[row]), ".0f")
        )
    content.figures += [figure for _, figure in among]
    content.tables = [
        _table(table, row, profile),
        scores_table("peers", msg("Peers"), table, row, peers.rows),
    ]
    if peers.chosen:
        # The chart has the parts already, and a reader wants to see the peers by name.
        content.tables.reverse()
    content.charts = [_chart(table, row, profile)]
    content.domains = {"peers": table.labels}
    if np.isnan(table.places[row]) and np.isnan(profile.own).all():
        return Content(content.details, ticked=False, domains=content.domains)
    if table.groupings:
        content.domains["peers_by"] = [grouping.column for grouping in table.groupings]
    return content


def _profile(table: AuditedTable, row: int, peers: Ints) -> _Profile:
    parts, ranked = table.usable_parts, ~np.isnan(table.places)
    signs = np.where(table.audit.sense * table.audit.formula.coefficients < 0, -1.0, 1.0)
    if not table.explains_scores:
        # A poor formula's sign is not trusted alone, and neither is a faint lean of the better placed.
        signs = np.where(table.leanings < np.where(signs < 0, 0, -CLEAR_LEANING), -1.0, 1.0)
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        median = np.nanmedian(parts[peers], axis=0) if len(peers) else np.full(len(signs), np.nan)

    others = np.ascontiguousarray(parts[ranked].T)

    def percentiles(values: Floats) -> Floats:
        below, same, above = (
            each(others, values[:, None]).sum(axis=1) for each in (np.less, np.equal, np.greater)
        )
        known = below + same + above
        return np.asarray(0.5 + signs * (below - above) / np.where(known, 2 * known, np.nan))

    return _Profile(parts[row], median, percentiles(parts[row]), percentiles(median), signs)


def _sentence(table: AuditedTable, row: int, profile: _Profile) -> Message:
    name, total = table.labels[row], int((~np.isnan(table.places)).sum())
    if np.isnan(table.places[row]):
        where = msg("{name} has no published place", name=name)
    elif is_banded(table, row):
        where = msg(
            "{name} is published at {band}, at about place {place}",
            name=name,
            band=published_place(table, row),
            place=int(table.places[row]),
        )
    elif table.standings.curve is None:
        where = msg(
            "{name} holds place {place} of {total:,}", name=name, place=float(table.places[row]), total=total
        )
    else:
        where = msg("{name} holds place {place}", name=name, place=float(table.places[row]))
    if table.group is not None:
        where = msg("{standing} ({group})", standing=where, group=table.group)
    # What a lead is worth in the score, where the formula tells.
    leads = profile.own_percentiles - profile.median_percentiles
    if table.explains_scores:
        leads = (profile.own - profile.median) * profile.signs * np.abs(table.audit.formula.coefficients)
        leads /= np.abs(profile.median) if table.audit.formula.geometric else 1
    leads = np.nan_to_num(leads)
    best, worst = table.part_columns[leads.argmax()], table.part_columns[leads.argmin()]
    if leads.max() > 0 > leads.min():
        return msg(
            "{standing}; it leads its peers in “{best}” and trails in “{worst}”.",
            standing=where,
            best=best,
            worst=worst,
        )
    if leads.max() > 0:
        return msg("{standing}; it leads its peers most in “{best}”.", standing=where, best=best)
    if leads.min() < 0:
        return msg("{standing}; it trails its peers most in “{worst}”.", standing=where, worst=worst)
    return msg("{standing}.", standing=where)


def _other_years(view: View) -> Iterator[Message]:
    if not view.history.years:
        return
    tables, rows = view.model.tables, view.rows
    if view.index and (row := rows[view.index - 1]) is not None:
        earlier = tables[view.index - 1]
        if place := published_place(earlier, row):
            yield msg("Its place in {year} was {place}.", year=earlier.group or "", place=place)
    if rows[-1] is None:
        yield msg("The table of {year} does not list it under this name.", year=tables[-1].group or "")


def _table(table: AuditedTable, row: int, profile: _Profile) -> ResultTable:
    spec = parts_format(table)
    explanation = msg("The share of the ranked institutions that do worse in this part.")
    columns = (
        ResultColumn("indicator", msg("Partial score"), table.part_columns),
        ResultColumn("value", msg("Ours"), profile.own, spec),
        ResultColumn("peer_median", msg("Peers’ median"), profile.median, spec),
        ResultColumn(
            "percentile",
            msg("Percentile in the ranking"),
            100 * profile.own_percentiles,
            ".0f",
            help=explanation,
        ),
    )
    return ResultTable("profile", msg("Our parts"), columns)


def _chart(table: AuditedTable, row: int, profile: _Profile) -> Chart:
    as_printed = not units_differ(table.usable_parts) and bool((profile.signs > 0).all())
    own, median = (
        (profile.own, profile.median)
        if as_printed
        else (100 * profile.own_percentiles, 100 * profile.median_percentiles)
    )
    link = RowLink("profile", np.arange(len(own)))
    kinds: tuple[tuple[Floats, Message | str, Tone], ...] = (
        (own, table.labels[row], "focus"),
        (median, msg("Peers’ median"), "muted"),
    )
    return Chart(
        "profile",
        msg("Against peers"),
        Axis(msg("Score in the part"), format=parts_format(table))
        if as_printed
        else Axis(msg("Percentile"), format=".0f"),
        Axis("", table.part_columns),
        tuple(
            Bars(values, link=link, texts=_texts(values, as_printed), label=label, tone=tone)
            for values, label, tone in kinds
        ),
        table="profile",
    )


def _texts(values: Floats, as_printed: bool) -> list[Message | str]:
    numbers = (float(f"{value:.3g}") if as_printed else float(np.round(value)) for value in values)
    return ["" if np.isnan(number) else msg("{score}", score=number) for number in numbers]
