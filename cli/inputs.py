"""From the files and flags of a call to the table that it is about."""

import argparse
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from algorithms.progress import Progress
from analyses.analysis import NeedsAnswer
from cli import step_flags
from cli.parser import wrong_call
from messages import Language, Problem, msg
from projects.dataset import ReadSources, proposal_for, question_about
from sheets.source import PROJECT_SHEET, Source, open_source
from tables.propose import DataQuestion, Proposal, RowKind
from tables.steps import Step
from tables.table import Table

# With more columns than this missing, the file is probably the wrong one.
_MOST_MAPPED = 3


def opened(
    paths: Sequence[str], arguments: argparse.Namespace | None, language: Language, progress: Progress
) -> list[Source]:
    """With `arguments`, a saved result is refused: the reader would pick one of its result tables."""
    sources = []
    for index, path in enumerate(paths):
        step = progress.part(index / len(paths), (index + 1) / len(paths), msg("Reading the file"))
        if index and not Path(path).suffix and not Path(path).exists():
            text = msg("There is no file “{name}”. Put names with spaces in quotes.", name=path)
            raise wrong_call(text)
        source = open_source(path, step, language)
        if arguments and PROJECT_SHEET in source.sheet_names and not arguments.sheet:
            text = msg(
                "“{name}” is a result saved by Merilo. Use “merilo show” or “merilo rerun” on it, "
                "or name one of its sheets with --sheet.",
                name=source.name,
            )
            raise Problem("result_as_source", text)
        sources.append(source)
    return sources


def proposed(
    read: ReadSources,
    row: RowKind,
    saved: Sequence[Step],
    arguments: argparse.Namespace,
    progress: Progress,
    *,
    needs: Sequence[str] = (),
    named: Sequence[str] = (),
    earlier: Table | None = None,
) -> Proposal:
    """The saved steps, the certain ones and the flags' own. A required question raises `NeedsAnswer`."""
    steps, answers = (*step_flags.mapping_steps(read, arguments), *saved), step_flags.answers_in(arguments)
    then = step_flags.own_steps(read, arguments, saved)
    run = partial(proposal_for, read, row, named=(*named, *(old for old, _ in arguments.label or ())))
    if arguments.same:
        others = {topic: choice for topic, choice in answers.items() if not topic.startswith("names")}
        first = checked(run(steps, progress.part(0, 0), answers=others))
        steps = step_flags.with_same_names(first, arguments)
        answers = {topic: answers[topic] for topic in answers if topic not in others}
    if arguments.short_labels:
        # Before the flags' own steps, so that an expression may use them.
        first = checked(run(steps, progress.part(0, 0), answers=answers))
        offers = (question.choices[0].steps for question in first.questions if question.id == "labels")
        steps, answers = next(offers, first.steps), {}
    proposal = checked(run(steps, progress, answers=answers, then=then, needs=needs, earlier=earlier))
    step_flags.check_renamed(proposal, arguments)
    return proposal


def checked(proposal: Proposal) -> Proposal:
    absent = tuple(one.column for one in proposal.required if one.column and one.id.startswith("column:"))
    if len(absent) > _MOST_MAPPED:
        text = msg(
            "These columns are needed and absent: {names}. Check the files, or use --map for renamed ones.",
            names=absent,
        )
        raise Problem("no_such_column", text)
    for question in proposal.required:
        raise _asking(question)
    return proposal


@contextmanager
def words_asked_about(proposal: Proposal) -> Iterator[None]:
    """Words among numbers that stop the work come out as a question."""
    try:
        yield
    except Problem as problem:
        if question := question_about(problem, proposal):
            raise _asking(question, problem.code) from None
        raise


def _asking(question: DataQuestion, code: str = "open_question") -> NeedsAnswer:
    return NeedsAnswer(code, question.text, step_flags.answers_to(question))
