"""Lets settings, questions and typed-over cells follow the columns that the steps rename."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, TypeVar

from analyses.options import Grid, Kind, ManyColumns, OneColumn, Pick, Sliders, Words, options_of
from projects.project import Project
from tables.name_keys import name_key
from tables.steps import Rename, Step
from tables.table import Table

T = TypeVar("T")


def only_names_differ(before: Sequence[Step], after: Sequence[Step]) -> bool:
    """Whether both lists of steps give the same rows."""
    first, second = ([step for step in steps if not isinstance(step, Rename)] for steps in (before, after))
    return first == second


def with_renamed_columns(project: Project, before: Sequence[Step], table: Table) -> Project:
    """The project was set up under the steps `before`. Its own steps give `table`."""
    renaming = Renaming(before, project, table)
    edits = (replace(edit, column=renaming.column(edit.column)) for edit in project.edits)
    return replace(
        project,
        settings=renaming.followed(project.settings),
        question=renaming.followed(project.question),
        edits=tuple(edit for edit in edits if table.find(edit.column)),
    )


class Renaming:
    """From the names that the steps `before` gave the columns, to those that they have in `table`."""

    def __init__(self, before: Sequence[Step], project: Project, table: Table) -> None:
        self._table, self._settings = table, project.settings
        old, new = (
            [
                [(name.old, name.new.strip()) for name in step.names]
                for step in steps
                if isinstance(step, Rename)
            ]
            for steps in (before, project.steps)
        )
        undone = [[pair[::-1] for pair in step] for step in reversed(old)]
        moved = {}
        for name in (name for step in (*old, *new) for pair in step for name in pair):
            original = _through(undone, name)
            now = _through(new, original)
            if now != name and _through(old, original) == name and table.find(now):
                moved[name] = now
        # A name stays where only one of several files had it changed, unless another column has taken it.
        self._olds = [name for name in moved if name not in table.names or name in moved.values()]
        self._names = {name_key(name): moved[name] for name in self._olds}

    def column(self, name: str) -> str:
        return self._names.get(name_key(name), name)

    def followed(self, owner: T, *, of_column: bool = False) -> T:
        """Settings, a question or a grid's row, whose first field may say which column it is about."""
        changes = {}
        for index, (field, option) in enumerate(options_of(owner) if self._names else ()):
            if value := getattr(owner, field):
                keyed = of_column and index == 0 and isinstance(option.kind, Words)
                if (new := self._value(OneColumn() if keyed else option.kind, value)) != value:
                    changes[field] = new
        return replace(owner, **changes) if changes else owner  # type: ignore[type-var]

    def _value(self, kind: Kind, value: Any) -> Any:
        match kind:
            case OneColumn() | ManyColumns() | Pick():
                follow = self._picked if isinstance(kind, Pick) and not kind.columns else self.column
                return follow(value) if isinstance(value, str) else tuple(map(follow, value))
            case Sliders():
                return tuple((self.column(name), position) for name, position in value)
            case Words() if kind.renamed:
                return kind.renamed(value, self.column)
            case Grid():
                return tuple(self.followed(row, of_column=kind.of_columns) for row in value)
        return value

    def _picked(self, name: str) -> str:
        """A choice may be a column, or a group named after some: "Year: 2", "Year 2 / Law / Grade"."""
        if self._is_other(name):
            return name
        olds = "|".join(map(re.escape, sorted(self._olds, key=len, reverse=True)))
        return re.sub(
            rf"(?:^|(?<= / ))({olds})(: .*?| [\d.]+)?(?=$| / )",
            lambda found: found[0] if self._is_other(found[0]) else self.column(found[1]) + (found[2] or ""),
            name,
        )

    def _is_other(self, name: str) -> bool:
        return name in self._other_names or (name in self._table.names and name not in self._olds)

    @cached_property
    def _other_names(self) -> set[str]:
        """A faculty or a block may be called as a column is."""
        cells = (name for column in self._table.columns if column.text for name in column.text.names)
        return {*cells, *_own_words(self._settings)}


def _through(steps: list[list[tuple[str, str]]], name: str) -> str:
    for pairs in steps:
        name = next((new for old, new in pairs if name_key(old) == name_key(name)), name)
    return name


def _own_words(settings: Any) -> Iterator[str]:
    for field, option in options_of(settings):
        if isinstance(option.kind, Grid):
            for row in getattr(settings, field) or ():
                fields = list(options_of(row))[option.kind.of_columns :]
                yield from (getattr(row, name) for name, each in fields if isinstance(each.kind, Words))
