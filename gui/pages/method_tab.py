"""One method's tab: a welcome while it is empty, then its pages."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu, QStackedWidget

from gui.actions.commands import Commands
from gui.pages.welcome import welcome_page
from gui.session.session import Session

if TYPE_CHECKING:
    from gui.pages.workspace import Workspace


class MethodTab(QStackedWidget):
    def __init__(self, session: Session, commands: Commands, export_menu: QMenu, *, page_list: bool) -> None:
        super().__init__()
        self._session, self._commands, self._export_menu = session, commands, export_menu
        self._shows_list = page_list
        self.workspace: Workspace | None = None
        self.addWidget(welcome_page(session.method, commands))
        session.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        state = self._session.state
        if state is None:
            self._drop_workspace()
            return
        if self.workspace is None:
            from gui.pages.workspace import Workspace

            self.workspace = Workspace(self._session, self._commands, self._export_menu)
            self.addWidget(self.workspace)
            self.setCurrentWidget(self.workspace)
        # A problem is mended on another page, so the list comes back for it.
        self.workspace.pages.setVisible(self._shows_list or state.problem is not None)
        self.workspace.show_state(state)

    def _drop_workspace(self) -> None:
        """It would keep the tables of data that has been closed."""
        if self.workspace is not None:
            self.removeWidget(self.workspace)
            self.workspace.deleteLater()
            self.workspace = None
