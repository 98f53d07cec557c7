"""Reads a panel in any usual layout as a long table: a row for each unit and period."""

from dataclasses import replace

from algorithms.progress import SILENT, Progress
from sheets.reading import ReadingChoices, read_table
from sheets.source import Source
from sheets.table import Table


def read_panel(source: Source, choices: ReadingChoices, progress: Progress = SILENT) -> Table:
    table = read_table(source, choices, progress)
    first = {column.kind: column.name for column in reversed(table.columns)}
    return replace(table, unit_column=first.get("text"), period_column=first.get("period"))
