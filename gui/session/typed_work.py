"""Keeps what was typed for one unit or year while the user looks at another. No Qt here."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from analyses.options import changed, options_of
from gui.session.state import State

if TYPE_CHECKING:
    from tables.steps import Step


class TypedWork:
    def __init__(self) -> None:
        # By a field and the choices that it depends on: the question as it was left, and the steps then.
        self._left: dict[tuple[object, ...], tuple[Any, tuple[Step, ...]]] = {}

    def asked(self, state: State, name: str, value: object) -> Any:
        """The question with one field changed. Those that this resets are as last left for the new choice."""
        from projects.renaming import Renaming

        project, result = state.project, state.result
        old, new = project.question, changed(project.question, name, value)
        # The latest year is the same choice, whether by default or by name.
        in_force = result.report.in_force if result and result.project.question == old else {}
        named = {
            each: in_force[each] for each, _ in options_of(old) if each in in_force and not getattr(old, each)
        }
        for field in dict(options_of(old))[name].resets:
            self._left |= {_key(each, field): (old, project.steps) for each in (old, replace(old, **named))}
            if state.table is not None and (found := self._left.get(_key(new, field))):
                question = Renaming(found[1], project, state.table).followed(found[0])
                new = replace(new, **{field: getattr(question, field)})
        return new


def _key(question: Any, field: str) -> tuple[object, ...]:
    return field, *(getattr(question, name) for name, each in options_of(question) if field in each.resets)
