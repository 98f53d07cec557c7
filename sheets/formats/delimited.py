"""CSV, TSV and pasted cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice

import numpy as np

from algorithms.progress import Progress
from messages import Problem, msg
from sheets import limits
from sheets.cells.arrays import Cells
from sheets.cells.numbering import chunks
from sheets.cells.text_store import TextStore
from sheets.formats.encodings import Decoded
from sheets.formats.even_rows import even_rows
from sheets.grid import Block, Dialect, SheetGrid, Survey, blocks_of, gather_blocks

# In order of preference: a comma is the likeliest to be part of a cell.
_CANDIDATES = "\t;|,"
_SAMPLE_CHARACTERS, _SAMPLE_ROWS = 200_000, 100
_DECLARED = re.compile(r'"?sep=(.)"?[\t;,]*(?=[\r\n])', re.IGNORECASE)
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_PIECE = 1 << 17


def read_text_file(file: Decoded, separator: str | None, progress: Progress) -> SheetGrid:
    grid = read_delimited(file.text, separator, progress, file.encoding)
    grid.survey.telling_word = file.telling_word
    return grid


def read_delimited(
    text: str, separator: str | None, progress: Progress, encoding: str | None = None
) -> SheetGrid:
    text = text.removeprefix("\ufeff").removesuffix("\x1a")
    if declared := _DECLARED.match(text):
        # The line stays, empty, so that rows keep the numbers of their lines.
        text = text[declared.end() :]
    separator = separator or (declared[1] if declared else _guess_separator(text[:_SAMPLE_CHARACTERS]))
    if len(separator) != 1 or separator in '"\r\n':
        raise Problem("bad_separator", msg("“{separator}” cannot separate cells.", separator=separator))
    _check_text(text, separator, progress.part(0, 0.05))
    # For the progress bar only.
    height = (len(text) // _PIECE + 1) * max(text.count(end, 0, _PIECE) for end in "\r\n")
    widths: list[int] = []
    survey = Survey()
    cells = gather_blocks(_blocks(text, separator, widths), height, survey, progress.part(0.05, 1))
    ends_mid_line = not text.endswith(("\n", "\r"))
    dialect = Dialect(separator, encoding, np.array(widths, np.int64), ends_mid_line)
    return SheetGrid("", cells, survey, dialect)


def _check_text(text: str, separator: str, progress: Progress) -> None:
    lines = returns = fields = 0
    for part in chunks(len(text), progress, 32 * _PIECE):
        if (zero := text.find("\0", part.start, part.stop)) >= 0:
            message = msg(
                "Line {line} holds characters that are not text, so the file is damaged or is no table. "
                "If Excel opens it, save it as a workbook (.xlsx).",
                line=text.count("\n", 0, zero) + 1,
            )
            raise Problem("not_a_table", message)
        # A shorter text cannot hold too many cells. Every other part between quotes is inside a cell.
        if len(text) > limits.MOST_CELLS:
            piece = text[part]
            lines, returns = lines + piece.count("\n"), returns + ("\n" not in piece and piece.count("\r"))
            fields += "".join(piece.split('"')[::2]).count(separator)
            limits.check_cells(fields + max(lines, returns))


def _pieces(text: str) -> Iterator[str]:
    """Runs of whole lines."""
    start = 0
    while start < len(text):
        end = text.find("\n", start + _PIECE) + 1 or text.find("\r", start + _PIECE) + 1 or len(text)
        yield text[start:end]
        start = end


def _blocks(text: str, separator: str, widths: list[int]) -> Iterator[Block]:
    store = TextStore()
    pieces, lines = _pieces(text), _Lines()
    for piece in pieces:
        first, usual = len(widths), separator in _CANDIDATES and len(piece) <= 2 * _PIECE
        if usual and (cells := even_rows(piece, separator, store)) is not None:
            widths += [cells.forms.shape[1]] * len(cells)
            lines.count += len(cells)
            yield np.arange(first, len(widths)), cells
        else:
            yield from blocks_of(_records(chain([piece], pieces), lines, separator, widths), first, store)


class _Lines:
    """Counts the lines of the pieces that have been started."""

    count = 0

    def of(self, piece: str) -> list[str]:
        lines = _LINE.findall(piece)
        self.count += len(lines)
        return lines


def _records(pieces: Iterator[str], lines: _Lines, separator: str, widths: list[int]) -> Iterator[list[str]]:
    """Those of the first piece, and of the next for as long as a quoted cell runs on into it."""
    source = chain.from_iterable(map(lines.of, pieces))
    reader = csv.reader(source, delimiter=separator, skipinitialspace=separator != " ")
    line = earlier = lines.count
    try:
        for record in reader:
            if earlier + reader.line_num > line + 1 and _swallows_rows(record, separator, widths):
                raise _open_quote(line + 1)
            line = earlier + reader.line_num
            if record and '"' in record[0] and not any(record[1:]):
                record = _unquoted(record, separator, widths)
            widths.append(len(record))
            yield record
            if line == lines.count:
                return
    except csv.Error as error:
        if earlier + reader.line_num > line + 1:
            raise _open_quote(line + 1) from error
        message = msg("Line {line} is too long to be a row of a table.", line=line + 1)
        raise Problem("line_too_long", message) from error


def _unquoted(record: list[str], separator: str, widths: list[int]) -> list[str]:
    """Excel, having opened a file as one column, saves each line that has quotes as one quoted cell."""
    if not record[0].startswith('"') and f'{separator}"' not in record[0]:
        return record
    try:
        cells = next(csv.reader([record[0]], delimiter=separator, strict=True))
    except csv.Error:
        return record
    return cells if len(cells) > 1 and len(cells) == max(widths[-3:], default=len(cells)) else record


def _swallows_rows(record: list[str], separator: str, widths: list[int]) -> bool:
    """Whether a cell that runs over several lines holds what looks like rows of the table."""
    usual = max(widths[-1] - 1, 1) if widths else 1
    for cell in record:
        first, *rest = (line.count(separator) >= usual for line in cell.splitlines() or [""])
        whole_rows = sum(rest)
        if whole_rows and (len(record) <= usual or cell.endswith("\n") or (first and usual > 1)):
            return bool(widths) or whole_rows > 2
    return False


def _open_quote(line: int) -> Problem:
    text = msg(
        "A quotation mark in line {line} is never closed, so the lines after it run into one cell. "
        "Close it or remove it.",
        line=line,
    )
    return Problem("open_quote", text)


def _guess_separator(sample: str) -> str:
    """The one that gives most rows one length and frees most numbers. A space is never guessed."""
    lines = _LINE.findall(sample)[:_SAMPLE_ROWS]
    present = [candidate for candidate in _CANDIDATES if candidate in sample]
    if present == [","] and "," not in lines[0]:
        with_commas = Cells.of([line for line in lines if "," in line])
        # One column of decimal commas, under a header that has none.
        if with_commas.valued.all() and len(with_commas) >= len(lines) / 2:
            return ";"
    rows = {candidate: _split(lines, candidate) for candidate in present}
    for candidate in present:
        if "," in rows and candidate != "," and _holds_the_commas(rows[candidate], rows[","], candidate):
            del rows[","]
    return max(rows, key=lambda candidate: _merit(rows[candidate]), default=",")


def _split(lines: list[str], separator: str) -> list[list[str]]:
    """The rows that the separator divides."""
    try:
        return [row for row in csv.reader(lines, delimiter=separator, skipinitialspace=True) if len(row) > 1]
    except csv.Error:
        return []


def _usual_rows(rows: list[list[str]]) -> list[list[str]]:
    widths = Counter(map(len, rows)).most_common(1)
    return [row for row in rows if len(row) == widths[0][0]]


def _holds_the_commas(rows: list[list[str]], at_commas: list[list[str]], separator: str) -> bool:
    """Whether a separator divides the rows as evenly as commas do, which then lie inside its cells."""
    usual = _usual_rows(at_commas)
    return bool(usual) and len(_usual_rows(rows)) >= len(usual) and separator in "".join(usual[0])


def _merit(rows: list[list[str]]) -> int:
    cells = Cells.of([cell for row in rows for cell in islice(row, 200)])
    return len(_usual_rows(rows)) + int(cells.valued.sum())
