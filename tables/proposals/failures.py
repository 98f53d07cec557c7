"""Keeps what shows that a student failed an exam, which a mean or a word without a number would lose."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tables import grades
from tables.proposals.questions import DataQuestion
from tables.replay import Replay, position_of
from tables.rows import unused_name
from tables.steps import Recode, RollUp, Step, Summary
from tables.steps.recode import words_in
from tables.table import Table
from tables.titles import made_name

_WITH_FAILURES = ("With failures", "С учётом незачётов")
_MEAN, _LOWEST = (" (mean)", " (среднее)"), (" (lowest)", " (минимум)")


def keeping_failures(done: Replay) -> tuple[Step, ...]:
    """The steps, with a number for each failed pass/fail subject, and the lowest grade beside each mean."""
    steps = list(done.steps)
    scaled = [step for step in steps if isinstance(step, Recode) and step.scale not in (None, "pass_fail")]
    counted: dict[str, str] = {}
    for index, (step, tables) in enumerate(zip(done.steps, done.stages, strict=False)):
        if not isinstance(step, Recode | RollUp) or (table := tables.get(position_of(step, tables))) is None:
            continue
        if isinstance(step, RollUp):
            steps[index] = _with_lowest(step, counted)
        elif step.with_failures:
            counted[step.column] = step.with_failures
        elif step in scaled and (step.course or len(scaled) == 1) and _has_pass_fail(table, step.column):
            taken = (*table.names, *counted.values())
            counted[step.column] = unused_name(made_name(table, *_WITH_FAILURES), taken)
            steps[index] = replace(step, with_failures=counted[step.column])
    return tuple(steps)


def without_lowest_offer(
    questions: Sequence[DataQuestion], steps: Sequence[Step]
) -> tuple[DataQuestion, ...]:
    """The questions, with no offer of a lowest grade that the steps give already."""
    names = (one.name for step in steps if isinstance(step, RollUp) for one in step.summaries)
    if not any(name.endswith(_LOWEST) for name in names):
        return tuple(questions)
    kept = (
        replace(one, choices=tuple(choice for choice in one.choices if choice.id != "lowest"))
        if one.id == "summaries"
        else one
        for one in questions
    )
    return tuple(one for one in kept if one.choices or one.id != "summaries")


def lowest_columns(table: Table) -> dict[str, str]:
    """For each column of results, the one that these steps made beside it."""
    found = {}
    for made in (column for column in table.columns if column.name.startswith(_WITH_FAILURES)):
        for column in table.columns:
            known = ~np.isnan(column.numbers)
            same = known.any() and (made.numbers[known] == column.numbers[known]).all()
            if same and not column.name.startswith(_WITH_FAILURES):
                found[column.name] = made.name
    for mean, lowest in zip(_MEAN, _LOWEST, strict=True):
        for name in (name for name in table.names if name.endswith(mean) or f"{mean}: " in name):
            if beside := table.find(lowest.join(name.rsplit(mean, 1))):
                found[name] = beside.name
    return found


def grades_name(lowest: str, outcome: str) -> str:
    """What to call the grades that a pass mark applies to."""
    if lowest.startswith(_WITH_FAILURES):
        return outcome
    return next(("".join(lowest.rsplit(end, 1)) for end in _LOWEST if end in lowest), lowest)


def _has_pass_fail(table: Table, name: str) -> bool:
    """An F alone is a grade with a number."""
    keys = set(map(grades.word_key, words_in(table.column(name)).names))
    return not keys.isdisjoint(grades.PASSED | grades.FAILED - {"f"})


def _with_lowest(step: RollUp, counted: dict[str, str]) -> RollUp:
    names = {(summary.name, summary.by) for summary in step.summaries}
    added = tuple(
        Summary(one.column + lowest, counted.get(one.column, one.column), "lowest", by=one.by)
        for one in step.summaries
        for mean, lowest in zip(_MEAN, _LOWEST, strict=True)
        if one.name == one.column + mean and (one.column + lowest, one.by) not in names
    )
    return step if step.year_of else replace(step, summaries=(*step.summaries, *added))
