"""The flags that add data steps, and those that answer the questions about them."""

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import replace

from cli.parser import Parser, wrong_call
from messages import Notice, msg
from projects.dataset import ReadSources
from reports.report import Answer, Report
from tables.expressions.parsing import parse
from tables.proposals.repairs import with_name_matches
from tables.propose import DataAnswer, DataQuestion, Proposal
from tables.steps import Compute, Filter, JoinPanels, MatchNames, NamePair, NewName, Rename, Stack, Step
from tables.steps.spellings import ProvedPair

# In an `Answer`, the key whose value is the arguments themselves.
ARGUMENTS = "arguments"
_MOST_ANSWERS = 12


def add_step_flags(parser: Parser) -> None:
    parser.begin(msg("Combining and preparing"))
    add = parser.add_argument
    text = msg("Answer a question about the files. Merilo prints each answer in this form.")
    add("--answer", nargs=2, action="append", metavar=("QUESTION", "CHOICE"), help=text)
    text = msg("Add a column, as in “Total = [Maths] + [Physics]”. May be repeated.")
    add("--compute", dest="steps", action="append", type=Compute.from_text, metavar="TEXT", help=text)
    text = msg("Keep the rows that meet a condition, as in “[Year] >= 2023”. May be repeated.")
    add("--where", dest="steps", action="append", type=_filter, metavar="TEXT", help=text)
    add("--label", nargs=2, action="append", metavar=("COL", "NAME"), help=msg("Give a column a short name."))
    add("--short-labels", action="store_true", help=msg("Shorten every long header."))
    text = msg("A column that is needed, and what these files call it. May be repeated.")
    add("--map", nargs=2, action="append", metavar=("NEEDED", "FOUND"), help=text)
    text = msg("Two spellings of one region or institution in different files. May be repeated.")
    add("--same", nargs=2, action="append", metavar=("NAME", "OTHER"), help=text)


def answers_in(arguments: argparse.Namespace) -> dict[str, str]:
    answers: dict[str, str] = {}
    for question, choice in arguments.answer or ():
        answers[question] = f"{answers[question]}+{choice}" if question in answers else choice
    return answers


def mapping_steps(read: ReadSources, arguments: argparse.Namespace) -> tuple[Step, ...]:
    """They come first, since any later step may need the column."""
    steps = []
    for needed, found in arguments.map or ():
        tables = {at: one.table for at, one in enumerate(read) if one and one.table.find(found)}
        lacking = [at for at, table in tables.items() if table.find(needed) is None] or list(tables)
        steps += [Rename((NewName(found, needed),), table=at) for at in lacking]
    return tuple(steps)


def own_steps(read: ReadSources, arguments: argparse.Namespace, saved: Sequence[Step]) -> list[Step]:
    """In the order typed, and then the labels. A step that the project already has is not done twice."""
    made = [
        Rename((NewName(found, needed),))
        for needed, found in arguments.map or ()
        if not any(one and one.table.find(found) for one in read)
    ]
    labels = [Rename((NewName(*pair),)) for pair in arguments.label or ()]
    done = [replace(step, table=None) for step in saved if isinstance(step, Compute | Filter | Rename)]
    typed = [step for step in arguments.steps or () if step not in done]
    # A label that an expression uses must be given before it.
    used = {name.casefold() for step in typed for name in step.columns()}
    early = [step for step in labels if step.names[0].new.casefold() in used]
    steps = (*made, *early, *typed, *(step for step in labels if step not in early))
    return [step for step in steps if step not in done]


def check_renamed(proposal: Proposal, arguments: argparse.Namespace) -> None:
    """A saved step passes over an absent column. In a flag, that is a slip."""
    tables = [table for stage in proposal.done.stages for table in stage.values()]
    for name in (*(old for old, _ in arguments.label or ()), *(found for _, found in arguments.map or ())):
        if not any(table.find(name) for table in tables):
            proposal.done.table.column(name)


def answers_to(question: DataQuestion) -> tuple[Answer, ...]:
    # To leave an offer as it is takes no flag.
    choices = (one for one in question.choices if one.id != "no" or question.urgency != "optional")
    answers = [Answer(choice.label, {ARGUMENTS: _words(question, choice)}) for choice in choices]
    for pair in (each for each in question.pairs if not isinstance(each, ProvedPair)):
        answers.append(Answer(msg("Accept this pair"), {ARGUMENTS: ["--same", pair.name, pair.same_as]}))
    return tuple(answers[:_MOST_ANSWERS])


def with_same_names(proposal: Proposal, arguments: argparse.Namespace) -> tuple[Step, ...]:
    """The steps with the pairs of `--same`, before the last step that matches units by name."""
    known = {pair for step in proposal.steps if isinstance(step, MatchNames) for pair in step.accepted}
    pairs = [pair for typed in arguments.same if (pair := NamePair(*typed)) not in known]
    steps = proposal.steps
    matching = [
        index
        for index, step in enumerate(steps)
        if isinstance(step, JoinPanels) or (isinstance(step, Stack) and step.unit)
    ]
    if not matching:
        raise wrong_call(msg("--same needs several files that name regions or institutions."))
    offered = {pair: index for index in matching for pair in proposal.done.results[index].likely}
    for index in reversed(matching):
        if own := [pair for pair in pairs if offered.get(pair, matching[-1]) == index]:
            steps = with_name_matches(steps, index, own, ())
    return steps


def with_questions(report: Report, questions: Sequence[DataQuestion]) -> Report:
    """The open questions as notices, each with its answers."""
    notices = (
        Notice(f"question:{one.id}", one.text, "warning" if one.urgency == "advised" else "info")
        for one in questions
    )
    answers = {f"question:{one.id}": answers_to(one) for one in questions}
    # The saved notes of these questions would repeat them.
    asked = {one.text for one in questions}
    others = (notice for notice in report.notices if notice.text not in asked)
    return replace(report, notices=(*others, *notices), answers={**report.answers, **answers})


def worth_asking(proposal: Proposal) -> Iterator[DataQuestion]:
    """Labels have a flag of their own, and words among numbers are asked about where they stop the work."""
    return (one for one in proposal.questions if one.id != "labels" and not one.id.startswith("words:"))


def _words(question: DataQuestion, choice: DataAnswer) -> list[str]:
    # The choices of a column are the only ones that are labelled with the user's own text.
    if question.id.startswith("column:") and question.column and choice.label == choice.id:
        return ["--map", question.column, choice.id]
    return ["--answer", question.id, choice.id]


def _filter(expression: str) -> Filter:
    parse(expression)
    return Filter(expression)
