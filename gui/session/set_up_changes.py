"""Lets a set-up take in the columns of an added file."""

from dataclasses import replace
from typing import Any

from analyses.options import ManyColumns, options_of
from messages import Problem
from projects.project import Project
from tables.table import Table


def with_new_columns(project: Project, earlier: Table, table: Table) -> Any:
    """The settings, where a list of columns that the user left as it was guessed takes in the new ones."""
    analysis, settings = project.analysis, project.settings
    try:
        before, now = (analysis.guess(each, analysis.settings()) for each in (earlier, table))
    except Problem:
        return settings
    for field, option in options_of(settings):
        chosen = getattr(settings, field)
        if isinstance(option.kind, ManyColumns) and chosen and chosen == getattr(before, field):
            new = (name for name in getattr(now, field) or () if earlier.find(name) is None)
            settings = replace(settings, **{field: (*chosen, *new)})
    return settings
