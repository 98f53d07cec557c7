"""Saving a method's example, as one table or as raw exports."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from analyses.catalog import Method
from gui.actions.exports import Exports
from gui.dialogs.base import choose_folder, choose_target
from gui.session import export_jobs as jobs
from gui.session.tasks import Task
from gui.widgets.look import look, tr
from gui.widgets.preferences import preferences
from messages import Language, msg


def save_template(window: QWidget, exports: Exports, method: Method) -> None:
    path = choose_target(window, _name(method) + ".xlsx")
    if path and exports.may_write(path):
        exports.add(path, exports.write(path, partial(jobs.save_template, method, path, look().language)))


def save_example_files(window: QWidget, exports: Exports, method: Method) -> None:
    if parent := choose_folder(window):
        folder = parent / _name(method)
        exports.add(folder, _write_files(exports, method, folder, look().language))


def _write_files(exports: Exports, method: Method, folder: Path, language: Language) -> Task:
    yield partial(jobs.save_example_files, method, folder, language)
    preferences().folder = str(folder)
    text = msg("The example’s files are in “{folder}”. Open them all at once.", folder=str(folder))
    exports.done.emit(text)


def _name(method: Method) -> str:
    return tr(msg("{name} - example", name=method.title))
