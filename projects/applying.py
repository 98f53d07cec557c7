"""New data scored by a saved analysis's frozen model."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from algorithms.progress import SILENT, Progress
from analyses.catalog import METHODS
from messages import Problem, msg
from projects.dataset import ReadSources, assembled, question_about, with_steps
from projects.project import Project, Result
from projects.sharing import training_of
from tables.proposals.people import with_forms_first
from tables.proposals.unmeasured import with_unmeasured_as_notes
from tables.propose import Proposal
from tables.steps import Step
from tables.table import Table


def scored(
    saved: Result,
    project: Project,
    read: ReadSources,
    progress: Progress = SILENT,
    *,
    answers: Mapping[str, str] | None = None,
    then: Sequence[Step] = (),
) -> tuple[Project, Proposal, Result | None]:
    """New files, as `for_new_sources` gave them, put through the saved steps and scored by the saved model.

    There is no result while `proposal.required` has a question, such as which column is a missing one.
    """
    needs: tuple[str, ...] = ()
    while True:
        try:
            made, proposal = assembled(
                project,
                read,
                progress.part(0, 0.3),
                answers=answers,
                then=then,
                needs=needs,
                earlier=saved.table,
                scoring=True,
            )
        except Problem as problem:
            # An answer about a missing column comes before the model has missed it.
            topic = dict(problem.text.values).get("name") if problem.code == "no_such_question" else None
            name = str(topic).removeprefix("column:")
            if name in needs or name not in saved.project.analysis.columns_used(saved.project.settings):
                raise
            needs += (name,)
            continue
        if people := saved.project.analysis.row == "person":
            proposal = replace(proposal, done=with_unmeasured_as_notes(proposal.done))
        if proposal.required:
            if people and (steps := with_forms_first(proposal.done, project.steps)) != project.steps:
                project = with_steps(project, steps)
                continue
            return made, proposal, None
        try:
            result = applied(saved, proposal.table, progress.part(0.3, 1))
        except Problem as problem:
            # Only the model knows which of the settings' columns new rows must have.
            if lacking := tuple(name for name in _columns_missed(problem) if name not in needs):
                needs += lacking
                continue
            if question := question_about(problem, proposal):
                return made, replace(proposal, questions=(replace(question, urgency="required"),)), None
            raise
        return made, proposal, replace(result, project=made)


def _columns_missed(problem: Problem) -> tuple[str, ...]:
    values = dict(problem.text.values)
    named = {"no_such_column": (values.get("name"),), "missing_questions": values.get("names")}
    names = named.get(problem.code)
    return tuple(name for name in names if isinstance(name, str)) if isinstance(names, tuple) else ()


def applied(result: Result, table: Table, progress: Progress = SILENT) -> Result:
    """`table` scored by the result's model, with nothing estimated again."""
    apply = result.project.analysis.apply
    if apply is None:
        text = msg(
            "“{method}” has no model that could score new rows. Repeat the analysis on the new file instead.",
            method=METHODS[result.project.method].title,
        )
        raise Problem("nothing_to_apply", text)
    progress(0.0)
    model = apply(result.model, table, progress)
    return Result(replace(result.project, edits=()), table, model, True, training_of(result))


def own_table(result: Result) -> Table:
    if result.table is None:
        text = msg("This is the shareable form, which holds no data. Give the file to analyse as well.")
        raise Problem("no_data_saved", text)
    return result.table
