"""The base of Merilo's dialogs, and the choosing of files."""

from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QBoxLayout, QDialog, QFileDialog, QWidget

from gui.session.worker import Runner
from gui.widgets.builders import ask, button, row
from gui.widgets.look import scaled, tr
from gui.widgets.preferences import preferences
from messages import Message, msg

_FILE_TYPES = {
    ".xlsx": msg("Excel workbook"),
    ".docx": msg("Word report"),
    ".pptx": msg("PowerPoint slides"),
    ".pdf": msg("PDF document"),
    ".png": msg("PNG picture"),
    ".svg": msg("SVG drawing"),
}
_UNSAFE_IN_NAMES = str.maketrans(dict.fromkeys('\\/:*?"<>|\n\t', " "))


class Dialog(QDialog):
    def __init__(self, parent: QWidget, title: Message, size: tuple[int, int]) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr(title))
        self.resize(QSize(*map(scaled, size)).boundedTo(self.screen().availableSize() - QSize(20, 50)))

    def footer(self, accept: Message, *tools: QWidget) -> QBoxLayout:
        confirm = button(accept, self.accept, "primary")
        confirm.setShortcut("Ctrl+Return")
        return row(*tools, None, confirm, button(msg("Cancel"), self.reject))

    def run(self) -> bool:
        """Show it until it is closed, and say whether it was accepted."""
        accepted = self.exec() == QDialog.DialogCode.Accepted
        for runner in self.findChildren(Runner):
            runner.cancel()
        self.deleteLater()
        return accepted


def choose_table(parent: QWidget) -> Path | None:
    return _choose(parent, _table_filters())


def choose_tables(parent: QWidget) -> list[Path]:
    chosen, _ = QFileDialog.getOpenFileNames(parent, tr(msg("Open")), preferences().folder, _table_filters())
    return [path for path in map(_remembered, chosen) if path]


def _table_filters() -> str:
    patterns = "*.xlsx *.xlsm *.xls *.xlsb *.ods *.csv *.tsv *.txt"
    return f"{tr(msg('Tables'))} ({patterns});;{tr(msg('All files'))} (*)"


def choose_workbook(parent: QWidget) -> Path | None:
    return _choose(parent, _filter(".xlsx"))


def _choose(parent: QWidget, filters: str) -> Path | None:
    chosen, _ = QFileDialog.getOpenFileName(parent, tr(msg("Open")), preferences().folder, filters)
    return _remembered(chosen)


def choose_target(parent: QWidget, name: str) -> Path | None:
    """Where to save a file whose proposed name is `name`, and whose type is that name's."""
    suffix = Path(name).suffix
    proposed = Path(preferences().folder) / name.translate(_UNSAFE_IN_NAMES)
    chosen, _ = QFileDialog.getSaveFileName(parent, tr(msg("Save as")), str(proposed), _filter(suffix))
    path = _remembered(chosen)
    if path is None or path.suffix.lower() == suffix:
        return path
    # The file dialog asked only about the name as typed.
    path = path.with_name(path.name + suffix)
    question = msg("“{name}” already exists. Replace it?", name=path.name)
    return None if path.exists() and ask(parent, question, msg("Replace"), msg("Cancel")) else path


def choose_folder(parent: QWidget) -> Path | None:
    chosen = QFileDialog.getExistingDirectory(parent, tr(msg("Save in")), preferences().folder)
    if not chosen:
        return None
    preferences().folder = chosen
    return Path(chosen)


def _filter(suffix: str) -> str:
    return f"{tr(_FILE_TYPES[suffix])} (*{suffix})"


def _remembered(chosen: str) -> Path | None:
    if not chosen:
        return None
    preferences().folder = str(Path(chosen).parent)
    return Path(chosen)
