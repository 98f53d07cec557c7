"""Excel 5 and 95 workbooks that do not say which code page their text is in."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from algorithms.progress import Progress
from messages import Language
from sheets.formats.encodings import code_pages, telling_word
from sheets.formats.workbook import Workbook
from sheets.grid import SheetGrid, gather


class Excel95Workbook(Workbook):
    """calamine reads such text as Latin-1, which keeps every byte."""

    def __init__(self, data: bytes, language: Language | None, progress: Progress) -> None:
        super().__init__(data, "xls", progress)
        self._assumed = code_pages(language)[-1]
        self._stored_names = {name.translate(_letters(self._assumed)): name for name in self.names}
        self.names = tuple(self._stored_names)
        self.hidden = frozenset(name for name, stored in self._stored_names.items() if stored in self.hidden)

    def raw_rows(self, name: str, progress: Progress) -> Iterator[list[object]]:
        return super().raw_rows(self._stored_names[name], progress)

    def decoded_grid(self, name: str, encoding: str | None, progress: Progress) -> SheetGrid:
        western = self.grid(self._stored_names[name], progress.part(0, 0.5))
        letters = _letters(encoding or self._assumed)
        rows = (
            [value.translate(letters) if isinstance(value, str) else value for value in row]
            for row in self.raw_rows(name, progress.part(0.5, 0.5))
        )
        survey = replace(western.survey, far_cells=[])
        cells = gather(rows, western.height, survey, progress.part(0.5, 1))
        if encoding is None and self._assumed == "cp1252":
            survey.telling_word = telling_word(" ".join(cells.texts(cells.words)[:5000]))
        return SheetGrid(name, cells, survey)


@cache
def _letters(encoding: str) -> dict[int, str]:
    return {code: bytes([code]).decode(encoding, "replace") for code in range(128, 256)}
