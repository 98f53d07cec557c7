"""Which rows are one person's, and which are duplicates."""

import numpy as np
from numpy.typing import NDArray

from algorithms.arrays import Floats, Ints
from analyses.people.privacy import people_in
from analyses.screen.ordinal_scales import answer_key
from analyses.screen.settings import Settings
from tables.keys import distinct, row_of_each
from tables.table import Labels, Table

# The share of people who may have sent a form again. If more of them repeat, they were asked to.
_MOST_RESENT = 0.25
_UNLIKELY, _FEWEST_RECURRING = 0.05, 10


def persons_in(table: Table, id_column: str) -> Ints:
    """A number for each row, shared by rows with one ID. A row with no ID is a person of its own."""
    own = np.arange(len(table))
    column = table.find(id_column) if id_column else None
    if column is None:
        return own
    # As in a join, 000123 and 123 are one person.
    codes = distinct(column)[0]
    return np.where(codes >= 0, codes + len(table), own)


def merged_labels(labels: Labels) -> Labels:
    """One label for spellings that differ only in letter case or spacing."""
    first: dict[str, int] = {}
    leaders = [first.setdefault(answer_key(name), code) for code, name in enumerate(labels.names)]
    kept, codes = np.unique(np.array(leaders, dtype=np.int64), return_inverse=True)
    return Labels(np.append(codes, -1)[labels.codes], tuple(labels.names[code] for code in kept.tolist()))


def fold_groups(table: Table, settings: Settings) -> Ints:
    """For each row, a number shared by the rows that cross-validation must keep together."""
    # Namesakes tested together do no harm; one person on both sides of a test does.
    return persons_in(table, settings.id or ("" if settings.namesakes else settings.name or ""))


def persons_and_duplicates(persons: Ints, usable: Ints, blocks: tuple[Floats, ...]) -> tuple[Ints, Ints]:
    """For each usable row: who it is for the purpose of testing, and the first usable row that it copies."""
    persons = persons[usable]
    hashes, entropy = np.zeros(len(usable), dtype=np.uint64), 0.0
    for values in (column[usable] for block in blocks for column in block.T):
        hashes = _hashed(hashes ^ np.nan_to_num(values, nan=np.pi).view(np.uint64))
        shares = np.unique(values[:2000], return_counts=True)[1] / max(len(values[:2000]), 1)
        entropy -= float(np.log(shares @ shares + 1e-9))
    # Equal rows are copies, whatever their IDs, only where chance would not make two rows equal.
    by_chance = (len(usable) + 1) ** 2 * np.exp(-entropy)
    if by_chance > _UNLIKELY and not _repeat_beyond_chance(hashes, persons, usable, blocks, by_chance):
        hashes ^= persons.astype(np.uint64)
    _, first, inverse = np.unique(hashes, return_index=True, return_inverse=True)
    return persons[first[inverse]], first[inverse]


def _repeat_beyond_chance(
    hashes: NDArray[np.uint64], persons: Ints, usable: Ints, blocks: tuple[Floats, ...], by_chance: float
) -> bool:
    """Whether so many different rows recur under other IDs that chance can account for few of them.

    Related answers make equal rows likelier than `by_chance` says, but rows one answer apart likelier still.
    """
    _, first, pattern = np.unique(hashes, return_index=True, return_inverse=True)
    recurring = np.count_nonzero(people_in(pattern, persons, len(first)) > 1)
    if recurring < max(_FEWEST_RECURRING, by_chance / _UNLIKELY):
        return False
    columns = (np.nan_to_num(column[usable[first]], nan=np.pi) for block in blocks for column in block.T)
    cells = [_hashed(_hashed(one.view(np.uint64)) + np.uint64(at)) for at, one in enumerate(columns)]
    whole = np.sum(cells, axis=0)
    return bool(sum(len(first) - len(np.unique(whole - one)) for one in cells) < recurring)


def forms_learnt_from(persons: Ints, sheets: Ints, outcomes: Floats) -> Ints:
    """For each row, the row that stands for it in learning: of a person's forms for one result, the last.

    Where many people repeat and some have other results, the rows are waves, and each stands for itself.
    """
    own = np.arange(len(persons))
    _, person, rows = np.unique(
        persons * (sheets.max() + 2) + sheets, return_inverse=True, return_counts=True
    )
    if len(rows) == len(own):
        return own
    results = np.column_stack([person, np.nan_to_num(outcomes, nan=np.inf)])
    result, count = np.unique(results, axis=0, return_inverse=True)[1], len(rows)
    if result.max() >= count and np.mean(rows > 1) > _MOST_RESENT:
        return own
    return row_of_each(result, int(result.max()) + 1)[result]


def order_by_content(rows: Ints, blocks: tuple[Floats, ...]) -> Ints:
    """An order of these rows that no sorting of the table's rows or columns changes, nor so the folds."""
    keys = np.zeros(len(rows), dtype=np.uint64)
    for values in (column[rows] for block in blocks for column in block.T):
        known = values[~np.isnan(values)]
        if len(known) and (span := np.ptp(known)):
            steps = np.nan_to_num((values - known.min()) / span, nan=2.0) * 2**30
            cells = _hashed(steps.round().astype(np.uint64))
            # The sum tells one column from another, whatever its name and place.
            keys += _hashed(_hashed(cells + cells.sum()))
    return np.argsort(keys, kind="stable")


def _hashed(bits: NDArray[np.uint64]) -> NDArray[np.uint64]:
    product: NDArray[np.uint64] = bits * np.uint64(0x9E3779B97F4A7C15)
    return product ^ (product >> np.uint64(29))
