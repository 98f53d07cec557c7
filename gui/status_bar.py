"""The foot of the window: what is being done, how far it has got, and Cancel."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QProgressBar, QSizePolicy, QStatusBar

from gui.commands import Commands
from gui.look import scaled, tr
from gui.widgets import button, frame, label, row
from gui.worker import Runner
from messages import Message, msg

_NOTE_MILLISECONDS = 15_000


class StatusBar(QStatusBar):
    def __init__(self, commands: Commands) -> None:
        super().__init__()
        self._commands = commands
        self._note = ""
        self._fade = QTimer(self, singleShot=True, interval=_NOTE_MILLISECONDS)
        self._fade.timeout.connect(self._refresh)
        self.text = label("", "quiet")
        self.text.setWordWrap(False)
        self.text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.bar = QProgressBar(textVisible=False, maximum=1000)
        self.bar.setAccessibleName(tr(msg("Progress")))
        self.bar.setFixedWidth(scaled(180))
        self.cancel = button(msg("Cancel"), self._cancel, "link")
        self.cancel.setShortcut(Qt.Key.Key_Escape)
        layout = row(self.bar, self.cancel, self.text, spacing=10, margins=(10, 0, 0, 0))
        layout.setStretch(2, 1)
        holder = frame(layout)
        holder.setFixedHeight(scaled(21))
        self.addWidget(holder, 1)
        self.setSizeGripEnabled(False)
        commands.switched.connect(self._refresh)
        commands.exports.done.connect(self._say)
        for runner in (
            commands.exports.runner,
            commands.opener,
            *(each.fitter for each in commands.sessions.values()),
        ):
            runner.changed.connect(self._refresh)
        self._refresh()

    def _running(self) -> Runner | None:
        commands = self._commands
        return next(
            (
                each
                for each in (commands.exports.runner, commands.opener, commands.session.fitter)
                if each.busy
            ),
            None,
        )

    def _say(self, text: Message) -> None:
        self._note = tr(text)
        self._fade.start()
        self._refresh()

    def _refresh(self) -> None:
        runner = self._running()
        self.bar.setVisible(runner is not None)
        self.cancel.setVisible(runner is not None)
        if runner is None:
            self.text.setText(self._note if self._fade.isActive() else "")
        else:
            self.bar.setValue(round(1000 * runner.share))
            self.text.setText(tr(runner.label or ""))

    def _cancel(self) -> None:
        if (runner := self._running()) is not None:
            runner.cancel()
