"""A list of people that can be sent: who is on it, the user's own columns beside them, and faculty sheets.

When fitting or applying, store `carried_from(table, names)` in the model, with the people. Declare the
setting with `carry_option()`, guess it with `contact_columns`, and add it to `columns_used`. To present:

    queue = each_person_once(risk, persons)
    rows = first_places(queue, places, quotas=Quotas(faculty_codes, "size"))
    columns = carried_columns(carried, rows)                    # for the operator's own table
    sheets = handouts(rows, names, carried, faculty, withheld)  # for `Report.handouts`
"""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from algorithms.arrays import Floats, Ints
from analyses.options import Choice, ManyColumns, option
from analyses.people.guess import is_numbering
from messages import Text, msg
from reports.report import ResultColumn, ResultTable
from tables.name_keys import name_key
from tables.table import Column, Labels, Table, natural_key

# How places go to faculties: to the highest risks wherever they are, by head count, or equally.
Sharing: TypeAlias = Literal["risk", "size", "equal"]

_ADDRESS = re.compile(r"\S+@\S+\.\w+|\+?(?:\d[ ()-]{0,2}){10,15}")
_WORDS = re.compile(r"[^\d@]+")
_SAMPLE = 50
_SHORTEST_CODE = 10_000


@dataclass(frozen=True, eq=False)
class Carried:
    """A column that goes into the list as the user's text: one text for each row, "" where it is empty."""

    column: str
    texts: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Quotas:
    # For each row of the table, its faculty. Rows with -1 have a quota of their own.
    faculties: Ints
    sharing: Sharing


def carry_option() -> tuple[str, ...] | None:
    return option(
        None,
        ManyColumns(),
        msg("Columns for the list"),
        msg("Columns to print beside each name, such as an e-mail address, a telephone or a tutor."),
    )


def sharing_option() -> Sharing:
    labels = {
        "risk": msg("To the highest risks"),
        "size": msg("To faculties by their size"),
        "equal": msg("To faculties equally"),
    }
    return option("risk", Choice(labels), msg("Places go"), msg("How the places in the list are shared out."))


def contact_columns(table: Table, used: Collection[str]) -> tuple[str, ...]:
    """The columns outside `used` whose values are e-mail addresses, telephones or people's numbers."""
    return tuple(column.name for column in table.columns if column.name not in used and _is_contact(column))


def holds_addresses(column: Column) -> bool:
    """E-mail addresses, or telephones written as such. Bare digits may as well be a person's number."""
    texts = column.text.names[:_SAMPLE] if column.text else ()
    return 2 * sum(bool(_ADDRESS.fullmatch(text)) and not text.isdigit() for text in texts) > len(texts)


def _is_contact(column: Column) -> bool:
    if column.kind == "period" or not column.present.any():
        return False
    if column.text is None:
        return is_numbering(column) and bool(np.nanmedian(column.numbers) >= _SHORTEST_CODE)
    texts = column.text.names[:_SAMPLE]
    contacts = sum(bool(_ADDRESS.fullmatch(text) or (text.isdigit() and len(text) > 3)) for text in texts)
    return 2 * contacts > len(texts) and 2 * len(column.text.names) > int(column.present.sum())


def carried_from(table: Table, names: Sequence[str]) -> tuple[Carried, ...]:
    """Those of these columns that the table has, each once. An empty name is passed over."""
    columns = {column.name: column for name in names if name and (column := table.find(name))}
    return tuple(Carried(name, column.labels.texts()) for name, column in columns.items())


def each_person_once(priority: Floats, persons: Ints) -> Ints:
    """Each person's row of highest `priority`, from the highest down. Rows with NaN are left out."""
    rows = np.argsort(-priority, kind="stable")[: np.count_nonzero(~np.isnan(priority))]
    return rows[np.sort(np.unique(persons[rows], return_index=True)[1])]


def in_turn(queue: Ints, *, certain: int = 0, quotas: Quotas | None = None) -> Ints:
    """The queue in the order in which places are given, so that a longer list only adds to a shorter one.

    The first `certain` rows keep their places and count toward their faculties' quotas. The other places go
    by Sainte-Laguë's rule, and a faculty that has run out of people passes its places on.
    """
    if quotas is None or quotas.sharing == "risk" or not len(queue):
        return queue
    _, faculty, sizes = np.unique(quotas.faculties[queue], return_inverse=True, return_counts=True)
    ahead = np.empty(len(queue))
    ahead[np.argsort(faculty, kind="stable")] = np.arange(len(queue)) - np.repeat(
        sizes.cumsum() - sizes, sizes
    )
    turn = (ahead + 0.5) / (sizes[faculty] if quotas.sharing == "size" else 1)
    turn[:certain] = -1
    return queue[np.argsort(turn, kind="stable")]


def first_places(queue: Ints, places: int, *, certain: int = 0, quotas: Quotas | None = None) -> Ints:
    """The rows that get a place, in the queue's order. The first `certain` get one even beyond `places`."""
    return queue[np.isin(queue, in_turn(queue, certain=certain, quotas=quotas)[: max(places, certain)])]


def carried_columns(carried: Sequence[Carried], rows: Ints) -> list[ResultColumn]:
    """With the ids `carried_1`, `carried_2`…"""
    chosen = rows.tolist()
    return [
        ResultColumn(f"carried_{number}", one.column, [one.texts[row] for row in chosen])
        for number, one in enumerate(carried, 1)
    ]


def handouts(
    rows: Ints,
    names: Sequence[str],
    carried: Sequence[Carried],
    faculty: Labels | None,
    withheld: Collection[str],
    names_title: Text = "",
) -> tuple[ResultTable, ...]:
    """A table for each faculty that has any of these rows, or one table if there are no faculties.

    They pass through other hands, so they are alphabetical and hold only names and carried columns.
    `withheld` names the columns of answers, marks and measurements, which stay out even if they are carried.
    """
    hidden = set(map(name_key, withheld))
    carried = [one for one in carried if name_key(one.column) not in hidden]
    by = _spelled_names(rows.tolist(), names, carried)
    # Namesakes stand in the table's order, which tells nothing of their risks.
    rows = np.array(sorted(rows.tolist(), key=lambda row: (natural_key(name_key(by[row])), row)), np.int64)
    parts: list[tuple[Text, Ints]] = [(msg("List"), rows)]
    if faculty is not None:
        codes = sorted(range(len(faculty.names)), key=lambda code: natural_key(name_key(faculty.names[code])))
        parts = [(faculty.names[code], rows[faculty.codes[rows] == code]) for code in codes]
        parts.append((msg("Not stated"), rows[faculty.codes[rows] < 0]))
    return tuple(
        ResultTable(
            f"handout_{number}",
            msg("{name}", name=title),
            (
                ResultColumn(
                    "name", names_title or msg("Person’s name"), [names[row] for row in own.tolist()]
                ),
                *carried_columns(carried, own),
            ),
            personal=True,
        )
        for number, (title, own) in enumerate((part for part in parts if len(part[1])), 1)
    )


def _spelled_names(rows: list[int], names: Sequence[str], carried: Sequence[Carried]) -> Sequence[str]:
    """What a reader looks a person up by. Where `names` are codes, a carried column may hold the names."""

    def different_words(texts: Sequence[str]) -> int:
        return sum(_WORDS.fullmatch(text) is not None for text in {texts[row] for row in rows})

    # A tutor's name repeats, and a student's hardly does.
    best = max((one.texts for one in carried), key=different_words, default=names)
    return best if 2 * different_words(names) <= len(rows) < 2 * different_words(best) else names
