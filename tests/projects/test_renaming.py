from dataclasses import replace

import pytest

from algorithms.progress import SILENT
from analyses.index.grid_rows import Block, Indicator
from analyses.places.options import PartLimit, Scenario
from projects.project import new_project
from projects.renaming import with_renamed_columns
from tables.replay import replay
from tables.steps import NewName, Rename
from tests.tables.building import table

TABLE = table("data", ["Unit", "A", "B", "Law"], ["Law", 1.5, 2.5, 3.5], ["Arts", 4.5, 5.5, 6.5])


def renames(*steps):
    return tuple(Rename(tuple(NewName(*pair) for pair in step.items())) for step in steps)


def project_of(method, settings, question):
    project = new_project(method)
    return replace(
        project,
        settings=replace(project.settings, **settings),
        question=replace(project.question, **question),
    )


def followed(project, steps):
    made = replay([TABLE], steps, SILENT).table
    return with_renamed_columns(replace(project, steps=steps), project.steps, made)


def naming(method, name):
    """A set-up that names a column wherever it can. The "A" that stays is no column's name."""
    plan = {
        "what_if": ((name, 2.0),),
        "limits": (PartLimit(name, True),),
        "scenarios": (Scenario("A", f"Law -1; {name} +1.5"),),
    }
    blocks = {"preparation": (Indicator(name, "A"),), "blocks": (Block("A"),), "zero_is_real": (name,)}
    settings, question = {
        "audit": ({"parts": (name,)}, plan | {"peers_by": name}),
        "index": (blocks, plan | {"current_prices": (name,), "components_of": "A"}),
        "curve": ({"outcome": (name,)}, {"block": name, "focus": f"{name} 1 / Law / {name}"}),
        "screen": ({"by": (name,)}, {"curve": name, "fair_by": name, "faculty": f"{name}: 1"}),
    }[method]
    return project_of(method, settings, question)


@pytest.mark.parametrize("method", ["audit", "index", "curve", "screen"])
def test_a_set_up_follows_a_step_that_is_added_edited_repeated_and_deleted(method):
    project = naming(method, "A")
    for steps, name in (
        (renames({"A": "X"}), "X"),
        (renames({"A": "Y"}), "Y"),
        (renames({"A": "Y"}, {"Y": "Z: z"}), "Z: z"),
        (renames({"A": "B", "B": "A"}), "B"),
        ((), "A"),
    ):
        project = followed(project, steps)
        assert project == replace(naming(method, name), steps=steps)


def test_a_faculty_that_is_called_as_a_column_stays():
    project = followed(project_of("curve", {"input": "Law"}, {"focus": "Law"}), renames({"Law": "X"}))
    assert (project.settings.input, project.question.focus) == ("X", "Law")
