"""The audit over several years: how often its ranges and chances held, and how fast a report is redrawn.

`python -m benchmarks.audit_years FILE...` backtests any other ranking.
"""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from algorithms.arrays import Floats
from algorithms.audit.standings import cutoffs_for
from algorithms.movement import rows_of
from algorithms.place_forecast import moves_between, score_at
from analyses.audit.model import Model
from analyses.audit.report.history import history_of
from analyses.audit.report.present import present
from analyses.audit.report.target import target_of
from analyses.audit.report.view import View
from analyses.audit.settings import Question
from benchmarks.harness import Row, real_file, seconds
from projects.dataset import assembled, with_added
from projects.project import new_project
from projects.project import run as run_project
from sheets.source import open_source


def model_of(paths: Sequence[Path]) -> Model:
    project, proposal = assembled(
        *with_added(new_project("audit"), (), [open_source(path) for path in paths])
    )
    return run_project(project, proposal.table).model


def backtest(model: Model) -> Iterator[tuple[str, bool, int, int]]:
    """Each year, whether its method changed, and how many places lay in the range made without it, of all."""
    history = history_of(model)
    for year in range(2, len(model.tables)):
        if (ranges := history_of(replace(model, tables=model.tables[:year])).next_places) is None:
            continue
        before, after = history.editions[year - 1 : year + 1]
        rows = rows_of(before.units, after.units)
        places = np.where(rows >= 0, after.places[rows], np.nan)
        held = (ranges[0] <= places) & (places <= ranges[1])
        both = ~np.isnan(places + before.places)
        yield model.tables[year].group or "", year in history.changed, int(held.sum()), int(both.sum())


def chance_trials(model: Model, every: int = 3) -> Floats:
    """(trials, 6): for the default target in each steady year, by what was known before it.

    The columns are the chance given with no plan; whether the target was reached; whether plans for 50% and
    80% reach it, had the institution missed them by as much as it missed its neighbours' median change; and
    whether those plans reach it when met exactly.
    """
    history, trials = history_of(model), []
    for year in range(2, len(model.tables)):
        if year in history.changed:
            continue
        known, after = replace(model, tables=model.tables[:year]), history.editions[year]
        table, moves = known.tables[-1], moves_between(history.editions[year - 1 : year + 1])
        rows = rows_of(moves.units, history.editions[year - 1].units)
        for move in range(0, len(moves), every):
            row = int(rows[move])
            if np.isnan(moves.score_changes[move]) or moves.places[move] == 1:
                continue
            own = (*[None] * (year - 1), row)
            view = View(known, Question(), year - 1, own, history.institutions.units[:year])
            target = target_of(view, row, cutoffs_for(table.standings, row))
            if target.usual_chance is None:
                continue
            cutoff = score_at(after, np.array([target.place]))[0]
            miss = moves.score_changes[move] - np.nanmedian(moves.near(moves.places[move]).score_changes)
            planned = np.array([target.needed(0.5), target.needed(0.8)])
            reached = moves.later_places[move] <= target.place
            trials.append([target.usual_chance, reached, *(planned + miss >= cutoff), *(planned >= cutoff)])
    return np.array(trials, dtype=np.float64)


def backtest_rows(title: str, model: Model) -> Iterator[Row]:
    years = list(backtest(model))
    for year, changed, held, total in years:
        note = ", method changed" if changed else ""
        yield Row(f"Places within the 80% range, {year}{note}, of {total:,}", 100 * held / total, "%")
    held, total = np.sum([year[2:] for year in years if not year[1]], axis=0)
    yield Row(f"The same over the steady years of {title}", 100 * held / total, "%", target="75–85")
    trials = chance_trials(model)
    works = (
        f"Mean chance given for the target with no plan, in {len(trials):,} trials",
        "Reached it",
        "A 50% plan would have reached it",
        "An 80% plan would have",
        "A 50% plan, if met exactly",
        "An 80% plan, if met exactly",
    )
    for work, share in zip(works, trials.mean(axis=0), strict=True):
        yield Row(work, 100 * share, "%")


def run() -> Iterator[Row]:
    recent = model_of([real_file(f"rankings/the_{year}.csv") for year in range(2021, 2026)])
    # Before anything else has loaded the optimiser. The window builds the first report in the background.
    names = recent.tables[-1].labels[::25]
    for work, question, target in (
        ("The first report, which links the years and loads the optimiser", Question(), ""),
        ("The first institution chosen", Question(focus=names[9]), "≤ 0.1"),
    ):
        yield Row(work, seconds(partial(present, recent, question), repeats=1, warm_up=False), target=target)
    times = [
        seconds(partial(present, recent, Question(focus=name, since="2021")), repeats=3) for name in names
    ]
    yield Row(f"Every page for another institution, median of {len(names)}", float(np.median(times)))
    yield Row("The same, the slowest", max(times), target="≤ 0.1")
    yield from backtest_rows("THE 2011–2016", model_of([real_file("rankings/the_2011_2016.csv")]))
    yield from backtest_rows("THE 2021–2025", recent)


if __name__ == "__main__":
    for result in backtest_rows("these files", model_of([Path(name) for name in sys.argv[1:]])):
        print(f"{result.work}: {result.ours:.1f}{result.unit}")
