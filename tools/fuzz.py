"""Feeds spoilt input to the readers, the expressions or the stored project. Only a `Problem` may come out.

python -m tools.fuzz files|expressions|stored [--seconds 600] [--seed 0]

Each kind of failure is printed once, with its seed: `--seed N --seconds 0` runs that case again.
"""

import argparse
import copy
import faulthandler
import itertools
import json
import re
import tempfile
import time
import traceback
import warnings
import zipfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from random import Random
from types import SimpleNamespace
from typing import Any

import numpy as np

from analyses.maps.geojson import read_outlines
from analyses.maps.outlines import outline_layout
from messages import LANGUAGES, Problem
from projects.saving import load_result, project_from_text
from projects.stored.project_sheet import read_tree, tree_rows
from projects.stored.version import PROJECT_SHEET
from sheets.panels import read_panel
from sheets.reading import ReadingChoices, read_table
from sheets.source import Source, open_source
from tables.expressions.parsing import FUNCTION_NAMES
from tables.replay import replay
from tables.steps import Compute, Filter
from tables.table import Table
from tests.sheets import writers
from tools.saved_fixtures import FOLDER

SLOW_SECONDS, STUCK_SECONDS = 3, 120
HEADER = ["Name", "Year", "Score", "Place", "Date", "Gaps"]
ROWS = [
    [
        f"Unit {'ABC'[at % 3]}",
        2020 + at // 3,
        at * 1.5,
        ["5", "201-250", "601+"][at % 3],
        f"2024-0{at + 1}-15",
    ]
    + [at] * (at % 2)
    for at in range(9)
]
NUMBERS = ["0", "-1", "2", "0.5", "2020", "65536", "1048577", "99999999999", "1e308", "1e-320", "9" * 400]
TEXTS = [*NUMBERS, "", " ", "Итого", "Total", "n/a", "1,234", "1.234,5", "²", "٣", "5%", "31.02.2020", "<5"]
TEXTS += ["2019/20", "0000-00-00", "(1)", "*", "Россия", "İ", "1-", "1;2", "NaN", "inf", "\u200b", "2020 г."]
MARKUP = [*'",;\t\r\n\0<>&=', "\r\n", '""', '="', "<td>", "<tr>", "<table>", "</table>", "<![", "<h1>", "&#"]
VALUES = [None, True, "", "x", [], {}, [[]], [None], 0, -1, 1, 0.5, 10**9, 10**30, 1e308, "nan", ["a", "a"]]


def spoilt_bytes(data: bytes, random: Random) -> bytes:
    for _ in range(random.choice((1, 1, 2, 5))):
        start = random.randrange(len(data) + 1)
        end = start + random.choice((0, 1, 2, 4, 30))
        how = random.randrange(6)
        if how < 2 and (numbers := list(re.finditer(rb"\d+", data))):
            (start, end), new = random.choice(numbers).span(), random.choice(NUMBERS).encode()
        elif how < 4:
            new = random.choice((random.randbytes(end - start), b"\xff" * (end - start), bytes(end - start)))
        else:
            copied = data[random.randrange(len(data) + 1) :][:40] * random.choice((1, 1, 200))
            new = random.choice((copied, b"", random.choice(MARKUP + TEXTS).encode()))
        data = data[:start] + new + data[end:]
    return data


def spoilt_tree(tree: Any, random: Random) -> Any:
    """A copy with one part dropped, repeated or replaced."""
    if not (tree and isinstance(tree, dict | list)) or random.random() < 0.05:
        return random.choice(VALUES)
    tree, how = copy.copy(tree), random.random()
    keys = list(tree) if isinstance(tree, dict) else range(len(tree))
    key = random.choice([key for key in keys if isinstance(tree[key], dict | list) or how < 0.5] or keys)
    if how < 0.05:
        del tree[key]
    else:
        tree[key] = tree[random.choice(keys)] if how < 0.1 else spoilt_tree(tree[key], random)
    return tree


def files(random: Random, path: Path) -> None:
    kind = random.choice(("csv", "csv", "html", "xml", "xlsx", "xls", "xlsb", "ods", "geojson"))
    if kind == "geojson":
        _outlines(random, path)
        return
    rows: list[list[Any]] = copy.deepcopy([HEADER, *ROWS][: random.choice((1, 2, 3, 10, 10, 10))])
    for row in random.choices(rows, k=random.choice((0, 2, 20))):
        row[random.randrange(len(row))] = random.choice(TEXTS)
    if kind == "csv":
        writers.write_csv(path, rows, random.choice(",;\t"), random.choice(("utf-8", "utf-8", "utf-16")))
    elif kind in ("html", "xml"):
        path.write_text(_markup(kind, rows, random), encoding="utf-8")
    else:
        writers.WORKBOOK_WRITERS[kind](path, rows, merges=[(10, 0, 11, 1)], hidden=[2])
    if zipfile.is_zipfile(path) and random.random() < 0.9:
        with zipfile.ZipFile(path) as archive:
            name = random.choice([name for name in archive.namelist() if not name.startswith("doc")])
        writers.rewrite_part(path, name, lambda data: spoilt_bytes(data, random))
    elif random.random() < 0.9:
        # An .xls is mostly padding, and its records start after three sectors.
        data, start = path.read_bytes(), 1536 * (kind == "xls" and random.random() < 0.8)
        path.write_bytes(data[:start] + spoilt_bytes(data[start:], random))
    _say(random.choice((read_table, read_table, read_panel))(open_source(path), ReadingChoices()))


def _markup(kind: str, rows: list[list[Any]], random: Random) -> str:
    if kind == "html":
        start, row, end = "<html><h1>Title</h1><table>", "<tr>{}</tr>", "</table>"
        cells = ["<td>{}</td>"] * 9 + ['<th colspan="2" rowspan="2">{}<sup>1</sup>', '<td x:num="3">{}']
    else:
        start = '<Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet"><Worksheet Name="A"><Table>'
        row = random.choice(("<Row>{}</Row>", '<Row Span="0">{}</Row>', '<Row Hidden="0">{}</Row>'))
        end = '<Row Index="12"><Cell Formula="=1"/></Row></Table></Worksheet></Workbook>'
        spans = [""] * 9 + [' Index="2"', ' MergeAcross="1" MergeDown="1"']
        cells = [f'<Cell{span}><Data Type="Number">{{}}</Data></Cell>' for span in spans]
    texts = ([str(value).replace("<", "&lt;") for value in values] for values in rows)
    return (
        start + "".join(row.format("".join(random.choice(cells).format(t) for t in r)) for r in texts) + end
    )


def _outlines(random: Random, path: Path) -> None:
    names = ["North", "South", "East"]
    shapes = [[[[[at, 0], [at + 1, 0], [at + 1, 50], [at, 1], [at, 0]]]] for at in range(3)]
    features = [
        {"properties": {"name": name}, "geometry": {"type": "MultiPolygon", "coordinates": shape}}
        for name, shape in zip(names, shapes, strict=True)
    ]
    data = json.dumps(spoilt_tree({"features": features}, random)).encode()
    path.write_bytes(spoilt_bytes(data, random) if random.random() < 0.5 else data)
    outline_layout(names, read_outlines(path, names))


def expressions(random: Random, _: Path) -> None:
    text = _expression(random, random.randrange(1, 5))
    if random.random() < 0.2:
        text = spoilt_bytes(text.encode(), random).decode(errors="replace")
    step = Filter(text) if random.random() < 0.3 else Compute(random.choice(("New", "Score")), text)
    _say(replay([_table()], [step]).table)


def _expression(random: Random, depth: int) -> str:
    if not depth or random.random() < 0.2:
        leaves = ([f"[{name}]" for name in HEADER], NUMBERS, [f'"{text}"' for text in TEXTS])
        return random.choice(random.choices(leaves, (3, 1, 1))[0])
    parts = [_expression(random, depth - 1) for _ in range(3)]
    if random.random() < 0.4:
        sign = random.choice([*"+-*/^&&=<>", "<>", ">=", "%*-"])
        return f"({parts[0]}{sign}{parts[1]})"
    name = random.choice([*FUNCTION_NAMES, *FUNCTION_NAMES[:2] * 4])[random.randrange(2)]
    for count in random.sample((1, 2, 3), 3):
        text = f"{name}({'; '.join(parts[:count])})"
        with suppress(Problem):
            Filter(text).columns()
            break
    return text


@cache
def _table() -> Table:
    return writers.from_rows([HEADER, *ROWS])


def stored(random: Random, _: Path) -> None:
    """A changed cell must leave a report or a refusal. A tree with a forged checksum is only opened."""
    sheets = dict(_sheets(random.choice(sorted(FOLDER.glob("v*/*.xlsx")))))
    tree, how = read_tree(sheets[PROJECT_SHEET]), random.random()
    if how < 0.15:
        text = json.dumps(spoilt_tree(json.loads(_recovery()), random))
        project_from_text(
            spoilt_bytes(text.encode(), random).decode(errors="replace") if how < 0.03 else text
        )
        return
    if how < 0.3:
        name = random.choice(list(sheets))
        rows = sheets[name] = [list(row) for row in sheets[name]]
        if row := random.choice(rows[: random.choice((1, 10, len(rows)))] or [[]]):
            row[random.randrange(len(row))] = random.choice([None, True, 0.0, -1.0, 1e308, *TEXTS])
    else:
        version = tree.pop("version")
        spoilt = spoilt_tree(tree, random)
        sheets[PROJECT_SHEET] = tree_rows(spoilt if isinstance(spoilt, dict) else tree)
        sheets[PROJECT_SHEET][0][1] = version
    book: Any = SimpleNamespace(raw_rows=lambda name, _: iter(sheets[name]), hidden=frozenset())
    # A forged number may overflow, which harms nothing else.
    with np.errstate(over="warn" if how < 0.3 else "ignore"):
        result = load_result(Source("saved.xlsx", None, tuple(sheets), book, book))
    if how < 0.3:
        result.reports()


@cache
def _sheets(path: Path) -> dict[str, list[list[object]]]:
    source = open_source(path)
    return {name: list(source.raw_rows(name)) for name in source.sheet_names}


def _recovery() -> str:
    return (FOLDER / "v1" / "audit-recovery.txt").read_text(encoding="utf-8")


def _say(table: Table) -> None:
    for notice in table.notices:
        LANGUAGES["ru"](notice.text)


GROUPS: dict[str, Callable[[Random, Path], None]] = {f.__name__: f for f in (files, expressions, stored)}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("group", choices=GROUPS)
    parser.add_argument("--seconds", type=float, default=600, help="of processor time")
    parser.add_argument("--seed", type=int, default=0, help="of the first case")
    options = parser.parse_args()
    warnings.simplefilter("error", RuntimeWarning)
    failures, refused = set(), 0
    with tempfile.TemporaryDirectory() as folder:
        for count, seed in enumerate(itertools.count(options.seed), 1):
            start = time.process_time()
            faulthandler.dump_traceback_later(STUCK_SECONDS, exit=True)
            try:
                GROUPS[options.group](Random(seed), Path(folder, "input"))
            except Problem as problem:
                refused += bool(LANGUAGES["ru"](problem.text))
            except Exception as error:
                place = type(error), *traceback.extract_tb(error.__traceback__)[-1][:2]
                if place not in failures:
                    failures.add(place)
                    print(f"Seed {seed}: {traceback.format_exc(-4)[-2000:]}", flush=True)
            if (spent := time.process_time()) - start > SLOW_SECONDS:
                print(f"Seed {seed} took {spent - start:.0f} s.", flush=True)
            if spent > options.seconds:
                print(f"{count:,} cases in {spent:.0f} s: {refused:,} refused, {len(failures)} failures.")
                break
    return int(bool(failures))


if __name__ == "__main__":
    raise SystemExit(main())
