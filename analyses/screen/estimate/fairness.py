"""Whom a list finds and misses in each group, among the people who were measured."""

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.screen.proportions import lowest_beyond_chance
from analyses.people.columns import is_personal
from analyses.people.lists import each_person_once
from analyses.people.privacy import SMALLEST_GROUP, people_in
from analyses.screen.model import Division, People
from analyses.screen.totals import Fairness
from messages import Text, msg


def tested_rows(people: People) -> tuple[Ints, Floats]:
    """A row for each person tested, and whether a list as long as the number at risk holds them.

    That is 1 or 0, or a fraction for people of equal risk at the list's end.
    """
    assert people.measured is not None
    untested = np.isnan(people.measured.at_risk) | people.measured.copies
    risk = np.where(untested, np.nan, people.measured.unseen_risk).round(11)
    rows = each_person_once(risk, people.persons)
    _, step, sizes = np.unique(-risk[rows], return_inverse=True, return_counts=True)
    room = np.sum(people.at_risk[rows]) - (sizes.cumsum() - sizes)
    return rows, np.clip(room / sizes, 0, 1)[step]


def pooled_lines(
    division: Division, rows: Ints, cases: Floats, persons: Ints
) -> tuple[Ints, tuple[Text, ...]]:
    """Each of these rows' lines. Groups with under five people at risk share one, of at least five."""
    every: tuple[Text, ...] = (*division.names, msg("Not stated"))
    codes = np.where(division.codes[rows] < 0, len(division.names), division.codes[rows])
    sizes = people_in(np.where(cases == 1, codes, -1), persons[rows], len(every))
    small = (sizes < SMALLEST_GROUP) | np.array([*map(is_personal, division.names), False])
    pooled, inside = msg("Small groups together"), small[codes]
    if (
        inside.any()
        and len(np.unique(persons[rows[inside & (cases == 1)]])) < SMALLEST_GROUP
        and not small.all()
    ):
        joined = int(np.argmin(np.where(small, np.inf, sizes)))
        small[joined], pooled = True, msg("{name}, with small groups", name=every[joined])
    names = [name for name, hidden in zip(every, small.tolist(), strict=True) if not hidden]
    lines = np.where(small, len(names), np.cumsum(~small) - 1)[codes]
    return lines, (*names, pooled) if inside.any() else tuple(names)


def fairness_of(people: People, persons: Ints) -> list[tuple[Fairness, Ints]]:
    """For each column to compare by: its counts, and the line of each of `tested_rows`."""
    rows, listed = tested_rows(people)
    cases, results = people.at_risk[rows], []
    for division in (*people.compared, *people.divisions):
        lines, names = pooled_lines(division, rows, cases, persons)
        tested, at_risk, invited, found = (
            np.bincount(lines, values, len(names)).astype(np.float64)
            for values in (None, cases, listed, listed * cases)
        )
        lowest = lowest_beyond_chance(found, at_risk)
        results.append((Fairness(division.column, names, tested, at_risk, invited, found, lowest), lines))
    return results
