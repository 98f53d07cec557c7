"""How long work reports its progress and learns that it should stop."""

from collections.abc import Callable
from dataclasses import dataclass


class Cancelled(Exception):
    """Raised out of a progress call when nobody wants the result any more."""


@dataclass(frozen=True)
class Progress:
    """Call it with the share done, at least a few times a second. It may raise `Cancelled`."""

    listener: Callable[[float, object], None] | None = None
    start: float = 0.0
    end: float = 1.0
    label: object = None

    def __call__(self, share: float) -> None:
        if self.listener is not None:
            self.listener(self._overall(share), self.label)

    def part(self, start: float, end: float, label: object = None) -> "Progress":
        """The progress of one stage, which fills `start`…`end` of this one. `label` is a Message."""
        stage = Progress(self.listener, self._overall(start), self._overall(end), label or self.label)
        stage(0.0)
        return stage

    def _overall(self, share: float) -> float:
        return self.start + (self.end - self.start) * share


SILENT = Progress()
