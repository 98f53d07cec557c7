"""In screening, people with a questionnaire and no measurements are the usual case, and no fault."""

from dataclasses import replace

from messages import Message, Notice, plural
from tables.proposals.people import FEWEST_QUESTIONS, questions_in
from tables.replay import Replay
from tables.steps import Join
from tables.table import Table


def with_unmeasured_as_notes(done: Replay) -> Replay:
    """The steps' warnings of such people become notes. Measurements with no questionnaire stay a warning."""
    measured: set[str] = set()
    results = []
    for result, tables in zip(done.results, done.stages, strict=False):
        notices = result.notices
        if isinstance(result.step, Join) and (pair := _forms_and_measurements(result.step, dict(tables))):
            forms, measurements = pair
            measured |= {name for name in measurements.names if forms.find(name) is None}
            notices = tuple(_about_unmeasured(notice, forms, measurements) for notice in notices)
        notices = tuple(
            replace(notice, severity="info") if _lacks_only(notice, measured) else notice
            for notice in notices
        )
        results.append(replace(result, notices=notices))
    changed = any(new.notices != old.notices for new, old in zip(results, done.results, strict=True))
    return replace(done, results=tuple(results)) if changed else done


def _forms_and_measurements(step: Join, tables: dict[int, Table]) -> tuple[Table, Table] | None:
    """Only where the forms with no match stay.

    A register has as many people as the forms, and a questionnaire's second part about as many questions.
    """
    if not all(position in tables for position in step.tables):
        return None
    ours, theirs = sorted(step.tables, key=lambda position: -len(tables[position]))
    kept = step.keep == "all" or (step.keep == "first" and ours == step.tables[0])
    if not kept or len(tables[ours]) == len(tables[theirs]):
        return None
    fewest = max(FEWEST_QUESTIONS, 2 * len(questions_in(tables[theirs], theirs)))
    return (tables[ours], tables[theirs]) if len(questions_in(tables[ours], ours)) >= fewest else None


def _about_unmeasured(notice: Notice, forms: Table, measurements: Table) -> Notice:
    said = dict(notice.text.values).get("text", notice.text)
    values = dict(said.values) if isinstance(said, Message) else {}
    count = values.get("count")
    if notice.code != "unmatched_rows" or values.get("file") != forms.source or not isinstance(count, int):
        return notice
    text = plural(
        "{count:,} row of “{file}” has no match in “{other}”, as is usual when only some are measured.",
        "{count:,} rows of “{file}” have no match in “{other}”, as is usual when only some are measured.",
        count=count,
        file=forms.source,
        other=measurements.source,
    )
    return Notice(notice.code, text)


def _lacks_only(notice: Notice, measured: set[str]) -> bool:
    """Whether it says that a stacked file, such as next year's forms, has no measurements."""
    names = dict(notice.text.values).get("names")
    return notice.code == "stacked_columns_differ" and isinstance(names, tuple) and measured.issuperset(names)
