"""The form of a result that may be handed on: the model and totals, and nothing about any person."""

from dataclasses import replace

import numpy as np

from algorithms.arrays import Bools, Floats
from analyses.privacy import SMALLEST_GROUP
from analyses.screen.invitations import Queue, breakdown, queue_of, totals_of
from analyses.screen.model import Breakdown, Division, Model, People, Totals
from analyses.screen.settings import Settings
from messages import Text, msg

_MOST_STEPS = 100


def without_people(settings: Settings, model: Model) -> tuple[Settings, Model]:
    used = tuple(row for row in settings.scheme or () if row.role != "ignore")
    settings = replace(settings, scheme=used)
    if model.people is None:
        return settings, model
    queue = queue_of(model.scorer, model.people)
    totals = _shareable(model.people, queue) if len(queue.rows) >= SMALLEST_GROUP else None
    notices = model.table_notices if totals else ()
    return settings, replace(model, people=None, totals=totals, table_notices=notices)


def _shareable(people: People, queue: Queue) -> Totals:
    totals, count = totals_of(people, queue), len(queue.rows)
    # Each step of the curve adds at least five people, the last one too.
    step = SMALLEST_GROUP * max(1, count // (SMALLEST_GROUP * _MOST_STEPS))
    steps = np.append(np.arange(0, count - SMALLEST_GROUP + 1, step), count)
    return Totals(
        everyone=_withheld(totals.everyone),
        breakdowns=tuple(_withheld(_pooled(people, queue, division)) for division in people.divisions),
        measured_bands=_without_small(totals.measured_bands),
        invited=totals.invited[steps],
        found=totals.found[steps],
    )


def _pooled(people: People, queue: Queue, division: Division) -> Breakdown:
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
    return breakdown(people, queue, division.column, lines[codes], tuple(names))


def _withheld(counts: Breakdown) -> Breakdown:
    # Where all but a few are at risk, the count says as much about each of them as a small one does.
    nearly_all = counts.people - counts.measured_at_risk < SMALLEST_GROUP
    return replace(
        counts,
        measured_at_risk=_without_small(counts.measured_at_risk, nearly_all),
        bands=np.array([_without_small(line) for line in counts.bands]),
    )


def _without_small(counts: Floats, also: Bools | bool = False) -> Floats:
    """Counts of one to four become NaN, and so does a second where the total would give away the first."""
    hidden = ((counts > 0) & (counts < SMALLEST_GROUP)) | also
    others = np.where(hidden | ~(counts > 0), np.inf, counts)
    if hidden.sum() == 1 and np.isfinite(others).any():
        hidden[np.argmin(others)] = True
    return np.where(hidden, np.nan, counts)
