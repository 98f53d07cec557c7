"""Writes a method's fictional example."""

from pathlib import Path
from typing import Any

import numpy as np

from analyses.analysis import Example
from messages import LANGUAGES
from reports.workbook.cells import Cells
from reports.workbook.listing import Listed
from reports.workbook.plain import save_plain


def save_example(example: Example[Any, Any], path: str | Path) -> None:
    header, *rows = example.rows
    columns = [Listed(str(name), _cells([row[i] for row in rows])) for i, name in enumerate(header)]
    # Everything in an example is already in its language.
    save_plain(example.name, columns, path, LANGUAGES["en"], form="example")


def _cells(cells: list[str | float | None]) -> Cells:
    return cells if any(isinstance(cell, str) for cell in cells) else np.array(cells, dtype=np.float64)
