"""Brings a tree of an earlier saved format up to today's."""

import dataclasses
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from analyses.analysis import Analysis
from analyses.catalog import METHODS
from analyses.format_changes import Added, Change, Converted, Record, Removed, Renamed, RenamedClass, Upgrades
from analyses.people.privacy import Training
from projects.stored.codec import KIND, Fetcher, Tree, UnknownField, with_values
from projects.stored.version import FORMAT_VERSION
from reports.document import Document

# Of the classes that all methods share. Each method declares its own in `upgrades.py`.
UPGRADES: Upgrades = {
    1: (
        Added(
            "Result",
            "training",
            lambda result: Training((), False) if result["applied"] and result["table"] else None,
        ),
        Added("Project", "sources", lambda old: [{"path": old["source_path"], "reading": old["reading"]}]),
        Removed("Project", "source_path"),
        Removed("Project", "reading"),
        Added("Project", "steps", ()),
        Added("Project", "document", Document()),
        Added("Project", "settled", ()),
        Added("Notice", "for_readers", None),
        Added("Table", "listed", ()),
        Added("Column", "missing_words", None),
    ),
}


def upgraded(tree: Tree, parts: Iterable[str], fetcher: Fetcher | None = None) -> Tree:
    """These top-level parts of a stored tree, in today's format."""
    chosen = {name: tree[name] for name in parts}
    if tree["version"] == FORMAT_VERSION:
        return chosen
    if tree["version"] < 1:
        raise UnknownField("No such version")
    chosen = with_values(chosen, fetcher)
    if "model" in chosen:
        chosen[KIND] = "Result"

    for change in changes_since(int(tree["version"]), stored_analysis(tree["project"])):
        for record in list(_records(chosen)):
            if record.get(KIND) == change.owner:
                _apply(change, record)
    return chosen


def changes_since(version: int, analysis: Analysis[Any, Any, Any]) -> Iterator[Change]:
    for earlier in range(version, FORMAT_VERSION):
        # The shared classes first, so that a method can fill their new fields.
        yield from UPGRADES.get(earlier, ())
        yield from analysis.upgrades.get(earlier, ())


def stored_analysis(project: Tree) -> Analysis[Any, Any, Any]:
    if project["method"] not in METHODS:
        raise UnknownField("No such method")
    return METHODS[project["method"]].load()


def _records(tree: Tree) -> Iterator[Record]:
    """Inner records first."""
    parts = tree.values() if isinstance(tree, dict) else tree
    for part in parts:
        if isinstance(part, dict | list):
            yield from _records(part)
    if isinstance(tree, dict):
        yield tree


def _apply(change: Change, record: Record) -> None:
    match change:
        case RenamedClass(to=name):
            record[KIND] = name
        case Renamed(field=field, to=name):
            record[name] = record.pop(field)
        case Removed(field=field):
            del record[field]
        case Converted(value=None):
            pass
        case Added(field=field, value=value) | Converted(field=field, value=value):
            record[field] = _as_tree(value(record) if callable(value) else value)


def _as_tree(value: Any) -> Tree:
    if dataclasses.is_dataclass(value):
        names = (field.name for field in dataclasses.fields(value) if field.init)
        value = {KIND: type(value).__name__, **{name: getattr(value, name) for name in names}}
    if isinstance(value, dict):
        return {name: _as_tree(part) for name, part in value.items()}
    if isinstance(value, tuple | list):
        return [_as_tree(item) for item in value]
    return value.item() if isinstance(value, np.generic) else value
