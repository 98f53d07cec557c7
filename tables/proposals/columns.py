"""Proposes steps for single columns: splits, short labels, and the meaning of words among numbers."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

import numpy as np

from messages import Text, msg, plural, shortened
from tables import grades
from tables.keys import sizes
from tables.name_keys import name_key
from tables.proposals.questions import DataAnswer, DataQuestion, adding, changing, declining
from tables.replay import Replay, position_of
from tables.steps import NewName, Recode, Rename, RollUp, SplitNumbers, SplitOptions, Word
from tables.steps.recode import absences_in, number_in, words_in
from tables.steps.split import number_pairs
from tables.table import Column, Table
from tables.titles import made_name

# An answer that fewer people typed is their own words, and no option.
_FEWEST_PEOPLE = 5
_MOST_OPTIONS = 40
_LONG_HEADER = 40


def options_split(column: Column) -> SplitOptions | None:
    """For answers made of a few options, most of which are found both alone and with others."""
    if column.kind != "text" or not 4 <= len(column.labels.names) <= 5000:
        return None
    counts = sizes(column.labels.codes, len(column.labels.names)).tolist()
    every = "".join(column.labels.names)
    for separator in (each for each in ";|," if each in every):
        answers = [
            [part.strip() for part in name.split(separator) if part.strip()] for name in column.labels.names
        ]
        if sum(len(parts) > 1 for parts in answers) < 3:
            continue
        answers = _rejoined(answers, separator)
        ticks: Counter[str] = Counter()
        for parts, count in zip(answers, counts, strict=True):
            ticks.update(dict.fromkeys(parts, count))
        options = [option for option, count in ticks.most_common() if count >= _FEWEST_PEOPLE]
        alone = {parts[0] for parts in answers if len(parts) == 1}
        mixed = {part for parts in answers if len(parts) > 1 for part in parts}
        covered = sum(ticks[option] for option in options) / ticks.total()
        both = len(alone & mixed & set(options))
        if 3 <= len(options) <= _MOST_OPTIONS and covered >= 0.85 and both >= max(2, 0.5 * len(options)):
            return SplitOptions(column.name, separator, tuple(options))
    return None


def _rejoined(answers: list[list[str]], separator: str) -> list[list[str]]:
    """Two parts that only ever stand one after the other are one option with the separator in it."""
    parts = Counter(part for answer in answers for part in answer)
    pairs = Counter(pair for answer in answers for pair in pairwise(answer))
    whole = {pair for pair, count in pairs.items() if count == parts[pair[0]] == parts[pair[1]]}
    result = []
    for answer in answers:
        options = answer[:1]
        for pair in pairwise(answer):
            options += [f"{options.pop()}{separator} {pair[1]}" if pair in whole else pair[1]]
        result.append(options)
    return result


def numbers_split(table: Table, column: Column) -> tuple[SplitNumbers, bool] | None:
    """The step, and whether the pairs are surely two measurements, as those of blood pressure are."""
    if column.kind != "text" or not any("/" in name for name in column.labels.names[:20]):
        return None
    pairs = number_pairs(column)
    pairs = pairs[~np.isnan(pairs[:, 0])]
    if len(pairs) < 0.9 * column.present.sum() or min(len(np.unique(side)) for side in pairs.T) < 2:
        return None
    upper, lower = np.median(pairs, axis=0)
    pressure = bool(90 <= upper <= 180 and 50 <= lower <= 110 and (pairs[:, 0] > pairs[:, 1]).mean() > 0.95)
    ends = (
        (made_name(table, "systolic", "верхнее"), made_name(table, "diastolic", "нижнее"))
        if pressure
        else ("1", "2")
    )
    return SplitNumbers(column.name, *(f"{column.name} ({end})" for end in ends)), pressure


def short_labels(table: Table) -> Rename | None:
    """A grid's question is known by its row, and any other long header by its first words."""
    taken, names = set(map(name_key, table.names)), []
    for name in (name for name in table.names if len(name) > _LONG_HEADER):
        row = re.search(r"\[([^\[\]]+)\]$|[:?] ([^:?(]{3,})$", name)
        words = (row[1] or row[2] if row else re.sub(r"\s*\([^()]*\)?", "", name)).split()
        fitting = sum(len(" ".join(words[: count + 1])) <= _LONG_HEADER for count in range(len(words)))
        for count in range(max(fitting, 1), len(words) + 1):
            label = " ".join(words[:count]) + ("…" if count < len(words) else "")
            if name_key(label) not in taken:
                taken.add(name_key(label))
                names.append(NewName(name, label))
                break
    return Rename(tuple(names)) if names else None


def stray_words(done: Replay, position: int, column: Column) -> DataQuestion | None:
    """The choices add a step after those of `done`."""
    words = words_in(column)
    rows = np.flatnonzero(words.codes >= 0)
    if not len(rows):
        return None
    text = plural(
        "Among the numbers of “{name}”, {count:,} cell has words, as in {cell}: {words}.",
        "Among the numbers of “{name}”, {count:,} cells have words, as in {cell}: {words}.",
        count=len(rows),
        name=column.name,
        cell=done.stages[-1][position].locate(int(rows[0]), column),
        words=shortened(words.names, len(words.names)),
    )
    step = Recode(column.name, table=position)
    choices = [adding(done, "missing", replace(step, others="missing"), label=msg("Count them as missing"))]
    if any(not np.isnan(number_in(word)) for word in words.names):
        label = msg("Take the number in each, and count the rest as missing")
        choices.append(adding(done, "number", replace(step, others="number"), label=label))
    if len(words.names) <= 3:
        zeros = replace(step, words=tuple(Word(word, 0.0) for word in words.names))
        choices.append(adding(done, "zero", zeros, label=msg("Count them as {value}", value=0)))
    return DataQuestion(f"words:{column.name}", text, tuple(choices), "optional", column.name)


def absences(done: Replay, index: int) -> DataQuestion | None:
    """What «неявка» means in a column of grades."""
    step = done.steps[index]
    if isinstance(step, RollUp):
        return _absences_among_points(done, index, step)
    if not isinstance(step, Recode) or step.scale is None:
        return None
    table = done.stages[index].get(position_of(step, done.stages[index]))
    column = table.find(step.column) if table is not None else None
    if column is None:
        return None
    settled = {grades.word_key(word.text) for word in step.words}
    found = dict.fromkeys((*words_in(column).names, *absences_in(column)))
    words = tuple(word for word in found if grades.word_key(word) in grades.ABSENT - settled)
    if not words:
        return None

    def choice(name: str, label: Text, value: float | None) -> DataAnswer:
        return changing(
            done, index, name, label, replace(step, words=(*step.words, *(Word(w, value) for w in words)))
        )

    return _absence_question(step.column, words, float(grades.MARKS[step.scale][1]), choice)


def _absences_among_points(done: Replay, index: int, step: RollUp) -> DataQuestion | None:
    """Marks such as 0 to 100 have no step of their own, so an answer adds one before their mean."""
    table = done.stages[index].get(position_of(step, done.stages[index]))
    if table is None or step.year_of:
        return None
    recoded = {
        one.column for one in done.steps[:index] if isinstance(one, Recode) and (one.scale or one.words)
    }
    averaged = (table.find(one.column) for one in step.summaries if one.statistic == "mean")
    marks = (
        one for one in averaged if one and one.name not in recoded and grades.GRADE_HEADER.search(one.name)
    )
    column = next(filter(absences_in, marks), None)
    if column is None:
        return None
    words = absences_in(column)

    def choice(name: str, label: Text, value: float | None) -> DataAnswer:
        recode = Recode(column.name, tuple(Word(word, value) for word in words), table=step.table)
        return changing(done, index, name, label, recode, step)

    return _absence_question(column.name, words, 0.0, choice)


def _absence_question(
    name: str, words: tuple[str, ...], failure: float, choice: Callable[[str, Text, float | None], DataAnswer]
) -> DataQuestion:
    text = msg(
        "In “{name}”, an absence ({words}) counts as no grade. Should it count as a failure?",
        name=name,
        words=words,
    )
    choices = (
        choice("missing", msg("No grade"), None),
        choice("fail", msg("A failure, with the grade {value}", value=failure), failure),
    )
    return DataQuestion(f"absent:{name}", text, choices, "advised", name)


def offer(
    done: Replay, topic: str, step: Recode | Rename | SplitNumbers | SplitOptions, column: str | None
) -> DataQuestion:
    """A step that may help, for the user to take or leave."""
    sentence = step.sentence(done.titles)
    choices = (
        adding(done, "yes", step, label=msg("Do it")),
        declining(done, topic, msg("Not done: {step}", step=sentence)),
    )
    return DataQuestion(
        topic, sentence, (choices[0], replace(choices[1], label=msg("Leave as it is"))), "optional", column
    )
