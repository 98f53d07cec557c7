"""Proposes how a person's several rows become one."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from messages import Message, msg
from tables import grades
from tables.key_columns import Key, identifiers, keys_of
from tables.keys import distinct, key_codes, sizes
from tables.proposals.questions import DataAnswer, DataQuestion, adding, changing, declining, is_declined
from tables.replay import Replay, position_of
from tables.steps import Declined, Join, Latest, Recode, RollUp, Step, Summary
from tables.steps.recode import absences_in, words_in
from tables.steps.roll_up import last_values
from tables.table import Column, Table
from tables.titles import made_name

_COURSE = re.compile(
    r"course|subject|module|exam|assess|test|discipl|предмет|дисциплин|курс|экзамен", re.IGNORECASE
)
_CREDITS = re.compile(
    r"credit|ects|weight|\bз\.? ?е\b|зач[её]тн\w+ ед|кредит|\bвес\b|трудо[её]мк", re.IGNORECASE
)
_MOST_BLOCKS = 12
# A column with up to this many different values may be a question, and so many of them make a questionnaire.
_MOST_ANSWERS, FEWEST_QUESTIONS = 11, 3


@dataclass(frozen=True)
class Repeats:
    """What a table's repeated rows for one key look like."""

    # The columns that describe the key. A slip in a few rows does not make a column vary.
    fixed: tuple[str, ...]
    varying: tuple[Column, ...]
    # The share of keys that have several rows.
    share: float
    # The column that tells one exam from another.
    course: str | None


def repeats_of(table: Table, key: str) -> Repeats:
    column = table.column(key)
    codes, values = distinct(column)
    several = int((sizes(codes, len(values)) > 1).sum())
    fixed, varying = [], []
    for other in (each for each in table.columns if each is not column):
        odd = last_values(other, codes, len(values))[1]
        if np.count_nonzero(sizes(codes[odd], len(values))) <= 0.02 * several:
            fixed.append(other.name)
        else:
            varying.append(other)
    courses = [
        each.column
        for each in keys_of(table)
        if each.column in varying
        and (_COURSE.search(each.name) or each.kind == "words")
        and not grades.GRADE_HEADER.search(each.name)
        and each.column.kind != "period"
        and 3 * each.values <= each.rows
    ]
    pairs = {each.name: key_codes([column, each])[1] for each in courses}
    course = max(pairs, key=pairs.__getitem__, default=None)
    course = course if course and pairs[course] >= 0.7 * len(table) and several > 0.25 * len(values) else None
    return Repeats(tuple(fixed), tuple(varying), several / max(len(values), 1), course)


def grade_words(table: Table, position: int, column: Column, *, exams: bool = False) -> Recode | None:
    """The step for a column of standard grade words.

    Where the rows are `exams`, other words may stand among them. The roll-up then asks what those mean.
    """
    if column.kind == "period" or (column.text is not None and len(column.text.names) > 60):
        return None
    words = words_in(column).names
    absences = absences_in(column)
    if not words and not absences:
        return None
    known = tuple(filter(grades.is_standard, words))
    words = (
        known if exams and grades.GRADE_HEADER.search(column.name) and 2 * len(known) > len(words) else words
    )
    numbers = np.unique(column.numbers[~np.isnan(column.numbers)]).tolist()
    scale = grades.scale_of(column.name, (*words, *absences), numbers)
    return Recode(column.name, scale=scale, table=position) if scale else None


def person_key(table: Table) -> Key | None:
    """The identifier of people. One that numbers submissions yields to two that agree on who sent them."""
    found = identifiers(table)
    if not found:
        return None
    nearly = [key for key in found if 0.75 * key.rows <= key.values < key.rows and key.named]
    return nearly[0] if len(nearly) > 1 and nearly[0].values == nearly[1].values else found[0]


def one_row_each(
    done: Replay, position: int, key: Key, *, linked: bool, ask: bool = False
) -> tuple[Step, ...] | DataQuestion | None:
    """Steps if they are certain. `linked` says that another table confirms the key.

    With `ask`, the rows stay unless the user says otherwise, and only grade words are certain.
    """
    table, topic = done.stages[-1][position], f"repeats{position + 1}"
    if key.values == key.rows or is_declined(done, topic):
        return None
    repeats = repeats_of(table, key.name)
    marks = [c for c in repeats.varying if _is_grade(table, position, c) and c.name != repeats.course]
    dates = [c.name for c in table.columns if c.kind == "period" and c in repeats.varying]
    latest = Latest((key.name,), dates[-1] if dates else None, table=position)
    witnessed = any(
        k.name in repeats.fixed and k.values >= 0.5 * key.values >= 5
        for k in keys_of(table)
        if k.kind != "small"
    )
    if not (linked or key.named or witnessed):
        return None
    if marks and repeats.course and repeats.share >= 0.5:
        steps = _mean_steps(done, position, key, repeats, marks)
        if not ask:
            return steps
        recoded = {step.column for step in done.steps if isinstance(step, Recode)}
        if words := tuple(s for s in steps if isinstance(s, Recode) and s.column not in recoded):
            return tuple(replace(step, passed=None) for step in words)
    # A form's export has a time for each row. Yearly waves of one person are no resubmissions.
    timed = any(len(table.column(name).labels.names[0]) >= len("2026-01-01") for name in dates)
    resent = repeats.share <= 0.25 and not repeats.course and (timed or not repeats.varying)
    if resent and not ask and (linked or witnessed) and _latest_will_do(done, position, repeats, marks):
        return (latest,)
    text = msg(
        "“{file}” has {rows:,} rows for {keys:,} values of “{name}”. Should each have one row?",
        file=table.source,
        rows=key.rows,
        keys=key.values,
        name=key.name,
    )
    # The last of a student's exams says little of the student.
    choices = [] if marks and repeats.course and repeats.share >= 0.5 else [adding(done, "latest", latest)]
    amounts = marks or [
        c for c in repeats.varying if c.kind == "number" and not c.strays and c.name != repeats.course
    ]
    if amounts:
        mean = adding(done, "mean", *_mean_steps(done, position, key, repeats, amounts))
        # Grades that are numbers by now must still say who failed.
        graded = {column.name for column in marks}
        steps = tuple(
            replace(s, passed=s.passed or _passed_name(table, s.column))
            if isinstance(s, Recode) and s.scale and s.column in graded
            else s
            for s in mean.steps
        )
        choices.append(replace(mean, steps=steps))
    choices.append(declining(done, topic, msg("Keep the repeated rows of “{file}”.", file=table.source)))
    forms = resent and len(questions_in(table, position)) >= FEWEST_QUESTIONS
    return DataQuestion(topic, text, tuple(choices), "advised" if linked and not forms else "optional")


def _latest_will_do(done: Replay, position: int, repeats: Repeats, marks: list[Column]) -> bool:
    """A later mark replaces an earlier one. A later form does not: any answer may call for a talk."""
    tables = done.stages[-1]
    questions = questions_in(tables[position], position)
    if any(column in questions for column in repeats.varying):
        return False
    if len(questions) < FEWEST_QUESTIONS and all(c in marks or c.kind == "period" for c in repeats.varying):
        return True
    # People may repeat in only one table of a join, and that one is the questionnaire.
    return any(
        len(questions_in(other, at)) > len(questions) and (key := person_key(other)) and key.values < key.rows
        for at, other in tables.items()
        if at != position
    )


def questions_in(table: Table, position: int) -> list[Column]:
    few = (c for c in table.columns if c.kind != "period" and 1 < len(distinct(c)[1]) <= _MOST_ANSWERS)
    return [column for column in few if not _is_grade(table, position, column)]


def more_summaries(done: Replay, index: int) -> DataQuestion | None:
    """What else a roll-up of grades could give."""
    step = done.steps[index]
    if not isinstance(step, RollUp) or step.year_of or len(step.keys) != 1 or not step.summaries:
        return None
    table = done.stages[index].get(position_of(step, done.stages[index]))
    if table is None or not all(map(table.find, step.columns())):
        return None
    repeats, first = repeats_of(table, step.keys[0]), step.summaries[0]
    offers = {"lowest": Summary(made_name(table, "Lowest", "Минимум"), first.column, "lowest")}
    recodes = [s for s in done.steps[:index] if isinstance(s, Recode) and s.column == first.column]
    for passed in filter(None, (recode.passed for recode in recodes)):
        offers["failed"] = Summary(
            made_name(table, "Number failed", "Число несданных"), passed, "failed", pass_mark=1
        )
        offers["any-failed"] = Summary(
            made_name(table, "Any failed", "Есть несданные"), passed, "any_failed", pass_mark=1
        )
    choices: list[DataAnswer] = []

    def offer(choice: str, label: Message, *summaries: Summary) -> None:
        choices.append(changing(done, index, choice, label, replace(step, summaries=summaries)))

    for column in repeats.varying:
        if column.kind == "number" and _CREDITS.search(column.name) and not first.weight:
            weighted = (
                replace(s, weight=column.name) if s.statistic == "mean" else s for s in step.summaries
            )
            offer("weighted", msg("Weight the mean by “{name}”", name=column.name), *weighted)
        elif column.kind == "text" and len(column.labels.names) <= _MOST_BLOCKS:
            offers[f"by:{column.name}"] = replace(first, by=column.name)
    for choice, summary in offers.items():
        if summary not in step.summaries:
            offer(choice, msg("Add {summary}", summary=summary.phrase()), *step.summaries, summary)
    if repeats.course and key_codes([table.column(step.keys[0]), table.column(repeats.course)])[1] < len(
        table
    ):
        last = Latest((*step.keys, repeats.course), table=step.table)
        choices.append(
            changing(done, index, "last-attempt", msg("Count only the last attempt at each exam"), last, step)
        )
    if len(done.source_titles) > 1:
        label = msg("Keep a row for each exam, so that a pass mark applies to each")
        later = (_with_first(other, step.table) for other in done.steps[index + 1 :])
        choices.append(
            DataAnswer("each-exam", label, (*with_rows_kept(done, done.steps[: index + 1]), *later))
        )
    text = msg("What else should be worked out for each “{name}”?", name=step.keys[0])
    return DataQuestion("summaries", text, tuple(choices), "optional") if choices else None


def with_rows_kept(done: Replay, steps: Sequence[Step]) -> tuple[Step, ...]:
    """Without the last step, which merges rows. It will not be proposed again."""
    *earlier, merging = steps
    assert isinstance(merging, RollUp | Latest)
    position = merging.table or 0
    text = msg("Keep the repeated rows of “{file}”.", file=done.titles[position])
    plain = (replace(s, passed=None) if isinstance(s, Recode) and s.table == position else s for s in earlier)
    return (*plain, Declined(f"repeats{position + 1}", text))


def with_forms_first(done: Replay, steps: tuple[Step, ...]) -> tuple[Step, ...]:
    """The steps, with a join turned round if it stopped at forms that were sent twice this time."""
    at, tables = len(done.results), done.stages[-1]
    step = steps[at] if at < len(steps) else None
    if not isinstance(step, Join) or not all(p in tables and tables[p].find(n) for p, n in step.columns()):
        return steps
    (first, second), turned = (
        (tables[position] for position in step.tables),
        _with_first(step, step.tables[1]),
    )
    (left, right), count = key_codes(
        [first.column(name) for name in step.keys], [second.column(name) for name in step.other_keys]
    )
    resent = sizes(left, count).max(initial=0) == 1 < sizes(right, count).max(initial=0)
    forms = resent and len(questions_in(second, step.tables[1])) >= FEWEST_QUESTIONS
    return (*steps[:at], turned, *steps[at + 1 :]) if forms else steps


def _with_first(step: Step, position: int | None) -> Step:
    """A key may repeat only in the first table of a join."""
    if not isinstance(step, Join) or step.tables[1] != position or step.keep == "first":
        return step
    return Join(step.tables[::-1], step.other_keys, step.keys, step.keep)


def _is_grade(table: Table, position: int, column: Column) -> bool:
    numeric = column.kind == "number" and bool(grades.GRADE_HEADER.search(column.name))
    return numeric or grade_words(table, position, column, exams=True) is not None


def _passed_name(table: Table, name: str) -> str:
    return f"{name}: {made_name(table, 'passed', 'сдано')}"


def _mean_steps(
    done: Replay, position: int, key: Key, repeats: Repeats, marks: list[Column]
) -> tuple[Step, ...]:
    table = done.stages[-1][position]
    steps: list[Step] = []
    summaries = []
    for column in marks:
        if recode := grade_words(table, position, column, exams=True):
            steps.append(replace(recode, passed=_passed_name(table, column.name), course=repeats.course))
        summaries.append(Summary(f"{column.name} ({made_name(table, 'mean', 'среднее')})", column.name))
    return (*steps, RollUp((key.name,), tuple(summaries), repeats.fixed, table=position))
