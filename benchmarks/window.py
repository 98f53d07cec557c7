"""The real window: start-up, a changed setting, page or question, documents, Cancel, and stalls."""

import gc
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication

from analyses.analysis import NeedsAnswer
from analyses.catalog import METHODS
from benchmarks.harness import Row, real_file
from benchmarks.pipeline import USUAL
from gui.data.preview_dialog import PreviewDialog
from gui.data.step_dialog import StepDialog, form_of, place_for, place_of
from gui.data.step_forms.formulas import FilterForm
from gui.forms.base import Slider
from gui.forms.choice_editors import PickEditor
from gui.session.worker import work_in_progress
from gui.shell.app import start_application
from gui.shell.main_window import MainWindow
from gui.shell.preload import Preload
from gui.shell.self_check import dismiss_messages, settle
from sheets.reading import ReadingChoices

LARGE = 100_000
BARE_WINDOW = """
import os, pyqtgraph
from PySide6.QtWidgets import QApplication, QMainWindow
application = QApplication([]); window = QMainWindow()
window.setCentralWidget(pyqtgraph.PlotWidget()); window.resize(1340, 760); window.show()
application.processEvents(); os._exit(0)
"""
OUR_WINDOW = """
import os, main
from PySide6.QtWidgets import QApplication
QApplication.exec = lambda application: (application.processEvents(), os._exit(0))
main.main([])
"""
PRELOAD = """
import os, time, main
from PySide6.QtWidgets import QApplication
from gui.shell.preload import Preload
def watch(application):
    application.processEvents()
    preload, ticks = application.activeWindow().findChild(Preload), [time.perf_counter()]
    while preload.isActive():
        application.processEvents(); ticks.append(time.perf_counter())
    print(ticks[-1] - ticks[0], max(b - a for a, b in zip(ticks, ticks[1:])), flush=True); os._exit(0)
QApplication.exec = watch
main.main([])
"""
# A setting that forces a refit, and values to step it through.
CHANGES = {
    "audit": ("seed", range(1, 10)),
    "curve": ("reliability", np.linspace(0.8, 0.96, 9).tolist()),
    "screen": ("seed", range(1, 4)),
    "index": ("threshold", np.linspace(1.8, 2.6, 9).tolist()),
}
PAPER_SIZES = {"audit": (100, 9), "curve": (900, 4), "screen": (800, 172), "index": (850, 39)}
DOCUMENTS = {"PDF": ".pdf", "Word report": ".docx", "slides": ".pptx"}
# Shapes that the generated tables lack.
REAL_FILES = (
    ("audit", "rankings/qs_subjects_2024_original.xlsx", "60 sheets"),
    ("curve", "grades/uci_dropout_admission_grades.csv", "17 levels"),
    ("screen", "surveys/nhanes_2009_2012.csv", "10,000 rows of text answers"),
    ("index", "panels/undp_hdr_1990_2022_wide.csv", "over 1,000 columns"),
    ("index", "messy/rosstat_regions_health.xlsx", "a sheet an indicator"),
)


def run() -> Iterator[Row]:
    if "DISPLAY" not in os.environ:
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["MERILO_HOME"] = folder
        yield from _start_up()
        start_application()
        window = MainWindow("en")
        window.resize(1366, 768)
        window.show()
        Preload(window).finish()
        dismiss_messages(window, print)
        for method in os.environ.get("MERILO_METHODS", " ".join(METHODS)).split():
            window.commands.switch_to(method)
            write_table, path = USUAL[method][0], Path(folder) / f"{method}.xlsx"
            write_table(path, *PAPER_SIZES[method])
            yield _changed_setting(window, path)
            yield from _redraws(window)
            write_table(path, LARGE, 20)
            yield from _large_table(window, path)
            window.commands.session.begin(None)
        yield from _two_files(window, Path(folder))
        yield from _real_files(window, Path(folder))
        window.close()
        # Off screen, Qt would free the copied table after Python has ended, and crash.
        QApplication.clipboard().clear()
        gc.enable()


def _start_up() -> Iterator[Row]:
    def once(code: str) -> float:
        start = time.perf_counter()
        _output(code)
        return time.perf_counter() - start

    ours, bare = np.median([(once(OUR_WINDOW), once(BARE_WINDOW)) for _ in range(11)], axis=0)
    yield Row("Start to a usable window", ours, "s", "bare window", bare, "≥ 0.67")
    seconds, stall = np.median([list(map(float, _output(PRELOAD).split())) for _ in range(5)], axis=0)
    yield Row("After the start: loading the charts and pages", seconds)
    yield Row("After the start: longest stall", 1000 * stall, "ms", target="≤ 100 ms")


def _output(code: str) -> bytes:
    command = [sys.executable, "-c", code]
    return subprocess.run(command, check=True, capture_output=True, cwd=Path(__file__).parents[1]).stdout


def _watch(
    act: Callable[[], object], done: Callable[[], bool] = lambda: not work_in_progress()
) -> tuple[float, float]:
    """Seconds until `done`, and the longest gap between turns of the event loop meanwhile."""
    loop, timer, ticks = (
        QEventLoop(),
        QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer),
        [time.perf_counter()],
    )
    quiet_turns, acted = 0, []

    def tick() -> None:
        nonlocal quiet_turns
        ticks.append(time.perf_counter())
        # A few more turns, so that the repaint which follows the work is counted.
        quiet_turns = quiet_turns + 1 if acted and done() else 0
        if quiet_turns > 3:
            loop.quit()

    timer.timeout.connect(tick)
    # Started first, since an act of several answers runs the event loop between them.
    QTimer.singleShot(0, lambda: (timer.start(), acted.append(act())))
    loop.exec()
    timer.stop()
    return ticks[-1] - ticks[0], float(np.diff(ticks).max())


def _confirm(window: MainWindow) -> None:
    """Answers each question with its first answer, which will do for timing."""
    session = window.commands.session
    if session.method.id == "screen" and session.state.problem is not None:
        session.change_setting("outcomes", ("Health" if session.state.table.find("Health") else "BMI",))
        settle()
    while isinstance(session.state.problem, NeedsAnswer):
        session.take_answer(session.state.problem.answers[0])
        settle()
    if session.state.problem is not None:
        assert session.state.problem.code == "unconfirmed_directions", session.state.problem
        window.commands.confirm()


def _changed_setting(window: MainWindow, path: Path) -> Row:
    session = window.commands.session
    session.begin(None)
    window.commands.open(path)
    settle()
    _confirm(window)
    settle()
    (name, values), times = CHANGES[session.method.id], []
    for value in values:
        times.append(
            _watch(lambda v=value: session.change_setting(name, v), lambda: session.result is not None)[0]
        )
        settle()
    target = "≤ 2000 ms" if session.method.id == "screen" else "≤ 100 ms"
    return Row(
        f"{session.method.id}: a changed setting to redrawn plots",
        1000 * statistics.median(times),
        "ms",
        target=target,
    )


def _questions(window: MainWindow) -> Iterator[tuple[str, Callable[[], object]]]:
    """A change of each control of the page in view that picks a name or has a slider."""
    domains = window.commands.session.result.report.domains
    for field, editor in list(window.workspace.answer.controls.editors.items()):
        picker, slider = getattr(editor, "adder", editor), editor.findChild(Slider)
        if editor.isVisible() and isinstance(picker, PickEditor) and domains[field]:
            yield f"turn to {field}", picker.setFocus
            yield f"ask {field}", partial(picker.take, domains[field][len(domains[field]) // 2])
        elif slider is not None and slider.isVisible():
            yield f"ask {field}", partial(slider.setValue, slider.maximum() // 3)


def _redraws(window: MainWindow) -> Iterator[Row]:
    """Processor time, with a unit chosen, from the click to the painted page."""
    session, turns, asks = window.commands.session, {}, {}
    field = session.state.project.analysis.unit_field
    if names := session.result.report.domains.get(field):
        session.ask(field, names[0])
        settle()

    def cost(act: Callable[[], object]) -> float:
        start = time.process_time()
        act()
        settle()
        # The page is painted a turn of the event loop after it is filled.
        settle()
        return 1000 * (time.process_time() - start)

    pages = window.workspace.pages.ids
    for _ in range(3):
        for page in pages:
            turns.setdefault(page, []).append(cost(partial(session.turn_to, page)))
    for page in pages[2:-1]:
        session.turn_to(page)
        settle()
        for name, act in _questions(window):
            before = session.state.project.question
            took = cost(act)
            if session.state.project.question != before:
                asks[f"{page}, {name}"] = [took, cost(session.undo), cost(session.redo)]
                cost(session.undo)
    for title, costs in (("another page", turns), ("a changed question", asks)):
        typical = {name: statistics.median(times) for name, times in costs.items()}
        worst = max(typical, key=typical.get)
        yield Row(
            f"{session.method.id}: {title}, the slowest ({worst})", typical[worst], "ms", target="≤ 100 ms"
        )
    session.begin(None)


def _operations(window: MainWindow, path: Path, folder: Path) -> Iterator[tuple[str, Callable[[], object]]]:
    commands, session, saved = window.commands, window.commands.session, folder / "saved.xlsx"
    yield "open", lambda: commands.open(path)
    if session.method.id == "audit" and len(session.state.source.sheet_names) > 1:
        yield "all sheets", lambda: session.change_reading(ReadingChoices(all_sheets=True))
    yield "confirm", lambda: _confirm(window)
    workspace = window.workspace
    for page in workspace.pages.ids:
        yield f"page {page}", partial(session.turn_to, page)
        if workspace.shows_answer:
            for chart in workspace.charts.tabs.ids[1:]:
                yield f"plot {chart}", partial(workspace.charts.tabs.choose, chart)
            yield from _questions(window)
    tables, page = workspace.tables, next(each for each in workspace.report.pages if "rows" in each.tables)
    yield "table", lambda: (session.turn_to(page.id), tables.tabs.choose("rows"))
    for column in (0, 1, 3):
        yield f"sort {column}", lambda column=column: tables.sort_by(column)
    yield "search", lambda: tables.search.setText("77")
    yield "clear the search", tables.search.clear
    yield "select all", tables.view.selectAll
    yield "copy", tables.copy_all
    dialogs = []
    yield (
        "preview",
        lambda: (
            dialogs.append(PreviewDialog(window, session.state.source, session.state.project)),
            dialogs[0].show(),
        ),
    )
    dialogs[0].deleteLater()
    for kind, suffix in DOCUMENTS.items():
        yield kind, partial(commands.exports.write_brief, saved.with_suffix(suffix))
    yield "save", lambda: commands.exports.write_workbook(saved, "project")
    yield "reopen", lambda: commands.open(saved)
    if session.state.project.analysis.apply is not None:
        yield "apply", lambda: commands.data.apply_to(path)
        yield "undo", session.undo


def _large_table(window: MainWindow, path: Path) -> Iterator[Row]:
    session, stalls = window.commands.session, {}
    method = session.method.id
    for name, act in _operations(window, path, path.parent):
        seconds, stalls[name] = _watch(act)
        if seconds > 0.5 or stalls[name] > 0.1 or name in DOCUMENTS:
            yield Row(
                f"{method}, {LARGE:,} rows: {name} (longest stall {1000 * stalls[name]:.0f} ms)", seconds
            )
    worst = max(stalls, key=stalls.get)
    yield Row(
        f"{method}, {LARGE:,} rows: longest stall ({worst})", 1000 * stalls[worst], "ms", target="≤ 100 ms"
    )

    name, values = CHANGES[method]
    waits = []
    for delay, value in zip((0.05, 0.3, 1.5), values, strict=False):
        deadline = time.perf_counter() + delay
        _watch(
            lambda value=value: session.change_setting(name, value),
            lambda deadline=deadline: time.perf_counter() > deadline,
        )
        waits.append(_watch(window.status.cancel.click)[0])
    yield Row(f"{method}, {LARGE:,} rows: Cancel to the end of the work", max(waits), target="≤ 0.3 s")


def _write_marks(folder: Path) -> tuple[Path, Path]:
    random = np.random.default_rng(0)
    ids, scores = 2_000_000 + random.permutation(3 * LARGE)[:LARGE], random.integers(150, 300, LARGE)
    students = pd.DataFrame(
        {"Student ID": ids, "Faculty": [f"F{n % 9}x" for n in ids], "Entrance score": scores}
    )
    rows = random.permutation(10 * LARGE)
    grades = np.clip(np.round(scores[rows // 10] / 75 + random.normal(1, 0.7, len(rows))), 2, 5).astype(int)
    words = np.array(["", "", "неуд.", "удовлетворительно", "хорошо", "отлично"])
    courses = np.array([f"Course {letter}" for letter in "ABCDEFGHIJ"])
    marks = pd.DataFrame(
        {"Student ID": ids[rows // 10], "Course": courses[rows % 10], "Grade": words[grades]}
    )
    paths = folder / "students.csv", folder / "marks.csv"
    for table, path in zip((students, marks), paths, strict=True):
        table.to_csv(path, index=False)
    return paths


def _data_operations(window: MainWindow, folder: Path) -> Iterator[tuple[str, Callable[[], object]]]:
    commands, session, paths = window.commands, window.commands.session, _write_marks(folder)
    yield "open", lambda: commands.open(*paths)
    assert len(session.result.table) == LARGE
    yield "the Data page", lambda: session.show_data(True)
    page = window.workspace.data_page
    for key in page.entries:
        yield f"show {key[0]} {key[1] + 1}", partial(page.select, key)
    proposal, dialogs = session.state.proposal, []

    def open_dialog(form: type, place: object, step: object = None) -> None:
        dialogs.append(StepDialog(window, proposal, form, place, step))
        dialogs[-1].show()

    for index, step in enumerate(proposal.steps):
        place = place_of(step, proposal.done, index)
        yield f"the form of step {index + 1}", partial(open_dialog, form_of(step), place, step)
        dialogs.pop().deleteLater()
    yield (
        "a filter's form",
        partial(open_dialog, FilterForm, place_for(proposal.done, FilterForm, None, None)),
    )
    dialog = dialogs.pop()
    yield (
        "try a filter",
        lambda: (dialog.form.formula.setPlainText('[Course] <> "Course A"'), dialog.try_step()),
    )
    dialog.deleteLater()
    yield "add the filter", lambda: session.change_steps(dialog.steps)
    yield "undo", session.undo
    yield "the answer", lambda: session.show_data(False)


def _two_files(window: MainWindow, folder: Path) -> Iterator[Row]:
    window.commands.switch_to("curve")
    timings = {work: _watch(act) for work, act in _data_operations(window, folder)}
    window.commands.session.begin(None)
    title = f"{LARGE:,} students and {10 * LARGE:,} marks"
    worst = max(timings, key=lambda work: timings[work][1])
    yield Row(f"{title}: from two CSV files to the whole answer", timings["open"][0], target="≤ 60 s")
    yield Row(f"{title}: longest stall ({worst})", 1000 * timings[worst][1], "ms", target="≤ 100 ms")


def _real_files(window: MainWindow, folder: Path) -> Iterator[Row]:
    for method, name, shape in REAL_FILES:
        window.commands.switch_to(method)
        timings = {work: _watch(act) for work, act in _operations(window, real_file(name), folder)}
        window.commands.session.begin(None)
        slowest, stalling = (max(timings, key=lambda work, part=part: timings[work][part]) for part in (0, 1))
        yield Row(f"{method}, {shape}: slowest operation ({slowest})", timings[slowest][0])
        yield Row(f"{method}, {shape}: longest stall ({stalling})", 1000 * timings[stalling][1], "ms")
