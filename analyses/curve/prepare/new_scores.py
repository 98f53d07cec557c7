"""How new students' entrance scores stand to those that were fitted."""

from collections.abc import Iterator

import numpy as np

from algorithms.arrays import Bools, Floats, Ints
from algorithms.curve.forecast import ANY_CELL
from analyses.curve.model import Model
from messages import Notice, Problem, msg, plural

# Beyond the fitted scores by this share of their range, values may be on another scale, or a typing error.
_FARTHEST = 0.1
_TYPING_ERROR = 0.5
# In standard deviations of the fitted scores.
_NOTABLE_SHIFT = 0.3
# A few of any intake set a new lowest or highest score, and the list marks them.
_MANY_BEYOND = 0.02


def check_scale(model: Model, inputs: Floats) -> None:
    if (_beyond(model, inputs) > _FARTHEST).sum() >= len(inputs) / 2:
        text = msg(
            "The curves were fitted to values of “{name}” from {low} to {high}, but few or none of this "
            "table’s complete rows lie there. Check that the column is on the same scale.",
            name=model.input,
            low=float(model.grid[0]),
            high=float(model.grid[-1]),
        )
        raise Problem("other_scale", text)


def implausible(model: Model, inputs: Floats) -> Bools:
    """The weakest entrants need a forecast most. But 0 or less, far below the rest, stands for "no exam"."""
    beyond = _beyond(model, inputs)
    no_exam = (beyond > _FARTHEST) & (inputs <= 0) & (model.grid[0] > 0)
    return np.where(inputs > model.grid[-1], beyond > _TYPING_ERROR, no_exam)


def _beyond(model: Model, inputs: Floats) -> Floats:
    """In shares of the fitted range; negative inside it."""
    low, high = float(model.grid[0]), float(model.grid[-1])
    return np.maximum(low - inputs, inputs - high) / (high - low)


def shift_notices(model: Model, inputs: Floats) -> Iterator[Notice]:
    low, middle, high = model.grid[list(model.typical)].tolist()
    # In a normal distribution, the outer deciles are this many standard deviations apart.
    spread = (high - low) / 2.56
    before, now = (
        (middle, np.median(inputs)) if model.mean_input is None else (model.mean_input, inputs.mean())
    )
    fitted = max(int(block.curve_counts.sum()) for block in model.blocks)
    notable = spread * max(_NOTABLE_SHIFT, 3 * np.sqrt(1 / len(inputs) + 1 / fitted))
    digits = 1 - int(np.floor(np.log10(spread)))
    # Intakes differ from year to year, so the last one is the fairest to compare with.
    year, last = model.last_intake or ("", np.nan)
    is_since_last = abs(now - last) > notable
    if not is_since_last and abs(now - before) <= notable:
        return
    before, now = round(last if is_since_last else before, digits), round(float(now), digits)
    among = msg("the entrants of {year}", year=year) if is_since_last else msg("the earlier students")
    text = msg(
        "The scores have moved by {shift:+g}: “{name}” averages {now} here, and {before} among {students}. "
        "If the exam or its scale has changed, and not the students, these forecasts are wrong.",
        shift=round(now - before, digits),
        name=model.input,
        now=now,
        before=before,
        students=among,
    )
    yield Notice("scores_moved", text, "warning")


def extrapolation_notices(model: Model, inputs: Floats, cells: Ints, far: int) -> list[Notice]:
    """`inputs` and `cells` are those of the students who have a forecast; `far` others have none."""
    beyond, unseen = int((_beyond(model, inputs) > 0).sum()), int((cells == ANY_CELL).sum())
    far_text = plural(
        "{count:,} student has an entrance score far outside the fitted range and gets no forecast.",
        "{count:,} students have an entrance score far outside the fitted range and get no forecast.",
        count=far,
    )
    beyond_text = plural(
        "{count:,} student has an entrance score beyond the data, and gets the forecast at their edge. Below "
        "the data, the real risk may be higher.",
        "{count:,} students have an entrance score beyond the data, and get the forecast at their edge. "
        "Below the data, the real risk may be higher.",
        count=beyond,
    )
    unseen_text = plural(
        "{count:,} student is in a group that has no curve, and gets the forecast for an average group.",
        "{count:,} students are in groups that have no curve, and get the forecast for an average group.",
        count=unseen,
    )
    notices = (
        (far, Notice("far_values", far_text, "warning")),
        (
            beyond,
            Notice("beyond_range", beyond_text, "warning" if beyond > _MANY_BEYOND * len(inputs) else "info"),
        ),
        (unseen, Notice("unseen_groups", unseen_text, "warning")),
    )
    return [notice for count, notice in notices if count]
