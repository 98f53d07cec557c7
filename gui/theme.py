"""The light and dark colours, and how they reach the application."""

from dataclasses import asdict, dataclass
from string import Template

from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from resources import FOLDER

ICONS = FOLDER / "icons"


@dataclass(frozen=True)
class Theme:
    window: str
    surface: str
    text: str
    quiet: str
    faint: str
    edge: str
    border: str
    grid: str
    accent: str
    button: str
    tint: str
    selection: str
    warning: str
    alert: str
    marked: str
    series: tuple[str, ...]


LIGHT = Theme(
    window="#f2f4f8",
    surface="#ffffff",
    text="#1b2330",
    quiet="#566173",
    faint="#98a2b3",
    edge="#c5ccd8",
    border="#dde2ea",
    grid="#edf0f5",
    accent="#1f5fbf",
    button="#1f5fbf",
    tint="#e8f0fc",
    selection="#cfe0fa",
    warning="#9a4a00",
    alert="#d1402b",
    marked="#fdeee6",
    series=("#2469cc", "#dd8400", "#0e9473", "#b0559b", "#3aa6d6", "#8a6a3d", "#6f5bd1", "#7a9a1e"),
)
DARK = Theme(
    window="#15191f",
    surface="#1f252e",
    text="#e7ebf1",
    quiet="#a5afbf",
    faint="#6c7789",
    edge="#465061",
    border="#323a47",
    grid="#2a313c",
    accent="#7db1ff",
    button="#2f6fd0",
    tint="#28374e",
    selection="#31507f",
    warning="#f5b861",
    alert="#ff7a66",
    marked="#43302c",
    series=("#6aa6ff", "#f5b03e", "#3fc9a2", "#e08fcd", "#7ad3f5", "#c9a676", "#a99aff", "#b3d155"),
)


def apply_theme(application: QApplication, theme: Theme, point_size: float) -> None:
    role = QPalette.ColorRole
    palette = QPalette(QColor(theme.surface), QColor(theme.window))
    for colour, roles in (
        (theme.surface, (role.Base, role.ToolTipBase)),
        (theme.text, (role.Text, role.WindowText, role.ButtonText, role.ToolTipText, role.HighlightedText)),
        (theme.selection, (role.Highlight,)),
        (theme.accent, (role.Link, role.Accent)),
        (theme.quiet, (role.PlaceholderText,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.Text, role.WindowText, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(theme.faint))
    application.setPalette(palette)

    font = application.font()
    font.setFamilies(["Segoe UI", "Noto Sans", "Open Sans", *font.families()[-1:]])
    font.setPointSizeF(point_size)
    application.setFont(font)

    sizes = {"large": 1.12, "headline": 1.42, "huge": 2.0}
    style = Template((FOLDER / "style.qss").read_text(encoding="utf-8")).substitute(
        asdict(theme),
        icons=ICONS.as_posix(),
        **{name: round(point_size * ratio, 1) for name, ratio in sizes.items()},
    )
    application.setStyleSheet(style)
