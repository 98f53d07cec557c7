"""Workbooks of any size for the pipeline benchmark. Each function also gives the flags that it needs."""

from pathlib import Path

import numpy as np

from algorithms.places import competition_places
from messages import LANGUAGES
from reports.workbook.cells import Repeated
from reports.workbook.listing import Listed
from reports.workbook.plain import save_plain

_ANSWERS = ("Never", "Rarely", "Sometimes", "Often", "Always")
_PERIODS = 10


def league(path: Path, rows: int, columns: int, long_texts: bool = False) -> list[str]:
    random = np.random.default_rng(0)
    parts = random.uniform(20, 100, (rows, columns - 3)).round(1)
    scores = (parts @ random.dirichlet(np.full(columns - 3, 8.0)) + 2 * (random.random(rows) < 0.02)).round(1)
    order = np.argsort(-scores)
    cells = {"Name": _names("University", rows, long_texts), "Rank": competition_places(scores[order])}
    cells |= {"Overall": scores[order]} | {f"Part {j + 1}": part for j, part in enumerate(parts[order].T)}
    _save(path, cells)
    return []


def grades(path: Path, rows: int, columns: int, long_texts: bool = False) -> list[str]:
    random = np.random.default_rng(0)
    ability, faculty = random.normal(65, 12, rows), random.integers(0, 8, rows)
    cells = {
        "Student": _names("Student", rows, long_texts),
        "Faculty": Repeated(faculty, _names("Faculty", 8, long_texts)),
        "Entrance": (ability + random.normal(0, 4, rows)).round(),
        "Result": (0.8 * ability + faculty + random.normal(0, 8, rows)).round(1),
    }
    _save(path, cells | {f"Other {j}": random.random(rows).round(3) for j in range(columns - 4)})
    return ["--input", "Entrance", "--outcome", "Result", "--factors", "Faculty"]


def survey(path: Path, rows: int, columns: int, long_texts: bool = False) -> list[str]:
    random = np.random.default_rng(0)
    traits = random.normal(size=(rows, 4))
    noisy = traits[:, np.arange(columns - 2) % 4] + random.normal(size=(rows, columns - 2))
    answers = np.clip(noisy + 2, 0, 4).round()
    questions = [f"Question {j + 1}" for j in range(columns - 2)]
    cells = {
        name: Repeated(values.astype(np.int64), _ANSWERS) if long_texts else values
        for name, values in zip(questions, answers.T, strict=True)
    }
    outcome = (50 + 5 * traits.sum(axis=1) + random.normal(0, 5, rows)).round(1)
    _save(path, {"Name": _names("Student", rows, long_texts), **cells, "Health": outcome})
    groups = [word for j in range(4) for word in ("--group", f"Group {j + 1}", *questions[j::4])]
    return ["--outcomes", "Health", *groups, "--lower-is-better"]


def panel(path: Path, rows: int, columns: int, long_texts: bool = False) -> list[str]:
    random = np.random.default_rng(0)
    unit, period = np.divmod(np.arange(rows), _PERIODS)
    level = random.normal(size=(rows // _PERIODS, 1)) + random.normal(size=(rows // _PERIODS, columns - 2))
    values = (50 + 8 * level[unit] + random.normal(0, 2, (rows, columns - 2))).round(2)
    cells = {
        "Region": Repeated(unit, _names("Region", rows // _PERIODS, long_texts)),
        "Year": 2011.0 + period,
    }
    _save(path, cells | {f"Indicator {j + 1}": column for j, column in enumerate(values.T)})
    return ["--lower-is-better"]


def _names(kind: str, count: int, long_texts: bool) -> list[str]:
    ending = " имени первых исследователей Примерной области, филиал в городе Образцове" * 2 * long_texts
    return [f"{kind} {number + 1:06}{ending}" for number in range(count)]


def _save(path: Path, cells: dict) -> None:
    save_plain("Table", [Listed(name, column) for name, column in cells.items()], path, LANGUAGES["en"])
