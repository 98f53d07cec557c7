"""Value added beside lme4, and the intervals and risks behind a dean's decisions against known truth."""

import tempfile
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
from scipy.special import ndtr, ndtri

from algorithms.arrays import Floats
from algorithms.logistic import logistic
from algorithms.progress import SILENT
from analyses.curve import ANALYSIS
from analyses.curve.settings import Question, Settings
from benchmarks.curve_samples import FACULTY_SCATTER, admitted, faculty_curve
from benchmarks.harness import Row, real_file, run_r, seconds
from reports.report import Report
from sheets.reading import ReadingChoices, read_table
from sheets.source import open_source, rows_source
from tables.table import Table

_TABLES = 200
# Prints the processor time of the fit and its effects with their variances, then the effects.
_LMER = """
suppressMessages(library(lme4))
a <- commandArgs(TRUE); d <- read.csv(a[1])
d <- data.frame(x = d[[a[2]]], y = d[[a[3]]], g = factor(d[[a[4]]]))
once <- function() ranef(lmer(y ~ x + (1 | g), data = d), condVar = TRUE)$g[, 1]
effects <- once()
cat(median(replicate(5, sum(system.time(once())[1:2]))), effects)
"""
SETTINGS = Settings("x", ("y",), ("g",), name="", quantities=(), cohort="", exams=(), carry=())


def run() -> Iterator[Row]:
    for size, effect, intake in ((10, -2.0, 0), (20, -1.0, 0), (40, -1.0, -45)):
        found = np.mean([small_faculty(size, effect, intake, seed) for seed in range(_TABLES)], axis=0)
        name = f"One faculty of {size} among 19 alike, {effect:+} scatters, intake {intake:+}"
        yield Row(f"{name}: gap found, of the true one", 100 * found[0], "%")
        yield Row(f"{name}: coverage", 100 * found[1], "%", target="at least 90")
    for rows in (300, 3000, 30_000):
        for yes_no in (False, True):
            seeds = range(_TABLES if rows < 10_000 else _TABLES // 2)
            overall, own = np.mean([covers_risk_score(rows, seed, yes_no=yes_no) for seed in seeds], axis=0)
            name = f"Score at a risk of 20%, {rows:,} students, {'yes or no' if yes_no else 'marks'}"
            yield Row(f"{name}: coverage overall", 100 * overall, "%", target="at least 90")
            yield Row(f"{name}: coverage in a faculty", 100 * own, "%", target="at least 90")
    for rows, risk in product((500, 3000, 30_000), (20, 50, 70)):
        seeds = range(_TABLES if rows < 10_000 else _TABLES // 2)
        misses, covered = np.mean([lowest_grade_risk_score(rows, risk, seed) for seed in seeds], axis=0)
        name = f"Score at a risk of {risk}% that one of five percentiles is under 20, {rows:,} students"
        yield Row(f"{name}: mean error", misses, "points")
        yield Row(f"{name}: coverage", 100 * covered, "%", target="at least 90")
    ours, floor = (
        100 * np.array([worst_decile(5000, seed, true_model=known) for seed in range(_TABLES)])
        for known in (False, True)
    )
    name, peer = "Yes or no, 5,000 students", "the true model, fitted"
    yield Row(
        f"{name}: worst decile's miss, median",
        float(np.median(ours)),
        "points",
        peer,
        float(np.median(floor)),
    )
    yield Row(
        f"{name}: tables within 3 points",
        100 * float(np.mean(ours <= 3)),
        "%",
        peer,
        100 * float(np.mean(floor <= 3)),
    )
    yield from against_lme4()


def table_of(scores: Floats, results: Floats, groups: Floats) -> Table:
    rows = np.column_stack([scores, results, groups]).tolist()
    return read_table(rows_source("grades", [["x", "y", "g"], *rows]), ReadingChoices(header_row=1))


def _values(report: Report, table: str, *columns: str) -> Floats:
    return np.array([report.table(table).column(name).values for name in columns], dtype=float)


def small_faculty(size: int, effect: float, intake: float, seed: int) -> tuple[float, bool]:
    """The share of its true gap that is found, and whether the interval holds that gap."""
    random, gap = np.random.default_rng(seed), effect * FACULTY_SCATTER
    groups = np.r_[np.zeros(size), 1 + np.arange(1900) % 19]
    true = random.normal(210 + intake * (groups == 0), 28)
    results = faculty_curve(true) + gap * (groups == 0) + random.normal(0, FACULTY_SCATTER, len(true))
    table = table_of((true + random.normal(0, 28 / 3, len(true))).round(), results, groups)
    report = ANALYSIS.present(ANALYSIS.fit(table, SETTINGS, SILENT), Question())
    found, margin = _values(report, "levels", "gap", "gap_margin")[:, 0]
    return found / gap, abs(found - gap) <= margin


def covers_risk_score(rows: int, seed: int, *, yes_no: bool) -> tuple[bool, bool]:
    """For all students, and for the faculty that differs from the other three."""
    random, effects = np.random.default_rng(seed), np.array([-4.0, 0, 0, 0])
    scores, groups = random.normal(210, 30, rows).round(), random.integers(4, size=rows)
    results = (faculty_curve(scores) + effects[groups] + random.normal(0, FACULTY_SCATTER, rows)).round(1)
    table = table_of(scores, 1.0 * (results < 55) if yes_no else results, groups.astype(float))
    model = ANALYSIS.fit(table, replace(SETTINGS, better="lower" if yes_no else "higher"), SILENT)
    report = ANALYSIS.present(model, Question(pass_mark=None if yes_no else 55, risk=20))
    at = np.linspace(120, 300, 1801)
    risks = ndtr((54.95 - faculty_curve(at) - effects[:, None]) / FACULTY_SCATTER)
    truths = [np.interp(-0.2, -own, at) for own in (risks.mean(axis=0), risks[0])]
    low, high = _values(report, "risk_scores", "low", "high")[:, :2]
    # An end that is blank lies beyond the data.
    overall, own = ~(low > truths) & ~(high < truths)
    return bool(overall), bool(own)


def lowest_grade_risk_score(rows: int, risk: int, seed: int) -> tuple[float, bool]:
    """The error of the score, and whether its interval holds the truth, where the scatter changes shape.

    The lowest of five percentiles is pressed against 0 among the weak, and has a long lower tail among
    the strong, since one subject hardly follows the score.
    """
    random, links = np.random.default_rng(seed), np.array([0.9, 0.9, 0.9, 0.9, 0.15])
    scores, at, scatters = random.normal(310, 45, rows).round(), np.arange(150, 450.0), np.sqrt(1 - links**2)

    def centres(inputs: Floats) -> Floats:
        return 0.35 + links * (inputs[:, None] - 310) / 45

    lowest = (100 * ndtr(random.normal(centres(scores), scatters))).min(axis=1).round(1)
    model = ANALYSIS.fit(table_of(scores, lowest, np.zeros(rows)), replace(SETTINGS, factors=()), SILENT)
    report = ANALYSIS.present(model, Question(pass_mark=20, risk=risk))
    truth = np.interp(1 - risk / 100, ndtr((centres(at) - ndtri(0.1995)) / scatters).prod(axis=1), at)
    score, low, high = _values(report, "risk_scores", "score", "low", "high")[:, 0]
    return float(score - truth), not (low > truth or high < truth)


def worst_decile(rows: int, seed: int, *, true_model: bool = False) -> float:
    """The largest miss of the true risk in a decile of the forecast, or of the `true_model` as fitted.

    The truth bends, and has a floor.
    """
    sample = admitted("ability", rows, np.zeros(4), seed).sample
    truth = 0.03 + 0.9 * logistic((175 - sample.inputs) / 18 + np.array([0, 0.5, -0.5, 0])[sample.cells])
    expelled = (np.random.default_rng(seed + 1).random(rows) < truth).astype(float)
    if true_model:
        risks = _true_model_risks(
            np.column_stack([np.eye(4)[sample.cells], (sample.inputs - 210) / 30]), expelled
        )
    else:
        model = ANALYSIS.fit(table_of(sample.inputs, expelled, sample.cells.astype(float)), SETTINGS, SILENT)
        [risks] = _values(ANALYSIS.present(model, Question()), "rows", "expected")
    return float(max(abs(part.mean()) for part in np.array_split((risks - truth)[np.argsort(risks)], 10)))


def _true_model_risks(design: Floats, expelled: Floats) -> Floats:
    """Logistic regression by Fisher scoring, told the true form of the curve, its floor and its ceiling."""
    coefficients = np.zeros(design.shape[1])
    for _ in range(12):
        shares = logistic(design @ coefficients)
        risks, slopes = 0.03 + 0.9 * shares, 0.9 * shares * (1 - shares)
        weighted = design.T * slopes / (risks * (1 - risks))
        coefficients += np.linalg.solve((weighted * slopes) @ design, weighted @ (expelled - risks))
    return risks


def against_lme4() -> Iterator[Row]:
    path = real_file("grades/mlmRev_Exam.csv")
    table = read_table(open_source(path), ReadingChoices())
    exact = replace(SETTINGS, reliability=1.0)
    settings = replace(exact, input="standLRT", outcome=("normexam",), factors=("school",))
    theirs, *effects = run_r(_LMER, path, "standLRT", "normexam", "school")
    [gaps] = _values(ANALYSIS.present(ANALYSIS.fit(table, settings, SILENT), Question()), "levels", "gap")
    link = np.corrcoef(gaps[~np.isnan(gaps)], np.array(effects)[~np.isnan(gaps)])[0, 1]
    yield Row("Exam data: correlation of the schools' effects with lme4's", link, "", target="at least 0.98")
    ours = seconds(lambda: ANALYSIS.fit(table, settings, SILENT))
    yield Row("Exam data: the whole fit", ours, peer="lme4::lmer", theirs=theirs, target="0.1 s")

    random = np.random.default_rng(0)
    groups = random.integers(65, size=100_000)
    scores = random.normal(random.normal(0, 0.3, 65)[groups]).round(3)
    results = random.normal(0.56 * scores + random.normal(0, 0.3, 65)[groups], 0.75).round(3)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "rows.csv"
        np.savetxt(
            path, np.column_stack([scores, results, groups]), delimiter=",", header="x,y,g", comments=""
        )
        theirs, *_ = run_r(_LMER, path, "x", "y", "g")
    large = table_of(scores, results, groups.astype(float))
    for name, chosen in (("reliability 1", exact), ("the default reliability", SETTINGS)):
        ours = seconds(partial(ANALYSIS.fit, large, chosen, SILENT))
        work = f"100,000 rows in 65 schools: the whole fit at {name}"
        yield Row(work, ours, peer="lme4::lmer", theirs=theirs, target="2× faster")
