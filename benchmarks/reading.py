"""From a file on disk to a typed table, beside pandas."""

import csv
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import xlsxwriter

from benchmarks.harness import Row, real_file, seconds
from sheets.panels import read_panel
from sheets.reading import ReadingChoices, read_table
from sheets.source import open_source


def run() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for rows, numbers, texts in ((100_000, 18, 2), (10_000, 18, 2), (500, 998, 2), (20_000, 2, 18)):
            path = _workbook(folder / "table.xlsx", _cells(rows, numbers, texts))
            work = f"Workbook, {rows:,} × {numbers + texts:,} ({texts} text columns)"
            target = "5× faster" if rows == 100_000 else ""
            ours = seconds(partial(_read, path), repeats=3)
            theirs = seconds(partial(pd.read_excel, path, engine="openpyxl"), repeats=1, warm_up=False)
            yield Row(work, ours, peer="pandas with openpyxl", theirs=theirs, target=target)
            if rows == 100_000:
                theirs = seconds(partial(pd.read_excel, path, engine="calamine"), repeats=3, warm_up=False)
                yield Row(work, ours, peer="pandas with calamine", theirs=theirs)
        yield from _text_files(folder / "table.csv")

    for work, file_name, read in (
        ("QS by subject, 60 sheets stacked", "rankings/qs_subjects_2024_original.xlsx", read_table),
        ("Rosstat's health workbook, 29 sheets as a panel", "messy/rosstat_regions_health.xlsx", read_panel),
    ):
        path = real_file(file_name)
        ours = seconds(lambda path=path, read=read: read(open_source(path), ReadingChoices(all_sheets=True)))
        theirs = seconds(partial(pd.read_excel, path, sheet_name=None, engine="openpyxl"), repeats=3)
        yield Row(work, ours, peer="pandas with openpyxl, cells only", theirs=theirs)


def _text_files(path: Path) -> Iterator[Row]:
    header, *rows = _cells(100_000, 18, 2)
    random = np.random.default_rng(1)
    syllables = random.choice(["ва", "но", "ми", "ро", "ко", "ле", "са", "ту", "пе", "да"], (len(rows), 7))
    names = ("{}{}{}в {}{} {}{}вич".format(*each).title() for each in syllables.tolist())
    russian = (
        [name, row[1], *(str(score).replace(".", ",") for score in row[2:])]
        for name, row in zip(names, rows, strict=True)
    )
    unrounded = ([*row[:2], *random.normal(50, 10, 18).tolist()] for row in rows)
    for work, lines, dialect, options in (
        ("", [header, *rows], {}, {}),
        (", texts in quotes", [header, *rows], {"quoting": csv.QUOTE_NONNUMERIC}, {}),
        (
            ", Russian names, decimal commas",
            [header, *russian],
            {"delimiter": ";"},
            {"sep": ";", "decimal": ","},
        ),
        (", 17 digits", [header, *unrounded], {}, {}),
        (", 18 text columns", _cells(100_000, 2, 18), {}, {}),
    ):
        with path.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file, **dialect).writerows(lines)
        ours = seconds(partial(_read, path), repeats=3)
        theirs = seconds(partial(pd.read_csv, path, **options), repeats=3)
        yield Row(f"CSV, 100,000 × 20{work}", ours, peer="pandas", theirs=theirs, target="at least 0.33")


def _read(path: Path) -> None:
    read_table(open_source(path), ReadingChoices())


def _cells(rows: int, numbers: int, texts: int) -> list[list[object]]:
    """A name for each row, further text columns of nine labels, and scores with two decimals."""
    random = np.random.default_rng(0)
    scores = random.normal(50, 10, (rows, numbers)).round(2).tolist()
    groups = random.integers(0, 9, (rows, texts - 1)).tolist()
    header = ["Name", *(f"Answer {at}" for at in range(1, texts)), *(f"Score {at}" for at in range(numbers))]
    body = (
        [f"Student {row:06}", *(f"Group {'ABCDEFGHI'[code]}" for code in groups[row]), *scores[row]]
        for row in range(rows)
    )
    return [list(header), *body]


def _workbook(path: Path, cells: list[list[object]]) -> Path:
    # Not `constant_memory`, which would store texts in a way that Excel itself never does.
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        for at, row in enumerate(cells):
            sheet.write_row(at, 0, row)
    return path
