"""Files that ship with the program: icons, translations and the manual."""

from pathlib import Path

FOLDER = Path(__file__).parent
VERSION = "0.2.0"
