"""The language, colours and size now in force. The window rebuilds its widgets when they change."""

from dataclasses import dataclass

from gui.theme import LIGHT, Theme
from messages import LANGUAGES, Language, Text

BASE_POINT_SIZE = 9.5
PRESENTATION_SCALE = 1.35


@dataclass(frozen=True)
class Look:
    language: Language = LANGUAGES["en"]
    theme: Theme = LIGHT
    scale: float = 1.0

    @property
    def point_size(self) -> float:
        return BASE_POINT_SIZE * self.scale


_current = Look()


def look() -> Look:
    return _current


def set_look(new: Look) -> None:
    global _current
    _current = new


def tr(text: Text) -> str:
    return _current.language(text)


def scaled(pixels: int) -> int:
    return round(pixels * _current.scale)
