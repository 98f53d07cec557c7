"""A file, pasted text or rows in memory, ready to be read."""

import csv
import io
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from algorithms.progress import SILENT, Progress


@dataclass(frozen=True, eq=False)
class Source:
    name: str
    path: Path | None
    cells: dict[str, list[list[object]]]

    @property
    def sheet_names(self) -> tuple[str, ...]:
        return tuple(self.cells)


def open_source(path: str | Path, progress: Progress = SILENT) -> Source:
    from charset_normalizer import from_bytes
    from python_calamine import CalamineWorkbook

    path = Path(path)
    data = path.read_bytes()
    if not data.startswith((b"PK", b"\xd0\xcf")):
        return Source(path.name, path, pasted_source(str(from_bytes(data).best())).cells)
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets = {name: book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names}
    return Source(path.name, path, {n: [list(r) for r in s.to_python(False)] for n, s in sheets.items()})


def pasted_source(text: str) -> Source:
    separator = max(",;\t", key=text.partition("\n")[0].count)
    return rows_source("Clipboard", list(csv.reader(io.StringIO(text), delimiter=separator)))


def rows_source(name: str, rows: Sequence[Sequence[object]]) -> Source:
    return Source(name, None, {"": [list(row) for row in rows]})
