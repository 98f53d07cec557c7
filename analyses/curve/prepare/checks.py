"""Says why a table cannot give curves."""

import numpy as np

from algorithms.arrays import Bools
from algorithms.curve.sample import GradeSample
from analyses.analysis import NeedsAnswer
from analyses.curve.prepare.column_kinds import INPUT, possible_scores, strongest
from analyses.curve.settings import Settings
from messages import Notice, Problem, msg, plural
from reports.report import Answer
from tables.proposals.failures import lowest_columns
from tables.table import Column, Table

FEWEST_ROWS = 10
MOST_CELLS = 300
MOST_LOCAL_CURVES = 60
_FEW_ROWS = 50
_MOST_OFFERED = 12
_LARGEST = 1e15
_FINEST = 1e-9


def check_choice(table: Table, settings: Settings) -> tuple[str, tuple[str, ...]]:
    """The names of the input and the outcomes."""
    if not settings.input or not settings.outcome:
        raise _columns_question(table, settings)
    axes = (settings.input, *settings.outcome)
    factors = (*(settings.factors or ()), *(settings.quantities or ()), *settings.hold_equal, settings.cohort)
    for index, name in enumerate(axes):
        if name in (*axes[:index], *factors, *(settings.lowest or ())) or (
            index and name in (settings.exams or ())
        ):
            text = msg("Column “{name}” is chosen twice. Give each column one role.", name=name)
            raise Problem("duplicated_column", text)
    for name in settings.outcome:
        numbers = table.numeric(name).numbers
        if np.ptp(np.nan_to_num(numbers)) and np.array_equal(
            numbers, table.numeric(settings.input).numbers, True
        ):
            text = msg(
                "Columns “{first}” and “{second}” hold the same numbers. Choose another result.",
                first=settings.input,
                second=name,
            )
            raise Problem("duplicated_column", text)
    return settings.input, settings.outcome


def paired_lowest(table: Table, outcomes: tuple[str, ...], lowest: tuple[str, ...]) -> tuple[str, ...]:
    """For each outcome: the chosen column that the steps made beside it, or else the next chosen, or ""."""
    pairs = {
        name: made for name, made in lowest_columns(table).items() if name in outcomes and made in lowest
    }
    if rest := [name for name in lowest if name not in pairs.values()]:
        unpaired = [name for name in outcomes if name not in pairs]
        if len(rest) != len(unpaired):
            text = msg(
                "Merilo cannot tell which later result these lowest grades belong to: {names}. Choose one "
                "for each result, in the same order, or none.",
                names=tuple(rest),
            )
            raise Problem("lowest_of_several", text)
        pairs |= zip(unpaired, rest, strict=True)
    return tuple(pairs.get(name, "") for name in outcomes)


def _columns_question(table: Table, settings: Settings) -> Problem:
    taken = (settings.input, *(settings.outcome or ()), *(settings.factors or ()), *(settings.lowest or ()))
    names = tuple(
        name for name in possible_scores(table, for_input=bool(settings.outcome)) if name not in taken
    )
    if settings.outcome:
        # A score that only the new entrants have cannot be fitted.
        has_result = np.any([table.column(name).present for name in settings.outcome], axis=0)
        names = tuple(name for name in names if table.column(name).present[has_result].any())
        # The window offers the sum of these, which must not take in hours or later grades.
        exams = tuple(name for name in names if strongest(table.column(name), INPUT))
        names = exams if len(exams) > 1 else names
    if len(names) < (not settings.input) + (not settings.outcome):
        text = msg("Choose two columns of numbers: the students’ entrance score and their later result.")
        return Problem("columns_needed", text)
    names = names[:_MOST_OFFERED]
    if settings.outcome:
        text = msg(
            "Which column is the entrance score? It could be any of these: {names}. "
            "If it is their sum, compute that column first.",
            names=names,
        )
        return NeedsAnswer("columns_needed", text, tuple(Answer(name, {"input": name}) for name in names))
    text = msg(
        "Which column is the later result, such as the first session’s average? Nothing shows that any of "
        "these came after admission: {names}. If none did, add a column of results to the table.",
        names=names,
    )
    return NeedsAnswer("columns_needed", text, tuple(Answer(name, {"outcome": (name,)}) for name in names))


def check_any_complete(table: Table, names: tuple[str, ...], complete: Bools) -> None:
    if not complete.any():
        text = msg(
            "No row has all that a forecast needs. Fill in: {names}.",
            names=tuple(name for name in names if not table.column(name).present.any()) or names,
        )
        raise Problem("no_complete_rows", text)


def check_size(column: Column) -> None:
    if (np.abs(column.numbers) > _LARGEST).any():
        text = msg("Column “{name}” holds numbers too large to be scores. Check its units.", name=column.name)
        raise Problem("huge_numbers", text)


def check_sample(
    sample: GradeSample,
    input_name: str,
    outcome: str,
    factors: tuple[str, ...],
    quantities: tuple[str, ...],
) -> None:
    needed = FEWEST_ROWS + 2 * len(quantities)
    if len(sample) < needed:
        text = plural(
            "Only {count} row has “{input}”, “{outcome}” and every factor. A curve needs at least {needed}.",
            "Only {count} rows have “{input}”, “{outcome}” and every factor. A curve needs at "
            "least {needed}.",
            count=len(sample),
            input=input_name,
            outcome=outcome,
            needed=needed,
        )
        raise Problem("too_few_rows", text)
    for name, values in zip(
        (input_name, outcome, *quantities), (sample.inputs, sample.outcomes, *sample.numbers.T), strict=True
    ):
        if np.ptp(values) <= _FINEST * max(np.abs(values).max(), 1):
            text = msg(
                "Column “{name}” has the same value in every row used. Choose another column.", name=name
            )
            raise Problem("constant_column", text)
    if len(np.unique(sample.inputs)) < 3:
        text = msg("Column “{name}” has only two different values, too few for a curve.", name=input_name)
        raise Problem("too_few_values", text)
    check_cell_count(len(sample.levels), min(MOST_CELLS, len(sample) // 2), factors)
    _check_overlap(sample, input_name, factors, quantities)


def few_rows_notices(rows: int) -> list[Notice]:
    text = msg("With so few students ({rows}), the curves and chances are only a rough guide.", rows=rows)
    return [Notice("few_rows", text, "warning")] if rows < _FEW_ROWS else []


def check_cell_count(count: int, most: int, factors: tuple[str, ...]) -> None:
    if count > most:
        text = msg(
            "Comparing by {factors} gives too many curves: {count:,}, where this table and method allow "
            "{most}. Choose fewer factors or broader groups.",
            factors=factors,
            count=count,
            most=most,
        )
        raise Problem("too_many_groups", text)


def _check_overlap(
    sample: GradeSample, input_name: str, factors: tuple[str, ...], quantities: tuple[str, ...]
) -> None:
    """Each quantity, and then the input, must vary in a way that the groups and those before it do not."""
    columns = [*sample.numbers.T, sample.inputs]
    within = np.column_stack([sample.within_cells(values) / values.std() for values in columns])
    unexplained = np.linalg.qr(within).R.diagonal() ** 2 / len(sample)
    for index, name in enumerate((*quantities, input_name)):
        if unexplained[index] < 1e-6:
            text = msg(
                "“{name}” follows entirely from {others}, so their effects cannot be told apart. "
                "Remove one of the factors.",
                name=name,
                others=tuple(dict.fromkeys(one for one in (*factors, *quantities[:index]) if one != name)),
            )
            raise Problem("duplicated_column", text)
