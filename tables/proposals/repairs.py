"""Questions about steps that are already in the list: similar names, renamed columns, and steps that fail."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import astuple, replace

from messages import msg, plural, shortened
from tables.column_matches import likely_columns
from tables.proposals.columns import stray_words
from tables.proposals.questions import DataAnswer, DataQuestion, adding, changing, declining, is_declined
from tables.proposals.renamed_years import renamed_columns
from tables.replay import MissingColumn, Replay, StepProblem, position_of
from tables.steps import (
    Compute,
    Declined,
    Join,
    JoinPanels,
    Latest,
    MatchNames,
    NamePair,
    NewName,
    Recode,
    Rename,
    RollUp,
    SplitNumbers,
    SplitOptions,
    Stack,
    Step,
)
from tables.steps.base import RepeatedKey, TableStep
from tables.steps.spellings import ProvedPair
from tables.table import Table


def similar_names(done: Replay, index: int) -> DataQuestion | None:
    decided = {
        frozenset((pair.name, pair.same_as))
        for step in done.steps
        if isinstance(step, MatchNames)
        for pair in (*step.accepted, *step.rejected)
    }
    offered = (pair for pair in done.results[index].likely if not isinstance(pair, ProvedPair))
    pairs = tuple(pair for pair in offered if frozenset((pair.name, pair.same_as)) not in decided)
    if not pairs:
        return None
    text = plural(
        "{count:,} pair of names may be one, and is kept apart until you say so: {pairs}.",
        "{count:,} pairs of names may be one, and are kept apart until you say so: {pairs}.",
        count=len(pairs),
        pairs=shortened((f"{pair.name} = {pair.same_as}" for pair in pairs), len(pairs)),
    )
    choices = (
        DataAnswer("all", msg("Accept all"), with_name_matches(done.steps, index, pairs, ())),
        DataAnswer("none", msg("Keep all apart"), with_name_matches(done.steps, index, (), pairs)),
    )
    number = sum(isinstance(step, Stack | JoinPanels) for step in done.steps[:index])
    return DataQuestion(f"names{number + 1}", text, choices, "advised", pairs=pairs)


def _proved_names(done: Replay, index: int) -> DataQuestion | None:
    """A way back from the matches that were made unasked."""
    pairs = sorted((p for p in done.results[index].likely if isinstance(p, ProvedPair)), key=astuple)
    if not pairs or not isinstance(done.steps[_next_combining(done.steps, index)], Stack | JoinPanels):
        return None
    text = msg(
        "Pairs of names taken as one, since their codes or values agree: {count:,}. "
        "If any two are different, you can part them.",
        count=len(pairs),
    )
    choices = (
        DataAnswer(
            str(number),
            msg("“{first}” and “{second}” are different.", first=pair.name, second=pair.same_as),
            with_name_matches(done.steps, index, (), (pair,)),
        )
        for number, pair in enumerate(pairs, 1)
    )
    every = DataAnswer("none", msg("Keep all apart"), with_name_matches(done.steps, index, (), pairs))
    number = sum(isinstance(step, Stack | JoinPanels) for step in done.steps[:index])
    return DataQuestion(f"proved{number + 1}", text, (*choices, every), "optional", pairs=tuple(pairs))


def with_name_matches(
    steps: Sequence[Step], index: int, accepted: Iterable[NamePair], rejected: Iterable[NamePair]
) -> tuple[Step, ...]:
    """The steps, with these decisions before the stack or the join of panels at `index` or next after it."""
    index = _next_combining(steps, index)
    step, before = steps[index], list(steps[:index])
    if isinstance(step, JoinPanels):
        order = sorted(zip(step.tables, step.panels, strict=True), key=lambda each: each[1].period is None)
        matches = MatchNames(
            tuple(position for position, _ in order), tuple(panel.unit for _, panel in order)
        )
    elif isinstance(step, Stack) and step.unit:
        matches = MatchNames(step.tables[::-1], (step.unit,) * len(step.tables))
    else:
        raise ValueError("Only a stack of units or a join of panels matches names")
    for at, last in enumerate(before):
        if isinstance(last, MatchNames) and _next_combining(steps, at) == index:
            matches = replace(matches, accepted=last.accepted, rejected=last.rejected)
            del before[at]
            break
    apart = tuple(NamePair(pair.name, pair.same_as) for pair in rejected)
    matches = replace(matches, accepted=(*matches.accepted, *accepted), rejected=(*matches.rejected, *apart))
    return (*before, matches, replace(step, by_values=False), *steps[index + 1 :])


def _next_combining(steps: Sequence[Step], start: int) -> int:
    """`start` if there is none."""
    return next((at for at in range(start, len(steps)) if isinstance(steps[at], Stack | JoinPanels)), start)


def renamed_in_stack(done: Replay, index: int) -> list[DataQuestion]:
    """Units that were matched under another name, and columns that a stacked file may hold under one."""
    step = done.steps[index]
    questions = list(filter(None, [_proved_names(done, index)]))
    if not isinstance(step, Stack):
        return questions
    tables = {
        position: done.stages[index][position] for position in step.tables if position in done.stages[index]
    }
    if not tables:
        return questions
    *earlier, latest = tables.values()
    asked = [
        name
        for name in latest.names
        if name not in (step.period, step.label) and not is_declined(done, f"column:{name}")
    ]
    # Each file may have its own header for a column. The next file is asked about once the first is settled.
    candidates: dict[str, tuple[Table, Sequence[str]]] = {}
    for at, table in enumerate(earlier):
        wanted = [name for name in asked if table.find(name) is None]
        found: Mapping[str, Sequence[str]] = (
            renamed_columns(wanted, table, [*earlier[at + 1 :], latest], step.unit)
            if step.unit
            else {
                name: likely_columns(name, table, earlier=latest) for name in wanted if name not in candidates
            }
        )
        candidates = {name: (table, olds) for name, olds in found.items() if olds} | candidates
    for name in (name for name in asked if name in candidates):
        (first, olds), topic, choices = candidates[name], f"column:{name}", []
        for old in olds:
            holders = (p for p, table in tables.items() if table.find(old) and table.find(name) is None)
            renames = (Rename((NewName(old, name),), table=p) for p in holders)
            choices.append(changing(done, index, old, old, *renames, step))
        text = msg("“{file}” has no column “{name}”. Is it one of these?", file=first.source, name=name)
        apart = declining(done, topic, msg("“{name}” is a column of its own.", name=name))
        questions.append(DataQuestion(topic, text, (*choices, apart), "advised", name))
    return questions


def missing_column(
    done: Replay, name: str, needs: Sequence[str], earlier: Table | None, *, scoring: bool
) -> DataQuestion:
    """For a column that the analysis needs. A saved model may be able to do without it, and says the cost."""
    table = done.stages[-1][min(done.stages[-1])]
    likely = (
        likely_columns(name, table, needs, earlier) or tuple(n for n in table.names if n not in needs)[:8]
    )
    text = msg("“{file}” has no column “{name}”. Is it one of these?", file=table.source, name=name)
    choices = tuple(adding(done, old, Rename((NewName(old, name),)), label=old) for old in likely)
    if scoring:
        choices += (adding(done, "none", Compute(name, '""'), label=msg("None of these: go on without it")),)
    return DataQuestion(f"column:{name}", text, choices, "required", name)


def repair(problem: StepProblem, rest: Sequence[Step]) -> DataQuestion:
    """Ways to get past a step that fails. `rest` are the steps after it."""
    done, step, cause = problem.done, problem.step, problem.cause
    topic, column = f"step{len(done.results) + 1}", None
    choices: list[DataAnswer] = []
    if isinstance(cause, MissingColumn):
        topic, column = f"column:{cause.name}", cause.name
        choices = [
            adding(done, old, Rename((NewName(old, cause.name),), table=cause.position), label=old)
            for old in cause.likely
        ]
    elif isinstance(cause, RepeatedKey):
        columns = done.stages[-1][cause.position].columns
        times = [each.name for each in columns if each.kind == "period" and each.name not in cause.keys]
        keys = tuple(name for name in cause.keys if done.stages[-1][cause.position].find(name))
        choices = [
            adding(
                done,
                "latest",
                Latest(keys, times[-1] if times and isinstance(step, Join) else None, table=cause.position),
            )
        ]
    elif cause.code == "text_among_numbers" and isinstance(step, TableStep):
        position = position_of(step, done.stages[-1])
        worded = map(done.stages[-1][position].column, step.columns())
        named = dict(cause.text.values).get("name")
        found = (stray_words(done, position, c) for c in worded if c.name == named and c.kind == "number")
        if question := next(filter(None, found), None):
            choices = [replace(choice, steps=(*choice.steps, step, *rest)) for choice in question.choices]
            return replace(question, choices=tuple(choices), urgency="required")
    choices = [replace(choice, steps=(*choice.steps, step, *rest)) for choice in choices]
    removed = DataAnswer(
        "remove",
        msg("Remove this step"),
        without_step((*done.steps, step, *rest), len(done.results), done.titles),
    )
    return DataQuestion(topic, problem.text, (*choices, removed), "required", column)


def without_step(steps: Sequence[Step], index: int, titles: Sequence[str]) -> tuple[Step, ...]:
    """A step that Merilo would propose again leaves a `Declined` in its place."""
    step = steps[index]
    topic = topic_of(step)
    known = not isinstance(step, Stack | Join | JoinPanels) or max(step.tables) < len(titles)
    mark = [Declined(topic, msg("Not done: {step}", step=step.sentence(titles)))] if topic and known else []
    kept, at = list(steps), _next_combining(steps, index)
    if isinstance(step, MatchNames) and isinstance(later := steps[at], Stack | JoinPanels):
        kept[at] = replace(later, by_values=True)
    return (*kept[:index], *mark, *kept[index + 1 :])


def topic_of(step: Step) -> str | None:
    if isinstance(step, Stack | Join | JoinPanels):
        return f"combine{max(step.tables) + 1}"
    if isinstance(step, RollUp | Latest):
        return f"repeats{(step.table or 0) + 1}"
    if isinstance(step, Recode):
        return f"grades:{step.column}" if step.scale else None
    return f"split:{step.column}" if isinstance(step, SplitOptions | SplitNumbers) else None
