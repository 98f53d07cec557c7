"""The students whose results are still to come, from the highest risk down."""

from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Ints
from analyses.curve.estimate.cohort import entrant_rows, student_rows
from analyses.curve.model import StudentRows
from analyses.curve.report.student_forecasts import StudentForecasts
from analyses.curve.report.view import View
from analyses.people.lists import Quotas, first_places


@dataclass(frozen=True, eq=False)
class Priorities:
    """Entries of the students' forecasts, in the block shown and the level in focus."""

    # One for each student in each of their cells; one for each student; and those who get a place.
    entries: Ints
    queue: Ints
    listed: Ints


def priorities_of(view: View, forecasts: StudentForecasts, people: StudentRows) -> Priorities | None:
    model = view.model
    rows = student_rows(people) if model.applied else entrant_rows(people)
    if not (model.applied or len(rows)):
        return None
    entries = rows * len(model.blocks) + view.block_index
    if view.focus is not None:
        entries = entries[forecasts.levels[entries] == view.focus.index]
    found, inputs = forecasts.predictions, forecasts.inputs[entries]
    weakness = -view.block.oriented(found.expected[entries])
    # The risk below the data is unknown, but no smaller.
    keys = (inputs, -weakness, -found.risk[entries] if view.has_risk else -weakness)
    queue = entries = entries[np.lexsort((*keys, np.minimum(inputs, view.grid[0])))]
    if people.persons is not None:
        queue = entries[np.sort(np.unique(people.persons[forecasts.rows[entries]], return_index=True)[1])]
    places = int(view.question.places or max(round(len(queue) / 10), 1))
    listed = first_places(queue, places, quotas=Quotas(forecasts.levels, view.question.sharing))
    return Priorities(entries, queue, listed)
