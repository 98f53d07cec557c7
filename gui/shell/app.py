"""Starts the window: the application, its log, and what happens on a bug."""

import argparse
import logging
import sys
import traceback
from collections.abc import Sequence
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from gui.session.worker import out_of_memory
from gui.shell.garbage import GarbageCollector
from gui.shell.preload import Preload
from gui.widgets.builders import ask
from gui.widgets.preferences import data_folder
from gui.widgets.style import ICONS
from messages import LANGUAGES, Message, msg
from messages.faults import lacks_memory
from resources import VERSION

LOG_NAME = "merilo.log"


def run(arguments: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(prog="merilo")
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--lang", choices=list(LANGUAGES))
    parser.add_argument("--self-check", action="store_true")
    options = parser.parse_args(arguments)
    application = start_application()
    handler = RotatingFileHandler(data_folder() / LOG_NAME, "a", 10**6, 1, encoding="utf-8", delay=True)
    logging.basicConfig(
        handlers=[handler], level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s"
    )
    logging.captureWarnings(True)
    # A log that cannot be written is no reason for a traceback.
    logging.raiseExceptions = False
    if options.self_check:
        from gui.shell.self_check import self_check

        return self_check(options.lang)
    # Only now: with the garbage collector off, the libraries load sooner.
    from gui.shell.main_window import MainWindow
    from gui.shell.termination import Termination

    sys.excepthook = BugReporter()
    window = MainWindow(options.lang)
    Termination(application, window)
    preload = Preload(window)
    window.show()
    if options.files:
        preload.finish()
        window.commands.open(*options.files)
    QTimer.singleShot(0, window, window.recovery.offer)
    return application.exec()


def start_application() -> QApplication:
    application = QApplication.instance() or QApplication(["merilo"])
    assert isinstance(application, QApplication)
    application.setApplicationName("Merilo")
    application.setApplicationVersion(VERSION)
    application.setStyle("Fusion")
    application.setWindowIcon(QIcon(str(ICONS / "merilo.svg")))
    # A repaint takes Python's lock hundreds of times, and waits this long for a busy worker each time.
    sys.setswitchinterval(0.0002)
    GarbageCollector(application)
    return application


class BugReporter:
    """Logs an unexpected exception and says so. The window stays up."""

    def __init__(self) -> None:
        self._showing = False

    def __call__(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        if lacks_memory(error):
            text, details = out_of_memory().text, ""
            logging.getLogger(__name__).error("Merilo %s ran out of memory", VERSION)
        else:
            text = msg(
                "Something went wrong inside Merilo. Your files and your set-up are safe. "
                "The details are in {log}.",
                log=str(data_folder() / LOG_NAME),
            )
            details = "".join(traceback.format_exception(kind, error, trace))
            logging.getLogger(__name__).error("Merilo %s\n%s", VERSION, details)
        if not self._showing:
            self._showing = True
            # Not at once: the exception may have come in the middle of painting.
            QTimer.singleShot(0, lambda: self._show(text, details))

    def _show(self, text: Message, details: str) -> None:
        ask(QApplication.activeWindow(), text, details=details)
        self._showing = False
