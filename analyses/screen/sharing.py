"""The form of a result that may be handed on: the model and totals, and nothing about any person."""

from dataclasses import replace

import numpy as np

from algorithms.arrays import Floats, Ints
from analyses.privacy import SMALLEST_GROUP
from analyses.screen.invitations import Queue, breakdown, queue_of, totals_of
from analyses.screen.model import Breakdown, Division, Model, People, Totals
from analyses.screen.settings import Settings
from analyses.screen.shared_scorer import masked, without_traces
from messages import Notice, Text, msg

_MOST_STEPS = 100


def without_people(settings: Settings, model: Model) -> tuple[Settings, Model]:
    used = tuple(masked(row, model) for row in settings.scheme or () if row.role != "ignore")
    settings = replace(settings, scheme=used)
    if model.people is None:
        return settings, model
    queue = queue_of(model.scorer, model.people)
    if len(queue.rows) < SMALLEST_GROUP:
        return settings, replace(without_traces(model), people=None, totals=None, table_notices=())
    totals, notices = _shareable(model.people, queue), model.table_notices
    shown = [counts.column for counts in totals.breakdowns]
    if omitted := tuple(one.column for one in model.people.divisions if one.column not in shown):
        text = msg(
            "Counts by {names} are left out: subtracted from the others, they would reveal a group of "
            "under five.",
            names=omitted,
        )
        notices += (Notice("omitted_counts", text),)
    return settings, replace(without_traces(model), people=None, totals=totals, table_notices=notices)


def _shareable(people: People, queue: Queue) -> Totals:
    totals, count = totals_of(people, queue), len(queue.rows)
    # Each step of the curve adds at least five people, the last one too.
    step = SMALLEST_GROUP * max(1, count // (SMALLEST_GROUP * _MOST_STEPS))
    steps = np.append(np.arange(0, count - SMALLEST_GROUP + 1, step), count)
    # The findings quote a list as long as the number at risk, so that is a step too.
    quoted = round(float(totals.found[-1]))
    if SMALLEST_GROUP <= quoted <= count - SMALLEST_GROUP:
        steps = np.sort(np.append(steps[np.abs(steps - quoted) >= SMALLEST_GROUP], quoted))
    return Totals(
        everyone=_without_small_bands(totals.everyone),
        breakdowns=_breakdowns(people, queue),
        measured_bands=_without_small(totals.measured_bands),
        invited=totals.invited[steps],
        found=totals.found[steps],
    )


def _breakdowns(people: People, queue: Queue) -> tuple[Breakdown, ...]:
    at_risk = np.full(len(people.names), np.nan) if people.measured is None else people.measured.at_risk
    is_measured = ~np.isnan(at_risk[queue.rows])
    breakdowns: list[Breakdown] = []
    earlier: list[Ints] = []
    any_blank = False
    for division in people.divisions:
        codes, names = _pooled(queue, division)
        lines = codes[queue.rows]
        if any(_differ_by_few(lines, other) for other in earlier):
            continue
        counts = breakdown(people, queue, division.column, codes, names)
        cases = np.nan_to_num(counts.measured_at_risk)
        shown = _without_small(cases, np.bincount(lines, is_measured, len(names)) - cases)
        any_blank |= bool(np.isnan(shown).any())
        # One column's counts could fill in the blanks of another's.
        withheld = np.isnan(counts.measured_at_risk) | (any_blank and bool(earlier))
        breakdowns.append(
            _without_small_bands(replace(counts, measured_at_risk=np.where(withheld, np.nan, shown)))
        )
        earlier.append(lines)
    return tuple(breakdowns)


def _pooled(queue: Queue, division: Division) -> tuple[Ints, tuple[Text, ...]]:
    """Small faculties joined in one line, which grows until subtraction from the total reveals nobody."""
    codes = np.where(division.codes < 0, len(division.names), division.codes)
    sizes = np.bincount(codes[queue.rows], minlength=len(division.names) + 1)
    small = sizes < SMALLEST_GROUP
    if 0 < sizes[small].sum() < SMALLEST_GROUP:
        small[np.argmin(np.where(small, np.inf, sizes))] = True
    every: tuple[Text, ...] = (*division.names, msg("Not stated"))
    names = [name for name, hidden in zip(every, small.tolist(), strict=True) if not hidden]
    lines = np.where(small, len(names), np.cumsum(~small) - 1)
    if sizes[small].any():
        names.append(msg("Small groups together"))
    return lines[codes], tuple(names)


def _differ_by_few(first: Ints, second: Ints) -> bool:
    """Whether some lines of one column, less some of the other, come to one to four people.

    With lines as nodes and each person an edge between their two lines, those people are a small cut.
    """
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import connected_components, maximum_flow

    ends = np.array([first, first.max() + 1 + second], dtype=np.int32)
    nodes = int(ends.max()) + 1
    edges = np.ones(ends.size, dtype=np.int32)
    graph = csr_array((edges, (ends.ravel(), ends[::-1].ravel())), shape=(nodes, nodes))
    parts = connected_components(graph, directed=False)[1]
    roots = np.unique(parts, return_index=True)[1][parts].tolist()
    return any(
        maximum_flow(graph, root, node).flow_value < SMALLEST_GROUP
        for node, root in enumerate(roots)
        if node != root
    )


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
