"""Whole commands, each in a process of its own: start-up, reading, fitting and writing all count."""

import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from algorithms.progress import Progress
from benchmarks import pipeline_tables as tables
from benchmarks.harness import Row, Unavailable
from messages import LANGUAGES
from projects.saving import load_result, save_result
from sheets.source import open_source

ROOT = Path(__file__).parents[1]
# Each method's table, and its rows, columns and wide columns at a usual size.
USUAL = {
    "audit": (tables.league, 1_000, 10, 60),
    "curve": (tables.grades, 3_000, 6, 200),
    "screen": (tables.survey, 800, 40, 170),
    "index": (tables.panel, 850, 14, 100),
}


def run() -> Iterator[Row]:
    if not hasattr(os, "wait4"):
        raise Unavailable("a process's time and peak memory are read with wait4, which Windows lacks")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for method in USUAL:
            yield from _every_command(method, folder)
        yield from _against_the_usual_script(folder)
        yield from _stalls(folder)


def _measured(*arguments: object) -> tuple[float, float]:
    """A Python process's processor seconds and peak megabytes."""
    process = subprocess.Popen([sys.executable, *map(str, arguments)], cwd=ROOT, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise RuntimeError(f"{arguments[:3]} exited with {process.returncode}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def _every_command(method: str, folder: Path) -> Iterator[Row]:
    make, rows, columns, wide = USUAL[method]
    source, result = folder / "source.xlsx", folder / "result.xlsx"
    for height, width, long_texts in (
        (rows, columns, False),
        (10 * rows, columns, False),
        (rows, wide, False),
        (10 * rows, columns, True),
    ):
        flags = make(source, height, width, long_texts)
        shape = f"{height:,} × {width}" + ", text-heavy" * long_texts
        seconds, megabytes = _measured("main.py", method, source, *flags, "-o", result)
        yield Row(f"{method} -o, {shape}", seconds)
        yield Row(f"{method} -o, {shape}: peak memory", megabytes, "MB")
        yield Row(f"show --json ({method}), {shape}", _measured("main.py", "show", result, "--json")[0])
        if width == columns and not long_texts:
            calls = {"read": [source, "--json"], "rerun": [result], "apply": [result, source]}
            for command in ("read", "rerun") if method == "audit" else calls:
                yield Row(f"{command} ({method}), {shape}", _measured("main.py", command, *calls[command])[0])


def _against_the_usual_script(folder: Path) -> Iterator[Row]:
    source, result = folder / "source.xlsx", folder / "result.xlsx"
    tables.league(source, 10_000, 20)
    tenth = _measured("main.py", "audit", source, "-o", result)
    tables.league(source, 100_000, 20)
    ours = _measured("main.py", "audit", source, "-o", result)
    theirs = _measured("-m", "benchmarks.pipeline_peer", source, folder / "peer.xlsx")
    work, peer = "Workbook in to workbook out, 100,000 × 20", "pandas, openpyxl and scikit-learn"
    yield Row(work, ours[0], "s", peer, theirs[0], "3× faster")
    yield Row(f"{work}: peak memory", ours[1], "MB", peer, theirs[1], "at most 700 MB")
    yield Row("The same against 10,000 rows: time", ours[0] / tenth[0], "×", target="at most 12×")
    yield Row("The same against 10,000 rows: memory", ours[1] / tenth[1], "×", target="at most 12×")
    yield Row("Reopen that result", _measured("main.py", "show", result)[0])


def _stalls(folder: Path) -> Iterator[Row]:
    """What the window's thread would feel while another thread opens and saves the largest result."""
    calls: list[float] = []
    progress = Progress(lambda share, label: calls.append(time.thread_time()))

    def open_and_save() -> None:
        result = load_result(open_source(folder / "result.xlsx", progress), progress)
        save_result(result, folder / "again.xlsx", LANGUAGES["en"], "project", progress)

    worker, longest = threading.Thread(target=open_and_save), 0.0
    worker.start()
    while worker.is_alive():
        before = time.process_time()
        time.sleep(0.001)
        longest = max(longest, time.process_time() - before)
    silence = max(later - earlier for earlier, later in pairwise(calls))
    yield Row(
        "Longest stall of another thread, reopening and saving it", longest * 1000, "ms", target="100 ms"
    )
    yield Row("Longest wait for Cancel, reopening and saving it", silence, target="0.3 s")
