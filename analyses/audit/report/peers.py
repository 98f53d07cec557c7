"""Whom an institution is compared with, and its place among them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Ints
from analyses.audit.model import AuditedTable, Grouping
from analyses.audit.report.formats import (
    best_known_scores,
    is_banded,
    names_of,
    part_columns,
    place_title,
    published_place,
    rows_around,
    score_format,
)
from analyses.audit.report.view import View
from messages import Message, msg, plural
from reports.report import Excerpt, Figure, ResultColumn, ResultTable

_NEAREST = 20
_PRINTED_ROWS = 7


@dataclass(frozen=True, eq=False)
class Peers:
    # Without the institution itself.
    rows: Ints
    description: Message
    # False for the nearest in place, which stand in until the user chooses.
    chosen: bool = True


def peers_of(view: View, row: int) -> Peers:
    table, question = view.table, view.question
    if len(rows := view.found_rows(question.peers)):
        text = plural(
            "The peers are the {count:,} institution on our list.",
            "The peers are the {count:,} institutions on our list.",
            count=len(rows),
        )
        return Peers(rows, text)
    columns = [grouping.column for grouping in table.groupings]
    for position in view.found([question.peers_by] if question.peers_by else [], columns):
        grouping = table.groupings[position]
        if len(rows := _others_in_group(table, grouping, row)):
            text = plural(
                "The peers are the {count:,} other institution with “{value}” under “{column}”.",
                "The peers are the {count:,} other institutions with “{value}” under “{column}”.",
                count=len(rows),
                value=grouping.labels[grouping.codes[row]],
                column=grouping.column,
            )
            return Peers(rows, text)
    by = table.standings.oriented_scores if np.isnan(table.places[row]) else table.places
    distances = np.where(np.isnan(table.places), np.nan, np.abs(by - by[row]))
    distances[row] = np.nan
    rows = np.argsort(distances, kind="stable")[: min(_NEAREST, np.count_nonzero(~np.isnan(distances)))]
    text = plural(
        "The peers are the {count:,} institution nearest in place.",
        "The peers are the {count:,} institutions nearest in place.",
        count=len(rows),
    )
    return Peers(rows, text, chosen=False)


def _others_in_group(table: AuditedTable, grouping: Grouping, row: int) -> Ints:
    same = (grouping.codes == grouping.codes[row]) & (grouping.codes >= 0) & ~np.isnan(table.places)
    same[row] = False
    return np.flatnonzero(same)


def places_among(table: AuditedTable, row: int, peers: Peers) -> Iterator[tuple[Message, Figure]]:
    """The national place, and that among peers whom the user chose."""
    if np.isnan(table.places[row]):
        return

    def counted(others: Ints) -> tuple[int, int]:
        places = table.places[others]
        return 1 + int((places < table.places[row]).sum()), 1 + int((~np.isnan(places)).sum())

    countries = [grouping for grouping in table.groupings if grouping.countries and grouping.codes[row] >= 0]
    compatriots = None
    if countries:
        # A full name reads better than a code.
        grouping = max(countries, key=lambda each: len(each.labels[each.codes[row]]))
        place, total = counted(compatriots := _others_in_group(table, grouping, row))
        country = grouping.labels[grouping.codes[row]]
        text = msg(
            "National place ({country}): {place} of {total:,}.", country=country, place=place, total=total
        )
        yield text, Figure("national_place", msg("National place"), place, ".0f")
    if peers.chosen and (compatriots is None or not np.array_equal(compatriots, peers.rows)):
        place, total = counted(peers.rows)
        text = msg("Place among its peers: {place} of {total:,}.", place=place, total=total)
        yield text, Figure("peer_place", msg("Place among peers"), place, ".0f")


def scores_table(table_id: str, title: Message, table: AuditedTable, row: int, others: Ints) -> ResultTable:
    """The places and scores of `row` and the `others`, from the best down."""
    rows = np.unique(np.append(others, row))
    rows = rows[np.argsort(table.places[rows], kind="stable")]
    own = rows.tolist().index(row)
    columns = (
        ResultColumn("name", msg("Name"), names_of(table, rows)),
        ResultColumn("published", place_title(table), [published_place(table, at) for at in rows.tolist()]),
        ResultColumn("place", msg("Estimated place"), table.places[rows], ".0f"),
        ResultColumn("score", msg("Overall score"), best_known_scores(table)[rows], score_format(table)),
        *part_columns(table, table.league.parts[rows]),
    )
    around = rows_around(own, len(rows), _PRINTED_ROWS)
    banded = any(is_banded(table, at) for at in rows[around].tolist())
    printed = ("name", "published", *(["place"] if banded else []), "score")
    excerpt = Excerpt(printed, around)
    return ResultTable(table_id, title, columns, focus=("focus", "name"), focus_row=own, excerpt=excerpt)
