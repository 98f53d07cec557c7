"""Turns words into numbers: grades, absences, and words typed among numbers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from algorithms.arrays import Bools, Floats
from algorithms.progress import Progress
from messages import Message, Notice, msg, plural, shortened
from tables import grades
from tables.grades import Scale, word_key
from tables.keys import distinct
from tables.rows import derived, relabelled, replaced, unused_name
from tables.steps.base import Outcome, TableStep
from tables.table import Column, Labels, Table
from tables.typed_numbers import matched_number

# "1,500" is left alone: it may be one and a half, or fifteen hundred.
_ONE_NUMBER = re.compile(r"[^\d<>≤≥]*?(-?\d+(?:[.,]\d{1,2})?)\D*")


@dataclass(frozen=True)
class Word:
    text: str
    # None counts as missing.
    value: float | None = None


@dataclass(frozen=True)
class Recode(TableStep):
    """Among grades, "pass" and "fail" have no number, nor has an absence unless `words` gives it one."""

    column: str
    words: tuple[Word, ...] = ()
    scale: Scale | None = None
    # Any other word stays, counts as missing, or gives the one number in it ("7 h") and else is missing.
    others: Literal["keep", "missing", "number"] = "keep"
    # With a scale: a column to add, with 1 for a pass and 0 for a failure.
    passed: str | None = None
    # With a scale: the column of courses, which shows where an F or an absence belongs to a pass/fail course.
    course: str | None = None
    # With a scale: a column to add, in which a failure that has no number has the failing grade.
    with_failures: str | None = None

    def columns(self) -> tuple[str, ...]:
        return (self.column,)

    def sentence(self, titles: Sequence[str]) -> Message:
        scales = {
            "five_point": msg("grade words count as 5, 4, 3 and 2"),
            "letters": msg("A to D count as 4 to 1, and F as 0"),
            "ects": msg("A to E count as 5 to 1, and F as 0"),
            "pass_fail": msg("a pass counts as 1 and a failure as 0"),
        }
        rules = [scales[self.scale]] if self.scale else []
        for word in self.words:
            if word.value is None:
                rules.append(msg("“{word}” counts as missing", word=word.text))
            else:
                rules.append(msg("“{word}” counts as {value}", word=word.text, value=word.value))
        if self.others == "missing":
            rules.append(msg("any other word counts as missing"))
        elif self.others == "number":
            rules.append(msg("any other text counts as the number in it, or as missing"))
        text = msg("In “{name}”, {rules}.", name=self.column, rules=tuple(rules))
        if not (self.scale and self.with_failures):
            return text
        return msg(
            "{text} “{name}” has the same grades, and {value} for a failure in a pass/fail subject.",
            text=text,
            name=self.with_failures,
            value=grades.MARKS[self.scale][1],
        )

    def apply(self, table: Table, progress: Progress) -> Outcome:
        column = self._with_valued_words(table.column(self.column))
        words = words_in(column)
        keys = [word_key(word) for word in words.names]
        values = [self._value(word) for word in words.names]
        recoded = np.array([*(np.nan if value is None else value for value in values), np.nan])
        numbers = np.where(words.codes >= 0, recoded[words.codes], column.numbers)
        added = []
        if self.scale:
            passed = np.where(np.isnan(numbers), np.nan, numbers >= grades.MARKS[self.scale][0])
            said = _where(words, [key in grades.PASSED for key in keys])
            failed = _where(words, [key in grades.FAILED for key in keys])
            passed[np.isnan(passed) & said], passed[np.isnan(passed) & failed] = 1, 0
            if self.scale != "pass_fail":
                numbers[self._in_pass_fail_course(table, said, passed, words.codes >= 0)] = np.nan
            if self.passed:
                added.append(derived(column, unused_name(self.passed, table.names), passed))
            if self.with_failures:
                counted = np.where(np.isnan(numbers) & (passed == 0), grades.MARKS[self.scale][1], numbers)
                added.append(derived(column, unused_name(self.with_failures, table.names), counted))
        left = np.flatnonzero(_where(words, [value is None for value in values])).tolist()
        result = replace(
            derived(column, column.name, numbers),
            strays=tuple((row, words.names[words.codes[row]]) for row in left),
            low=None if column.low is None else np.where(words.codes >= 0, numbers, column.low),
            high=None if column.high is None else np.where(words.codes >= 0, numbers, column.high),
        )
        notices = _report(column.name, words, numbers, [value is not None for value in values])
        return Outcome(replaced(table, column.name, result, *added), notices)

    def _with_valued_words(self, column: Column) -> Column:
        """Words that were read as missing, and to which this step gives a value, become words again."""
        missing = column.missing_words
        valued = {word_key(word.text) for word in self.words if word.value is not None}
        if missing is None or not valued:
            return column
        rows = np.flatnonzero(_where(missing, [word_key(word) in valued for word in missing.names]))
        words = ((row, missing.names[missing.codes[row]]) for row in rows.tolist())
        return replace(column, strays=tuple(sorted((*column.strays, *words))))

    def _value(self, text: str) -> float | None:
        """NaN for missing, and None for a word that stays."""
        key = word_key(text)
        for word in self.words:
            if word_key(word.text) == key:
                return np.nan if word.value is None else word.value
        if self.scale == "pass_fail" and key in grades.PASSED | grades.FAILED:
            return float(key in grades.PASSED)
        if self.scale and key in grades.POINTS[self.scale]:
            return grades.POINTS[self.scale][key]
        if self.scale and (key in grades.PASSED or key in grades.FAILED or key in grades.ABSENT):
            return np.nan
        if self.others == "number":
            return number_in(text)
        return np.nan if self.others == "missing" else None

    def _in_pass_fail_course(self, table: Table, said: Bools, passed: Floats, worded: Bools) -> Bools:
        course = table.find(self.course) if self.course else None
        if course is None:
            return np.zeros(len(table), dtype=bool)
        codes = distinct(course)[0]
        graded = ((passed == 1) & ~said) | (~worded & ~np.isnan(passed))
        return np.isin(codes, np.setdiff1d(codes[said], codes[graded]))


def number_in(text: str) -> float:
    found = _ONE_NUMBER.fullmatch(text)
    return matched_number(found[1]) if found else np.nan


def words_in(column: Column) -> Labels:
    """The cells that hold a word and no number. Every other row has -1."""
    if column.text is not None:
        codes = np.where(np.isnan(column.numbers), column.text.codes, -1)
        used = np.bincount(codes + 1, minlength=len(column.text.names) + 1)[1:] > 0
        names = [name if is_used else "" for name, is_used in zip(column.text.names, used, strict=True)]
        return relabelled(Labels(codes, column.text.names), names)
    codes = np.full(len(column.numbers), -1, dtype=np.int64)
    seen: dict[str, int] = {}
    codes[[row for row, _ in column.strays]] = [seen.setdefault(text, len(seen)) for _, text in column.strays]
    return relabelled(Labels(codes, tuple(seen)), tuple(seen))


def absences_in(column: Column) -> tuple[str, ...]:
    """The words for an absence that were read as missing."""
    words = column.missing_words.names if column.missing_words else ()
    return tuple(word for word in words if word_key(word) in grades.ABSENT)


def _where(words: Labels, flags: Sequence[bool]) -> Bools:
    return np.array([*flags, False], dtype=bool)[words.codes]


def _report(name: str, words: Labels, numbers: Floats, settled: Sequence[bool]) -> tuple[Notice, ...]:
    rows = _where(words, settled)
    notices = []
    if count := int((rows & ~np.isnan(numbers)).sum()):
        text = plural(
            "In “{name}”, {count:,} word became a number.",
            "In “{name}”, {count:,} words became numbers.",
            count=count,
            name=name,
        )
        notices.append(Notice("recoded", text))
    if len(codes := words.codes[rows & np.isnan(numbers)]):
        text = plural(
            "In “{name}”, {count:,} cell gives no number: {words}.",
            "In “{name}”, {count:,} cells give no number: {words}.",
            count=len(codes),
            name=name,
            words=shortened((words.names[code] for code in np.unique(codes)), len(np.unique(codes))),
        )
        notices.append(Notice("recoded_as_missing", text))
    return tuple(notices)
