"""Writes a method's fictional example: as one table, or as raw exports."""

from pathlib import Path
from typing import Any

import numpy as np

from analyses.analysis import Example, ExampleFiles
from messages import LANGUAGES, Problem, msg
from reports.files import write_bytes
from reports.workbook.book import Book
from reports.workbook.cells import Cells
from reports.workbook.listing import Listed
from reports.workbook.plain import save_plain


def save_example(example: Example[Any, Any], path: str | Path) -> None:
    header, *rows = example.rows
    columns = [Listed(str(name), _cells([row[i] for row in rows])) for i, name in enumerate(header)]
    # Everything in an example is already in its language.
    save_plain(example.name, columns, path, LANGUAGES["en"], form="example")


def save_example_files(example: ExampleFiles[Any, Any], folder: Path, *, replace: bool = False) -> None:
    """Makes the folder if need be. Nothing is written if a file that the user may have changed is there."""
    for name in () if replace else (*example.workbooks, *example.texts):
        if (folder / name).exists():
            text = msg(
                "“{folder}” already has “{name}”. Choose another folder.", folder=str(folder), name=name
            )
            raise Problem("example_exists", text)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        text = msg(
            "The folder “{folder}” cannot be made ({reason}).",
            folder=str(folder),
            reason=error.strerror or "",
        )
        raise Problem("folder_not_made", text) from error
    for name, sheets in example.workbooks.items():
        book = Book(LANGUAGES["en"])
        for title, rows in sheets.items():
            sheet = book.add_sheet(title)
            for number, row in enumerate(rows):
                for position, cell in enumerate(row):
                    if cell is not None:
                        (sheet.write_string if isinstance(cell, str) else sheet.write_number)(
                            number, position, cell
                        )
            # A title or a footnote runs on into the empty cells beside it.
            for position, cells in enumerate(zip(*(row for row in rows if len(row) > 1), strict=True)):
                sheet.set_column(position, position, 2 + max(len(str(cell)) for cell in cells))
        book.save(folder / name, form="example")
    for name, content in example.texts.items():
        write_bytes(folder / name, content.encode())


def _cells(cells: list[str | float | None]) -> Cells:
    return cells if any(isinstance(cell, str) for cell in cells) else np.array(cells, dtype=np.float64)
