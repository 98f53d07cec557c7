"""Cell suppression: totals that describe nobody in a group of under five, even by subtraction."""

from dataclasses import replace

import numpy as np

from algorithms.arrays import Bools, Floats, Ints
from algorithms.disclosure import may_isolate
from analyses.people.columns import is_personal
from analyses.people.privacy import SMALLEST_GROUP, people_in
from analyses.screen.estimate.fairness import fairness_of, tested_rows
from analyses.screen.estimate.invitations import (
    RiskRanking,
    appointments_for,
    breakdown,
    further_step,
    queue_of,
    totals_of,
)
from analyses.screen.model import Division, People
from analyses.screen.settings import Question
from analyses.screen.totals import Breakdown, Fairness, Totals
from messages import Text, msg

_MOST_STEPS = 100


def suppressed_totals(
    people: People, ranking: RiskRanking, persons: Ints, question: Question, *, tested: bool
) -> Totals:
    """`persons` tells, for each row, which may be one person's in spite of their IDs.

    Measured counts are given only if the people were `tested`, which takes five at risk and five not.
    """

    def few(rows: Ints) -> bool:
        return 0 < len(np.unique(persons[rows])) < SMALLEST_GROUP

    queue = queue_of(
        people, ranking.risk, include_measured=question.include_measured, sharing=question.places
    )
    unmeasured = np.isnan(people.at_risk)
    people = people if tested else replace(people, measured=None)
    outside = np.setdiff1d(ranking.rows, queue.rows) if queue.left_out else ranking.rows[:0]
    # The rows that the curve adds up: a rule's measured people stand first, but count for nothing.
    summed = queue.rows[unmeasured[queue.rows]] if queue.known else queue.rows
    # A shared copy tells a curve of new cases only by its having left someone out.
    if few(summed) or few(outside) or (not queue.left_out and (queue.known or not tested)):
        queue = queue_of(people, ranking.risk, include_measured=True, sharing=question.places)
    totals = totals_of(people, ranking, queue)
    totals = replace(totals, by_rule=0 if few(queue.rows[: queue.by_rule]) else queue.by_rule)
    steps = _steps(totals, question.appointments)
    # The curve's end is a total over those people.
    queued = [np.isin(people.persons, people.persons[summed])[ranking.rows] * 1] if queue.left_out else []
    breakdowns, measured = _breakdowns(people, ranking, persons[ranking.rows], queued)
    # By row of the table, as the person's line.
    by_person = np.zeros((len(measured), int(people.persons.max()) + 1), dtype=np.int64)
    for lines, known in zip(by_person, measured, strict=True):
        lines[people.persons[ranking.rows]] = known
    return replace(
        totals,
        everyone=_without_small_bands(totals.everyone),
        breakdowns=breakdowns,
        measured_bands=_without_small(totals.measured_bands),
        invited=totals.invited[steps],
        found=totals.found[steps],
        fairness=_fairness(people, persons, list(by_person[:, people.persons])) if tested else (),
    )


def _steps(totals: Totals, asked: int | None) -> Ints:
    """The lengths of list whose reach is shared: at least five apart, and first those that pages quote."""
    count, appointments = int(totals.invited[-1]), appointments_for(totals, asked)
    # The test quotes a list as long as the number at risk, and its people are these, unless left out.
    tested = [] if totals.left_out else [round(float(totals.found[-1]))]
    quoted = [*tested, appointments, appointments + further_step(appointments)]
    step = SMALLEST_GROUP * max(1, count // (SMALLEST_GROUP * _MOST_STEPS))
    steps = [0, count]
    for length in (*quoted, *range(0, count, 2 * step), *range(step, count, 2 * step)):
        if length < count and min(abs(length - one) for one in steps) >= SMALLEST_GROUP:
            steps.append(length)
    return np.sort(steps)


def _fairness(people: People, persons: Ints, published: list[Ints]) -> tuple[Fairness, ...]:
    """`published` has each row's line in the columns whose measured counts are already shown."""
    rows, listed = tested_rows(people)
    columns, results = fairness_of(people, persons), []
    # A faculty's people measured, less those tested, are its copies.
    copies = np.setdiff1d(people.persons[~np.isnan(people.at_risk)], people.persons[rows])
    copied = [np.isin(people.persons, copies) & (people.at_risk == one) for one in (1, 0)]
    few_copies = {
        one.column
        for one in people.divisions
        for among in copied
        for count in people_in(np.where(among, one.codes + 1, -1), persons, 0).tolist()
        if 0 < count < SMALLEST_GROUP
    }
    cases, persons = people.at_risk[rows] == 1, persons[rows]
    measured, split = [lines[rows] for lines in published], list[Ints]()

    def reveals(earlier: list[Ints], lines: Ints, *parts: Bools) -> bool:
        """Whether these lines' counts of any part, alone or less the earlier ones, come to under five."""
        for among in parts:
            sizes = people_in(np.where(among, lines, -1), persons, int(lines.max()) + 1)[np.unique(lines)]
            groupings = [one[among] for one in (*earlier, lines)]
            if sizes.min() < SMALLEST_GROUP or (
                earlier and may_isolate(groupings, persons[among], SMALLEST_GROUP)
            ):
                return True
        return False

    for counts, lines in columns:
        blank = np.full(len(counts.names), np.nan)
        # How many were invited in vain is a further count of a few people, and is never shared.
        counts = replace(counts, invited=blank)
        if counts.column in few_copies or reveals(measured, lines, cases, ~cases):
            results.append(replace(counts, tested=blank, at_risk=blank, found=blank))
            continue
        measured.append(lines)
        found, missed = cases & (listed > 0), cases & (listed < 1)
        sizes = (
            people_in(np.where(one, lines, -1), persons, len(blank)).astype(float) for one in (found, missed)
        )
        hidden = np.isnan(_without_small(*sizes)) | (counts.found < SMALLEST_GROUP)
        known = np.where(hidden[lines], len(blank), lines)
        if reveals(split, known, found, missed):
            hidden[:] = True
        else:
            split.append(known)
        results.append(replace(counts, found=np.where(hidden, np.nan, counts.found)))
    return tuple(results)


def _breakdowns(
    people: People, ranking: RiskRanking, persons: Ints, shown: list[Ints]
) -> tuple[tuple[Breakdown, ...], list[Ints]]:
    """With the lines of each column whose measured counts are shown. `shown` has other totals' lines."""
    at_risk = people.at_risk[ranking.rows]
    breakdowns: list[Breakdown] = []
    measured: list[Ints] = []
    for division in people.divisions:
        codes, names = _pooled(ranking, division, persons)
        lines = codes[ranking.rows]
        if shown and may_isolate([*shown, lines], persons, SMALLEST_GROUP):
            continue
        shown.append(lines)
        counts = breakdown(people, ranking, division.column, codes, names)
        cases, others = (
            people_in(np.where(at_risk == one, lines, -1), persons, len(names)) for one in (1, 0)
        )
        blank = np.isnan(_without_small(cases.astype(float), others.astype(float)))
        # The blank lines' total is known too, so they count as one line.
        known = np.where(blank[lines], len(names), lines)
        if measured and any(
            may_isolate([one[among] for one in (*measured, known)], persons[among], SMALLEST_GROUP)
            for among in (at_risk == 1, at_risk == 0)
        ):
            blank[:] = True
        else:
            measured.append(known)
        assert counts.measured is not None
        counts = replace(
            counts,
            measured_at_risk=np.where(blank, np.nan, counts.measured_at_risk),
            measured=np.where(blank, np.nan, counts.measured),
        )
        breakdowns.append(_without_small_bands(counts))
    return tuple(breakdowns), measured


def _pooled(ranking: RiskRanking, division: Division, persons: Ints) -> tuple[Ints, tuple[Text, ...]]:
    """Small faculties joined in one line, which grows until subtraction from the total reveals nobody."""
    codes = np.where(division.codes < 0, len(division.names), division.codes)
    sizes = people_in(codes[ranking.rows], persons, len(division.names) + 1)
    small = (sizes < SMALLEST_GROUP) | np.array([*map(is_personal, division.names), False])
    every: tuple[Text, ...] = (*division.names, msg("Not stated"))
    pooled = msg("Small groups together")
    if 0 < len(np.unique(persons[small[codes[ranking.rows]]])) < SMALLEST_GROUP and not small.all():
        joined = int(np.argmin(np.where(small, np.inf, sizes)))
        small[joined], pooled = True, msg("{name}, with small groups", name=every[joined])
    names = [name for name, hidden in zip(every, small.tolist(), strict=True) if not hidden]
    lines = np.where(small, len(names), np.cumsum(~small) - 1)
    if sizes[small].any():
        names.append(pooled)
    return lines[codes], tuple(names)


def _without_small_bands(counts: Breakdown) -> Breakdown:
    return replace(counts, bands=np.array([_without_small(line) for line in counts.bands]))


def _without_small(counts: Floats, rest: Floats | None = None) -> Floats:
    """Counts of one to four become NaN, and so do more, until the total gives none of them away.

    `rest` is how many of each line's people are not in its count: "all but two" tells as much as "two".
    """
    rest = np.full(len(counts), np.inf) if rest is None else rest
    people = counts + rest
    hidden = (people > 0) & (((counts > 0) & (counts < SMALLEST_GROUP)) | (rest < SMALLEST_GROUP))
    for line in np.argsort(np.where(counts > 0, counts, np.inf), kind="stable").tolist():
        least = min(counts[hidden].sum(), rest[hidden].sum())
        if not hidden.any() or (hidden.sum() > 1 and least >= SMALLEST_GROUP):
            break
        hidden[line] |= people[line] > 0
    return np.where(hidden, np.nan, counts)
