"""The Export menu's documents: setting them up, and writing one, or one for each faculty or region."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QProgressDialog, QWidget

from algorithms.progress import Cancelled
from gui.actions.exports import Exports
from gui.dialogs.base import choose_folder, choose_target
from gui.documents.document_dialog import DocumentDialog
from gui.documents.remembered import remember, with_remembered
from gui.documents.units_dialog import UnitsDialog
from gui.session import export_jobs as jobs
from gui.session.session import Session
from gui.session.state import State
from gui.session.tasks import Task
from gui.widgets.builders import ask
from gui.widgets.look import look, tr
from messages import Language, msg, plural
from render.documents import document_bytes
from reports.file_names import name_part, unit_paths

if TYPE_CHECKING:
    from projects.documents import Documents


class DocumentExports:
    def __init__(self, window: QWidget, exports: Exports, session: Callable[[], Session]) -> None:
        self._window, self._exports, self._session = window, exports, session

    @property
    def has_units(self) -> bool:
        result = self._session().result
        names = result and result.report.domains.get(result.project.analysis.unit_field)
        return isinstance(names, Sequence) and bool(names)

    def set_up(self) -> None:
        session = self._session()
        if session.state is None or session.result is None:
            return
        before = with_remembered(session.state.project.document)
        dialog = DocumentDialog(self._window, before, session.result.report, session.method.title)
        if dialog.run() and session.state is not None:
            document = dialog.document
            # A colleague's project must not replace the user's own letterhead just by being looked at.
            if (document.organisation, document.paths) != (before.organisation, before.paths):
                remember(document)
            session.change_document(document)

    def export(self, suffix: str) -> None:
        if path := choose_target(self._window, self._stem() + suffix):
            self._exports.write_brief(path)

    def export_named(self) -> None:
        name = tr(msg("{name} - named list", name=self._stem()))
        if self._exports.may_name_people() and (path := choose_target(self._window, f"{name}.docx")):
            self._exports.write_brief(path, named=True)

    def export_each(self) -> None:
        session = self._session()
        if session.state is not None and session.result is not None:
            task = self._write_each(session, session.state, self._stem(), look().language)
            self._exports.add_task(task, msg("Writing documents"))

    def _stem(self) -> str:
        """Never the source's name, which may be a person's or a small group's."""
        session = self._session()
        return name_part((session.state and session.state.project.document.title) or tr(session.method.title))

    def _write_each(self, session: Session, state: State, stem: str, language: Language) -> Task:
        documents = yield from self._exports.documents_of(session, state, named=False)
        dialog = UnitsDialog(self._window, documents.units)
        if not dialog.run():
            return
        units, suffix = dialog.units, dialog.suffix
        folder = choose_folder(self._window)
        if folder is None:
            return
        # Named among all, so that a unit's file never takes another's name in a later run.
        named = dict(zip(documents.units, unit_paths(folder / (stem + suffix), documents.units), strict=True))
        paths = [named[unit] for unit in units]
        if not all(map(self._exports.may_write, paths)):
            return
        if existing := (yield partial(jobs.existing_files, paths)):
            text = msg(
                "These files already exist, and are not as Merilo wrote them: {names}.", names=existing
            )
            if ask(self._window, text, msg("Replace"), msg("Cancel"), default=1):
                raise Cancelled

        yield from self._write_all(documents, dict(zip(units, paths, strict=True)), language)

    def _write_all(self, documents: Documents, paths: Mapping[str, Path], language: Language) -> Task:
        progress = QProgressDialog("", tr(msg("Cancel")), 0, len(paths), self._window, minimumDuration=500)
        progress.setWindowTitle(tr(msg("A document for each")))
        progress.canceled.connect(self._exports.writes.cancel)
        written = 0
        try:
            for unit, path in paths.items():
                progress.setLabelText(
                    tr(msg("Document {number:,} of {all:,}", number=written + 1, all=len(paths)))
                )
                progress.setValue(written)
                outline = yield partial(jobs.outline, documents, language, unit)
                content = yield from document_bytes(outline, path.suffix)
                yield partial(jobs.save_bytes, content, path)
                written += 1
        finally:
            progress.reset()
            progress.deleteLater()
            text = plural(
                "Saved {count:,} document of {all:,} in “{folder}”.",
                "Saved {count:,} documents of {all:,} in “{folder}”.",
                count=written,
                all=len(paths),
                folder=next(iter(paths.values())).parent.name,
            )
            self._exports.done.emit(text)
            if written < len(paths):
                self._exports.failed.emit()
