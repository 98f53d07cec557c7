"""The tables of a web page, which many sites give out under the name .xls."""

from html.parser import HTMLParser

from algorithms.progress import Progress
from messages import Problem, msg
from sheets import limits
from sheets.cells.numbering import chunks
from sheets.formats.encodings import Decoded
from sheets.formats.workbook import damage_reported
from sheets.grid import Merge, SheetGrid, Survey, gather

_PIECE = 1 << 16
_TITLES = frozenset(("caption", "h1", "h2", "h3", "h4", "h5", "h6"))
_UNSEEN = frozenset(("script", "style", "sup"))
_BREAKS = frozenset(("br", "p", "div", "li"))
# The largest spans that browsers obey.
_MOST_SPANNED = {"colspan": 1000, "rowspan": 65534}


def read_html(page: Decoded, progress: Progress) -> SheetGrid:
    """One sheet, as in Excel: the page's headings and tables one under another, an empty row after each."""
    tables = _Tables()
    # Browsers take any "<![…>" for a comment, where Python's parser fails on those that it does not know.
    markup = page.text.replace("<![", "<! [")
    with damage_reported():
        for part in chunks(len(markup), progress.part(0, 0.8), _PIECE):
            tables.feed(markup[part])
        tables.close()
    tables.end_cell()
    if not tables.has_cells:
        text = msg("The file is a web page with no table in it, whatever its name says. Download it again.")
        raise Problem("not_a_table", text)
    survey = Survey(tables.merges, telling_word=page.telling_word)
    return SheetGrid("", gather(tables.rows, len(tables.rows), survey, progress.part(0.8, 1)), survey)


class _Tables(HTMLParser):
    """End tags are optional in HTML, so a cell also ends where the next cell, row or table starts."""

    def __init__(self) -> None:
        super().__init__()
        self.rows: list[list[object]] = []
        self.merges: list[Merge] = []
        self.has_cells = False
        self._count = 0
        self._in_row = False
        self._unseen = ""
        # The open cell: its text so far, its place, and the unrounded number that Excel stores beside it.
        self._parts: list[str] | None = None
        self._column = 0
        self._number: str | None = None
        # For each column, the last cell that reaches down into later rows.
        self._spanning: dict[int, int] = {}

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in ("td", "th"):
            self._start_cell(dict(attrs))
        elif tag in ("tr", "table"):
            self.handle_endtag(tag)
            if tag == "tr":
                self._start_row()
        elif tag in _TITLES and self._parts is None:
            self.rows.append([None])
            self._parts, self._column, self._number = [], 0, None
        elif tag in _BREAKS:
            self.handle_data(" ")
        # A superscript after a number is a footnote mark, and would be read as one more digit.
        elif tag in _UNSEEN and (tag != "sup" or "".join(self._parts or ())[-1:].isdigit()):
            self._unseen = tag

    def handle_endtag(self, tag: str) -> None:
        if tag == self._unseen:
            self._unseen = ""
        elif tag in ("td", "th", "tr", "table") or (tag in _TITLES and not self._in_row):
            self.end_cell()
            self._in_row &= tag in ("td", "th")
            if tag == "table":
                self._end_table()

    def handle_data(self, data: str) -> None:
        if self._parts is not None and not self._unseen:
            self._parts.append(data)

    def end_cell(self) -> None:
        if self._parts is not None:
            self.rows[-1][self._column] = self._number or " ".join("".join(self._parts).split()) or None
        self._parts, self._unseen = None, ""

    def _start_row(self) -> None:
        self.rows.append([])
        self._in_row = True

    def _start_cell(self, attributes: dict[str, str | None]) -> None:
        self.end_cell()
        if not self._in_row:
            self._start_row()
        row, at = self.rows[-1], len(self.rows) - 1
        column = len(row)
        while column in self._spanning and self.merges[self._spanning[column]].bottom >= at:
            column += 1
        across, down = (_span(attributes, name) for name in ("colspan", "rowspan"))
        self._count += column + across - len(row)
        limits.check_cells(self._count)
        row += [None] * (column + across - len(row))
        if across * down > 1:
            self._spanning |= dict.fromkeys(range(column, column + across), len(self.merges))
            self.merges.append(Merge(at, column, at + down - 1, column + across - 1))
        self._parts, self._column, self._number = [], column, attributes.get("x:num")
        self.has_cells = True

    def _end_table(self) -> None:
        for index in set(self._spanning.values()):
            merge = self.merges[index]
            self.merges[index] = merge._replace(bottom=min(merge.bottom, len(self.rows) - 1))
        self._spanning.clear()
        if self.rows and any(self.rows[-1]):
            self.rows.append([])


def _span(attributes: dict[str, str | None], name: str) -> int:
    text = (attributes.get(name) or "").strip()[:9]
    return min(max(int(text), 1), _MOST_SPANNED[name]) if text.isdecimal() else 1
