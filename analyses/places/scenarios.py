"""Saved scenarios: sets of changes to a unit's parts, shown side by side."""

from collections.abc import Iterator, Sequence
from itertools import count

import numpy as np

from algorithms.arrays import Floats
from analyses.places.options import CHANGE, Scenario
from analyses.places.plan import Position
from messages import Notice, msg
from reports.report import Answer
from tables.name_keys import name_key
from tables.typed_numbers import typed_number


def scenario_values(position: Position, saved: Sequence[Scenario]) -> tuple[dict[str, Floats], list[Notice]]:
    """The parts (parts,) under each scenario, none past its better end, and a notice for each unread one."""
    scenarios, notices = {}, []
    signs = np.where(position.best < position.values, -1, 1)
    for number, scenario in enumerate(saved, 1):
        name = scenario.name or str(number)
        if (changes := _changes(position.parts, scenario.changes)) is not None:
            values = position.values + changes
            scenarios[name] = np.where(signs * (values - position.best) > 0, position.best, values)
            continue
        text = msg(
            "Scenario “{name}” was left out. Write each change as a name and a signed number: {part} +1.5",
            name=name,
            part=position.parts[0],
        )
        readers = msg("Scenario “{name}” does not fit this table and was left out.", name=name)
        notices.append(Notice("bad_scenario", text, "warning", readers))
    return scenarios, notices


def _changes(parts: Sequence[str], text: str) -> Floats | None:
    keys, changes, read = [name_key(part) for part in parts], np.zeros(len(parts)), 0
    while found := CHANGE.match(text, read):
        size, read = typed_number(found[3]), found.end()
        if size is None or name_key(found[1]) not in keys:
            return None
        changes[keys.index(name_key(found[1]))] += size if found[2] == "+" else -size
    return None if text[read:].strip() else changes


def saving_action(position: Position, values: Floats, saved: Sequence[Scenario]) -> Iterator[Answer]:
    """Adds `values` to the question's `scenarios` under the next free number, if they are new."""
    changes = np.round(np.nan_to_num(values - position.values), 10)
    known = (position.values, *scenario_values(position, saved)[0].values())
    if not any(np.allclose(values, each, rtol=0, atol=1e-9, equal_nan=True) for each in known):
        taken = {scenario.name for scenario in saved}
        name = next(str(number) for number in count(1) if str(number) not in taken)
        text = "; ".join(
            f"{part} {np.format_float_positional(change, trim='-', sign=True)}"
            for part, change in zip(position.parts, changes, strict=True)
            if change
        )
        yield Answer(msg("Save as a scenario"), {"scenarios": (*saved, Scenario(name, text))})
